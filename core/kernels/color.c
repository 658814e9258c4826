#include "kernels/color.h"
#include "kernels/vector.h"

TEC_INLINE void store_opponents(tec_opponent_rows out, int x, vf r, vf g, vf b) {
    const vf yellow = 0.5F * (r + g);
    vstore(out.intensity + x, (r + g + b) * (1.F / (3 * 255)));
    if (!out.red_green)
        return;
    const vf scale = 1 / vmax(vmax(r, g), vmax(b, vsplat(0.25F * 255)));
    vstore(out.red_green + x, (r - g) * scale);
    vstore(out.blue_yellow + x, (b - yellow) * scale);
}

TEC_INLINE void convert_pixels(tec_opponent_rows out, int x, const uint8_t *pixels, int channels) {
    if (channels == 1) {
        const vf gray = vload_u8(pixels);
        store_opponents(out, x, gray, gray, gray);
    } else {
        const vi rgb = vload_rgb(pixels);
        store_opponents(out, x, vfloat(rgb & 255), vfloat(rgb >> 8 & 255), vfloat(rgb >> 16));
    }
}

static void from_bytes(tec_opponent_rows out, const uint8_t *pixels, int channels, int width) {
    int x = 0;
    for (; x + TEC_LANES <= width; x += TEC_LANES)
        convert_pixels(out, x, pixels + x * channels, channels);
    if (x < width) {
        uint8_t tail[3 * TEC_LANES] = {};
        memcpy(tail, pixels + x * channels, (size_t)(width - x) * channels);
        convert_pixels(out, x, tail, channels);
    }
}

static void from_planes(tec_opponent_rows out, const float *const rgb[3], int width) {
    for (int x = 0; x < width; x += TEC_LANES)
        store_opponents(out, x, vload(rgb[0] + x), vload(rgb[1] + x), vload(rgb[2] + x));
}

TEC_DEFINE_KERNELS(tec_color_kernels) = {from_bytes, from_planes};
