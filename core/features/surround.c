#include "features/surround.h"
#include "features/feature.h"
#include "image/scale.h"
#include "kernels/structure.h"

#include <math.h>

/* For intensity; the opponents have twice its range. */
static constexpr float LEAST_SPAN = 0.3F; /* Of the levels. */
static constexpr float DEAD_ZONE = 0.01F;
static constexpr float FLOOR = 0.1F;

/* Neither pixel noise nor shading changes by this share of its range within a cell, once it is smoothed. */
static constexpr float GENTLE = 0.15F;
/* A sum that covers more of the image than this is no single thing, and is played down. */
static constexpr double LARGEST_THING = 0.08;

void tec_surround_init(tec_surround *surround, tec_arena *arena, const tec_level *intensity,
                       tec_level *const opponents[2], double foliage) {
    const int width = intensity[TEC_FINE_LEVEL].map.width, height = intensity[TEC_FINE_LEVEL].map.height;
    *surround = (tec_surround){.pyramids = {intensity, opponents[0], opponents[1]},
                               .weights = {1, 1, 1, (float)foliage, 1, (float)foliage}};
    surround->halved = tec_arena_map(arena, 2 * width, 2);
    surround->pooled = tec_arena_map(arena, width, height);
    surround->fine = tec_arena_map(arena, width, height);
    surround->maps = tec_boolean_maps_new(arena, width, height);
    surround->reduce = tec_resampler_new(
        arena, width, height, tec_level_size(intensity->map.width, TEC_CELL_LEVEL),
        tec_level_size(intensity->map.height, TEC_CELL_LEVEL), (tec_filter){.shape = TEC_TRIANGLE});
}

/* Unlike a mean, the maximum keeps a small detail at its full contrast. */
static void pool(const tec_surround *surround, const tec_level *plane, float sign) {
    const tec_structure_kernels *kernels = TEC_KERNELS(tec_structure_kernels);
    float *const halved[2] = {tec_map_row(&surround->halved, 0), tec_map_row(&surround->halved, 1)};
    for (int y = 0; y < surround->pooled.height; y++) {
        for (int i = 0; i < 2; i++)
            kernels->pool_row(halved[i], &plane->rows[4 * y + 2 * i], sign, surround->halved.width);
        kernels->pool_row(tec_map_row(&surround->pooled, y), halved, 1, surround->pooled.width);
    }
}

/* The largest difference between samples that are a cell apart. */
static float steepest(const tec_map *map) {
    enum { CELL = 1 << (TEC_CELL_LEVEL - TEC_FINE_LEVEL) };
    const tec_structure_kernels *kernels = TEC_KERNELS(tec_structure_kernels);
    float most = 0;
    for (int y = 0; y < map->height; y++) {
        const float *row = tec_map_row(map, y), *below = tec_map_row(map, tec_min(y + CELL, map->height - 1));
        most = fmaxf(most, kernels->largest_difference(row, row + CELL, map->width - CELL));
        most = fmaxf(most, kernels->largest_difference(row, below, map->width));
    }
    return most;
}

/* Cuts a plane and its negative. Returns how sure it is that they hold more than noise and shading, from 0
 * to 1. */
static float cut(const tec_surround *surround, int index) {
    const tec_level *pyramid = surround->pyramids[index];
    const tec_range range = tec_map_range(&pyramid->map);
    const float unit = index == 0 ? 1 : 2, span = range.high - range.low;
    const float step = fmaxf(span, unit * LEAST_SPAN) / TEC_BOOLEAN_LEVELS;
    const float inset = 0.501F * step; /* Just off the middle, where 8-bit values could tie with a level. */
    pool(surround, pyramid, 1);
    tec_boolean_threshold(&surround->maps, 2 * index, &surround->pooled, range.low + inset, step);
    pool(surround, pyramid, -1);
    tec_boolean_threshold(&surround->maps, 2 * index + 1, &surround->pooled, inset - range.high, step);
    const float contrast = (steepest(&pyramid[TEC_FINE_LEVEL].map) - GENTLE * span) / unit;
    return (float)tec_clamp((contrast - DEAD_ZONE) / FLOOR, 0, 1);
}

static void normalize(const tec_map *sum, float highest) {
    const double mean = tec_map_sum(sum) / sum->width / sum->height;
    const float gain = mean > 0 ? highest / (float)fmax(tec_map_range(sum).high, mean / LARGEST_THING) : 0;
    tec_map_scale(sum, gain);
}

void tec_surround_update(const tec_surround *surround, const tec_map *cells) {
    float confidence[TEC_COUNT(surround->pyramids)], most = 0;
    for (int i = 0; i < TEC_COUNT(confidence); i++) {
        confidence[i] = cut(surround, i);
        most = fmaxf(most, confidence[i]);
    }
    tec_boolean_keep_surrounded(&surround->maps);
    tec_boolean_dilate(&surround->maps);

    tec_per_map weights = tec_boolean_areas(&surround->maps);
    for (int plane = 0; plane < TEC_BOOLEAN_PLANES; plane++)
        for (int level = 0; level < TEC_BOOLEAN_LEVELS; level++)
            weights.of[plane][level] =
                surround->weights[plane] * confidence[plane / 2] / sqrtf(fmaxf(1, weights.of[plane][level]));
    tec_boolean_sum(&surround->fine, &surround->maps, &weights);
    normalize(&surround->fine, most);
    tec_resample(&surround->reduce, cells, &surround->fine);
}

void tec_surround_add(const tec_surround *surround, const tec_map *map, float weight) {
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            tec_map_row(map, y)[x] += weight * tec_map_row(&surround->fine, y)[x];
}
