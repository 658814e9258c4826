/* Tests a match against all that two views share. One patch can resemble another by chance; the whole
 * overlap, turned as the match implies, hardly ever does. */
#ifndef TEC_OVERLAP_H
#define TEC_OVERLAP_H

#include "image/resample.h"

typedef struct {
    double cell; /* Px per cell of the coarse maps. */
    tec_resampler reduce, narrow_blur, wide_blur;
    tec_map intensity, reduced, background;
    tec_map before, after; /* The outlines of each view: its coarse contrast, squashed into -1..1. */
} tec_overlap;

/** Check the arena before using it. */
tec_overlap tec_overlap_new(tec_arena *arena, int width, int height);
void tec_overlap_load(tec_overlap *overlap, const tec_image *before, const tec_image *after);

/** How well the views correlate, 0..1, if the camera turned to center what lay `offset` px from the middle of
 *  the earlier one. The lens and the roll that came with the turn are unknown, so a few of each are tried. */
double tec_overlap_agreement(const tec_overlap *overlap, tec_point offset);

/** Whether nearly all outlines of the later view run one way, so that a shift along them cannot be seen. */
bool tec_overlap_is_striped(const tec_overlap *overlap);

#endif
