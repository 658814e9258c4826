/* Positions between the samples of a small map. */
#ifndef TEC_PEAK_H
#define TEC_PEAK_H

#include "base/base.h"

/** The first highest sample, moved by up to half a sample on each axis to the top of a fitted parabola. */
tec_point tec_parabola_peak(const tec_map *map);

/** The centroid of what exceeds half the maximum within `radius` of the point; the point, if nothing does. */
tec_point tec_centroid_near(const tec_map *map, tec_point point, double radius);

/** The same place in a picture of another size. */
static inline tec_point tec_rescale(tec_point point, const tec_map *from, int width, int height) {
    return (tec_point){(point.x + 0.5) * width / from->width - 0.5,
                       (point.y + 0.5) * height / from->height - 0.5};
}

#endif
