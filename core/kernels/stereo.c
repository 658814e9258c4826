#include "kernels/stereo.h"
#include "kernels/shorts.h"

TEC_INLINE vs vs_distance(vs a, vs b) {
    return vs_abs(a - b);
}

TEC_INLINE vs narrow(vf first, vf second) {
    return vs_pack(vtruncate(first), vtruncate(second));
}

/* Which lanes from x on lie inside the row. */
TEC_INLINE vs within(int x, int width) {
    return width - x >= SHORTS ? vs_splat(-1) : narrow(viota(), viota() + TEC_LANES) < vs_splat(width - x);
}

TEC_INLINE vf edge(const float *above, const float *row, const float *below, int x) {
    const vf sobel = (vload(above + x + 1) - vload(above + x - 1)) +
                     (vload(below + x + 1) - vload(below + x - 1)) +
                     2 * (vload(row + x + 1) - vload(row + x - 1));
    return 255 * sobel + (TEC_EDGE_ZERO + 0.5F);
}

static void edge_row(int16_t *out, float *const *rows, int width) {
    const float *above = rows[-1], *row = rows[0], *below = rows[1];
    for (int x = 0; x < width; x += SHORTS) {
        const vs edges = narrow(edge(above, row, below, x), edge(above, row, below, x + TEC_LANES));
        vs_store(out + x, vs_min(vs_max(edges, vs_splat(1)), vs_splat(2 * TEC_EDGE_ZERO - 1)));
    }
    out[0] = out[width - 1] = TEC_EDGE_ZERO;
}

TEC_INLINE void slide(const tec_stereo_state *state, tec_edge_rows added, tec_edge_rows removed,
                      bool removes) {
    const int count = state->count, stride = state->stride;
    for (int x = 0; x < state->width; x += SHORTS) {
        const vs inside = within(x, state->width), zero = vs_splat(TEC_EDGE_ZERO);
        const vs new_left = vs_load(added.left + x), old_left = vs_load(removed.left + x);
        int16_t *sums = state->columns + x;
#pragma GCC unroll 4
        for (int d = 0; d < count; d++, sums += stride) {
            vs change = vs_distance(new_left, vs_load(added.right + x - d));
            if (removes)
                change -= vs_distance(old_left, vs_load(removed.right + x - d));
            vs_store(sums, vs_load(sums) + (change & inside));
        }
        const vs strength = vs_distance(new_left, zero) - vs_distance(removes ? old_left : zero, zero);
        vs_store(sums, vs_load(sums) + (strength & inside));
    }
}

static void slide_columns(const tec_stereo_state *state, tec_edge_rows added, const tec_edge_rows *removed) {
    if (removed)
        slide(state, added, *removed, true);
    else
        slide(state, added, added, false);
}

TEC_INLINE vs window_sum(const int16_t *columns, int radius) {
    vs sum = vs_load(columns);
    for (int k = 1; k <= radius; k++)
        sum += vs_load(columns - k) + vs_load(columns + k);
    return sum;
}

/* The lowest cost so far and its disparity. Disparities come in rising order, and the first of equals wins.
 */
typedef struct {
    vs lowest, choice, disparity;
} search;

TEC_INLINE void consider(search *best, vs cost) {
    best->choice = vs_max(best->choice, (cost < best->lowest) & best->disparity);
    best->lowest = vs_min(best->lowest, cost);
    best->disparity += 1;
}

/* Fills the costs, and finds each left pixel's best disparity. */
TEC_INLINE void choose_for_left(const tec_stereo_state *state, int radius) {
    for (int x = 0; x < state->width; x += SHORTS) {
        const vs beyond = ~within(x, state->width) & vs_splat(TEC_COST_NONE);
        search best = {.lowest = vs_splat(TEC_COST_NONE)};
#pragma GCC unroll 2
        for (int d = 0; d < state->count; d++) {
            const ptrdiff_t at = (ptrdiff_t)d * state->stride + x;
            const vs cost = window_sum(state->columns + at, radius) | beyond;
            vs_store(state->costs + at, cost);
            consider(&best, cost);
        }
        vs_store(state->choice + x, best.choice);
        vs_store(state->lowest + x, best.lowest);
    }
}

