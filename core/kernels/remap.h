/* The loop behind image/rectify.c. */
#ifndef TEC_REMAP_KERNELS_H
#define TEC_REMAP_KERNELS_H

#include "base/isa.h"
#include "tectum.h"

typedef struct {
    /** Pixel i of `out` is `in` at (xs[i], ys[i]), linear in steps of 1/256 px. The rows `xs` and `ys` are
     *  padded, and every point lies in [0, width - 1] x [0, height - 1]. `in` is at least 2x2. */
    void (*row)(uint8_t *out, const tec_image *in, const float *xs, const float *ys, int width);
} tec_remap_kernels;

TEC_DECLARE_KERNELS(tec_remap_kernels);

#endif
