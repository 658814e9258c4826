/* The loops behind features/flow.h and features/motion.h. All rows are padded. */
#ifndef TEC_FLOW_KERNELS_H
#define TEC_FLOW_KERNELS_H

#include "base/isa.h"
#include "image/pyramid.h"

/** Products of the gradient (x, y) and of q = gradient . flow - residual. The flow f that minimizes the
 *  windowed sum of (gradient . f - q)^2 is the new estimate; TEC_QQ is needed only for that sum's value. */
enum { TEC_XX, TEC_XY, TEC_YY, TEC_XQ, TEC_YQ, TEC_QQ, TEC_MOMENTS };

typedef struct {
    float *moments[TEC_MOMENTS];
    float *u, *v;
    int width;
    float pixel; /* The size of this level's pixel, in the unit of u and v. */
} tec_flow_rows;

typedef struct {
    /** Writes the moments of row y. Pixels that leave the image contribute nothing. */
    void (*moments_row)(const tec_flow_rows *rows, const tec_level *reference, const tec_level *other, int y);
    /** Moves the flow toward the solution of the windowed moments, by at most a pixel. */
    void (*solve_row)(const tec_flow_rows *rows, float ridge);
    /** The squared residual of row y if everything moved by (u, v). */
    void (*residual_row)(float *out, const tec_level *reference, const tec_level *other, int y, float u,
                         float v);
    /** Copies the flow where the squared gradient exceeds `least`. Elsewhere, and in the padding: infinity.
     */
    void (*textured_row)(float *u, float *v, const tec_flow_rows *rows, float least);
    /** How many of n values, a whole number of vectors, are below the limit. */
    int (*count_below)(const float *values, int n, float limit);
    /** The feature of features/motion.h, given the background's flow (u, v) and its windowed residual. */
    void (*own_speed_row)(float *out, const tec_flow_rows *rows, const float *residual, float u, float v);
} tec_flow_kernels;

TEC_DECLARE_KERNELS(tec_flow_kernels);

#endif
