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

typedef struct {
    tec_lanes above, below; /* 1 where a center above (below) its surround counts; else 0. */
    tec_lanes dead_zone;
} tec_difference_rule;

/** One row of a center, and of its surround. */
typedef struct {
    const float *center;
    const float *upper, *lower; /* Rows of the surround that are already as wide as the center. */
    float down;                 /* How far to go from one to the other. */
    const float *taper_x;
    float taper_y;
    int n;
} tec_contrast_row;

/** The local maxima of each map, the global one included. */
typedef struct {
    tec_lanes highest, squares;
    tec_lanes energy;     /* The squares of all samples. */
    tec_lanes sum, count; /* Of the maxima that reach a tenth of the highest. */
} tec_peaks;

typedef struct {
    /** out = max(0, taper * rectified(center - surround) - dead_zone) */
    void (*difference_row)(float *out, const tec_contrast_row *row, const tec_difference_rule *rule);
    /** The sums of n blocks of 2x2 samples. */
    void (*pool_rows)(float *out, const float *upper, const float *lower, int n);
    /** Adds the two middle rows to `highest`, `squares` and `energy`. No sample is negative, and each row has
     *  two vectors of zeros after it. A block of 2x2 samples holds at most one local maximum; `maxima` gets
     *  it, or 0, for each of the n blocks. */
    void (*survey_rows)(tec_peaks *peaks, float *maxima, const float *const rows[4], int n);
    /** Adds maxima to `sum` and `count`, once the highest is known. */
    void (*count_maxima)(tec_peaks *peaks, const float *maxima, int n);
    /** out = the sum over i < count of gains[i] * rows[i] */
    void (*mix_rows)(float *out, const float *const rows[], const tec_lanes gains[], int count, int n);
    /** out[x] += the sum of vector x's lanes. `out` and `stack` are padded to whole vectors of samples. */
    void (*add_lanes)(float *out, const float *stack, int n);
} tec_contrast_kernels;

TEC_DECLARE_KERNELS(tec_contrast_kernels);

#endif
