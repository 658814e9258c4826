#include "kernels/stereo.h"
#include "kernels/shorts.h"

TEC_INLINE vs vs_distance(vs a, vs b) {
    return vs_max(a, b) - vs_min(a, b);
}

TEC_INLINE vs narrow(vf first, vf second) {
    return vs_pack(vtruncate(first), vtruncate(second));
}

/* Which lanes from x on lie inside the row. */
TEC_INLINE vs within(int x, int width) {
    return narrow(viota(), viota() + TEC_LANES) < vs_splat(tec_min(width - x, SHORTS));
}

TEC_INLINE vf edge(float *const *rows, int x, int width) {
    vf slopes[3];
    for (int i = 0; i < 3; i++)
        slopes[i] = vload(rows[i - 1] + x + 1) - vload(rows[i - 1] + x - 1);
    const vf column = viota() + (float)x;
    const vf sobel = vkeep((column > 0) & (column < (float)width - 1), slopes[0] + 2 * slopes[1] + slopes[2]);
    return vclamp(255 * sobel + (TEC_EDGE_ZERO + 0.5F), 1, 2 * TEC_EDGE_ZERO - 1);
}

static void edge_row(int16_t *out, float *const *rows, int width) {
    for (int x = 0; x < width; x += SHORTS)
        vs_store(out + x, narrow(edge(rows, x, width), edge(rows, x + TEC_LANES, width)));
}

TEC_INLINE void slide(const tec_stereo_state *state, tec_edge_rows added, tec_edge_rows removed,
                      bool removes) {
    const int count = state->count, stride = state->stride;
    for (int x = 0; x < state->width; x += SHORTS) {
        const vs inside = within(x, state->width), zero = vs_splat(TEC_EDGE_ZERO);
        const vs new_left = vs_load(added.left + x), old_left = vs_load(removed.left + x);
        int16_t *sums = state->columns + x;
        for (int d = 0; d < count; d++, sums += stride) {
            vs change = vs_distance(new_left, vs_load(added.right + x - d));
            if (removes)
                change -= vs_distance(old_left, vs_load(removed.right + x - d));
            vs_store(sums, vs_load(sums) + (change & inside));
        }
        vs_store(sums,
                 vs_load(sums) + vs_distance(new_left, zero) - vs_distance(removes ? old_left : zero, zero));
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

/* Fills the costs, and finds each left pixel's best disparity. */
TEC_INLINE void choose_for_left(const tec_stereo_state *state, int radius) {
    for (int x = 0; x < state->width; x += SHORTS) {
        const vs beyond = ~within(x, state->width) & vs_splat(TEC_COST_NONE);
        vs lowest = vs_splat(TEC_COST_NONE), choice = {};
        for (int d = 0; d < state->count; d++) {
            const ptrdiff_t at = (ptrdiff_t)d * state->stride + x;
            const vs cost = window_sum(state->columns + at, radius) | beyond;
            vs_store(state->costs + at, cost);
            choice = vs_select(cost < lowest, vs_splat(d), choice);
            lowest = vs_min(lowest, cost);
        }
        vs_store(state->choice + x, choice);
        vs_store(state->lowest + x, lowest);
    }
}

/* Right pixel x meets disparity d at left pixel x + d. */
TEC_INLINE void choose_for_right(const tec_stereo_state *state) {
    for (int x = 0; x < state->width; x += SHORTS) {
        vs lowest = vs_splat(TEC_COST_NONE), choice = {};
        for (int d = 0; d < state->count; d++) {
            const vs cost = vs_load(state->costs + (ptrdiff_t)d * state->stride + x + d);
            choice = vs_select(cost < lowest, vs_splat(d), choice);
            lowest = vs_min(lowest, cost);
        }
        vs_store(state->right_choice + x, choice);
    }
}

typedef struct {
    vs before, after; /* The costs on either side of the best. */
    vs rival;         /* The lowest cost elsewhere. */
    vs right_choice;  /* What the matched right pixel chose. */
} evidence;

TEC_INLINE evidence weigh_choice(const tec_stereo_state *state, int x, vs choice) {
    const vs none = vs_splat(TEC_COST_NONE);
    evidence found = {none, none, none, none};
    for (int d = 0; d < state->count; d++) {
        const vs cost = vs_load(state->costs + (ptrdiff_t)d * state->stride + x),
                 offset = vs_splat(d) - choice;
        found.before = vs_select(offset == -1, cost, found.before);
        found.after = vs_select(offset == 1, cost, found.after);
        found.right_choice = vs_select(offset == 0, vs_load(state->right_choice + x - d), found.right_choice);
        found.rival = vs_min(found.rival, vs_select(vs_max(offset, -offset) > 1, cost, none));
    }
    return found;
}

TEC_INLINE void match_with_radius(const tec_stereo_state *state, float *disparity, float *known, int radius) {
    const float area = (float)((2 * radius + 1) * (2 * radius + 1));
    choose_for_left(state, radius);
    choose_for_right(state);
    for (int x = 0; x < state->width; x += SHORTS) {
        const vs choice = vs_load(state->choice + x);
        const evidence found = weigh_choice(state, x, choice);
        const vs texture = window_sum(state->columns + (ptrdiff_t)state->count * state->stride + x, radius);
        for (int half = 0; half < 2 && x + half * TEC_LANES < state->width; half++) {
            const vf cost = vs_floats(vs_load(state->lowest + x), half);
            const vf before = vs_floats(found.before, half), after = vs_floats(found.after, half);
            const vi stands = (vs_floats(vs_distance(found.right_choice, choice), half) <= 1) &
                              (vs_floats(found.rival, half) > state->uniqueness * cost + 0.1F * area) &
                              (cost + state->margin * area < state->leftover * vs_floats(texture, half));
            /* A sum of absolute differences has a V-shaped minimum. */
            const vf higher = vmax(before, after);
            const vf fraction = vkeep(higher < TEC_COST_NONE, (before - after) / (2 * (higher - cost) + 1));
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
