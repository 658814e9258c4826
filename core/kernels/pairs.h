/* Comparisons of two images of the same size and channels. */
#ifndef TEC_KERNELS_PAIRS_H
#define TEC_KERNELS_PAIRS_H

#include "base/isa.h"
#include "tectum.h"

/** Exact sums over the samples a and b of one channel. */
typedef struct {
    double a, b, aa, ab, bb;
} tec_moments;

typedef struct {
    tec_moments (*moments)(const tec_image *a, const tec_image *b, int channel);
    /** The pixels whose mean over the channels differs by more than `level`. */
    int (*count_changed)(const tec_image *a, const tec_image *b, float level);
} tec_pair_kernels;

TEC_DECLARE_KERNELS(tec_pair_kernels);

#endif
