/* The loops of least squares, in double precision. Rows need no padding unless it says so. */
#ifndef TEC_KERNELS_ALGEBRA_H
#define TEC_KERNELS_ALGEBRA_H

#include "base/isa.h"

typedef struct {
    double (*dot)(const double *a, const double *b, int n);
    /** out += factor in */
    void (*add_scaled)(double *out, const double *in, double factor, int n);
    /** Adds A'A to the lower triangle of the n x n matrix `sum`, and may change what lies above it. A has
     *  `count` rows of n, a multiple of 8. */
    void (*add_gram)(double *sum, const double *rows, int count, int n);
} tec_algebra_kernels;

TEC_DECLARE_KERNELS(tec_algebra_kernels);

#endif
