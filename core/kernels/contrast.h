/* The loops behind attention/contrast.h and attention/normalize.h. Rows are stacks of n vectors, with one map
 * in each lane, so every constant comes per lane too. */
#ifndef TEC_CONTRAST_KERNELS_H
#define TEC_CONTRAST_KERNELS_H

#include "base/base.h"
#include "base/isa.h"

/** One number for each map in a stack. */
typedef struct {
    float lane[TEC_MAX_LANES];
} tec_lanes;

/** What one row of center-surround differences needs beside its surround. */
typedef struct {
    float *center;
    int n;
    const float *taper_x;
    float taper_y;
    const tec_lanes *above, *below; /* 1 where a center above (below) its surround counts; else 0. */
    const tec_lanes *dead_zone;
} tec_center_row;

/** A surround's row: two rows that are already as wide as the center, and how far to go from one to the
 * other. */
typedef struct {
    const float *upper, *lower;
    float down;
} tec_surround_row;

/** The local maxima of each map, the global one included. */
typedef struct {
    tec_lanes highest, squares;
    tec_lanes energy;            /* The squares of all samples. */
    tec_lanes least, sum, count; /* Of the maxima above `least`. */
} tec_peaks;

typedef struct {
    /** out = max(0, taper * rectified(center - surround) - dead_zone) */
    void (*difference_row)(float *out, const tec_center_row *center, const tec_surround_row *surround);
    /** Replaces the center by its two differences times their gains, plus `finer` if there is one. */
    void (*weigh_row)(const tec_center_row *center, const tec_surround_row surrounds[2],
                      const tec_lanes gains[2], const float *finer);
    /** Adds the middle row's maxima to `highest` and `squares`, and the row to `energy`. Each row has a
     * vector of zeros after it. */
    void (*square_peaks)(tec_peaks *peaks, const float *up, const float *middle, const float *down, int n);
    /** Adds them to `sum` and `count`. */
    void (*count_peaks)(tec_peaks *peaks, const float *up, const float *middle, const float *down, int n);
    /** out[x] += the sum of vector x's lanes times their weights. */
    void (*add_lanes)(float *out, const float *stack, const tec_lanes *weights, int n);
} tec_contrast_kernels;

TEC_DECLARE_KERNELS(tec_contrast_kernels);

#endif
