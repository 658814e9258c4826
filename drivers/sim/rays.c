/* The table of rays along which the pixels look. */
#include "sim/camera.h"

#define NO_RAYS ((sim_bundle){INFINITY, -INFINITY, INFINITY, -INFINITY})

static void widen(sim_bundle *bundle, sim_bundle other) {
    bundle->left = other.left < bundle->left ? other.left : bundle->left;
    bundle->right = other.right > bundle->right ? other.right : bundle->right;
    bundle->bottom = other.bottom < bundle->bottom ? other.bottom : bundle->bottom;
    bundle->top = other.top > bundle->top ? other.top : bundle->top;
}

static void bound(const sim_camera *camera, sim_fan *fan) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    fan->whole = NO_RAYS;
    for (int row = 0, tile = 0; row < camera->rows; row++) {
        fan->strips[row] = NO_RAYS;
        for (int column = 0; column < camera->columns; column++, tile++) {
            fan->bundles[tile] = kernels->bound(&fan->rays[tile]);
            widen(&fan->strips[row], fan->bundles[tile]);
        }
        widen(&fan->whole, fan->strips[row]);
    }
}

static bool same_rays(const sim_lens *a, const sim_lens *b) {
    return a->focal == b->focal && a->aspect == b->aspect && a->center.x == b->center.x &&
           a->center.y == b->center.y && a->distortion == b->distortion && a->waviness == b->waviness;
}

static void cast_straight(sim_camera *camera) {
    for (int y = 0; y < camera->rows * SIM_TILE; y++)
        for (int x = 0; x < camera->columns * SIM_TILE; x++) {
            sim_rays *rays = &camera->straight.rays[y / SIM_TILE * camera->columns + x / SIM_TILE];
            const int i = y % SIM_TILE * SIM_TILE + x % SIM_TILE;
            const vec3 ray = sim_ray_of(&camera->build, &camera->lens, (tec_point){x, y});
            rays->x[i] = (float)ray.x;
            rays->y[i] = (float)ray.y;
        }
    bound(camera, &camera->straight);
}

/* The parabola through three values at -1, 0 and 1. */
static double parabola(double first, double middle, double last, double t) {
    return middle + t * ((last - first) / 2 + t * ((last + first) / 2 - middle));
}

/* Turns each row's rays to where the head points when that row is exposed. */
static void cast_skewed(sim_camera *camera, const sim_shot *shot, const tec_pose shutter[2]) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    const mat3 middle = sim_viewpoint_of(shot, shot->pose).axes;
    for (int row = 0; row < camera->rows; row++) {
        mat3 turns[SIM_TILE];
        for (int i = 0; i < SIM_TILE; i++) {
            const double t = fmin(1, (row * SIM_TILE + i) / sim_fovea(&camera->build).y - 1);
            const tec_pose pose = {parabola(shutter[0].pan, shot->pose.pan, shutter[1].pan, t),
                                   parabola(shutter[0].tilt, shot->pose.tilt, shutter[1].tilt, t)};
            turns[i] = relate(middle, sim_viewpoint_of(shot, pose).axes);
        }
        const int first = row * camera->columns;
        kernels->turn_rows(camera->skewed.rays + first, camera->straight.rays + first, camera->columns,
                           turns);
    }
    bound(camera, &camera->skewed);
}

void sim_cast_rays(sim_camera *camera, const sim_shot *shot, const tec_pose shutter[2]) {
    if (!same_rays(&camera->lens, &shot->lens)) {
        camera->lens = shot->lens;
        cast_straight(camera);
        camera->eyes[0].reusable = camera->eyes[1].reusable = false;
    }
    const bool still = sim_same_pose(shutter[0], shot->pose) && sim_same_pose(shutter[1], shot->pose);
    if (!still)
        cast_skewed(camera, shot, shutter);
    camera->fan = still ? &camera->straight : &camera->skewed;
}
