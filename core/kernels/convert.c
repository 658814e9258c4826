#include "kernels/convert.h"

#include "kernels/vector.h"

typedef uint8_t sixteen_bytes __attribute__((vector_size(16), aligned(1)));

static void reverse_gray(uint8_t *restrict out, const uint8_t *restrict in, int n) {
    for (int x = 0; x < n; x++)
        out[x] = in[n - 1 - x];
}

/* Five pixels a step. The sixteenth byte belongs to a sixth pixel, which a later step overwrites. */
static void reverse_rgb(uint8_t *out, const uint8_t *in, int n) {
    const uint8_t *end = in + (ptrdiff_t)3 * n;
    for (; end - in >= 16; end -= 15, out += 15) {
        const sixteen_bytes v = *(const sixteen_bytes *)(end - 16);
        *(sixteen_bytes *)out =
            __builtin_shufflevector(v, v, 13, 14, 15, 10, 11, 12, 7, 8, 9, 4, 5, 6, 1, 2, 3, 0);
    }
    for (; end > in; end -= 3, out += 3)
        memcpy(out, end - 3, 3);
}

/* Dividing, unlike multiplying by 1 / 255, gives the float nearest to each level. */
static void gray_to_plane(float *out, const uint8_t *in, int n) {
    int x = 0;
    for (; x + TEC_LANES <= n; x += TEC_LANES)
        vstore(out + x, vload_u8(in + x) / 255);
    for (; x < n; x++)
        out[x] = (float)in[x] / 255;
}

/* Loads or stores min(n, TEC_LANES) pixels. */
TEC_INLINE vi load_rgb_n(const uint8_t *p, int n) {
    uint8_t padded[3 * TEC_LANES];
    if (n >= TEC_LANES)
        return vload_rgb(p);
    memset(padded, 0, sizeof padded);
    return vload_rgb(memcpy(padded, p, (size_t)3 * n));
}

TEC_INLINE void store_gray_n(uint8_t *p, vf v, int n) {
    uint8_t padded[TEC_LANES];
    vstore_u8(n >= TEC_LANES ? p : padded, v);
    if (n < TEC_LANES)
        memcpy(p, padded, n);
}

TEC_INLINE vf sum_of_samples(vi rgb) {
    return vfloat((rgb & 255) + (rgb >> 8 & 255) + (rgb >> 16));
}

static void rgb_to_plane(float *out, const uint8_t *in, int n, tec_plane plane) {
    const int32_t samples = plane == TEC_PLANE_INTENSITY ? 0xffffff : 255 << 8 * plane;
    const float white = plane == TEC_PLANE_INTENSITY ? 3 * 255 : 255;
    for (; n > 0; n -= TEC_LANES, in += (ptrdiff_t)3 * TEC_LANES, out += TEC_LANES)
        vstore_n(out, sum_of_samples(load_rgb_n(in, n) & samples) / white, n);
}

static void rgb_to_gray(uint8_t *out, const uint8_t *in, int n) {
    for (; n > 0; n -= TEC_LANES, in += (ptrdiff_t)3 * TEC_LANES, out += TEC_LANES)
        store_gray_n(out, sum_of_samples(load_rgb_n(in, n)) * (1.0F / 3), n);
}

static void quantize(uint8_t *out, const float *in, int n, float low, float span) {
    for (int x = 0; x < n; x += TEC_LANES)
        store_gray_n(out + x, 255 * vclamp((vload_n(in + x, n - x) - low) / span, 0, 1), n - x);
}

TEC_DEFINE_KERNELS(tec_convert_kernels) = {reverse_gray, reverse_rgb, gray_to_plane,
                                           rgb_to_plane, rgb_to_gray, quantize};
