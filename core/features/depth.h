/* Disparity as a feature, in working px. Matching leaves holes, which are not far away but unknown, so every
 * level takes them from the next. With p and q the pyramids of the known disparities and of their mask:
 *
 *     level l = (p + 0.05 enlarged(level l + 1)) / (q + 0.05),   and the last level is p / q. */
#ifndef TEC_DEPTH_H
#define TEC_DEPTH_H

#include "base/team.h"
#include "features/feature.h"
#include "features/stereo.h"
#include "image/resample.h"

typedef struct {
    int band_count;
    tec_stereo bands[TEC_MAX_THREADS]; /* Of rows, which threads can match apart. */
    tec_level *right;                  /* The right eye's intensity, at levels 0 and 1. */
    tec_level *matched, *known;
    int last;
    tec_map p[TEC_LEVELS], q[TEC_LEVELS], filled[TEC_LEVELS];
    tec_resampler halve[TEC_LEVELS], enlarge[TEC_LEVELS]; /* Between level l and l + 1. */
    tec_feature feature;
} tec_depth;

/** The size is that of level 0, and `max` is in its px. The window of a match is 14 px wide, so the feature
 * has levels from TEC_COARSE_LEVEL up to `last`. */
void tec_depth_init(tec_depth *depth, tec_arena *arena, int width, int height, double max, int last,
                    int bands);
/** Matches one band of the left intensity at level 1 with `depth->right`. */
void tec_depth_match(const tec_depth *depth, const tec_level *left, int band);
/** Makes the feature, once every band is matched. */
void tec_depth_fill(const tec_depth *depth);

#endif
