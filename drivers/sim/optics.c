/* The geometry of a camera. Pictures and ground truth both come from here, so they cannot disagree. */
#include "sim/camera.h"

/* The tangent of the widest angle from the axis that is projected faithfully: 89.4 degrees. */
enum { MAX_SLOPE = 100 };

vec3 sim_ray_of(const sim_optics *optics, tec_point pixel) {
    return xyz((pixel.x - (optics->width - 1) / 2.0) / optics->focal,
               ((optics->height - 1) / 2.0 - pixel.y) / optics->focal, 1);
}

tec_point sim_pixel_of(const sim_optics *optics, vec3 ray) {
    if (ray.z * MAX_SLOPE <= hypot(ray.x, ray.y)) {
        const double side = atan2(ray.y, ray.x);
        ray = xyz(cos(side), sin(side), 1.0 / MAX_SLOPE);
    }
    return (tec_point){(optics->width - 1) / 2.0 + optics->focal * ray.x / ray.z,
                       (optics->height - 1) / 2.0 - optics->focal * ray.y / ray.z};
}

sim_viewpoint sim_viewpoint_of(const sim_optics *optics, sim_side side, tec_pose pose) {
    const mat3 axes = heading(tec_radians(pose.pan), tec_radians(pose.tilt));
    return (sim_viewpoint){times(axes.x, side == SIM_RIGHT ? optics->baseline : 0), axes};
}

bool sim_is_present(const sim_camera *camera, int index, const sim_shot *shot) {
    return index >= camera->scene->count || !camera->cards[index].mover || shot->residents;
}

int sim_cards_in(const sim_camera *camera, const sim_shot *shot) {
    return camera->scene->count + sim_crowd_size(shot->crowd);
}

sim_viewpoint sim_follow(const sim_camera *camera, const sim_mover *mover, sim_viewpoint eye, double time) {
    const sim_placement now = mover->place(mover, camera->head_start + time);
    return (sim_viewpoint){apply(now.turn, minus(eye.position, now.shift)), relate(eye.axes, now.turn)};
}

/* From e, direction d meets the plane n . p = 1 at p = e + d k / (n . d), with k = 1 - n . e.
 * That is a multiple of k d + e (n . d), which is linear in d. */
sim_sight sim_sight_of(const sim_camera *camera, const sim_card *card, sim_viewpoint eye, double time) {
    if (card->mover)
        eye = sim_follow(camera, card->mover, eye, time);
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
