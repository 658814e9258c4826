/* A feature that the caller computes at the image's size. It takes the same way to the fine level as
 * intensity. */
#ifndef TEC_SUPPLIED_H
#define TEC_SUPPLIED_H

#include "features/feature.h"
#include "image/pyramid.h"
#include "image/resample.h"

typedef struct {
    tec_resampler resampler;
    tec_map resampled; /* Unused if the image has the working size. */
    tec_level *pyramid;
    tec_feature feature;
} tec_supplied;

void tec_supplied_init(tec_supplied *supplied, tec_arena *arena, int image_width, int image_height, int width,
                       int height);
/** nullptr is a map of zeros. */
void tec_supplied_update(const tec_supplied *supplied, const tec_map *map);

#endif