/* Right pixel x meets disparity d at left pixel x + d. */
TEC_INLINE void choose_for_right(const tec_stereo_state *state) {
    for (int x = 0; x < state->width; x += SHORTS) {
        search best = {.lowest = vs_splat(TEC_COST_NONE)};
#pragma GCC unroll 4
        for (int d = 0; d < state->count; d++)
            consider(&best, vs_load(state->costs + (ptrdiff_t)d * state->stride + x + d));
        vs_store(state->right_choice + x, best.choice);
    }
}

typedef struct {
    vs before, after; /* The costs on either side of the best; 0 beyond the range. */
    vs rival;         /* The lowest cost elsewhere. */
    vs right_choice;  /* What the matched right pixel chose. */
} evidence;

TEC_INLINE evidence weigh_choice(const tec_stereo_state *state, int x, vs choice) {
    const vs none = vs_splat(TEC_COST_NONE);
    evidence found = {.rival = none};
    vs ahead = choice, is_best = choice == 0, is_after = {};
#pragma GCC unroll 2
    for (int d = 0; d < state->count; d++, ahead -= 1) {
        const vs cost = vs_load(state->costs + (ptrdiff_t)d * state->stride + x), is_before = ahead == 1;
        found.before |= is_before & cost;
        found.after |= is_after & cost;
        found.right_choice |= is_best & vs_load(state->right_choice + x - d);
        found.rival = vs_min(found.rival, cost | ((is_before | is_best | is_after) & none));
        is_after = is_best;
        is_best = is_before;
    }
    return found;
}

TEC_INLINE void match_with_radius(const tec_stereo_state *state, float *disparity, float *known, int radius) {
    const float area = (float)((2 * radius + 1) * (2 * radius + 1));
    choose_for_left(state, radius);
    choose_for_right(state);
    for (int x = 0; x < state->width; x += SHORTS) {
        const vs choice = vs_load(state->choice + x);
        const vs has_sides = (choice > 0) & (choice < vs_splat(state->count - 1));
        const evidence found = weigh_choice(state, x, choice);
        const vs texture = window_sum(state->columns + (ptrdiff_t)state->count * state->stride + x, radius);
        for (int half = 0; half < 2 && x + half * TEC_LANES < state->width; half++) {
            const vf cost = vs_floats(vs_load(state->lowest + x), half);
            const vf before = vs_floats(found.before, half), after = vs_floats(found.after, half);
            const vi stands = (vs_floats(vs_distance(found.right_choice, choice), half) <= 1) &
                              (vs_floats(found.rival, half) > state->uniqueness * cost + 0.1F * area) &
                              (cost + state->margin * area < state->leftover * vs_floats(texture, half));
            /* A sum of absolute differences has a V-shaped minimum. */
            const vf fraction =
                vkeep(vs_widen(has_sides, half), (before - after) / (2 * (vmax(before, after) - cost) + 1));
            vstore(disparity + x + half * TEC_LANES, vkeep(stands, vs_floats(choice, half) + fraction));
            vstore(known + x + half * TEC_LANES, vkeep(stands, vsplat(1)));
        }
    }
}

/* The channel's radius gets an unrolled window. */
static void match_row(const tec_stereo_state *shared, float *disparity, float *known) {
    const tec_stereo_state state = *shared;
    if (state.radius == 3)
        match_with_radius(&state, disparity, known, 3);
    else
        match_with_radius(&state, disparity, known, state.radius);
}

static void fill_holes(float *filled, const float *p, const float *q, float prior, int n) {
    for (int x = 0; x < n; x += TEC_LANES)
        vstore(filled + x, (2 * vload(p + x) + prior * vload(filled + x)) / (vload(q + x) + prior));
}

TEC_DEFINE_KERNELS(tec_stereo_kernels) = {edge_row, slide_columns, match_row, fill_holes};
