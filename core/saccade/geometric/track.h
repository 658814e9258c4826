/* Finds one feature again, near where a warp expects it. */
#ifndef TEC_GEOMETRIC_TRACK_H
#define TEC_GEOMETRIC_TRACK_H

#include "saccade/geometric/view.h"
#include "saccade/geometric/warp.h"

/** Gives a patch with rows of GEO_PATCH a mean of 0 and a norm of 1; its padding becomes 0. */
void geo_normalize(const tec_map *patch);

/** Searches half a patch to each side by ZNCC, then refines to a fraction of a sample. */
bool geo_track(const geo_view *before, const geo_view *after, const geo_warp *warp,
               const geo_feature *feature, geo_match *match);

#endif
