#include "image/plane.h"

tec_fixed_plane tec_fixed_plane_new(tec_arena *arena, int width, int height, int kept) {
    enum { VECTOR = 2 * TEC_MAX_LANES, ROWS_BEYOND = 2 * TEC_PLANE_MARGIN };
    const int odd = tec_round_up(width / 2, VECTOR) + VECTOR;
    int16_t *data = tec_arena_alloc(arena, (size_t)2 * odd * kept, sizeof *data);
    int16_t **rows = tec_arena_alloc(arena, height + 2 * ROWS_BEYOND, sizeof *rows);
    if (arena->failed)
        return (tec_fixed_plane){};
    rows += ROWS_BEYOND;
    for (int y = -ROWS_BEYOND; y < height + ROWS_BEYOND; y++)
        rows[y] = data + (ptrdiff_t)2 * odd * (tec_mirror(y, height) % kept) + TEC_PLANE_MARGIN;
    return (tec_fixed_plane){width, height, odd, rows};
}
