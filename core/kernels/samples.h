/* Reading one channel of an image, a vector at a time. */
#ifndef TEC_KERNELS_SAMPLES_H
#define TEC_KERNELS_SAMPLES_H

#include "kernels/vector.h"

/* Kept out of line, so that the loops around it keep their registers. */
#define TEC_RARE static __attribute__((cold, noinline, unused))

TEC_RARE const uint8_t *pad_bytes(uint8_t *padded, size_t size, const uint8_t *bytes, size_t count) {
    memset(padded, 0, size);
    return memcpy(padded, bytes, count);
}

/** One channel of the pixels from (x, y) on; lanes past the row's end are 0. `channels` is the image's, and
 *  is passed so that it can be a constant. A load may run into the next row, but never past the last. */
TEC_INLINE vf vload_channel(const tec_image *image, int x, int y, int channels, int channel) {
    const uint8_t *pixels = tec_image_row(image, y) + (ptrdiff_t)x * channels;
    const uint8_t *end = tec_image_row(image, image->height - 1) + (ptrdiff_t)image->width * channels;
    uint8_t padded[3 * TEC_LANES];
    if (end - pixels < (ptrdiff_t)TEC_LANES * channels)
        pixels = pad_bytes(padded, sizeof padded, pixels, end - pixels);
    const vf samples = channels == 1 ? vload_u8(pixels) : vfloat(vload_rgb(pixels) >> 8 * channel & 255);
    return vkeep(viota() < (float)(image->width - x), samples);
}

#endif
