#include "features/retina.h"
#include "kernels/color.h"

tec_retina tec_retina_new(tec_arena *arena, int image_width, int image_height, int width, int height) {
    tec_retina retina = {.resamples = image_width != width || image_height != height};
    if (retina.resamples) {
        retina.resampler = tec_image_resampler_new(arena, image_width, image_height, width, height);
        for (int c = 0; c < 3; c++)
            retina.bands[c] = tec_arena_map(arena, width, tec_isa_lanes());
    }
    return retina;
}

void tec_retina_look(tec_retina *retina, const tec_image *image, const tec_level *intensity,
                     const tec_level *red_green, const tec_level *blue_yellow) {
    const tec_color_kernels *kernels = TEC_KERNELS(tec_color_kernels);
    const int width = intensity->map.width, lanes = tec_isa_lanes();
    for (int y = 0; y < intensity->map.height; y++) {
        const tec_opponent_rows out = {intensity->rows[y], red_green ? red_green->rows[y] : nullptr,
                                       red_green ? blue_yellow->rows[y] : nullptr};
        if (retina->resamples) {
            if (y % lanes == 0)
                tec_resample_band(&retina->resampler, retina->bands, false, image, y);
            const float *rgb[3];
            for (int c = 0; c < 3; c++)
                rgb[c] = tec_map_row(&retina->bands[image->channels == 3 ? c : 0], y % lanes);
            kernels->from_planes(out, rgb, width);
        } else {
            kernels->from_bytes(out, tec_image_row(image, y), image->channels, width);
        }
        tec_pyramid_push(intensity, y);
        if (red_green) {
            tec_pyramid_push(red_green, y);
            tec_pyramid_push(blue_yellow, y);
        }
    }
}
