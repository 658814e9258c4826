/* Per-pixel arithmetic and reductions on runs of n floats, which need no padding. */
#ifndef TEC_KERNELS_ARITHMETIC_H
#define TEC_KERNELS_ARITHMETIC_H

#include "base/isa.h"
#include "tectum.h"

/** A run of floats or, when that is nullptr, one number repeated. */
typedef struct {
    const float *values;
    float number;
} tec_run;

typedef struct {
    void (*combine)(float *out, tec_run a, tec_operation operation, tec_run b, int n);
    void (*absolute)(float *out, const float *in, int n);
    double (*sum)(const float *in, int n);
    /** Ignores NaN; with nothing else, low is infinity and high is minus infinity. */
    tec_range (*range)(const float *in, int n);
    /** The index of the first `value`, or n. */
    int (*find)(const float *in, int n, float value);
} tec_arithmetic_kernels;

TEC_DECLARE_KERNELS(tec_arithmetic_kernels);

#endif
