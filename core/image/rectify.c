/* Undoes a lens's distortion and turns the view, through a table of where each pixel comes from. */
#include "base/base.h"
#include "kernels/remap.h"

#include <math.h>

struct tec_rectifier {
    tec_arena arena;
    tec_map x, y;
};

static tec_point distort_pinhole(const double k[8], double x, double y) {
    const double r2 = x * x + y * y;
    const double radial =
        (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    return (tec_point){x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x),
                       y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y};
}

static tec_point distort_fisheye(const double k[4], double x, double y) {
    const double r = hypot(x, y), angle = atan(r), a2 = angle * angle;
    const double radial = r > 0 ? angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / r : 1;
    return (tec_point){x * radial, y * radial};
}

/* In the calibration's pixels, both. */
static tec_point source_of(const tec_lens_calibration *c, tec_point rectified) {
    const double *p = c->projection, *r = c->rotation, *k = c->camera;
    const double y = (rectified.y - p[5]) / p[4], x = (rectified.x - p[2] - p[1] * y) / p[0];
    const double depth = r[2] * x + r[5] * y + r[8];
    const double ray_x = (r[0] * x + r[3] * y + r[6]) / depth, ray_y = (r[1] * x + r[4] * y + r[7]) / depth;
    const tec_point bent = (c->fisheye ? distort_fisheye : distort_pinhole)(c->distortion, ray_x, ray_y);
    return (tec_point){k[0] * bent.x + k[1] * bent.y + k[2], k[4] * bent.y + k[5]};
}

/* NaN becomes 0. */
static float inside(double position, int size) {
    return (float)fmin(fmax(position, 0), size - 1);
}

tec_status tec_rectifier_create(tec_rectifier **created, const tec_lens_calibration *calibration, int width,
                                int height, tec_error *err) {
    if (tec_check_size(width, height, err) != TEC_OK)
        return err->status;
    if (width < 2 || height < 2 || calibration->width < 1)
        return tec_fail(err, TEC_EINVAL, "rectify: %dx%d is too small", width, height);
    tec_arena arena = {};
    tec_rectifier *self = tec_arena_alloc(&arena, 1, sizeof *self);
    const tec_map xs = tec_arena_map(&arena, width, height), ys = tec_arena_map(&arena, width, height);
    if (tec_arena_status(&arena, "a rectification table", err) != TEC_OK) {
        tec_arena_free(arena);
        return err->status;
    }
    const double scale = (double)calibration->width / width;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const tec_point from =
                source_of(calibration, (tec_point){(x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5});
            tec_map_row(&xs, y)[x] = inside((from.x + 0.5) / scale - 0.5, width);
            tec_map_row(&ys, y)[x] = inside((from.y + 0.5) / scale - 0.5, height);
        }
    *self = (tec_rectifier){arena, xs, ys};
    *created = self;
    return TEC_OK;
}

void tec_rectifier_destroy(tec_rectifier *self) {
    if (self)
        tec_arena_free(self->arena);
}

tec_status tec_rectify(const tec_rectifier *self, tec_image *out, const tec_image *in, tec_error *err) {
    const int width = self->x.width, height = self->x.height;
    if (in->width != width || in->height != height || out->width != width || out->height != height ||
        out->channels != in->channels)
        return tec_fail(err, TEC_EINVAL,
                        "rectify: the images must be alike and %dx%d, but the input is %dx%d", width, height,
                        in->width, in->height);
    for (int y = 0; y < height; y++)
        TEC_KERNELS(tec_remap_kernels)
            ->row(tec_image_row(out, y), in, tec_map_row(&self->x, y), tec_map_row(&self->y, y), width);
    return TEC_OK;
}
