/* Positions between the samples of a small map. */
#ifndef TEC_PEAK_H
#define TEC_PEAK_H

#include "base/base.h"

/** The first highest sample, moved by up to half a sample on each axis to the top of a fitted parabola. */
tec_point tec_parabola_peak(const tec_map *map);

/** The centroid of what exceeds half the maximum within `radius` of the point; the point, if nothing does. */
tec_point tec_centroid_near(const tec_map *map, tec_point point, double radius);

#endif
