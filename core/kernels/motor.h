/* The row loops of Rodemann's learner. */
#ifndef TEC_KERNELS_MOTOR_H
#define TEC_KERNELS_MOTOR_H

#include "base/isa.h"

typedef struct {
    /** row[x] += rate * weights[x] * (start + slope * x - row[x]). Both rows are padded to whole vectors. */
    void (*pull_row)(float *row, const float *weights, int n, float rate, float start, float slope);
    /** How many of n values are at least `level`. */
    int (*count_from)(const float *values, int n, float level);
} tec_motor_kernels;

TEC_DECLARE_KERNELS(tec_motor_kernels);

#endif
