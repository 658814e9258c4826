/* Conversions of one row of n pixels, which needs no padding. */
#ifndef TEC_KERNELS_CONVERT_H
#define TEC_KERNELS_CONVERT_H

#include "base/isa.h"
#include "tectum.h"

typedef struct {
    void (*reverse_gray)(uint8_t *out, const uint8_t *in, int n);
    void (*reverse_rgb)(uint8_t *out, const uint8_t *in, int n);
    void (*gray_to_plane)(float *out, const uint8_t *in, int n);
    void (*rgb_to_plane)(float *out, const uint8_t *in, int n, tec_plane plane);
    void (*rgb_to_gray)(uint8_t *out, const uint8_t *in, int n);
    /** out = 255 (in - low) / span, rounded and clipped; NaN gives 0. */
    void (*quantize)(uint8_t *out, const float *in, int n, float low, float span);
} tec_convert_kernels;

TEC_DECLARE_KERNELS(tec_convert_kernels);

#endif
