/* From saliency to where people look. With S the saliency, C and E the corners and edges, all three blurred,
 * and r the distance from the center in widths and 0.8 heights:
 *
 *     V = (S + 0.3 mean(S))^power (C + 0.01)^corners / (E + 0.01)^edges exp(-center r)
 *
 * V is scaled to peak as high as S did, so that its height still says whether anything stands out. */
#ifndef TEC_VIEWING_H
#define TEC_VIEWING_H

#include "features/corners.h"
#include "image/resample.h"

typedef struct {
    tec_viewing_settings settings;
    tec_corners structure;
    tec_resampler blur, reduce;              /* To the level above the cells, and from there to them. */
    tec_map saliency, corners, edges, prior; /* At that level. The prior is its logarithm. */
    tec_map soft;                            /* The cells before they are sharpened. */
} tec_viewing;

tec_status tec_viewing_check(const tec_viewing_settings *settings, tec_error *err);

/** `intensity` must keep level 0. */
void tec_viewing_init(tec_viewing *viewing, tec_arena *arena, const tec_viewing_settings *settings,
                      const tec_level *intensity);

/** Fills `cells` with V, from the saliency at TEC_FINE_LEVEL, so that they peak at `height`. */
void tec_viewing_apply(const tec_viewing *viewing, const tec_map *cells, const tec_map *fine, float height);

#endif
