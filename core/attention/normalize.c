#include "attention/normalize.h"
#include "kernels/filter.h"

#include <math.h>
#include <string.h>

enum { RING = 3 };
static constexpr float LARGEST_PEAK = 0.08F; /* Of the map's area. */

tec_normalizer tec_normalizer_new(tec_arena *arena, tec_normalization kind, int widest) {
    const int lanes = tec_isa_lanes();
    return (tec_normalizer){kind, tec_arena_map(arena, (widest + lanes) * lanes, RING + 1)};
}

static void find_peaks(const tec_normalizer *normalizer, tec_stack_source *source, const void *context,
                       int width, int height, tec_peaks *peaks, bool counting) {
    const tec_contrast_kernels *kernels = TEC_KERNELS(tec_contrast_kernels);
    const int lanes = tec_isa_lanes();
    const float *zeros = tec_map_row(&normalizer->rows, RING), *up = zeros, *middle = zeros;
    for (int y = 0; y <= height; y++) {
        const float *down = zeros;
        if (y < height) {
            float *row = tec_map_row(&normalizer->rows, y % RING);
            source(context, row, y);
            memset(row + (ptrdiff_t)width * lanes, 0, sizeof(float) * lanes);
            down = row;
        }
        if (y > 0)
            (counting ? kernels->count_peaks : kernels->square_peaks)(peaks, up, middle, down, width);
        up = middle;
        middle = down;
    }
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
    tec_peaks peaks = {};
    find_peaks(normalizer, source, context, width, height, &peaks, false);
    if (normalizer->kind == TEC_NORMALIZE_ITTI) {
        for (int i = 0; i < TEC_MAX_LANES; i++)
            peaks.least.lane[i] = 0.1F * peaks.highest.lane[i];
        find_peaks(normalizer, source, context, width, height, &peaks, true);
    }
    tec_lanes gains = {};
    for (int i = 0; i < tec_isa_lanes(); i++)
        gains.lane[i] = peak_weight(normalizer->kind, &peaks, i, (float)(width * height)) /
                        fmaxf(peaks.highest.lane[i], floors->lane[i]);
    return gains;
}

void tec_stack_maps(float *out, const tec_map *const maps[], int count, int y) {
    float *rows[TEC_MAX_LANES];
    for (int i = 0; i < TEC_MAX_LANES; i++)
        rows[i] = tec_map_row(maps[tec_min(i, count - 1)], y);
    TEC_KERNELS(tec_filter_kernels)->stack_rows(out, rows, maps[0]->width);
}

typedef struct {
    const tec_map *maps[TEC_MAX_LANES];
    int count;
} map_list;

static void stack_listed_maps(const void *context, float *out, int y) {
    const map_list *list = context;
    tec_stack_maps(out, list->maps, list->count, y);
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
