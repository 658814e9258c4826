#include "kernels/remap.h"
#include "kernels/vector.h"

typedef uint16_t vwords __attribute__((vector_size(TEC_LANES * 4)));

enum { EVEN_BYTES = 0x00ff00ff };

/* Each of the four bytes of a lane, from a to b by t / 256. */
TEC_INLINE vu blend(vu a, vu b, vu t) {
    const vwords to = (vwords)(t | t << 16), from = 256 - to;
    const vwords even = (vwords)(a & EVEN_BYTES) * from + (vwords)(b & EVEN_BYTES) * to + 128;
    const vwords odd = ((vwords)a >> 8) * from + ((vwords)b >> 8) * to + 128;
    return (vu)(even >> 8 | (odd & 0xff00));
}

TEC_INLINE vu gather(const uint8_t *base, vi offsets, size_t bytes) {
    vu lanes;
    TEC_UNROLL
    for (int i = 0; i < TEC_LANES; i++) {
        uint32_t lane = 0;
        memcpy(&lane, base + offsets[i], bytes);
        lanes[i] = lane;
    }
    return lanes;
}

/* Between a pixel and its right neighbor. No byte outside those two is read. */
TEC_INLINE vu blend_across(const uint8_t *base, vi offsets, vu t, int channels) {
    if (channels == 3)
        return blend(gather(base, offsets, 4), gather(base + 2, offsets, 4) >> 8, t);
    const vu both = gather(base, offsets, 2);
    return blend(both, both >> 8, t);
}

TEC_INLINE void remap(uint8_t *out, tec_image in, const float *xs, const float *ys, int width, int channels) {
    for (int x = 0; x < width; x += TEC_LANES) {
        const vf at_x = vload(xs + x), at_y = vload(ys + x);
        const vi left = vtruncate(vmin(at_x, vsplat(in.width - 2)));
        const vi top = vtruncate(vmin(at_y, vsplat(in.height - 2)));
        const vu across = (vu)vtruncate((at_x - vfloat(left)) * 256 + 0.5F);
        const vu down = (vu)vtruncate((at_y - vfloat(top)) * 256 + 0.5F);
        const vi offsets = top * in.stride + left * channels;
        const vu pixels = blend(blend_across(in.data, offsets, across, channels),
                                blend_across(in.data + in.stride, offsets, across, channels), down);
        if (x + TEC_LANES < width) { /* A whole lane at a time: the next pixel overwrites the excess. */
            TEC_UNROLL
            for (int i = 0; i < TEC_LANES; i++)
                memcpy(out + (x + i) * channels, &(uint32_t){pixels[i]}, channels == 3 ? 4 : 1);
        } else
            for (int i = 0; x + i < width; i++)
                memcpy(out + (x + i) * channels, &(uint32_t){pixels[i]}, channels);
    }
}

static void row(uint8_t *out, const tec_image *in, const float *xs, const float *ys, int width) {
    if (in->channels == 3)
        remap(out, *in, xs, ys, width, 3);
    else
        remap(out, *in, xs, ys, width, 1);
}

TEC_DEFINE_KERNELS(tec_remap_kernels) = {row};
