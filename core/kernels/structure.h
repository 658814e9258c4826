/* The loops behind features/surround.h and features/corners.h. All rows are padded. */
#ifndef TEC_STRUCTURE_KERNELS_H
#define TEC_STRUCTURE_KERNELS_H

#include "base/isa.h"

typedef struct {
    /** out[x] = the maximum of `sign` times samples 2x and 2x + 1 of two rows, for x < n. */
    void (*pool_row)(float *out, float *const rows[2], float sign, int n);
    /** The maximum of |a[x] - b[x]| for x < n. */
    float (*largest_difference)(const float *a, const float *b, int n);
    /** The products xx, yy and xy of the gradient in rows[0], by central differences. */
    void (*tensor_row)(float *const out[3], float *const *rows, int n);
    /** The roots of the smaller and the larger eigenvalue. */
    void (*eigen_row)(float *smaller, float *larger, float *const tensor[3], int n);
} tec_structure_kernels;

TEC_DECLARE_KERNELS(tec_structure_kernels);

#endif
