/* What only the simulator knows. */
#include "sim/camera.h"

enum { RIM_POINTS = 32 };

static bool is_solid_at(sim_picture *picture, vec3 texel) {
    const double u = texel.x / texel.z + 0.5, v = texel.y / texel.z + 0.5;
    return texel.z > 0 && u >= 0 && u < picture->width && v >= 0 && v < picture->height &&
           sim_painted(picture)->texels[(int)v * picture->width + (int)u] >> 24 >= 128;
}

static double nearness_of_relief(const sim_camera *camera, vec3 ray, sim_viewpoint eye,
                                 const sim_world *world) {
    const double outward = dot(apply(eye.axes, eye.position), ray);
    const double room = SIM_DOME_RADIUS * SIM_DOME_RADIUS - dot(eye.position, eye.position);
    double nearness = (outward + sqrt(outward * outward + room * dot(ray, ray))) / room;
    for (int i = 0; i < SIM_PANELS; i++) {
        const sim_sight sight = sim_sight_of(camera, &camera->panels[i], eye, world);
        if (sim_is_on_panel(apply(sight.to_texel, ray)))
            nearness = fmax(nearness, dot(sight.nearness, ray));
    }
    return nearness;
}

/* 1 / z of the surface that a ray shows; 0 at infinity. */
static double nearness_along(const sim_camera *camera, vec3 ray, const sim_shot *shot) {
    const sim_viewpoint eye = sim_viewpoint_of(shot, shot->pose);
    for (int i = sim_cards_in(camera, &shot->world) - 1; i >= 0; i--) {
        const sim_sight sight = sim_sight_of(camera, &camera->cards[i], eye, &shot->world);
        if (sim_is_present(camera, i, &shot->world) &&
            is_solid_at(camera->cards[i].picture, apply(sight.to_texel, ray)))
            return dot(sight.nearness, ray);
    }
    return sim_has_relief(camera, shot) ? nearness_of_relief(camera, ray, eye, &shot->world) : 0;
}

static tec_point reproject(const sim_build *build, vec3 ray, double nearness, const sim_shot *from,
                           const sim_shot *to) {
    const sim_viewpoint first = sim_viewpoint_of(from, from->pose), second = sim_viewpoint_of(to, to->pose);
    const vec3 direction = along(unapply(first.axes, ray), minus(first.position, second.position), nearness);
    return sim_pixel_of(build, &to->lens, apply(second.axes, direction));
}

tec_point sim_transfer(const sim_camera *camera, tec_point point, const sim_shot *from, const sim_shot *to) {
    const vec3 ray = sim_ray_of(&camera->build, &from->lens, point);
    return reproject(&camera->build, ray, nearness_along(camera, ray, from), from, to);
}

double sim_depth(const sim_camera *camera, tec_point point, const sim_shot *shot) {
    return 1 / nearness_along(camera, sim_ray_of(&camera->build, &shot->lens, point), shot);
}

double sim_miss(const sim_camera *camera, const sim_lens *lens, tec_point point, tec_pose from, tec_pose to) {
    const sim_build *build = &camera->build;
    const vec3 ray = sim_ray_of(build, lens, point);
    const tec_point landed =
        reproject(build, ray, length(ray) / camera->typical_distance,
                  &(sim_shot){.lens = *lens, .pose = from}, &(sim_shot){.lens = *lens, .pose = to});
    return hypot(landed.x - sim_fovea(build).x, landed.y - sim_fovea(build).y);
}

/* The pixels that the outline of a sphere spans, which may be none. */
static tec_box box_of(const sim_build *build, const sim_lens *lens, vec3 center, double radius) {
    if (center.z <= radius)
        return (tec_box){};
    const mat3 axes = facing(center);
    tec_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < RIM_POINTS; i++) {
        const vec3 outward = rolled(axes, 2 * TEC_PI * i / RIM_POINTS).x;
        const tec_point rim = sim_pixel_of(build, lens, along(center, outward, radius));
        low = (tec_point){fmin(low.x, rim.x), fmin(low.y, rim.y)};
        high = (tec_point){fmax(high.x, rim.x), fmax(high.y, rim.y)};
    }
    tec_box box;
    box.x = (int)tec_clamp(round(low.x), 0, build->width);
    box.y = (int)tec_clamp(round(low.y), 0, build->height);
    box.width = (int)tec_clamp(round(high.x) + 1, 0, build->width) - box.x;
    box.height = (int)tec_clamp(round(high.y) + 1, 0, build->height) - box.y;
    return box;
}

bool sim_next_object(const sim_camera *camera, const sim_shot *shot, int *cursor, sim_object *object) {
    const sim_viewpoint eye = sim_viewpoint_of(shot, shot->pose);
    for (const int count = sim_cards_in(camera, &shot->world); *cursor < count;) {
        const int index = (*cursor)++;
        if (!camera->cards[index].names_mover || !sim_is_present(camera, index, &shot->world))
            continue;
        const sim_mover *mover = camera->cards[index].mover;
        const sim_viewpoint follower = sim_follow(camera, mover, eye, &shot->world);
        const vec3 center = apply(follower.axes, minus(mover->center, follower.position));
        *object = (sim_object){mover->name, sim_pixel_of(&camera->build, &shot->lens, center),
                               box_of(&camera->build, &shot->lens, center, mover->radius)};
        if ((object->box.width > 0 && object->box.height > 0) || sim_is_target(camera, index))
            return true;
    }
    return false;
}
