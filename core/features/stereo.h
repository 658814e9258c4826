/* Correlation stereo on a rectified pair: sums of absolute differences of the clipped horizontal Sobel, over
 * a square window. A match stands if it is clearly the best, if the right view chooses it too, and if it
 * explains enough of the window's texture. It is refined to a fraction of a pixel. */
#ifndef TEC_STEREO_H
#define TEC_STEREO_H

#include "image/pyramid.h"
#include "kernels/stereo.h"

typedef struct {
    tec_stereo_state state;
    int height;
    int top;               /* The first row to be matched. */
    int16_t *left, *right; /* The edges of the rows in the window, as a ring. */
} tec_stereo;

/** A match may cost at most `leftover` times the window's texture, less `margin` for each of its pixels.
 *  Two windows of unrelated noise cost about as much as their texture. Any rival must cost `uniqueness` times
 * more. */
typedef struct {
    int radius;
    float uniqueness, leftover, margin;
} tec_stereo_plan;

/** Disparities run from 0 to `count` - 1. */
tec_stereo tec_stereo_new(tec_arena *arena, int width, int height, int count, tec_stereo_plan plan);

/** Row y of the disparity in px, 0 where unknown, and of the mask of known pixels, 1 or 0. Rows go in
 *  order from `top`. The outputs are padded. */
void tec_stereo_row(const tec_stereo *stereo, const tec_level *left, const tec_level *right, int y,
                    float *disparity, float *known);

#endif
