#include "guidance/likeness.h"
#include "attention/peak.h"
#include "kernels/guidance.h"

#include <math.h>
#include <string.h>

/* In sizes of the target. The layout takes in a rim, since the outline is often all that a plain thing has.
 */
static constexpr double POOLING = 0.25;
static constexpr double LAYOUT_EXTENT = 1.4;
static constexpr double LEAST_POOLING = 0.6; /* Samples. */

static constexpr float LEAST_EVIDENCE =
    0.005F;                                  /* A target that is like its background is left to the layout. */
static constexpr float LAYOUT_FLOOR = 0.15F; /* One that has turned away is left to the evidence. */
static constexpr double FARTHEST_BACKGROUND = 0.5;

enum { HALF = TEC_PARTS_A_SIDE / 2 };

static tec_resampler gaussian(tec_arena *arena, tec_size from, tec_size to, tec_point sigma) {
    const tec_filter along = {TEC_GAUSSIAN, sigma.x}, down = {TEC_GAUSSIAN, sigma.y};
    return tec_resampler_from_taps(arena, tec_taps_new(arena, from.width, to.width, along),
                                   tec_taps_new(arena, from.height, to.height, down));
}

static void init_layout(tec_likeness *likeness, tec_arena *arena, tec_size size, tec_point extent) {
    const tec_point pitch = {fmax(1, extent.x / TEC_PARTS_A_SIDE), fmax(1, extent.y / TEC_PARTS_A_SIDE)};
    likeness->step_x = pitch.x < 1.75 ? 1 : 2;
    likeness->step_y = pitch.y < 1.75 ? 1 : 2;
    const tec_size grid = {(int)ceil(size.width * likeness->step_x / pitch.x),
                           (int)ceil(size.height * likeness->step_y / pitch.y)};
    for (int t = 0; t < TEC_TRAITS; t++)
        likeness->grids[t] = tec_arena_map(arena, grid.width + 2 * HALF * likeness->step_x,
                                           grid.height + 2 * HALF * likeness->step_y);
    likeness->similarity = tec_arena_map(arena, grid.width, grid.height);
    likeness->to_grid = gaussian(arena, size, grid, (tec_point){pitch.x / 2, pitch.y / 2});
    likeness->from_grid = tec_resampler_new(arena, grid.width, grid.height, size.width, size.height,
                                            (tec_filter){.shape = TEC_LINEAR});
}

void tec_likeness_init(tec_likeness *likeness, tec_arena *arena, const tec_example *example, tec_size size) {
    const tec_point samples = {example->width / (1 << TEC_FINE_LEVEL),
                               example->height / (1 << TEC_FINE_LEVEL)};
    const tec_point pooling = {fmax(LEAST_POOLING, POOLING * samples.x),
                               fmax(LEAST_POOLING, POOLING * samples.y)};
    likeness->example = example;
    likeness->map = tec_arena_map(arena, size.width, size.height);
    for (int i = 0; i < TEC_COUNT(likeness->scratch); i++)
        likeness->scratch[i] = tec_arena_map(arena, size.width, size.height);
    likeness->pool = gaussian(arena, size, size, pooling);
    if (example->background_count > 0)
        init_layout(likeness, arena, size, (tec_point){LAYOUT_EXTENT * samples.x, LAYOUT_EXTENT * samples.y});
}

/* Without prototypes of its own, the background is as far from the target as the frame is on average. */
static void pool_evidence(const tec_likeness *likeness, const tec_appearance *appearance, bool as_gray) {
    const tec_guidance_kernels *kernels = TEC_KERNELS(tec_guidance_kernels);
    const tec_example *example = likeness->example;
    const tec_traits weights = tec_example_weights(example, as_gray);
    const tec_map *near = &likeness->scratch[0], *far = &likeness->scratch[1];
    const int count = near->stride * near->height;
    kernels->nearest(near, appearance->traits, weights.values, example->target, example->target_count);
    if (example->background_count > 0) {
        kernels->nearest(far, appearance->traits, weights.values, example->background,
                         example->background_count);
    } else {
        const float usual = (float)fmin(FARTHEST_BACKGROUND, tec_map_sum(near) / near->width / near->height);
        for (int i = 0; i < count; i++)
            far->data[i] = usual;
    }
    kernels->evidence(near->data, far->data, count);
    tec_resample(&likeness->pool, &likeness->map, near);
}

