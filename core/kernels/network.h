/* The loops behind attention/network.c, over n floats that make whole vectors. */
#ifndef TEC_NETWORK_KERNELS_H
#define TEC_NETWORK_KERNELS_H

#include "base/isa.h"

typedef struct {
    /** state = max(0, keep * state + gain * input). Returns the largest result. */
    float (*leak)(float *state, float keep, float gain, const float *input, int n);
    /** out = input * (1 - inhibition) + guided * inhibition / 2 */
    void (*damp)(float *out, const float *input, const float *guided, const float *inhibition, int n);
    /** near = drive + near_gain * near - far_gain * far */
    void (*couple)(float *near, float near_gain, const float *far, float far_gain, const float *drive, int n);
} tec_network_kernels;

TEC_DECLARE_KERNELS(tec_network_kernels);

#endif
