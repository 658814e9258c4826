/* The table of rays along which the pixels look. */
#include "sim/camera.h"

/* Bounds a row of tiles. A fan's rows come in order, each while its rays are still in the cache. */
static void bound(const sim_camera *camera, sim_fan *fan, int row) {
    const sim_cast_kernels *kernels = TEC_KERNELS(sim_cast_kernels);
    fan->rows[row] = SIM_NO_RAYS;
    for (int column = 0; column < camera->columns; column++) {
        const ptrdiff_t tile = (ptrdiff_t)row * camera->columns + column;
        fan->bundles[tile] = kernels->bound(&fan->beams[tile], &fan->rays[tile * SIM_TILE_BLOCKS]);
        if (row == 0)
            fan->columns[column] = SIM_NO_RAYS;
        sim_widen(&fan->columns[column], fan->bundles[tile]);
        sim_widen(&fan->rows[row], fan->bundles[tile]);
    }
    if (row == 0)
        fan->whole = SIM_NO_RAYS;
    sim_widen(&fan->whole, fan->rows[row]);
}

static bool same_rays(const sim_lens *a, const sim_lens *b) {
    return a->focal == b->focal && a->aspect == b->aspect && a->center.x == b->center.x &&
           a->center.y == b->center.y && a->distortion == b->distortion && a->waviness == b->waviness;
}

static void cast_straight(sim_camera *camera) {
    for (int y = 0; y < camera->rows * SIM_TILE; y++)
        for (int x = 0; x < camera->columns * SIM_TILE; x++) {
            sim_rays *rays = &camera->straight.rays[sim_block_at(x, y, camera->columns)];
            const int i = y % SIM_BLOCK * SIM_BLOCK + x % SIM_BLOCK;
            const vec3 ray = sim_ray_of(&camera->build, &camera->lens, (tec_point){x, y});
            rays->x[i] = (float)ray.x;
            rays->y[i] = (float)ray.y;
        }
    for (int row = 0; row < camera->rows; row++)
        bound(camera, &camera->straight, row);
}

/* The parabola through three values at -1, 0 and 1. */
static double parabola(double first, double middle, double last, double t) {
    return middle + t * ((last - first) / 2 + t * ((last + first) / 2 - middle));
}

/* Turns each row's rays to where the head points when that row is exposed. */
static void cast_skewed(sim_camera *camera, const sim_shot *shot, const tec_pose shutter[2]) {
    const sim_cast_kernels *kernels = TEC_KERNELS(sim_cast_kernels);
    const mat3 middle = sim_viewpoint_of(shot, shot->pose).axes;
    for (int row = 0; row < camera->rows; row++) {
        mat3 turns[SIM_TILE];
        for (int i = 0; i < SIM_TILE; i++) {
            const double t = fmin(1, (row * SIM_TILE + i) / sim_fovea(&camera->build).y - 1);
            const tec_pose pose = {parabola(shutter[0].pan, shot->pose.pan, shutter[1].pan, t),
                                   parabola(shutter[0].tilt, shot->pose.tilt, shutter[1].tilt, t)};
            turns[i] = relate(middle, sim_viewpoint_of(shot, pose).axes);
        }
        const int first = sim_block_at(0, row * SIM_TILE, camera->columns);
        kernels->turn_rows(camera->skewed.rays + first, camera->straight.rays + first, camera->columns,
                           turns);
        bound(camera, &camera->skewed, row);
    }
}

/* Two eyes on one head share their skewed rays. */
static bool is_skewed_for(const sim_camera *camera, const sim_shot *shot, const tec_pose shutter[2]) {
    return camera->fan == &camera->skewed && same_rays(&camera->lens, &shot->lens) &&
           camera->lens.roll == shot->lens.roll && camera->lens.mirror == shot->lens.mirror &&
           sim_same_pose(camera->sweep[0], shutter[0]) && sim_same_pose(camera->sweep[1], shot->pose) &&
           sim_same_pose(camera->sweep[2], shutter[1]);
}

void sim_cast_rays(sim_camera *camera, const sim_shot *shot, const tec_pose shutter[2]) {
    if (is_skewed_for(camera, shot, shutter))
        return;
    const bool same_lens = same_rays(&camera->lens, &shot->lens);
    camera->lens = shot->lens;
    if (!same_lens) {
        cast_straight(camera);
        camera->eyes[0].reusable = camera->eyes[1].reusable = false;
    }
    const bool still = sim_same_pose(shutter[0], shot->pose) && sim_same_pose(shutter[1], shot->pose);
    if (!still)
        cast_skewed(camera, shot, shutter);
    camera->fan = still ? &camera->straight : &camera->skewed;
    camera->sweep[0] = shutter[0];
    camera->sweep[1] = shot->pose;
    camera->sweep[2] = shutter[1];
}
