/* A target for pursuit: a disc of red and yellow blotches. */
#include "sim/noise.h"
#include "sim/scene.h"

#define DISTANCE 1.3 /* m */
enum { MAX_RADIUS = 500 /* texels */ };

typedef struct {
    sim_picture picture;
    sim_mover mover;
    double radius; /* texels */
} target;

static void paint_target(const sim_picture *picture) {
    const double radius = ((const target *)picture->subject)->radius, middle = (picture->width - 1) / 2.0;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const double u = (x - middle) / radius, v = (y - middle) / radius;
            const vec3 color =
                mix(xyz(1, 0, 0.05), xyz(1, 0.95, 0), ease(0.2 + 2 * noise(3 * u + v, 3 * v - u, 1)));
            picture->texels[y * picture->width + x] = sim_texel(color, 0.5 + (1 - hypot(u, v)) * radius);
        }
}

static sim_placement place_target(const sim_mover *, const sim_world *world) {
    return (sim_placement){.turn = heading(tec_radians(world->target.pan), tec_radians(world->target.tilt))};
}

sim_card sim_target_new(tec_arena *arena, double detail, double size) {
    const double slope = tan(tec_radians(size / 2)), density = fmin(detail, MAX_RADIUS / slope);
    const int side = 2 * (int)ceil(density * slope) + 4;
    uint32_t *texels = tec_arena_alloc(arena, (size_t)side * side, sizeof *texels);
    target *disc = tec_arena_alloc(arena, 1, sizeof *disc);
    if (arena->failed)
        return (sim_card){};
    *disc = (target){{texels, side, side, paint_target, disc, {}},
                     {"target", {0, 0, DISTANCE}, DISTANCE * slope, place_target, nullptr},
                     density * slope};
    const mat3 to_texel = sim_projection(IDENTITY, density, (tec_point){(side - 1) / 2.0, (side - 1) / 2.0});
    return (sim_card){&disc->picture, to_texel, {0, 0, 1 / DISTANCE}, &disc->mover, true};
}
