#include "features/stereo.h"
#include "features/retina.h"

#include <string.h>

static int ring_rows(const tec_stereo *stereo) {
    return 2 * stereo->state.radius + 2;
}

static int16_t *shorts(tec_arena *arena, const tec_stereo_state *state, int rows, int16_t value) {
    const size_t count = (size_t)(rows + 1) * state->stride;
    int16_t *data = tec_arena_alloc(arena, count, sizeof *data);
    if (!data)
        return nullptr;
    for (size_t i = 0; i < count; i++)
        data[i] = value;
    return data + state->stride - tec_round_up(state->width, TEC_STEREO_LANES);
}

tec_stereo tec_stereo_new(tec_arena *arena, int width, int height, int count, tec_stereo_plan plan) {
    tec_stereo stereo = {.state = {.width = width,
                                   .count = count,
                                   .radius = plan.radius,
                                   .uniqueness = plan.uniqueness,
                                   .leftover = plan.leftover,
                                   .margin = plan.margin},
                         .height = height};
    tec_stereo_state *state = &stereo.state;
    state->stride =
        tec_round_up(width, TEC_STEREO_LANES) + tec_round_up(tec_max(count, plan.radius), TEC_STEREO_LANES);
    stereo.left = shorts(arena, state, ring_rows(&stereo), TEC_EDGE_ZERO);
    stereo.right = shorts(arena, state, ring_rows(&stereo), TEC_EDGE_OUTSIDE);
    state->columns = shorts(arena, state, count + 1, 0);
    state->costs = shorts(arena, state, count, TEC_COST_NONE);
    state->right_choice = shorts(arena, state, 1, 0);
    state->choice = shorts(arena, state, 1, 0);
    state->lowest = shorts(arena, state, 1, 0);
    return stereo;
}

/* Moves the window's columns down: row y enters, and the row 2 radius + 1 before it leaves. */
static void slide_window(const tec_stereo *stereo, const tec_level *left, const tec_level *right, int y) {
    const tec_stereo_kernels *kernels = TEC_KERNELS(tec_stereo_kernels);
    const tec_stereo_state *state = &stereo->state;
    const int age = y - stereo->top + state->radius, mirrored = tec_mirror(y, stereo->height);
    const ptrdiff_t entering = (ptrdiff_t)(age % ring_rows(stereo)) * state->stride;
    const ptrdiff_t leaving = (ptrdiff_t)((age + 1) % ring_rows(stereo)) * state->stride;
    kernels->edge_row(stereo->left + entering, left->rows + mirrored, state->width);
    kernels->edge_row(stereo->right + entering, right->rows + mirrored, state->width);
    const tec_edge_rows added = {stereo->left + entering, stereo->right + entering};
    const tec_edge_rows removed = {stereo->left + leaving, stereo->right + leaving};
    kernels->slide_columns(state, added, age > 2 * state->radius ? &removed : nullptr);
}

void tec_stereo_row(const tec_stereo *stereo, const tec_level *left, const tec_level *right, int y,
                    float *disparity, float *known) {
    const tec_stereo_state *state = &stereo->state;
    if (y == stereo->top) {
        memset(state->columns, 0, sizeof(int16_t) * (state->count + 1) * state->stride);
        for (int row = y - state->radius; row < y + state->radius; row++)
            slide_window(stereo, left, right, row);
    }
    slide_window(stereo, left, right, y + state->radius);
    TEC_KERNELS(tec_stereo_kernels)->match_row(state, disparity, known);
}

tec_status tec_stereo_disparity(tec_map *out, const tec_image *left, const tec_image *right, int max,
                                tec_error *err) {
    const int width = left->width, height = left->height;
    if (right->width != width || right->height != height)
        return tec_fail(err, TEC_EINVAL, "disparity: the left image is %dx%d but the right is %dx%d", width,
                        height, right->width, right->height);
    if (out->width != width || out->height != height)
        return tec_fail(err, TEC_EINVAL, "disparity: the result must be %dx%d, like the images", width,
                        height);
    if (max < 1 || max > TEC_MAX_DISPARITY)
        return tec_fail(err, TEC_EINVAL, "disparity: max must be from 1 to %d px, not %d", TEC_MAX_DISPARITY,
                        max);

    const tec_stereo_plan plan = {.radius = 6, .uniqueness = 1.02F, .leftover = 1.1F, .margin = 0};
    tec_arena arena = {};
    const tec_stereo stereo = tec_stereo_new(&arena, width, height, tec_min(max + 1, width), plan);
    const tec_level *left_gray = tec_pyramid_new(&arena, width, height, 0, 0, TEC_HALVE);
    const tec_level *right_gray = tec_pyramid_new(&arena, width, height, 0, 0, TEC_HALVE);
    const tec_map disparity = tec_arena_map(&arena, width, 1), known = tec_arena_map(&arena, width, 1);
    const tec_status status = tec_arena_status(&arena, "stereo matching", err);
    if (status == TEC_OK) {
        tec_retina retina = {.resamples = false};
        tec_retina_look(&retina, left, left_gray, nullptr, nullptr);
        tec_retina_look(&retina, right, right_gray, nullptr, nullptr);
        for (int y = 0; y < height; y++) {
            tec_stereo_row(&stereo, left_gray, right_gray, y, disparity.data, known.data);
            for (int x = 0; x < width; x++)
                tec_map_row(out, y)[x] = disparity.data[x] + (known.data[x] - 1); /* -1 where unknown. */
        }
    }
    tec_arena_free(arena);
    return status;
}
