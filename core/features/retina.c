#include "features/retina.h"
#include "kernels/color.h"
#include "kernels/planes.h"

enum { HALVED_ROWS = 6 };

tec_retina tec_retina_new(tec_arena *arena, int image_width, int image_height, int width, int height) {
    tec_retina retina = {.resamples = image_width != width || image_height != height};
    if (retina.resamples) {
        retina.resampler = tec_image_resampler_new(arena, image_width, image_height, width, height);
        for (int c = 0; c < 3; c++)
            retina.bands[c] = tec_arena_map(arena, width, tec_isa_lanes());
    }
    if (width % 2 == 0) {
        for (int c = 0; c < 3; c++)
            retina.colors[c] = tec_fixed_plane_new(arena, width, height, HALVED_ROWS);
        retina.intensity = tec_fixed_plane_new(arena, width, height, HALVED_ROWS);
        retina.scratch = tec_fixed_plane_new(arena, width, 1, 1);
        retina.halved = tec_arena_map(arena, width / 2, 3);
    }
    return retina;
}

const tec_fixed_plane *tec_retina_keep_intensity(tec_retina *retina, tec_arena *arena) {
    const int height = retina->intensity.height;
    retina->intensity = tec_fixed_plane_new(arena, retina->intensity.width, height, height);
    retina->keeps_intensity = true;
    return &retina->intensity;
}

/* Where the results go: a level of each pyramid. */
typedef struct {
    const tec_level *intensity, *red_green, *blue_yellow;
} outputs;

static tec_opponent_rows rows_of(outputs out, int y) {
    return (tec_opponent_rows){out.intensity->rows[y], out.red_green ? out.red_green->rows[y] : nullptr,
                               out.red_green ? out.blue_yellow->rows[y] : nullptr};
}

static void push(outputs out, int y) {
    tec_pyramid_push(out.intensity, y);
    if (out.red_green) {
        tec_pyramid_push(out.red_green, y);
        tec_pyramid_push(out.blue_yellow, y);
    }
}

/* Row y of the image at the working size: resampled floats, or else its own bytes. */
typedef struct {
    const float *rgb[3];
    const uint8_t *bytes;
    int channels;
} input_row;

/* Rows go in order. */
static input_row read_row(tec_retina *retina, const tec_image *image, int y) {
    if (!retina->resamples)
        return (input_row){.bytes = tec_image_row(image, y), .channels = image->channels};
    const int lanes = tec_isa_lanes();
    if (y % lanes == 0)
        tec_resample_band(&retina->resampler, retina->bands, false, image, y);
    input_row row = {};
    for (int c = 0; c < 3; c++)
        row.rgb[c] = tec_map_row(&retina->bands[image->channels == 3 ? c : 0], y % lanes);
    return row;
}

static void fill_level_0(outputs out, const input_row *in, int y) {
    const tec_color_kernels *kernels = TEC_KERNELS(tec_color_kernels);
    if (in->bytes)
        kernels->from_bytes(rows_of(out, y), in->bytes, in->channels, out.intensity->map.width);
    else
        kernels->from_planes(rows_of(out, y), in->rgb, out.intensity->map.width);
}

static void fill_planes(const tec_retina *retina, const input_row *in, int y, bool in_color) {
    const tec_fixed_plane *intensity = &retina->intensity;
    tec_plane_rows rows = {.intensity = !in_color || retina->keeps_intensity ? intensity->rows[y] : nullptr,
                           .width = intensity->width,
                           .odd = intensity->odd};
    for (int c = 0; c < 3 && in_color; c++)
        rows.rgb[c] = retina->colors[c].rows[y];
    if (in->bytes)
        TEC_KERNELS(tec_plane_kernels)->from_bytes(&rows, in->bytes, in->channels);
    else
        TEC_KERNELS(tec_plane_kernels)->from_colors(&rows, in->rgb);
}

static void halve_planes(const tec_retina *retina, outputs out, int y) {
    const tec_plane_kernels *kernels = TEC_KERNELS(tec_plane_kernels);
    int16_t *scratch = retina->scratch.rows[0];
    if (!out.red_green) {
        kernels->halve_plane(out.intensity->rows[y], &retina->intensity, y, 1.F / TEC_PLANE_UNIT, 0.5F,
                             scratch);
        return;
    }
    const float *rgb[3];
    for (int c = 0; c < 3; c++) {
        float *row = tec_map_row(&retina->halved, c);
        kernels->halve_plane(row, &retina->colors[c], y, 1.F / TEC_PLANE_GRAY_LEVEL, 0, scratch);
        rgb[c] = row;
    }
    TEC_KERNELS(tec_color_kernels)->from_planes(rows_of(out, y), rgb, retina->halved.width);
}

/* Row y of level 1 reaches down to row 2y + 3. */
static void look_through_planes(tec_retina *retina, const tec_image *image, outputs finest) {
    const bool in_color = finest.red_green != nullptr;
    const outputs halved = {finest.intensity + 1, in_color ? finest.red_green + 1 : nullptr,
                            in_color ? finest.blue_yellow + 1 : nullptr};
    if (in_color && !finest.red_green->is_kept)
        finest.red_green = nullptr;
    for (int y = 0, filled = 0; y < halved.intensity->map.height; y++) {
        for (; filled < tec_min(2 * y + 4, retina->intensity.height); filled++) {
            const input_row row = read_row(retina, image, filled);
            fill_planes(retina, &row, filled, in_color);
            if (finest.intensity->is_kept || finest.red_green)
                fill_level_0(finest, &row, filled);
        }
        halve_planes(retina, halved, y);
        push(halved, y);
    }
}

void tec_retina_look(tec_retina *retina, const tec_image *image, const tec_level *intensity,
                     const tec_level *red_green, const tec_level *blue_yellow) {
    const outputs finest = {intensity, red_green, blue_yellow};
    const bool has_level_1 = intensity->scratch != nullptr;
    if (retina->intensity.rows && has_level_1) {
        look_through_planes(retina, image, finest);
        return;
    }
    for (int y = 0; y < intensity->map.height; y++) {
        const input_row row = read_row(retina, image, y);
        fill_level_0(finest, &row, y);
        push(finest, y);
    }
}
