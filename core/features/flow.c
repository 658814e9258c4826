#include "features/flow.h"
#include "features/feature.h"
#include "features/retina.h"

#include <string.h>

void tec_flow_init(tec_flow *flow, tec_arena *arena, int width, int height, tec_flow_plan plan) {
    flow->plan = plan;
    for (int l = 0; l <= plan.levels; l++) {
        const int w = tec_level_size(width, l), h = tec_level_size(height, l);
        flow->u[l] = tec_arena_map(arena, w, h);
        flow->v[l] = tec_arena_map(arena, w, h);
        if (l == plan.levels)
            break;
        flow->enlarge[l] =
            tec_resampler_new(arena, (w + 1) / 2, (h + 1) / 2, w, h, (tec_filter){.shape = TEC_LINEAR});
        for (int m = 0; m < TEC_MOMENTS; m++)
            flow->moments[l][m] = tec_pyramid_new(arena, w, h, 1, 1, TEC_WINDOW);
    }
}

static void enlarge(tec_flow *flow, int level) {
    tec_resample(&flow->enlarge[level], &flow->u[level], &flow->u[level + 1]);
    tec_resample(&flow->enlarge[level], &flow->v[level], &flow->v[level + 1]);
}

/* Only the first `count` moments are summed over the window. */
static void warp_and_solve(tec_flow *flow, int level, const tec_level *reference, const tec_level *other,
                           int count) {
    const tec_flow_kernels *kernels = TEC_KERNELS(tec_flow_kernels);
    enlarge(flow, level);
    for (int y = 0; y < reference->map.height; y++) {
        tec_flow_rows rows = {.u = tec_map_row(&flow->u[level], y),
                              .v = tec_map_row(&flow->v[level], y),
                              .width = reference->map.width,
                              .pixel = (float)(1 << level)};
        for (int m = 0; m < TEC_MOMENTS; m++)
            rows.moments[m] = flow->moments[level][m]->rows[y];
        kernels->moments_row(&rows, reference, other, y);
        for (int m = 0; m < count; m++)
            tec_pyramid_push(flow->moments[level][m], y);
    }
    for (int y = 0; y < flow->u[level + 1].height; y++) {
        const tec_flow_rows rows = tec_flow_solution(flow, level, y);
        kernels->solve_row(&rows, flow->plan.ridge);
    }
}

void tec_flow_update(tec_flow *flow, const tec_level *reference, const tec_level *other) {
    const tec_flow_plan plan = flow->plan;
    const size_t coarsest = sizeof(float) * flow->u[plan.levels].stride * flow->u[plan.levels].height;
    memset(flow->u[plan.levels].data, 0, coarsest);
    memset(flow->v[plan.levels].data, 0, coarsest);
    for (int level = plan.levels - 1; level > 0; level--) {
        for (int warp = 0; warp < plan.warps; warp++)
            warp_and_solve(flow, level, &reference[level], &other[level], TEC_QQ);
        enlarge(flow, level);
    }
    for (int warp = 1; warp <= plan.finest_warps; warp++)
        warp_and_solve(flow, 0, reference, other, warp == plan.finest_warps ? TEC_MOMENTS : TEC_QQ);
}

tec_status tec_optical_flow(tec_map *u, tec_map *v, const tec_image *first, const tec_image *second,
                            tec_error *err) {
    const int width = first->width, height = first->height;
    if (second->width != width || second->height != height)
        return tec_fail(err, TEC_EINVAL, "flow: the first image is %dx%d but the second is %dx%d", width,
                        height, second->width, second->height);
    if (u->width != width || u->height != height || v->width != width || v->height != height)
        return tec_fail(err, TEC_EINVAL, "flow: the results must be %dx%d, like the images", width, height);

    enum { SMALLEST_SIDE = 12 };
    tec_flow_plan plan = {.levels = 1, .warps = 3, .finest_warps = 2, .ridge = 2e-5F};
    while (plan.levels < TEC_MAX_FLOW_LEVELS && tec_min(width, height) >> plan.levels >= SMALLEST_SIDE)
        plan.levels++;

    tec_arena arena = {};
    tec_flow flow;
    tec_flow_init(&flow, &arena, width, height, plan);
    const tec_level *reference = tec_pyramid_new(&arena, width, height, 0, plan.levels - 1, TEC_HALVE);
    const tec_level *other = tec_pyramid_new(&arena, width, height, 0, plan.levels - 1, TEC_HALVE);
    const tec_status status = tec_arena_status(&arena, "optical flow", err);
    if (status == TEC_OK) {
        tec_retina retina = {.resamples = false};
        tec_retina_look(&retina, first, reference, nullptr, nullptr);
        tec_retina_look(&retina, second, other, nullptr, nullptr);
        tec_flow_update(&flow, reference, other);
        tec_resample(&flow.enlarge[0], u, &flow.u[1]);
        tec_resample(&flow.enlarge[0], v, &flow.v[1]);
    }
    tec_arena_free(arena);
    return status;
}
