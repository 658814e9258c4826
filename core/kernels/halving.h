/* Filters that keep every second sample. Each output lies between two inputs, so the taps come in pairs.
 * `rows` points at the upper of the two middle rows. All rows are padded; `width` is the input's. */
#ifndef TEC_HALVING_KERNELS_H
#define TEC_HALVING_KERNELS_H

#include "base/isa.h"
#include "image/pyramid.h"

static inline int tec_tap_pairs(tec_reduction reduction) {
    return reduction == TEC_HALVE ? 3 : 4;
}

/** Floats of scratch for one row, split into its even and odd samples, each with margins. */
static inline int tec_split_row_size(int width) {
    return 2 * (tec_round_up((width + 1) / 2, TEC_MAX_LANES) + 2 * TEC_MAX_LANES);
}

typedef struct {
    void (*reduce_row[2])(float *out, float *const *rows, int width, float *scratch);
} tec_halving_kernels;

TEC_DECLARE_KERNELS(tec_halving_kernels);

#endif
