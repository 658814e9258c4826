#include "saccade/geometric/model.h"
#include "kernels/algebra.h"

/* ---- Rays ---- */

static double dot(geo_ray a, geo_ray b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* a + factor b */
static geo_ray along(geo_ray a, geo_ray b, double factor) {
    return (geo_ray){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static geo_ray unit(geo_ray ray) {
    return along((geo_ray){}, ray, 1 / sqrt(dot(ray, ray)));
}

static geo_ray turned(geo_rotation turn, geo_ray ray) {
    return (geo_ray){dot(turn.x, ray), dot(turn.y, ray), dot(turn.z, ray)};
}

static geo_rotation inverse(geo_rotation m) {
    return (geo_rotation){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

static geo_rotation product(geo_rotation a, geo_rotation b) {
    const geo_rotation columns = inverse(b);
    return (geo_rotation){turned(columns, a.x), turned(columns, a.y), turned(columns, a.z)};
}

static geo_rotation rightward(double angle) {
    return (geo_rotation){{cos(angle), 0, sin(angle)}, {0, 1, 0}, {-sin(angle), 0, cos(angle)}};
}

static geo_rotation upward(double angle) {
    return (geo_rotation){{1, 0, 0}, {0, cos(angle), sin(angle)}, {0, -sin(angle), cos(angle)}};
}

static geo_rotation clockwise(double angle) {
    return (geo_rotation){{cos(angle), sin(angle), 0}, {-sin(angle), cos(angle), 0}, {0, 0, 1}};
}

/* ---- The optics ---- */

/* Bells at `count` even steps from -1 to 1: exp(-steps^2 / 1.3), each from the one before. */
static void bells(double *out, int count, double place) {
    const double steps = (tec_clamp(place, -2, 2) + 1) / 2 * (count - 1), width = 1.3;
    double bell = exp(-steps * steps / width), ratio = exp((2 * steps - 1) / width);
    for (int i = 0; i < count; i++) {
        out[i] = bell;
        bell *= ratio;
        ratio *= exp(-2 / width);
    }
}

void geo_grid_weights(const geo_model *model, tec_point point, double weights[GEO_NODES]) {
    double across[GEO_GRID_COLUMNS], down[GEO_GRID_ROWS];
    bells(across, GEO_GRID_COLUMNS, point.x / model->half.x);
    bells(down, GEO_GRID_ROWS, point.y / model->half.y);
    for (int row = 0; row < GEO_GRID_ROWS; row++)
        for (int column = 0; column < GEO_GRID_COLUMNS; column++)
            weights[row * GEO_GRID_COLUMNS + column] = down[row] * across[column];
}

tec_point geo_straighten(const geo_model *model, tec_point point) {
    double weights[GEO_NODES];
    geo_grid_weights(model, point, weights);
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    const double *offsets = model->values + GEO_GRID;
    return (tec_point){point.x + kernels->dot(weights, offsets, GEO_NODES),
                       point.y + kernels->dot(weights, offsets + GEO_NODES, GEO_NODES)};
}

geo_lens geo_lens_of(const geo_model *model) {
    const double *values = model->values, focal = exp(values[GEO_FOCAL]);
    return (geo_lens){.center = {values[GEO_CENTER_X], values[GEO_CENTER_Y]},
                      .focal = {model->mirrored ? -focal : focal, -focal * exp(values[GEO_ASPECT])},
                      .radial_2 = values[GEO_RADIAL_2],
                      .radial_4 = values[GEO_RADIAL_4],
                      .farthest = geo_square(1.2 * geo_length(model->half) / focal)};
}

geo_ray geo_ray_of(const geo_lens *lens, tec_point straight) {
    const double x = (straight.x - lens->center.x) / lens->focal.x;
    const double y = (straight.y - lens->center.y) / lens->focal.y;
    const double r2 = fmin(x * x + y * y, lens->farthest);
    return unit((geo_ray){x, y, 1 + r2 * (lens->radial_2 + r2 * lens->radial_4)});
}

/* The point is s times the ray's x and y, where 1 + a s^2 + b s^4 = s z. Without b that is a quadratic. */
static tec_point point_of(const geo_lens *lens, geo_ray ray) {
    const double r2 = ray.x * ray.x + ray.y * ray.y, a = lens->radial_2 * r2, b = lens->radial_4 * r2 * r2;
    double s = 2 / (ray.z + sqrt(fmax(ray.z * ray.z - 4 * a, 0))), excess = 1;
    for (int step = 0; step < 4 && fabs(excess) > 1e-6; step++) {
        excess = 1 + s * s * (a + b * s * s) - s * ray.z;
        s -= excess / (s * (2 * a + 4 * b * s * s) - ray.z);
    }
    if (!(s > 0 && fabs(excess) < 1e-2 && s * s * r2 < 4 * lens->farthest))
        return (tec_point){NAN, NAN};
    return (tec_point){lens->center.x + s * ray.x * lens->focal.x,
                       lens->center.y + s * ray.y * lens->focal.y};
}

/* ---- The head ---- */

/* From the camera's axes to those of the platform that tilts. */
static geo_rotation mount_of(const geo_model *model) {
    return product(rightward(model->values[GEO_YAW]), clockwise(model->values[GEO_ROLL]));
}

static geo_ray lever_of(const geo_model *model) {
    return (geo_ray){model->values[GEO_LEVER_X], model->values[GEO_LEVER_Y], model->values[GEO_LEVER_Z]};
}

static double side_after(double side, double move, double play) {
    return tec_clamp(side + 2 * move / fmax(play, 0.02), -1, 1);
}

tec_pose geo_sides_of(const geo_model *model, geo_stance stance) {
    return (tec_pose){side_after(stance.side.pan, stance.move.pan, model->values[GEO_PAN_BACKLASH]),
                      side_after(stance.side.tilt, stance.move.tilt, model->values[GEO_TILT_BACKLASH])};
}

/* In radians. A joint lags half its play behind the motor. */
static tec_pose true_angles(const geo_model *model, geo_stance stance) {
    const double *values = model->values;
    const tec_pose side = geo_sides_of(model, stance);
    const double pan = stance.pose.pan - side.pan * values[GEO_PAN_BACKLASH] / 2;
    const double tilt = stance.pose.tilt - side.tilt * values[GEO_TILT_BACKLASH] / 2;
    return (tec_pose){tec_radians(pan) * exp(values[GEO_PAN_GAIN]),
                      tec_radians(tilt) * exp(values[GEO_TILT_GAIN]) + values[GEO_TILT_OFFSET]};
}

/* From the platform's axes to those of the base that pans. */
static geo_rotation tilted(const geo_model *model, double tilt) {
    return product(clockwise(model->values[GEO_SKEW]), upward(tilt));
}

geo_motion geo_motion_of(const geo_model *model, geo_stance from, geo_stance to) {
    const tec_pose start = true_angles(model, from), end = true_angles(model, to);
    const geo_rotation platform = product(inverse(tilted(model, end.tilt)),
                                          product(rightward(start.pan - end.pan), tilted(model, start.tilt)));
    const geo_rotation mount = mount_of(model);
    const geo_ray lever = lever_of(model);
    return (geo_motion){.lens = geo_lens_of(model),
                        .turn = product(inverse(mount), product(platform, mount)),
                        .shift = turned(inverse(mount), along(turned(platform, lever), lever, -1))};
}

tec_point geo_follow(const geo_motion *motion, geo_ray ray) {
    return point_of(&motion->lens, along(turned(motion->turn, ray), motion->shift, 1));
}

tec_point geo_transfer(const geo_model *model, const geo_motion *motion, tec_point point) {
    const tec_point straight = geo_follow(motion, geo_ray_of(&motion->lens, geo_straighten(model, point)));
    tec_point seen = straight;
    for (int step = 0; step < 2; step++)
        seen = geo_plus(seen, geo_minus(straight, geo_straighten(model, seen)));
    return seen;
}

/* Panning keeps a ray's height, so the tilt is the one that lifts the fovea's ray to the target's. Both are
 * taken from the axes to the scene. */
tec_pose geo_aim(const geo_model *model, tec_point point, geo_stance from) {
    const geo_lens lens = geo_lens_of(model);
    const geo_rotation mount = mount_of(model);
    const geo_ray lever = lever_of(model);
    const geo_ray seen = turned(mount, geo_ray_of(&lens, geo_straighten(model, point)));
    const geo_ray ahead = turned(mount, geo_ray_of(&lens, geo_straighten(model, (tec_point){0, 0})));
    const double start = true_angles(model, from).tilt;
    const geo_ray target = turned(tilted(model, start), unit(along(lever, seen, 1)));
    const geo_ray fovea = unit(along(lever, ahead, 1 + dot(lever, seen) - dot(lever, ahead)));

    const double reach = hypot(fovea.y, fovea.z), upright = cos(start) < 0 ? -1 : 1;
    const double skew = model->values[GEO_SKEW];
    const double height = tec_clamp((target.y + fovea.x * sin(skew)) / cos(skew), -reach, reach);
    const double tilt =
        atan2(height, upright * sqrt(reach * reach - height * height)) - atan2(fovea.y, fovea.z);
    const geo_ray lifted = turned(tilted(model, tilt), fovea);
    const double pan = atan2(target.x, target.z) - atan2(lifted.x, lifted.z);
    return (tec_pose){from.pose.pan +
                          tec_degrees(remainder(pan, 2 * TEC_PI)) / exp(model->values[GEO_PAN_GAIN]),
                      from.pose.tilt + tec_degrees(remainder(tilt - start, 2 * TEC_PI)) /
                                           exp(model->values[GEO_TILT_GAIN])};
}
