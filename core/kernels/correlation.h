/* The kernels of tec_correlate. A score is the product of two factors: the dot product of the window with
 * the normalized patch, found by FFT, and 1 / |window|, found from exact running sums. */
#ifndef TEC_KERNELS_CORRELATION_H
#define TEC_KERNELS_CORRELATION_H

#include "base/isa.h"
#include "tectum.h"

typedef struct {
    tec_map *scores;
    const tec_image *image, *patch;
    bool zero_mean;
    double patch_means[3]; /* Zeros unless zero_mean. */
    double patch_norm;
} tec_correlation;

/** The image is cut into overlapping tiles. Their sides are powers of two, 16 or more, and hold the patch. */
typedef struct {
    int width, height;
} tec_tile;

typedef struct {
    /** Bytes of `work` that invert_norms needs. */
    size_t (*work_size)(const tec_correlation *task);
    /** Sets each score to 1 / |window|, or to 0 where that is infinite. Returns the largest. */
    float (*invert_norms)(const tec_correlation *task, void *work);
} tec_window_kernels;

typedef struct {
    /** Bytes of `work` that multiply_scores needs. */
    size_t (*work_size)(tec_tile tile, int channels);
    /** Multiplies each score by its dot product, and clamps it to [-1, 1]. For each power of two n up to the
     *  tile's longer side, roots[n + k] is exp(-2 pi i k / n) as its real and imaginary part. */
    void (*multiply_scores)(const tec_correlation *task, tec_tile tile, const double (*roots)[2], void *work);
} tec_product_kernels;

typedef tec_product_kernels tec_single_product_kernels, tec_double_product_kernels;

TEC_DECLARE_KERNELS(tec_window_kernels);
TEC_DECLARE_KERNELS(tec_single_product_kernels);
TEC_DECLARE_KERNELS(tec_double_product_kernels);

#endif
