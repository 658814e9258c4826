/* Reading one channel of an image, a vector at a time. */
#ifndef TEC_KERNELS_SAMPLES_H
#define TEC_KERNELS_SAMPLES_H

#include "kernels/vector.h"

/** One channel of the pixels from `pixels` on, of which `count` exist. The other lanes are 0. */
TEC_INLINE vf vload_channel(const uint8_t *pixels, int count, int channels, int channel) {
    uint8_t padded[3 * TEC_LANES];
    if (count < TEC_LANES) {
        memset(padded, 0, sizeof padded);
        pixels = memcpy(padded, pixels, (size_t)count * channels);
    }
    return channels == 1 ? vload_u8(pixels) : vfloat(vload_rgb(pixels) >> 8 * channel & 255);
}

#endif
