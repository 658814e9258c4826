/* The crowd. Each disc is anywhere on the sphere with equal chance at any time, so n discs that each cover a
 * share a of it leave (1 - a)^n of any view free. */
#include "sim/noise.h"
#include "sim/scene.h"

#define RADIUS tec_radians(6)
#define DISTANCE 1.25 /* m */
enum { PATTERNS = 128, SLOWEST = 8, FASTEST = 20 /* degrees a second */, MAX_DETAIL = 1000, STREAM = 0x51c0 };
enum { COMMON_SPEED = 2 /* degrees a second */, COMMON_STREAM = 0x51c2 };

typedef struct {
    double radius; /* texels */
    int seed;
} pattern;

typedef struct {
    mat3 orbit; /* Its y is the pole of the great circle. */
    double phase, speed;
    double common_slope; /* Of the way that all discs take when they drift as one. */
} drift;

static vec3 random_color(int index, int seed) {
    return xyz(chance(index, 0, seed), chance(index, 1, seed), chance(index, 2, seed));
}

static void paint_disc(const sim_picture *picture) {
    const pattern *disc = picture->subject;
    const vec3 dark = times(random_color(0, disc->seed), 0.4);
    const vec3 light = mix(random_color(1, disc->seed), xyz(1, 1, 1), 0.45);
    const double middle = (picture->width - 1) / 2.0;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const double u = (x - middle) / disc->radius, v = (y - middle) / disc->radius;
            const double marbling = noise(4 * u + v, 4 * v - u, disc->seed) +
                                    0.7 * noise(9 * u - 5 * v, 9 * v + 5 * u, disc->seed + 1);
            picture->texels[y * picture->width + x] = sim_texel(mix(dark, light, ease(0.5 + 0.8 * marbling)),
                                                                0.5 + (1 - hypot(u, v)) * disc->radius);
        }
}

static sim_placement place_disc(const sim_mover *mover, const sim_world *world) {
    const drift *route = mover->route;
    if (!world->coherent)
        return (sim_placement){
            .turn = compose(heading(route->phase + route->speed * world->time, 0), route->orbit)};
    const mat3 together =
        compose(heading(tec_radians(COMMON_SPEED) * world->time, 0), rolled(IDENTITY, route->common_slope));
    return (sim_placement){.turn = compose(route->orbit, together)};
}

static drift random_drift(tec_random *random, uint64_t seed) {
    tec_random common = tec_random_seeded(seed, COMMON_STREAM);
    drift route = {.orbit = sim_random_axes(random)};
    route.common_slope = tec_random_uniform(&common, -TEC_PI, TEC_PI);
    route.phase = tec_random_uniform(random, -TEC_PI, TEC_PI);
    route.speed = tec_radians(tec_random_uniform(random, SLOWEST, FASTEST));
    return route;
}

int sim_crowd_size(double share) {
    return (int)lround(log(1 - share) / log((1 + cos(RADIUS)) / 2));
}

sim_card *sim_crowd_new(tec_arena *arena, double detail, uint64_t seed) {
    const int count = sim_crowd_size(SIM_MAX_CROWD);
    const double density = fmin(detail, MAX_DETAIL), radius = density * tan(RADIUS);
    const int side = 2 * (int)ceil(radius) + 4;
    uint32_t *texels = tec_arena_alloc(arena, (size_t)PATTERNS * side * side, sizeof *texels);
    sim_picture *pictures = tec_arena_alloc(arena, PATTERNS, sizeof *pictures);
    pattern *patterns = tec_arena_alloc(arena, PATTERNS, sizeof *patterns);
    drift *routes = tec_arena_alloc(arena, count, sizeof *routes);
    sim_mover *movers = tec_arena_alloc(arena, count, sizeof *movers);
    sim_card *cards = tec_arena_alloc(arena, count, sizeof *cards);
    if (arena->failed)
        return nullptr;

    tec_random random = tec_random_seeded(seed, STREAM);
    for (int i = 0; i < PATTERNS; i++) {
        patterns[i] = (pattern){radius, (int)(tec_random_bits(&random) >> 40)};
        pictures[i] =
            (sim_picture){texels + (ptrdiff_t)i * side * side, side, side, paint_disc, &patterns[i], {}};
    }
    const mat3 to_texel = sim_projection(IDENTITY, density, (tec_point){(side - 1) / 2.0, (side - 1) / 2.0});
    for (int i = 0; i < count; i++) {
        routes[i] = random_drift(&random, seed);
        movers[i] = (sim_mover){"disc", {0, 0, DISTANCE}, DISTANCE * tan(RADIUS), place_disc, &routes[i]};
        cards[i] = (sim_card){&pictures[i % PATTERNS], to_texel, {0, 0, 1 / DISTANCE}, &movers[i], true};
    }
    return cards;
}
