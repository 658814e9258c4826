#include "sim/culling.h"

/* The directions that to_texel takes to the corners of all that a picture shows. */
[[gnu::always_inline]] static inline void find_corners(vec3 corners[4], const mat3 *to_texel,
                                                       const sim_picture *picture) {
    const mat3 adjugate = {cross(to_texel->y, to_texel->z), cross(to_texel->z, to_texel->x),
                           cross(to_texel->x, to_texel->y)};
    const double determinant = dot(to_texel->x, adjugate.x), sign = (determinant > 0) - (determinant < 0);
    const vec3 left = times(adjugate.x, sign * sim_side_start(picture, 0));
    const vec3 right = times(adjugate.x, -sign * sim_side_start(picture, 1));
    const vec3 top = times(along(adjugate.z, adjugate.y, sim_side_start(picture, 2)), sign);
    const vec3 bottom = times(along(adjugate.z, adjugate.y, -sim_side_start(picture, 3)), sign);
    corners[0] = plus(top, left);
    corners[1] = plus(top, right);
    corners[2] = plus(bottom, left);
    corners[3] = plus(bottom, right);
}

sim_cone sim_cone_of(const sim_card *card) {
    vec3 corners[4];
    find_corners(corners, &card->to_texel, card->picture);
    sim_cone cone = {.middle = mix(unit(corners[0]), unit(corners[3]), 0.5), .moves = card->mover != nullptr};
    for (int i = 0; i < 4; i++) {
        cone.spread = fmax(cone.spread, length(minus(unit(corners[i]), cone.middle)));
        cone.nearness = fmax(cone.nearness, fabs(dot(card->plane, unit(corners[i]))));
    }
    return cone;
}

sim_frustum sim_frustum_of(sim_bundle rays, mat3 axes, vec3 position) {
    sim_frustum view = {{{1, 0, -rays.left}, {-1, 0, rays.right}, {0, 1, -rays.bottom}, {0, -1, rays.top}},
                        length(position)};
    for (int i = 0; i < TEC_COUNT(view.sides); i++)
        view.sides[i] = unapply(axes, unit(view.sides[i]));
    return view;
}

/* On its way from a corner ahead of the eye to one behind it, a picture leaves every bound on one side. */
static void widen_outward(sim_bundle *rays, vec3 ahead, vec3 behind) {
    const vec3 away = along(behind, ahead, -behind.z / ahead.z);
    sim_widen(rays, (sim_bundle){away.x < 0 ? -INFINITY : INFINITY, away.x > 0 ? INFINITY : -INFINITY,
                                 away.y < 0 ? -INFINITY : INFINITY, away.y > 0 ? INFINITY : -INFINITY});
}

sim_bundle sim_rays_to(const mat3 *to_texel, const sim_picture *picture) {
    vec3 corners[4];
    find_corners(corners, to_texel, picture);
    sim_bundle rays = SIM_NO_RAYS;
    int ahead = 0;
    for (int i = 0; i < 4; i++)
        if (corners[i].z > 0) {
            const double x = corners[i].x / corners[i].z, y = corners[i].y / corners[i].z;
            sim_widen(&rays, (sim_bundle){x, x, y, y});
            ahead++;
        }
    for (int i = 0; ahead % 4 != 0 && i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (corners[i].z > 0 && corners[j].z <= 0)
                widen_outward(&rays, corners[i], corners[j]);
    return rays;
}
