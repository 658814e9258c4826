/* Finds one feature again, near where a warp expects it. */
#ifndef TEC_GEOMETRIC_TRACK_H
#define TEC_GEOMETRIC_TRACK_H

#include "saccade/geometric/view.h"
#include "saccade/geometric/warp.h"

/** Searches half a patch to each side by ZNCC, then refines to a fraction of a sample. */
bool geo_track(const geo_view *before, const geo_view *after, const geo_warp *warp,
               const geo_feature *feature, geo_match *match);

#endif
