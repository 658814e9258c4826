#include "image/pyramid.h"
#include "kernels/halving.h"

#include <string.h>

tec_level *tec_pyramid_new(tec_arena *arena, int width, int height, int first_kept, int last,
                           tec_reduction reduction) {
    tec_level *levels = tec_arena_alloc(arena, last + 1, sizeof *levels);
    for (int l = 0; l <= last; l++) {
        const int stored = l < first_kept ? 2 * tec_tap_pairs(reduction) : height;
        const tec_map store = tec_arena_map(arena, width, stored);
        float **rows = tec_arena_alloc(arena, height + 2 * TEC_LEVEL_MARGIN, sizeof *rows);
        float *scratch =
            l < last ? tec_arena_alloc(arena, tec_split_row_size(width), sizeof(float)) : nullptr;
        if (arena->failed)
            return nullptr;
        levels[l] = (tec_level){{store.data, width, height, store.stride},
                                rows + TEC_LEVEL_MARGIN,
                                reduction,
                                scratch,
                                l >= first_kept};
        for (int y = -TEC_LEVEL_MARGIN; y < height + TEC_LEVEL_MARGIN; y++)
            levels[l].rows[y] = tec_map_row(&store, tec_mirror(y, height) % stored);
        width = (width + 1) / 2;
        height = (height + 1) / 2;
    }
    return levels;
}

/* Row j of the next level reaches down to row 2j + pairs, or to the last row. */
void tec_pyramid_push(const tec_level *level, int y) {
    if (!level->scratch)
        return;
    const tec_level *next = level + 1;
    const int pairs = tec_tap_pairs(level->reduction);
    const int lowest_reached = y == level->map.height - 1 ? y + pairs : y;
    for (int j = tec_max(0, (y - pairs + 1) / 2); 2 * j + pairs <= lowest_reached && j < next->map.height;
         j++) {
        TEC_KERNELS(tec_halving_kernels)
            ->reduce_row[level->reduction](next->rows[j], level->rows + 2 * j, level->map.width,
                                           level->scratch);
        if (next->scratch)
            tec_pyramid_push(next, j);
    }
}

void tec_pyramid_load(const tec_level *level, const tec_map *map) {
    for (int y = 0; y < map->height; y++) {
        memcpy(level->rows[y], tec_map_row(map, y), map->width * sizeof(float));
        tec_pyramid_push(level, y);
    }
}
