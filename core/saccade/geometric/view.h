/* What a fixation's two frames show: the picture at three scales, and where it is both textured and still. */
#ifndef TEC_GEOMETRIC_VIEW_H
#define TEC_GEOMETRIC_VIEW_H

#include "image/resample.h"
#include "kernels/patches.h"
#include "saccade/geometric/plane.h"

enum { GEO_LEVELS = 3, GEO_PATCH = 2 * TEC_BLOCK };

/** A picture in 0..1 that covers the image. */
typedef struct {
    tec_map map;
    tec_point step; /* Units from one sample to the next. */
    tec_resampler reduce;
} geo_picture;

/** A square of GEO_PATCH samples. They overlap by half. */
typedef struct {
    geo_tensor texture; /* The covariance of the picture's slopes. */
    tec_point pull;     /* Their covariance with the frames' difference. */
    double change;      /* Its variance. */
    double noise;       /* What remains of that without the camera's shake. */
    float quality;      /* How precisely the window can be located, per unit; 0 if not at all. */
    bool moving;
} geo_window;

typedef struct {
    geo_picture picture; /* The mean of the two frames, blurred by about a sample. */
    tec_map change;      /* The second less the first. */
    int columns, rows;   /* Of the windows. */
    geo_window *windows;
} geo_level;

/** A window worth following. */
typedef struct {
    tec_point point; /* Its center. */
    int level, x, y; /* Its top left sample. */
    float quality, noise;
    float merit; /* Scratch for choosing. */
} geo_feature;

typedef struct {
    geo_level levels[GEO_LEVELS];
    geo_feature *features;
    int feature_count;
    double moving; /* The share of the windows that move. */
    tec_block_moments *blocks;
} geo_view;

/** A picture with a sample about every `step` units, to be reduced from `source` with a blur in its samples.
 */
geo_picture geo_picture_new(tec_arena *arena, const tec_map *source, tec_point half, double step,
                            double blur);

/** Between points and a picture's own coordinates. */
static inline tec_point geo_sample_at(const geo_picture *picture, tec_point point) {
    return (tec_point){point.x / picture->step.x + (picture->map.width - 1) / 2.0,
                       point.y / picture->step.y + (picture->map.height - 1) / 2.0};
}
static inline tec_point geo_point_at(const geo_picture *picture, tec_point sample) {
    return (tec_point){(sample.x - (picture->map.width - 1) / 2.0) * picture->step.x,
                       (sample.y - (picture->map.height - 1) / 2.0) * picture->step.y};
}

/** `gray` is scratch of the image's size. Check the arena before using the view. */
geo_view geo_view_new(tec_arena *arena, const tec_map *gray, tec_point half);
void geo_view_load(geo_view *view, const tec_image frames[2], tec_map *gray);

/** The shift, in units, that best explains how the whole view changed from one frame to the next. */
tec_point geo_view_shift(const geo_view *view);
/** Finds the features, given the shift that is only the camera's own shake. */
void geo_view_judge(geo_view *view, tec_point shake);

/** Whether a feature of another view would lie inside this one at `point`, with nothing moving over it. */
bool geo_view_shows(const geo_view *view, const geo_feature *feature, tec_point point);

/** Moves up to `wanted` of the features to the front: good ones, far apart. Returns how many. */
int geo_choose(geo_feature *features, int count, int wanted);

#endif
