/* The geometry of a camera. Pictures and ground truth both come from here, so they cannot disagree. */
#include "sim/camera.h"
#include "sim/noise.h"

/* The tangent of the widest angle from the axis that is projected faithfully: 89.4 degrees. */
enum { MAX_SLOPE = 100 };

enum { MAX_ITERATIONS = 60 };

#define NOISE_RMS 0.607                       /* Of the length of a pair of noise() values. */
#define OFFSET_DIRECTION xyz(0.36, 0.48, 0.8) /* Right, up and ahead. */

/* r (1 + k r^2), continued along its tangent before it can fold over. */
static double distorted(double r, double k, double *slope) {
    const double bent = fabs(k) * r * r < 0.25 ? r : 0.5 / sqrt(fabs(k));
    *slope = 1 + 3 * k * bent * bent;
    return bent * (1 + k * bent * bent) + *slope * (r - bent);
}

/* Its inverse, by Newton's method, whose error is about the square of its last step. */
static double undistorted(double seen, double k) {
    double r = seen, step = INFINITY, slope;
    for (int i = 0; i < MAX_ITERATIONS && fabs(step) > 1e-7 * r; i++) {
        step = distorted(r, k, &slope) - seen;
        step /= slope;
        r -= step;
    }
    return r;
}

/* The lens's irregular error at a pixel. The waves are wide enough never to fold the image. */
static tec_point wave_at(const sim_build *build, double waviness, tec_point pixel) {
    if (waviness == 0)
        return (tec_point){0, 0};
    const double scale = 1 / fmax(tec_max(build->width, build->height) / 3.0, 20 * waviness);
    const double u = scale * (0.8 * pixel.x + 0.6 * pixel.y), v = scale * (0.8 * pixel.y - 0.6 * pixel.x);
    const int seed = (int)(build->seed % (1 << 30));
    return (tec_point){waviness / NOISE_RMS * noise(u, v, 2 * seed),
                       waviness / NOISE_RMS * noise(u + 0.5, v + 0.5, 2 * seed + 1)};
}

vec3 sim_ray_of(const sim_build *build, const sim_lens *lens, tec_point pixel) {
    const tec_point wave = wave_at(build, lens->waviness, pixel);
    const double x = (pixel.x - wave.x - lens->center.x) / lens->focal;
    const double y = (lens->center.y - pixel.y + wave.y) / (lens->focal * lens->aspect);
    const double seen = sqrt(x * x + y * y);
    const double scale = seen > 0 && lens->distortion != 0 ? undistorted(seen, lens->distortion) / seen : 1;
    return xyz(scale * x, scale * y, 1);
}

tec_point sim_pixel_of(const sim_build *build, const sim_lens *lens, vec3 ray) {
    const double side = atan2(ray.y, ray.x), aside = hypot(ray.x, ray.y);
    const double r = ray.z * MAX_SLOPE > aside ? aside / ray.z : MAX_SLOPE;
    double slope;
    const double radius = lens->focal * distorted(r, lens->distortion, &slope);
    const tec_point smooth = {lens->center.x + radius * cos(side),
                              lens->center.y - radius * lens->aspect * sin(side)};
    tec_point pixel = smooth;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        const tec_point wave = wave_at(build, lens->waviness, pixel), last = pixel;
        pixel = (tec_point){smooth.x + wave.x, smooth.y + wave.y};
        if (fabs(pixel.x - last.x) + fabs(pixel.y - last.y) < 1e-11)
            break;
    }
    return pixel;
}

/* Both eyes roll and are mirrored as one camera, so that disparities stay positive and along the rows. */
sim_viewpoint sim_viewpoint_of(const sim_shot *shot, tec_pose pose) {
    const mat3 head = heading(tec_radians(pose.pan), tec_radians(pose.tilt));
    mat3 axes = rolled(head, tec_radians(shot->lens.roll));
    axes.x = times(axes.x, shot->lens.mirror ? -1 : 1);
    const vec3 left_eye = unapply(head, times(OFFSET_DIRECTION, shot->lens.offset));
    return (sim_viewpoint){along(left_eye, axes.x, shot->baseline), axes};
}

bool sim_is_present(const sim_camera *camera, int index, const sim_world *world) {
    if (sim_is_target(camera, index))
        return camera->build.target_size > 0;
    return index > camera->scene->count || !camera->cards[index].mover || world->residents;
}

int sim_cards_in(const sim_camera *camera, const sim_world *world) {
    return camera->scene->count + 1 + sim_crowd_size(world->crowd);
}

sim_viewpoint sim_follow(const sim_camera *camera, const sim_mover *mover, sim_viewpoint eye,
                         const sim_world *world) {
    sim_world later = *world;
    later.time += camera->head_start;
    const sim_placement now = mover->place(mover, &later);
    return (sim_viewpoint){apply(now.turn, minus(eye.position, now.shift)), relate(eye.axes, now.turn)};
}

/* From e, direction d meets the plane n . p = 1 at p = e + d k / (n . d), with k = 1 - n . e.
 * That is a multiple of k d + e (n . d), which is linear in d. */
sim_sight sim_sight_of(const sim_camera *camera, const sim_card *card, sim_viewpoint eye,
                       const sim_world *world) {
    if (card->mover)
        eye = sim_follow(camera, card->mover, eye, world);
    const double k = 1 - dot(card->plane, eye.position);
    if (k <= 0) /* The eye is behind the card: no ray meets it. */
        return (sim_sight){.to_texel = {{0, 0, -1}, {0, 0, -1}, {0, 0, -1}}};
    const vec3 nearness = times(apply(eye.axes, card->plane), 1 / k),
               parallax = apply(card->to_texel, eye.position);
    const mat3 far = relate(card->to_texel, eye.axes);
    return (sim_sight){{along(far.x, nearness, parallax.x), along(far.y, nearness, parallax.y),
                        along(far.z, nearness, parallax.z)},
                       nearness};
}
