#include "features/motion.h"

#include <math.h>
#include <string.h>

static const tec_flow_plan PLAN = {.levels = 3, .warps = 2, .finest_warps = 1, .ridge = 1e-4F};
static constexpr float LEAST_TEXTURE = 4e-4F; /* Windowed squared gradient. */
static constexpr float FLOW_REACH = 16; /* No flow is larger: a warp adds at most a pixel of its level. */
static constexpr float AGREEING_PX = 0.4F;
static constexpr double LEAST_TEXTURED_SHARE = 0.05;
static constexpr double LEAST_AGREEING_SHARE = 0.2;

void tec_motion_init(tec_motion *motion, tec_arena *arena, int width, int height) {
    tec_flow_init(&motion->flow, arena, width, height, PLAN);
    motion->current = tec_pyramid_new(arena, width, height, 0, PLAN.levels - 1, TEC_HALVE);
    motion->previous = tec_pyramid_new(arena, width, height, 0, PLAN.levels - 1, TEC_HALVE);
    motion->residual = tec_pyramid_new(arena, width, height, 1, 1, TEC_WINDOW);
    motion->has_previous = false;
    motion->textured_u = tec_arena_map(arena, width / 2, height / 2);
    motion->textured_v = tec_arena_map(arena, width / 2, height / 2);
    motion->speed = tec_arena_map(arena, width / 2, height / 2);
    motion->feature = (tec_feature){.levels[TEC_FINE_LEVEL] = &motion->speed};
}

static int count_below(const tec_map *map, float limit) {
    return TEC_KERNELS(tec_flow_kernels)->count_below(map->data, map->stride * map->height, limit);
}

/* The value that has `rank` others below it, by bisection to 1/128 px. */
static float ranked(const tec_map *flow, int rank) {
    float value = 0;
    for (int halvings = 1; halvings <= 11; halvings++)
        value += ldexpf(count_below(flow, value) <= rank ? FLOW_REACH : -FLOW_REACH, -halvings);
    return value;
}

/* One component. Too little texture cannot be the background, which is then as expected, or at rest. */
static float background_flow(const tec_map *flow, bool is_expected, double expected) {
    const int textured = count_below(flow, FLOW_REACH);
    const float guess = is_expected ? (float)tec_clamp(expected, -FLOW_REACH, FLOW_REACH) : 0;
    if (textured < LEAST_TEXTURED_SHARE * flow->width * flow->height)
        return guess;
    if (is_expected) {
        const int below = count_below(flow, guess - AGREEING_PX);
        const int agreeing = count_below(flow, guess + AGREEING_PX) - below;
        if (agreeing > LEAST_AGREEING_SHARE * textured)
            return ranked(flow, below + agreeing / 2);
    }
    return ranked(flow, textured / 2);
}

/* What a pan brings into view has no match, and would be the strongest mover. */
static void clear_rim(const tec_map *speed, int rim) {
    const int columns = tec_min(rim, speed->width);
    for (int y = 0; y < speed->height; y++) {
        float *row = tec_map_row(speed, y);
        const bool whole = y < rim || y >= speed->height - rim;
        memset(row, 0, sizeof(float) * (whole ? speed->width : columns));
        memset(row + speed->width - columns, 0, sizeof(float) * columns);
    }
}

static void compare_frames(tec_motion *motion) {
    const tec_flow_kernels *kernels = TEC_KERNELS(tec_flow_kernels);
    tec_flow_update(&motion->flow, motion->current, motion->previous);
    for (int y = 0; y < motion->speed.height; y++) {
        const tec_flow_rows rows = tec_flow_solution(&motion->flow, 0, y);
        kernels->textured_row(tec_map_row(&motion->textured_u, y), tec_map_row(&motion->textured_v, y), &rows,
                              LEAST_TEXTURE);
    }
    const float u = background_flow(&motion->textured_u, motion->is_expected, motion->expected.x);
    const float v = background_flow(&motion->textured_v, motion->is_expected, motion->expected.y);
    for (int y = 0; y < motion->current->map.height; y++) {
        kernels->residual_row(motion->residual->rows[y], motion->current, motion->previous, y, u, v);
        tec_pyramid_push(motion->residual, y);
    }
    for (int y = 0; y < motion->speed.height; y++) {
        const tec_flow_rows rows = tec_flow_solution(&motion->flow, 0, y);
        kernels->own_speed_row(tec_map_row(&motion->speed, y), &rows, motion->residual[1].rows[y], u, v);
    }
    clear_rim(&motion->speed, 2 + (int)lroundf(fmaxf(fabsf(u), fabsf(v)) / 2));
}

void tec_motion_update(tec_motion *motion, const tec_map *intensity) {
    tec_level *oldest = motion->previous;
    motion->previous = motion->current;
    motion->current = oldest;
    tec_pyramid_load(motion->current, intensity);
    if (motion->has_previous)
        compare_frames(motion);
    else
        clear_rim(&motion->speed, motion->speed.height);
    motion->has_previous = true;
    motion->is_expected = false;
}
