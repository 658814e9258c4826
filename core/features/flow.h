/* Dense Lucas-Kanade flow, coarse to fine. Each step warps the other image by the flow so far, and solves
 * the windowed least-squares problem at every second pixel, which is as fine as the window resolves. */
#ifndef TEC_FLOW_H
#define TEC_FLOW_H

#include "image/pyramid.h"
#include "image/resample.h"
#include "kernels/flow.h"

enum { TEC_MAX_FLOW_LEVELS = 8 };

typedef struct {
    int levels;
    int warps; /* At each level but the finest. */
    int finest_warps;
    float ridge; /* Added to the diagonal: where the squared gradient is smaller, the coarser flow stands. */
} tec_flow_plan;

typedef struct {
    tec_flow_plan plan;
    tec_map u[TEC_MAX_FLOW_LEVELS + 1],
        v[TEC_MAX_FLOW_LEVELS + 1];             /* In px of level 0, at each level's size. */
    tec_resampler enlarge[TEC_MAX_FLOW_LEVELS]; /* From level l + 1 to l. */
    tec_level *moments[TEC_MAX_FLOW_LEVELS][TEC_MOMENTS];
} tec_flow;

void tec_flow_init(tec_flow *flow, tec_arena *arena, int width, int height, tec_flow_plan plan);

/** Leaves in u[1] and v[1] where each pixel of `reference` lies in `other`. Both pyramids keep every level.
 */
void tec_flow_update(tec_flow *flow, const tec_level *reference, const tec_level *other);

/** Row y of the windowed sums and of the flow solved from them, at level + 1. */
static inline tec_flow_rows tec_flow_solution(const tec_flow *flow, int level, int y) {
    tec_flow_rows rows = {.u = tec_map_row(&flow->u[level + 1], y),
                          .v = tec_map_row(&flow->v[level + 1], y),
                          .width = flow->u[level + 1].width,
                          .pixel = (float)(1 << level)};
#pragma GCC unroll 8
    for (int m = 0; m < TEC_MOMENTS; m++)
        rows.moments[m] = flow->moments[level][m][1].rows[y];
    return rows;
}

#endif
