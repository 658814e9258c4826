/* Views, copies, and conversions between images and maps. */
#include "kernels/convert.h"

#include "image/sizes.h"

#include <string.h>

static tec_status check_inside(tec_box box, int width, int height, tec_error *err) {
    if (box.x >= 0 && box.y >= 0 && box.width > 0 && box.height > 0 && box.width <= width - box.x &&
        box.height <= height - box.y)
        return TEC_OK;
    return tec_fail(err, TEC_EINVAL, "the %dx%d box at (%d, %d) must lie inside the %dx%d picture", box.width,
                    box.height, box.x, box.y, width, height);
}

static tec_status check_channels(const tec_image *out, int channels, tec_error *err) {
    if (out->channels == channels)
        return TEC_OK;
    return tec_fail(err, TEC_EINVAL, "the output has %d channels but needs %d", out->channels, channels);
}

tec_status tec_image_view(tec_image *view, const tec_image *image, tec_box box, tec_error *err) {
    if (check_inside(box, image->width, image->height, err))
        return TEC_EINVAL;
    uint8_t *corner = tec_image_row(image, box.y) + (ptrdiff_t)box.x * image->channels;
    *view = (tec_image){corner, box.width, box.height, image->stride, image->channels};
    return TEC_OK;
}

tec_status tec_map_view(tec_map *view, const tec_map *map, tec_box box, tec_error *err) {
    if (check_inside(box, map->width, map->height, err))
        return TEC_EINVAL;
    *view = (tec_map){tec_map_row(map, box.y) + box.x, box.width, box.height, map->stride};
    return TEC_OK;
}

tec_status tec_map_copy(tec_map *out, const tec_map *in, tec_error *err) {
    if (TEC_SIZES_DIFFER(out, in, err))
        return TEC_EINVAL;
    for (int y = 0; y < in->height; y++)
        memcpy(tec_map_row(out, y), tec_map_row(in, y), sizeof(float) * in->width);
    return TEC_OK;
}

tec_status tec_image_flip(tec_image *out, const tec_image *in, tec_flip flip, tec_error *err) {
    if (TEC_SIZES_DIFFER(out, in, err) || check_channels(out, in->channels, err))
        return TEC_EINVAL;
    const tec_convert_kernels *kernels = TEC_KERNELS(tec_convert_kernels);
    for (int y = 0; y < in->height; y++) {
        const uint8_t *row = tec_image_row(in, flip & TEC_FLIP_Y ? in->height - 1 - y : y);
        if (!(flip & TEC_FLIP_X))
            memcpy(tec_image_row(out, y), row, (size_t)in->width * in->channels);
        else if (in->channels == 3)
            kernels->reverse_rgb(tec_image_row(out, y), row, in->width);
        else
            kernels->reverse_gray(tec_image_row(out, y), row, in->width);
    }
    return TEC_OK;
}

tec_status tec_image_plane(tec_map *out, const tec_image *in, tec_plane plane, tec_error *err) {
    if (TEC_SIZES_DIFFER(out, in, err))
        return TEC_EINVAL;
    const tec_convert_kernels *kernels = TEC_KERNELS(tec_convert_kernels);
    for (int y = 0; y < in->height; y++)
        if (in->channels == 3)
            kernels->rgb_to_plane(tec_map_row(out, y), tec_image_row(in, y), in->width, plane);
        else
            kernels->gray_to_plane(tec_map_row(out, y), tec_image_row(in, y), in->width);
    return TEC_OK;
}

tec_status tec_image_gray(tec_image *out, const tec_image *in, tec_error *err) {
    if (in->channels == 1)
        return tec_image_flip(out, in, TEC_FLIP_NONE, err);
    if (TEC_SIZES_DIFFER(out, in, err) || check_channels(out, 1, err))
        return TEC_EINVAL;
    const tec_convert_kernels *kernels = TEC_KERNELS(tec_convert_kernels);
    for (int y = 0; y < in->height; y++)
        kernels->rgb_to_gray(tec_image_row(out, y), tec_image_row(in, y), in->width);
    return TEC_OK;
}

tec_status tec_map_to_image(tec_image *out, const tec_map *in, double low, double high, tec_error *err) {
    if (TEC_SIZES_DIFFER(out, in, err) || check_channels(out, 1, err))
        return TEC_EINVAL;
    if (!(low < high))
        return tec_fail(err, TEC_EINVAL, "low (%g) must be below high (%g)", low, high);
    const tec_convert_kernels *kernels = TEC_KERNELS(tec_convert_kernels);
    for (int y = 0; y < in->height; y++)
        kernels->quantize(tec_image_row(out, y), tec_map_row(in, y), in->width, (float)low,
                          (float)(high - low));
    return TEC_OK;
}
