/* Separable filters between any two sizes: resizing, blurring, and the steps of a pyramid.
 *
 * Rows are combined as whole vectors. To filter along a row, a band of rows is first transposed into a
 * stack: a row of vectors, each holding the same pixel of every row in the band. Both directions then need
 * only a table of taps, which has the mirrored border folded in. */
#ifndef TEC_RESAMPLE_H
#define TEC_RESAMPLE_H

#include "base/base.h"

typedef enum {
    TEC_LINEAR,   /* Linear interpolation. */
    TEC_TRIANGLE, /* The same, widened when reducing. */
    TEC_BINOMIAL, /* [1 4 6 4 1] / 16, then linear interpolation: one step down a pyramid. */
    TEC_SPLINE,   /* Quadratic B-spline: never overshoots, and peaks where a fitted parabola does. */
    TEC_GAUSSIAN, /* Cut at 3 sigma. */
} tec_shape;

typedef struct {
    tec_shape shape;
    double sigma; /* For TEC_GAUSSIAN, in input samples. */
} tec_filter;

/** Output i is the sum over k < count of weights[i * count + k] times input first[i] + k. */
typedef struct {
    int inputs, outputs, count;
    int32_t *first;
    float *weights;
} tec_taps;

/** Output i is centered on input (i + 0.5) inputs/outputs - 0.5. The weights sum to 1. */
tec_taps tec_taps_new(tec_arena *arena, int inputs, int outputs, tec_filter filter);

typedef struct {
    tec_taps x, y;
    int channels;
    tec_map between;  /* After the first direction. */
    float *stacks[2]; /* A band before and after filtering along its rows. */
} tec_resampler;

tec_resampler tec_resampler_new(tec_arena *arena, int in_width, int in_height, int out_width, int out_height,
                                tec_filter filter);
/** For a filter that differs between the axes. */
tec_resampler tec_resampler_from_taps(tec_arena *arena, tec_taps x, tec_taps y);
/** The maps have the resampler's sizes, and must not overlap. */
void tec_resample(const tec_resampler *resampler, const tec_map *out, const tec_map *in);

/** A triangle filter for 8-bit images of up to three channels. */
tec_resampler tec_image_resampler_new(tec_arena *arena, int in_width, int in_height, int out_width,
                                      int out_height);
/** Output rows `top` and on, as many as a vector has lanes, as floats in 0..255. `bands` has one map for
 *  each channel of the image; or, if `interleaved`, one map whose rows are laid out like the image's. */
void tec_resample_band(const tec_resampler *resampler, tec_map bands[], bool interleaved, const tec_image *in,
                       int top);

/** Output row y of a filter down the columns. */
void tec_filter_down(float *out, const tec_map *in, const tec_taps *taps, int y);

#endif
