/* The painter's order. Of two boxes with a plane between them, the one on the head's side hides the other. */
#include "sim/room/room.h"

/* Half the length of a part's shadow on an axis, wherever it moves. */
static double reach(const part *thing, vec3 axis) {
    const vec3 local = apply(thing->axes, axis);
    return fabs(local.x) * thing->half.x + fabs(local.y) * thing->half.y + fabs(local.z) * thing->half.z +
           fabs(dot(thing->sweep, axis));
}

/* The tangent of the widest angle from `ahead`, toward `side`, at which a part shows. */
static double outermost(const part *thing, vec3 ahead, vec3 side) {
    const double offset = dot(thing->center, side) + reach(thing, side);
    const double depth = dot(thing->center, ahead) + (offset > 0 ? -1 : 1) * reach(thing, ahead);
    return depth > 0 ? offset / depth : INFINITY;
}

/* False if the head sees a clear gap between two parts. Needless constraints could form cycles. */
static bool may_overlap(const part *a, const part *b) {
    const vec3 apart = minus(unit(b->center), unit(a->center)),
               ahead = plus(unit(a->center), unit(b->center));
    if (length(apart) < 1e-6 || dot(a->center, b->center) <= 0)
        return length(apart) < 1e-6;
    const double blur = 0.02;
    return outermost(a, unit(ahead), unit(apart)) + outermost(b, unit(ahead), times(unit(apart), -1)) + blur >
           0;
}

/* Parts that run into each other are judged by the plane on which they do so least. */
static bool hides(const part *front, const part *back) {
    const vec3 axes[] = {front->axes.x, front->axes.y, front->axes.z,
                         back->axes.x,  back->axes.y,  back->axes.z};
    double widest = -INFINITY;
    bool in_front = false;
    for (int i = 0; i < TEC_COUNT(axes); i++) {
        const vec3 axis = times(axes[i], dot(minus(back->center, front->center), axes[i]) < 0 ? -1 : 1);
        const double front_ends = dot(front->center, axis) + reach(front, axis);
        const double back_starts = dot(back->center, axis) - reach(back, axis);
        const bool on_heads_side = front_ends + back_starts > 0;
        if (back_starts - front_ends > -1e-6 && !on_heads_side)
            return false;
        if (back_starts - front_ends > widest) {
            widest = back_starts - front_ends;
            in_front = on_heads_side;
        }
    }
    return in_front;
}

typedef struct {
    const room *model;
    bool visited[MAX_PARTS];
    int *order, placed;
} sorting;

static void place_after_the_hidden(sorting *state, int index) { // NOLINT(misc-no-recursion)
    const part *parts = state->model->parts;
    state->visited[index] = true;
    for (int other = 0; other < state->model->count; other++)
        if (!state->visited[other] && hides(&parts[index], &parts[other]) &&
            may_overlap(&parts[index], &parts[other]))
            place_after_the_hidden(state, other);
    state->order[state->placed++] = index;
}

void room_order(const room *model, int fixed, int order[MAX_PARTS]) {
    sorting state = {.model = model, .order = order, .placed = fixed};
    for (int i = 0; i < fixed; i++) {
        state.visited[i] = true;
        order[i] = i;
    }
    for (int i = fixed; i < model->count; i++)
        if (!state.visited[i])
            place_after_the_hidden(&state, i);
}
