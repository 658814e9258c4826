/* What is enclosed by its background, after Zhang and Sclaroff's Boolean Map Saliency (2013).
 *
 * Intensity, the two color opponents and the negatives of all three are each reduced to their maximum over
 * 4x4 px, and cut at 16 levels. In each of these 96 maps the regions that do not touch the border are kept
 * and widened by a pixel. The maps are summed, each divided by the root of its area. */
#ifndef TEC_SURROUND_H
#define TEC_SURROUND_H

#include "features/boolean_maps.h"
#include "image/pyramid.h"
#include "image/resample.h"

typedef struct {
    const tec_level *pyramids[TEC_BOOLEAN_PLANES / 2];
    float weights[TEC_BOOLEAN_PLANES]; /* Bright, dark, red, green, blue, yellow. */
    tec_map halved, pooled;
    tec_boolean_maps maps;
    tec_resampler reduce;
    tec_map fine; /* The conspicuity at TEC_FINE_LEVEL, from 0 to 1. */
} tec_surround;

/** The pyramids must keep levels 0 to TEC_FINE_LEVEL. Green and yellow regions count `foliage` times. */
void tec_surround_init(tec_surround *surround, tec_arena *arena, const tec_level *intensity,
                       tec_level *const opponents[2], double foliage);
void tec_surround_update(const tec_surround *surround, const tec_map *cells);

/** Adds the latest conspicuity, times `weight`, to a map of TEC_FINE_LEVEL. */
void tec_surround_add(const tec_surround *surround, const tec_map *map, float weight);

#endif
