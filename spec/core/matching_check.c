/* The stereo and flow kernels against plain loops. */
#include "check.h"
#include "features/flow.h"

#include "features/stereo.h"

#include <stdlib.h>

static const int SIZES[][2] = {{1, 1}, {5, 3}, {33, 17}, {70, 9}, {97, 20}};

static double at(const tec_map *map, int x, int y) {
    return tec_map_row(map, tec_mirror(y, map->height))[tec_mirror(x, map->width)];
}

static const tec_level *level_of(tec_arena *arena, const tec_map *map) {
    const tec_level *level = tec_pyramid_new(arena, map->width, map->height, 0, 0, TEC_HALVE);
    tec_pyramid_load(level, map);
    return level;
}

/* ---- Stereo ---- */

enum { COUNT = 12 };

static int plain_edge(const tec_map *map, int x, int y) {
    y = tec_mirror(y, map->height);
    double sobel = 0;
    for (int j = -1; j <= 1 && x > 0 && x < map->width - 1; j++)
        sobel += (2 - abs(j)) * (at(map, x + 1, y + j) - at(map, x - 1, y + j));
    return x < 0 ? TEC_EDGE_OUTSIDE - TEC_EDGE_ZERO : (int)lround(tec_clamp(255 * sobel, -31, 31));
}

static int plain_cost(const tec_map *left, const tec_map *right, int radius, int x, int y, int d) {
    int cost = 0;
    for (int j = y - radius; j <= y + radius; j++)
        for (int i = tec_max(0, x - radius); i <= tec_min(left->width - 1, x + radius); i++)
            cost += abs(plain_edge(left, i, j) - (right ? plain_edge(right, i - d, j) : 0));
    return cost;
}

/* The disparity at (x, y), or -1. */
static double plain_match(const tec_map *left, const tec_map *right, tec_stereo_plan plan, int x, int y) {
    int costs[COUNT], best = 0, right_best = 0, right_cost = INT32_MAX, rival = TEC_COST_NONE;
    for (int d = 0; d < COUNT; d++) {
        costs[d] = plain_cost(left, right, plan.radius, x, y, d);
        best = costs[d] < costs[best] ? d : best;
    }
    for (int d = 0; d < COUNT; d++) {
        const bool meets = x - best >= 0 && x - best + d < left->width;
        const int cost = meets ? plain_cost(left, right, plan.radius, x - best + d, y, d) : INT32_MAX;
        right_best = cost < right_cost ? d : right_best;
        right_cost = tec_min(right_cost, cost);
        rival = abs(d - best) > 1 ? tec_min(rival, costs[d]) : rival;
    }
    const double area = pow(2 * plan.radius + 1, 2),
                 texture = plain_cost(left, nullptr, plan.radius, x, y, 0);
    if (abs(right_best - best) > 1 || rival <= 1.1 * costs[best] + 0.1 * area + 1e-3 ||
        costs[best] + plan.margin * area >= plan.leftover * texture)
        return -1;
    if (best == 0 || best == COUNT - 1)
        return best;
    const int before = costs[best - 1], after = costs[best + 1];
    return best + (before - after) / (2.0 * (tec_max(before, after) - costs[best]) + 1);
}

CHECK(stereo_is_plain_block_matching) {
    int known_pixels = 0;
    for (int i = 0; i < 2 * TEC_COUNT(SIZES); i++) {
        const tec_stereo_plan plan = {
            .radius = 3 + 3 * (i % 2), .uniqueness = 1.1F, .leftover = 0.75F, .margin = 1};
        const tec_map left = random_map(arena, random, SIZES[i / 2][0], SIZES[i / 2][1]);
        const tec_map right = random_map(arena, random, left.width, left.height);
        for (int pixel = 0; pixel < left.width * left.height; pixel++)
            left.data[pixel] =
                floorf(24 * left.data[pixel]) / 255; /* Whole gray levels round alike everywhere. */
        for (int pixel = 0; pixel < left.width * left.height; pixel++) {
            const int x = pixel % left.width, shift = x < left.width / 2 ? 2 : 7;
            right.data[pixel] =
                (float)at(&left, x + shift, pixel / left.width) + floorf(8 * right.data[pixel]) / 255;
        }
        const tec_stereo stereo = tec_stereo_new(arena, left.width, left.height, COUNT, plan);
        const tec_level *left_level = level_of(arena, &left), *right_level = level_of(arena, &right);
        const tec_map disparity = tec_arena_map(arena, left.width, 1),
                      known = tec_arena_map(arena, left.width, 1);
        for (int y = 0; y < left.height; y++) {
            tec_stereo_row(&stereo, left_level, right_level, y, disparity.data, known.data);
            for (int x = 0; x < left.width; x++) {
                EXPECT_NEAR(disparity.data[x] + known.data[x] - 1, plain_match(&left, &right, plan, x, y),
                            1e-5);
                known_pixels += known.data[x] > 0;
            }
        }
    }
    EXPECT(known_pixels > 3000);
}

/* ---- Flow ---- */

static tec_flow_rows random_rows(tec_arena *arena, tec_random *random, int width, double roughness) {
    tec_flow_rows rows = {.width = width, .pixel = 2};
    for (int m = 0; m < TEC_MOMENTS; m++)
        rows.moments[m] = tec_arena_map(arena, width, 1).data;
    rows.u = tec_arena_map(arena, width, 1).data;
    rows.v = tec_arena_map(arena, width, 1).data;
    for (int x = 0; x < width; x++) {
        rows.u[x] = (float)(3 + roughness * tec_random_normal(random));
        rows.v[x] = (float)(-1 + roughness * tec_random_normal(random));
    }
    return rows;
}