/* The inside of a trait's grid. */
static tec_map grid_of(const tec_likeness *likeness, int trait) {
    const tec_map *padded = &likeness->grids[trait];
    return (tec_map){tec_map_row(padded, HALF * likeness->step_y) + HALF * likeness->step_x,
                     likeness->similarity.width, likeness->similarity.height, padded->stride};
}

/* Beyond the frame, a part takes the nearest edge. */
static void fill_grid(const tec_likeness *likeness, const tec_appearance *appearance, int trait) {
    const tec_map grid = grid_of(likeness, trait), *padded = &likeness->grids[trait];
    const int top = HALF * likeness->step_y, bottom = top + grid.height - 1;
    tec_resample(&likeness->to_grid, &grid, &appearance->traits[trait]);
    for (int y = 0; y < grid.height; y++) {
        float *row = tec_map_row(&grid, y);
        for (int i = 1; i <= HALF * likeness->step_x; i++) {
            row[-i] = row[0];
            row[grid.width - 1 + i] = row[grid.width - 1];
        }
    }
    for (int j = 1; j <= top; j++) {
        memcpy(tec_map_row(padded, top - j), tec_map_row(padded, top), sizeof(float) * padded->width);
        memcpy(tec_map_row(padded, bottom + j), tec_map_row(padded, bottom), sizeof(float) * padded->width);
    }
}

static tec_layout layout_of(const tec_likeness *likeness, bool as_gray) {
    const tec_traits *parts = likeness->example->parts,
                     weights = tec_example_weights(likeness->example, as_gray);
    tec_layout layout = {.step_x = likeness->step_x, .step_y = likeness->step_y};
    for (int t = 0; t < TEC_TRAITS; t++) {
        layout.weights[t] = weights.values[t];
        for (int p = 0; p < TEC_PARTS; p++)
            layout.mean[t] += parts[p].values[t] / TEC_PARTS;
        for (int p = 0; p < TEC_PARTS; p++) {
            layout.deviations[t][p] = parts[p].values[t] - layout.mean[t];
            const float weighted = layout.weights[t] * layout.deviations[t][p];
            layout.variance += weighted * weighted / TEC_PARTS;
        }
    }
    return layout;
}

void tec_likeness_update(const tec_likeness *likeness, const tec_appearance *appearance) {
    const tec_guidance_kernels *kernels = TEC_KERNELS(tec_guidance_kernels);
    const tec_example *example = likeness->example;
    const tec_map *map = &likeness->map, *similarity = &likeness->scratch[0];
    pool_evidence(likeness, appearance, appearance->is_gray);
    if (example->background_count == 0)
        return;
    const tec_layout layout = layout_of(likeness, appearance->is_gray);
    for (int t = 0; t < TEC_TRAITS; t++)
        fill_grid(likeness, appearance, t);
    kernels->similarity(&likeness->similarity, likeness->grids, &layout);
    tec_resample(&likeness->from_grid, similarity, &likeness->similarity);
    kernels->join(map->data, appearance->is_gray ? example->gray_evidence : example->evidence, LEAST_EVIDENCE,
                  similarity->data, LAYOUT_FLOOR, map->stride * map->height);
}

float tec_likeness_evidence(const tec_likeness *likeness, const tec_appearance *appearance, bool as_gray,
                            tec_point place) {
    pool_evidence(likeness, appearance, as_gray);
    return (float)tec_map_sample(&likeness->map, place);
}

void tec_likeness_parts(const tec_likeness *likeness, const tec_appearance *appearance, tec_point place,
                        tec_traits parts[TEC_PARTS]) {
    for (int t = 0; t < TEC_TRAITS; t++) {
        const tec_map grid = grid_of(likeness, t);
        const tec_point center = tec_rescale(place, &likeness->map, grid.width, grid.height);
        fill_grid(likeness, appearance, t);
        for (int p = 0; p < TEC_PARTS; p++) {
            const int i = p % TEC_PARTS_A_SIDE - HALF, j = p / TEC_PARTS_A_SIDE - HALF;
            const tec_point part = {center.x + i * likeness->step_x, center.y + j * likeness->step_y};
            parts[p].values[t] = (float)tec_map_sample(&grid, part);
        }
    }
}
