/* One-off resampling of whole pictures. */
#include "image/resample.h"
#include "kernels/filter.h"

static tec_status filter_map(tec_map *out, const tec_map *in, tec_filter filter, tec_error *err) {
    tec_arena arena = {};
    const tec_resampler resampler =
        tec_resampler_new(&arena, in->width, in->height, out->width, out->height, filter);
    const tec_status status = tec_arena_status(&arena, "resampling a map", err);
    if (status == TEC_OK)
        tec_resample(&resampler, out, in);
    tec_arena_free(arena);
    return status;
}

tec_status tec_map_resize(tec_map *out, const tec_map *in, tec_error *err) {
    return filter_map(out, in, (tec_filter){.shape = TEC_TRIANGLE}, err);
}

tec_status tec_map_smooth_resize(tec_map *out, const tec_map *in, tec_error *err) {
    return filter_map(out, in, (tec_filter){.shape = TEC_SPLINE}, err);
}

tec_status tec_map_blur(tec_map *out, const tec_map *in, double sigma, tec_error *err) {
    if (out->width != in->width || out->height != in->height)
        return tec_fail(err, TEC_EINVAL, "blur: the input is %dx%d but the output is %dx%d", in->width,
                        in->height, out->width, out->height);
    if (!(sigma >= 0 && sigma <= TEC_MAX_SIGMA))
        return tec_fail(err, TEC_EINVAL, "blur: sigma must be from 0 to %d px, not %g", TEC_MAX_SIGMA, sigma);
    return filter_map(out, in, (tec_filter){TEC_GAUSSIAN, sigma}, err);
}

tec_status tec_image_resize(tec_image *out, const tec_image *in, tec_error *err) {
    if (out->channels != in->channels)
        return tec_fail(err, TEC_EINVAL, "resize: the input has %d channels but the output has %d",
                        in->channels, out->channels);
    const int lanes = tec_isa_lanes();
    tec_arena arena = {};
    const tec_resampler resampler =
        tec_image_resampler_new(&arena, in->width, in->height, out->width, out->height);
    tec_map band = tec_arena_map(&arena, out->width * out->channels, lanes);
    const tec_status status = tec_arena_status(&arena, "resizing an image", err);
    for (int y = 0; status == TEC_OK && y < out->height; y++) {
        if (y % lanes == 0)
            tec_resample_band(&resampler, &band, true, in, y);
        TEC_KERNELS(tec_filter_kernels)
            ->to_bytes(tec_image_row(out, y), tec_map_row(&band, y % lanes), band.width);
    }
    tec_arena_free(arena);
    return status;
}