/* NaN where the point is half a pixel or more outside. */
static double plain_residual(const tec_map *reference, const tec_map *other, int x, int y, double u,
                             double v) {
    const tec_point inner = {tec_clamp(x + u, 0, other->width - 1), tec_clamp(y + v, 0, other->height - 1)};
    const bool inside = fabs(x + u - inner.x) + fabs(y + v - inner.y) < 0.5;
    return inside ? tec_map_sample(other, inner) - at(reference, x, y) : NAN;
}

CHECK(flow_moments_follow_smooth_and_rough_warps) {
    const tec_flow_kernels *kernels = TEC_KERNELS(tec_flow_kernels);
    for (int i = 0; i < 2 * TEC_COUNT(SIZES); i++) {
        const tec_map reference = random_map(arena, random, SIZES[i / 2][0], SIZES[i / 2][1]);
        const tec_map other = random_map(arena, random, reference.width, reference.height);
        const tec_level *reference_level = level_of(arena, &reference),
                        *other_level = level_of(arena, &other);
        const tec_map squares = tec_arena_map(arena, reference.width, 1);
        for (int y = 0; y < reference.height; y++) {
            const tec_flow_rows rows = random_rows(arena, random, reference.width, i % 2 ? 6 : 0.3);
            kernels->moments_row(&rows, reference_level, other_level, y);
            kernels->residual_row(squares.data, reference_level, other_level, y, -1.25F, 0.4F);
            for (int x = 0; x < reference.width; x++) {
                const double u = rows.u[x] / 2, v = rows.v[x] / 2;
                const double gx = (at(&reference, x + 1, y) - at(&reference, x - 1, y)) / 2;
                const double gy = (at(&reference, x, y + 1) - at(&reference, x, y - 1)) / 2;
                const double q = gx * u + gy * v - plain_residual(&reference, &other, x, y, u, v);
                const double moments[] = {gx * gx, gx * gy, gy * gy, gx * q, gy * q, q * q};
                const bool counts = !isnan(q) && x > 0 && x < reference.width - 1;
                for (int m = 0; m < TEC_MOMENTS; m++)
                    EXPECT_NEAR(rows.moments[m][x], counts ? moments[m] : 0, 2e-4);
                const double shifted = plain_residual(&reference, &other, x, y, -1.25, 0.4);
                EXPECT_NEAR(squares.data[x], isnan(shifted) ? 0 : shifted * shifted, 1e-4);
            }
        }
    }
}

/* Moments of two gradients that the flow (2.5, -1.5) explains exactly. */
CHECK(flow_solution_and_own_speed_follow_the_moments) {
    const tec_flow_kernels *kernels = TEC_KERNELS(tec_flow_kernels);
    for (int width = 1; width < 40; width += 6) {
        tec_flow_rows rows = random_rows(arena, random, width, 0.1);
        const tec_map residual = tec_arena_map(arena, width, 1), speed = tec_arena_map(arena, width, 1);
        rows.pixel = 1;
        for (int i = 0; i < 2 * width; i++) {
            const double gx = i % 2 ? 0.3 : 0.1, gy = tec_random_uniform(random, 0.1, 0.2) * (i % 2 ? -1 : 1);
            const double q = 2.5 * gx - 1.5 * gy,
                         moments[] = {gx * gx, gx * gy, gy * gy, gx * q, gy * q, q * q};
            for (int m = 0; m < TEC_MOMENTS; m++)
                rows.moments[m][i / 2] += (float)moments[m];
            residual.data[i / 2] = (float)tec_random_uniform(random, 0, 0.05);
        }
        kernels->solve_row(&rows, 1e-9F);
        kernels->own_speed_row(speed.data, &rows, residual.data, -0.5F, 2.5F);
        for (int x = 0; x < width; x++) {
            const double least = 1e-5 + 0.05 * (rows.moments[TEC_XX][x] + rows.moments[TEC_YY][x]);
            EXPECT_NEAR(rows.u[x], 2.5, 1e-4);
            EXPECT_NEAR(rows.v[x], -1.5, 1e-4);
            EXPECT_NEAR(speed.data[x], 2 * 5 * tec_clamp(2 - 4 * least / (residual.data[x] + least), 0, 1),
                        5e-3);
        }
    }
}

CHECK(flow_counts_only_textured_pixels) {
    const tec_flow_kernels *kernels = TEC_KERNELS(tec_flow_kernels);
    for (int width = 1; width < 40; width += 6) {
        const tec_flow_rows rows = random_rows(arena, random, width, 1);
        const tec_map u = tec_arena_map(arena, width, 1), v = tec_arena_map(arena, width, 1);
        int below = 0;
        for (int x = 0; x < u.stride; x++) {
            rows.moments[TEC_XX][x] = (float)tec_random_uniform(random, 0, 1);
            below += x < width && rows.moments[TEC_XX][x] > 0.4F && rows.u[x] < 3;
        }
        kernels->textured_row(u.data, v.data, &rows, 0.4F);
        EXPECT(kernels->count_below(u.data, u.stride, 3) == below);
    }
}
