/* Sorts interleaved samples into planes, which swscale converts five times as fast. */
#ifndef TEC_PLANES_KERNELS_H
#define TEC_PLANES_KERNELS_H

#include "base/isa.h"

#include <stdint.h>

typedef struct {
    /** in is a0 b0 a1 b1 ..., `count` of each. Nothing may overlap. */
    void (*unzip)(uint8_t *a, uint8_t *b, const uint8_t *in, int count);
} tec_planes_kernels;

TEC_DECLARE_KERNELS(tec_planes_kernels);

#endif
