/* The loops behind features/retina.h. */
#ifndef TEC_COLOR_KERNELS_H
#define TEC_COLOR_KERNELS_H

#include "base/base.h"
#include "base/isa.h"

/** Padded rows. Without `red_green`, only the intensity is computed. */
typedef struct {
    float *intensity, *red_green, *blue_yellow;
} tec_opponent_rows;

typedef struct {
    void (*from_bytes)(tec_opponent_rows out, const uint8_t *pixels, int channels, int width);
    /** From padded rows of floats in 0..255. */
    void (*from_planes)(tec_opponent_rows out, const float *const rgb[3], int width);
} tec_color_kernels;

TEC_DECLARE_KERNELS(tec_color_kernels);

#endif
