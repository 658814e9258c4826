/* The loops behind image/resample.h. A stack is a row of whole vectors; other rows need no padding. */
#ifndef TEC_FILTER_KERNELS_H
#define TEC_FILTER_KERNELS_H

#include "base/isa.h"
#include "image/resample.h"

typedef struct {
    /** out[x] = sum over k < count of weights[k] * first[k * stride + x], for x < n. */
    void (*blend_rows)(float *out, const float *first, ptrdiff_t stride, const float *weights, int count,
                       int n);
    void (*blend_byte_rows)(float *out, const uint8_t *first, ptrdiff_t stride, const float *weights,
                            int count, int n);
    /** Lane i of the stack's vector x is rows[i][x]. The stack has room for n rounded up to whole vectors. */
    void (*stack_rows)(float *stack, float *const rows[], int n);
    /** The inverse. Where a row is listed twice, the first lane wins. */
    void (*unstack_rows)(float *const rows[], const float *stack, int n);
    /** Applies the taps along a stack whose samples are `in_step` vectors apart; likewise `out_step`. */
    void (*filter_stack)(float *out, int out_step, const float *in, int in_step, const tec_taps *taps);
    /** Rounds and saturates. */
    void (*to_bytes)(uint8_t *out, const float *in, int n);
} tec_filter_kernels;

TEC_DECLARE_KERNELS(tec_filter_kernels);

#endif
