/* The loop behind saccade/stillness.c. */
#ifndef TEC_STILLNESS_KERNELS_H
#define TEC_STILLNESS_KERNELS_H

#include "base/isa.h"

/** Sums over a column of a band, with a the earlier frame less 0.5 and d the change to the later one.
 *  The texture is the later frame's squared gradient. */
enum { TEC_SUM_A, TEC_SUM_D, TEC_SUM_AA, TEC_SUM_AD, TEC_SUM_DD, TEC_SUM_TEXTURE, TEC_BAND_SUMS };

typedef struct {
    /** Over the first `height` of the padded rows. The texture is wrong in the first and the last column. */
    void (*band_sums)(float *const sums[TEC_BAND_SUMS], float *const *earlier, float *const *later, int width,
                      int height);
} tec_stillness_kernels;

TEC_DECLARE_KERNELS(tec_stillness_kernels);

#endif
