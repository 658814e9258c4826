#include "attention/normalize.h"
#include "kernels/filter.h"

#include <math.h>
#include <string.h>

enum { RING = 4 };
static constexpr float LARGEST_PEAK = 0.08F; /* Of the map's area. */

tec_map tec_stack_new(tec_arena *arena, int width, int height) {
    const int lanes = tec_isa_lanes();
    tec_map stack = tec_arena_map(arena, (tec_round_up(width, lanes) + 2) * lanes, height);
    stack.width = width * lanes;
    return stack;
}

tec_normalizer tec_normalizer_new(tec_arena *arena, tec_normalization kind, int width, int height) {
    return (tec_normalizer){
        .kind = kind,
        .ring = tec_stack_new(arena, width, RING),
        .maxima = tec_stack_new(arena, (width + 1) / 2, kind == TEC_NORMALIZE_ITTI ? (height + 1) / 2 : 1),
        .zeros = tec_stack_new(arena, width, 1).data};
}

static tec_peaks find_peaks(const tec_normalizer *normalizer, tec_stack_source *source, const void *context,
                            int width, int height) {
    const tec_contrast_kernels *kernels = TEC_KERNELS(tec_contrast_kernels);
    const int lanes = tec_isa_lanes(), blocks = (width + 1) / 2, bands = (height + 1) / 2;
    const bool counts = normalizer->kind == TEC_NORMALIZE_ITTI;
    const float *rows[RING] = {[RING - 1] = normalizer->zeros};
    tec_peaks peaks = {};
    for (int y = 0; y <= 2 * bands; y++) {
        for (int i = 0; i < RING - 1; i++)
            rows[i] = rows[i + 1];
        rows[RING - 1] = normalizer->zeros;
        if (y < height) {
            float *row = source(context, tec_map_row(&normalizer->ring, y % RING), y);
            memset(row + (ptrdiff_t)width * lanes, 0, 2 * sizeof(float) * lanes);
            rows[RING - 1] = row;
        }
        if (y > 0 && y % 2 == 0)
            kernels->survey_rows(&peaks, tec_map_row(&normalizer->maxima, counts ? y / 2 - 1 : 0), rows,
                                 blocks);
    }
    for (int band = 0; band < bands && counts; band++)
        kernels->count_maxima(&peaks, tec_map_row(&normalizer->maxima, band), blocks);
    return peaks;
}

static float peak_weight(tec_normalization kind, const tec_peaks *peaks, int lane, float area) {
    const float highest = peaks->highest.lane[lane], others = peaks->count.lane[lane] - 1;
    if (highest < 1e-12F)
        return 0;
    if (kind == TEC_NORMALIZE_PEAKS)
        return highest * highest /
               fmaxf(fmaxf(highest * highest, peaks->squares.lane[lane]),
                     peaks->energy.lane[lane] / fmaxf(1, LARGEST_PEAK * area));
    const float gap = others > 0 ? 1 - (peaks->sum.lane[lane] / highest - 1) / others : 1;
    return fminf(1, gap * gap);
}

tec_lanes tec_normalizer_gains(const tec_normalizer *normalizer, tec_stack_source *source,
                               const void *context, int width, int height, const tec_lanes *floors) {
    const tec_peaks peaks = find_peaks(normalizer, source, context, width, height);
    tec_lanes gains = {};
    for (int i = 0; i < tec_isa_lanes(); i++)
        gains.lane[i] = peak_weight(normalizer->kind, &peaks, i, (float)(width * height)) /
                        fmaxf(peaks.highest.lane[i], floors->lane[i]);
    return gains;
}

void tec_stack_maps(float *out, const tec_map *const maps[], int count, int y) {
    float *rows[TEC_MAX_LANES];
    for (int i = 0, lanes = tec_isa_lanes(); i < lanes; i++)
        rows[i] = tec_map_row(maps[tec_min(i, count - 1)], y);
    TEC_KERNELS(tec_filter_kernels)->stack_rows(out, rows, maps[0]->width);
}

typedef struct {
    const tec_map *maps[TEC_MAX_LANES];
    int count;
} map_list;

static float *stack_listed_maps(const void *context, float *spare, int y) {
    const map_list *list = context;
    tec_stack_maps(spare, list->maps, list->count, y);
    return spare;
}

void tec_normalizer_map_gains(const tec_normalizer *normalizer, float gains[], const tec_map maps[],
                              int count, float floor) {
    const int lanes = tec_isa_lanes();
    tec_lanes floors;
    for (int i = 0; i < TEC_MAX_LANES; i++)
        floors.lane[i] = floor;
    for (int first = 0; first < count; first += lanes) {
        map_list list = {.count = tec_min(lanes, count - first)};
        for (int i = 0; i < list.count; i++)
            list.maps[i] = &maps[first + i];
        const tec_lanes found =
            tec_normalizer_gains(normalizer, stack_listed_maps, &list, maps->width, maps->height, &floors);
        memcpy(gains + first, found.lane, sizeof(float) * list.count);
    }
}
