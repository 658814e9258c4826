#include "features/supplied.h"

#include <string.h>

void tec_supplied_init(tec_supplied *supplied, tec_arena *arena, int image_width, int image_height, int width,
                       int height) {
    *supplied = (tec_supplied){
        .pyramid = tec_pyramid_new(arena, width, height, TEC_FINE_LEVEL, TEC_FINE_LEVEL, TEC_HALVE)};
    if (image_width != width || image_height != height) {
        supplied->resampler = tec_resampler_new(arena, image_width, image_height, width, height,
                                                (tec_filter){.shape = TEC_TRIANGLE});
        supplied->resampled = tec_arena_map(arena, width, height);
    }
    if (!arena->failed)
        supplied->feature.levels[TEC_FINE_LEVEL] = &supplied->pyramid[TEC_FINE_LEVEL].map;
}

void tec_supplied_update(const tec_supplied *supplied, const tec_map *map) {
    const tec_map *fine = &supplied->pyramid[TEC_FINE_LEVEL].map;
    if (!map) {
        memset(fine->data, 0, sizeof(float) * fine->stride * fine->height);
        return;
    }
    if (supplied->resampled.data)
        tec_resample(&supplied->resampler, &supplied->resampled, map);
    tec_pyramid_load(supplied->pyramid, supplied->resampled.data ? &supplied->resampled : map);
}
