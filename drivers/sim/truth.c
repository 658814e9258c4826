/* What only the simulator knows. */
#include "sim/camera.h"

enum { RIM_POINTS = 32 };

static bool is_solid_at(sim_picture *picture, vec3 texel) {
    const double u = texel.x / texel.z + 0.5, v = texel.y / texel.z + 0.5;
    return texel.z > 0 && u >= 0 && u < picture->width && v >= 0 && v < picture->height &&
           sim_painted(picture)->texels[(int)v * picture->width + (int)u] >> 24 >= 128;
}

/* 1 / z of the surface that a ray shows; 0 for the panorama. */
static double nearness_along(const sim_camera *camera, vec3 ray, sim_viewpoint eye, const sim_shot *shot) {
    for (int i = sim_cards_in(camera, shot) - 1; i >= 0; i--) {
        const sim_sight sight = sim_sight_of(camera, &camera->cards[i], eye, shot->time);
        if (sim_is_present(camera, i, shot) &&
            is_solid_at(camera->cards[i].picture, apply(sight.to_texel, ray)))
            return dot(sight.nearness, ray);
    }
    return 0;
}

static tec_point reproject(const sim_optics *optics, vec3 ray, double nearness, sim_viewpoint from,
                           sim_viewpoint to) {
    const vec3 direction = along(unapply(from.axes, ray), minus(from.position, to.position), nearness);
    return sim_pixel_of(optics, apply(to.axes, direction));
}

tec_point sim_transfer(const sim_camera *camera, tec_point point, const sim_shot *from, const sim_shot *to) {
    const sim_optics *optics = &camera->optics;
    const sim_viewpoint eye = sim_viewpoint_of(optics, SIM_LEFT, from->pose);
    const vec3 ray = sim_ray_of(optics, point);
    return reproject(optics, ray, nearness_along(camera, ray, eye, from), eye,
                     sim_viewpoint_of(optics, SIM_LEFT, to->pose));
}

double sim_depth(const sim_camera *camera, tec_point point, const sim_shot *shot) {
    const sim_viewpoint eye = sim_viewpoint_of(&camera->optics, SIM_LEFT, shot->pose);
    return 1 / nearness_along(camera, sim_ray_of(&camera->optics, point), eye, shot);
}

double sim_miss(const sim_camera *camera, tec_point point, tec_pose from, tec_pose to) {
    const sim_optics *optics = &camera->optics;
    const tec_point landed =
        reproject(optics, sim_ray_of(optics, point), 0, sim_viewpoint_of(optics, SIM_LEFT, from),
                  sim_viewpoint_of(optics, SIM_LEFT, to));
    return hypot(landed.x - (optics->width - 1) / 2.0, landed.y - (optics->height - 1) / 2.0);
}

/* The pixels that the outline of a mover's sphere spans; false if none. */
static bool find_box(const sim_optics *optics, const sim_mover *mover, sim_viewpoint eye, tec_box *box) {
    const vec3 center = apply(eye.axes, minus(mover->center, eye.position));
    if (center.z <= mover->radius)
        return false;
    const mat3 axes = facing(center);
    tec_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < RIM_POINTS; i++) {
        const vec3 outward = rolled(axes, 2 * TEC_PI * i / RIM_POINTS).x;
        const tec_point rim = sim_pixel_of(optics, along(center, outward, mover->radius));
        low = (tec_point){fmin(low.x, rim.x), fmin(low.y, rim.y)};
        high = (tec_point){fmax(high.x, rim.x), fmax(high.y, rim.y)};
    }
    box->x = (int)tec_clamp(round(low.x), 0, optics->width);
    box->y = (int)tec_clamp(round(low.y), 0, optics->height);
    box->width = (int)tec_clamp(round(high.x) + 1, 0, optics->width) - box->x;
    box->height = (int)tec_clamp(round(high.y) + 1, 0, optics->height) - box->y;
    return box->width > 0 && box->height > 0;
}

bool sim_next_object(const sim_camera *camera, const sim_shot *shot, int *cursor, sim_object *object) {
    const sim_viewpoint eye = sim_viewpoint_of(&camera->optics, SIM_LEFT, shot->pose);
    for (const int count = sim_cards_in(camera, shot); *cursor < count;) {
        const int index = (*cursor)++;
        const sim_mover *mover = camera->cards[index].mover;
        if (camera->cards[index].names_mover && sim_is_present(camera, index, shot) &&
            find_box(&camera->optics, mover, sim_follow(camera, mover, eye, shot->time), &object->box)) {
            object->name = mover->name;
            return true;
        }
    }
    return false;
}
