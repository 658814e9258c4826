/* Corners and edges: the roots of the eigenvalues of the structure tensor, which is the gradient's products
 * averaged by two steps down a pyramid. Both are in intensity per px. A straight edge has no corner. */
#ifndef TEC_CORNERS_H
#define TEC_CORNERS_H

#include "image/pyramid.h"

typedef struct {
    const tec_level *intensity;
    tec_level *tensor[3];
    tec_map corners, edges; /* At TEC_FINE_LEVEL. */
} tec_corners;

/** `intensity` must keep level 0. */
void tec_corners_init(tec_corners *corners, tec_arena *arena, const tec_level *intensity);
void tec_corners_update(const tec_corners *corners);

#endif
