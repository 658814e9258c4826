/* Filters that keep every second sample. Each output lies between two inputs, so the taps come in pairs.
 * `rows` points at the upper of the two middle rows. All rows are padded; `width` is the input's. */
#ifndef TEC_HALVING_KERNELS_H
#define TEC_HALVING_KERNELS_H

#include "base/isa.h"
#include "image/pyramid.h"

enum { TEC_ANGLES = 4, TEC_GABOR_PAIRS = 6, TEC_GABOR_ROWS = 5 };

static inline int tec_tap_pairs(tec_reduction reduction) {
    return reduction == TEC_HALVE ? 3 : 5;
}

/** Floats of scratch for one row, split into its even and odd samples, each with margins. */
static inline int tec_split_row_size(int width) {
    return 2 * (tec_round_up((width + 1) / 2, TEC_MAX_LANES) + 2 * TEC_MAX_LANES);
}

/** Tap k is k + 0.5 px from the center. */
typedef struct {
    float envelope[TEC_GABOR_PAIRS];
    float axis_cos[TEC_GABOR_PAIRS], axis_sin[TEC_GABOR_PAIRS];
    float diagonal_cos[TEC_GABOR_PAIRS], diagonal_sin[TEC_GABOR_PAIRS];
    float diagonal_mean[TEC_GABOR_PAIRS]; /* The envelope, times the diagonal filter's response to 1. */
} tec_gabor_taps;

typedef struct {
    void (*reduce_row[2])(float *out, float *const *rows, int width, float *scratch);
    /** Twice the magnitude of the complex response at each angle. `scratch` holds TEC_GABOR_ROWS split rows.
     */
    void (*gabor_row)(float *const out[TEC_ANGLES], float *const *rows, int width, const tec_gabor_taps *taps,
                      float *scratch);
} tec_halving_kernels;

TEC_DECLARE_KERNELS(tec_halving_kernels);

#endif
