/* Whole-picture operations: copies, conversions, arithmetic and statistics. None allocates. */
#ifndef TEC_PICTURES_H
#define TEC_PICTURES_H

#include "tectum.h"

/* ---- Copies and conversions. TEC_EINVAL unless the sizes match; `out` must not overlap `in`. ---- */

/** Points `view` at the pixels of `box`, without a copy. TEC_EINVAL unless the box lies inside. */
tec_status tec_image_view(tec_image *view, const tec_image *image, tec_box box, tec_error *err);
tec_status tec_map_view(tec_map *view, const tec_map *map, tec_box box, tec_error *err);

tec_status tec_map_copy(tec_map *out, const tec_map *in, tec_error *err);

typedef enum { TEC_FLIP_NONE, TEC_FLIP_X, TEC_FLIP_Y, TEC_FLIP_XY } tec_flip;

/** Copies `in`, exchanging left and right (x), top and bottom (y), both or neither. */
tec_status tec_image_flip(tec_image *out, const tec_image *in, tec_flip flip, tec_error *err);

typedef enum { TEC_PLANE_R, TEC_PLANE_G, TEC_PLANE_B, TEC_PLANE_INTENSITY } tec_plane;

/** One plane in 0..1. Intensity is (r + g + b) / 3; every plane of a gray image is its gray. */
tec_status tec_image_plane(tec_map *out, const tec_image *in, tec_plane plane, tec_error *err);

/** The gray `out` = (r + g + b) / 3, rounded. A gray `in` is copied. */
tec_status tec_image_gray(tec_image *out, const tec_image *in, tec_error *err);

/** The gray `out` = 255 (in - low) / (high - low), rounded and clipped; NaN is black.
 *  TEC_EINVAL unless low < high. */
tec_status tec_map_to_image(tec_image *out, const tec_map *in, double low, double high, tec_error *err);

/* ---- Arithmetic, per pixel. TEC_EINVAL unless the sizes match; `out` may be an input. ---- */

/** TEC_ABOVE gives 1 where a > b, else 0. The others pass NaN on. */
typedef enum {
    TEC_ADD,
    TEC_SUBTRACT,
    TEC_MULTIPLY,
    TEC_DIVIDE,
    TEC_MINIMUM,
    TEC_MAXIMUM,
    TEC_ABOVE
} tec_operation;

/** A map or, when that is NULL, the same number at every pixel. */
typedef struct {
    const tec_map *map;
    float number;
} tec_operand;

tec_status tec_map_combine(tec_map *out, tec_operand a, tec_operation operation, tec_operand b,
                           tec_error *err);
tec_status tec_map_abs(tec_map *out, const tec_map *in, tec_error *err);

/* ---- Statistics ---- */

/** Accumulated in double precision. */
double tec_map_sum(const tec_map *map);

typedef struct {
    float low, high;
} tec_range;

/** The lowest and the highest value, ignoring NaN. Both are NaN when every pixel is. */
tec_range tec_map_range(const tec_map *map);

/** Finds the highest value, ignoring NaN; false if the map is flat. Where neighbors tie, `place` is their
 *  middle, or one of them if they curve around it. Of separate peaks, the first in reading order wins. */
bool tec_map_peak(const tec_map *map, tec_point *place, float *value);

/** The value at a point, linear between pixel centers. A point outside takes the nearest edge. */
double tec_map_sample(const tec_map *map, tec_point point);

#endif
