#include "saccade/geometric/estimate.h"
#include "kernels/algebra.h"

#include <string.h>

static constexpr double KEPT = 0.998;      /* The share of the memory that outlasts a saccade. */
static constexpr double FULL_FLOW = 60;    /* Units. A shorter or sloppier saccade ages the memory less. */
static constexpr double LEAST_SPAN = 8;    /* Units that the flows must reach in their narrowest direction. */
static constexpr double FIRST_SLIP = 0.25; /* Units. */
static constexpr double SETTLED = 1; /* A step this small, in squared standard deviations, ends a fit. */

static const geo_prior PRIORS[GEO_GRID + 1] = {
    [GEO_FOCAL] = {"log_focal", 3, 11, 5.8, 0.7, {1e-4, 4e-3}},
    [GEO_ASPECT] = {"log_aspect", -1, 1, 0, 0.02, {0, 0}},
    [GEO_CENTER_X] = {"center_x", -200, 200, 0, 8, {0.01, 0.3}},
    [GEO_CENTER_Y] = {"center_y", -200, 200, 0, 8, {0.01, 0.3}},
    [GEO_RADIAL_2] = {"radial_2", -2, 2, 0, 0.15, {0, 1e-3}},
    [GEO_RADIAL_4] = {"radial_4", -2, 2, 0, 0.05, {0, 0}},
    [GEO_ROLL] = {"roll", -100, 100, 0, 100, {1e-4, 4e-3}},
    [GEO_YAW] = {"yaw", -1, 1, 0, 0.03, {1e-4, 5e-3}},
    [GEO_SKEW] = {"skew", -0.5, 0.5, 0, 0.003, {0, 0}},
    [GEO_TILT_OFFSET] = {"tilt_offset", -3.2, 3.2, 0, 0.35, {2e-4, 1e-2}},
    [GEO_PAN_GAIN] = {"log_pan_gain", -5, 5, 0, 1, {2e-4, 4e-3}},
    [GEO_TILT_GAIN] = {"log_tilt_gain", -5, 5, 0, 1, {2e-4, 4e-3}},
    [GEO_PAN_BACKLASH] = {"pan_backlash", -10, 10, 0, 0.6, {1e-3, 2e-2}},
    [GEO_TILT_BACKLASH] = {"tilt_backlash", -10, 10, 0, 0.6, {1e-3, 2e-2}},
    [GEO_LEVER_X] = {"lever_x", -0.3, 0.3, 0, 0.01, {1e-4, 1e-4}},
    [GEO_LEVER_Y] = {"lever_y", -0.3, 0.3, 0, 0.01, {1e-4, 1e-4}},
    [GEO_LEVER_Z] = {"lever_z", -0.3, 0.3, 0, 0.01, {1e-4, 1e-4}},
    [GEO_GRID] = {"grid", -30, 30, 0, 0.4, {0, 0}},
};

const geo_prior *geo_prior_of(int parameter) {
    return &PRIORS[tec_min(parameter, GEO_GRID)];
}

void geo_estimate_clear(geo_estimate *estimate) {
    estimate->age = estimate->count = 0;
    memset(&estimate->memory, 0, sizeof estimate->memory);
}

void geo_estimate_drop_oldest(geo_estimate *estimate) {
    memmove(estimate->records, estimate->records + 1, sizeof(geo_record) * --estimate->count);
}

void geo_estimate_keep(geo_estimate *estimate, const geo_record *record) {
    if (estimate->count == GEO_YOUTH)
        geo_estimate_drop_oldest(estimate);
    estimate->records[estimate->count++] = *record;
}

/* ---- Fitting ---- */

/* Moves the model toward `goal`, at most a sixteenth of any range at a time. Returns the step's size, given
 * the Cholesky factor of the normal equations. */
static double step_toward(geo_model *model, const double *goal, const geo_cost *factor) {
    double share = 1, weighed[GEO_PARAMETERS] = {};
    for (int i = 0; i < GEO_GRID; i++)
        share = fmin(share, (PRIORS[i].high - PRIORS[i].low) / 16 / fabs(goal[i] - model->values[i]));
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    for (int i = 0; i < GEO_PARAMETERS; i++) {
        const double step = goal[i] - model->values[i];
        kernels->add_scaled(weighed, factor->rows[i], step, i + 1);
        model->values[i] =
            tec_clamp(model->values[i] + share * step, geo_prior_of(i)->low, geo_prior_of(i)->high);
    }
    return kernels->dot(weighed, weighed, GEO_PARAMETERS);
}

/* A young estimate judges the slip by what its fit leaves, allowing for the saccades that the fit uses up. */
static double young_slip(double *misses, int count) {
    const double least = FIRST_SLIP * 3 / count;
    return count < 3 ? least : fmax(least, geo_median(misses, count) * sqrt(count / (count - 2.5)));
}

/* A saccade that the model misses by far more than the others has probably slipped more. */
static void add_records(geo_cost *cost, const geo_estimate *estimate, geo_equations *scratch, double slip) {
    double misses[GEO_YOUTH], sorted[GEO_YOUTH];
    for (int i = 0; i < estimate->count; i++)
        sorted[i] = misses[i] = geo_miss_of(&estimate->model, &estimate->records[i]).size;
    if (estimate->age <= GEO_YOUTH)
        slip = young_slip(sorted, estimate->count);
    for (int i = 0; i < estimate->count; i++)
        geo_add_cost(cost, scratch, &estimate->model, &estimate->records[i], hypot(slip, misses[i] / 3));
}

/* Priors have heavy tails: they widen as a parameter leaves them. The grid's also tightens as evidence
 * piles up, so that the grid never takes over what the plain lens can explain. */
static double prior_weight(const geo_estimate *estimate, int parameter) {
    const geo_prior *prior = geo_prior_of(parameter);
    const double *values = estimate->model.values, *grid = values + GEO_GRID;
    if (parameter < GEO_GRID)
        return 1 / (geo_square(prior->spread) + geo_square(values[parameter] - prior->usual) / 3);
    const double waviness =
        TEC_KERNELS(tec_algebra_kernels)->dot(grid, grid, 2 * GEO_NODES) / (2 * GEO_NODES);
    return (1 + estimate->age / 20.0) / (geo_square(prior->spread) + waviness);
}

/* Gauss and Newton's method. False if the cost has no minimum, which takes a damaged memory. */
static bool fit(geo_estimate *estimate, geo_workspace *workspace, int steps, double slip) {
    geo_cost *cost = &workspace->cost;
    for (int step = 0; step < steps; step++) {
        *cost = estimate->memory;
        add_records(cost, estimate, &workspace->equations, slip);
        double goal[GEO_PARAMETERS];
        for (int i = 0; i < GEO_PARAMETERS; i++) {
            const double weight = prior_weight(estimate, i);
            cost->rows[i][i] += weight;
            goal[i] = weight * geo_prior_of(i)->usual - cost->rows[GEO_CONSTANT][i];
        }
        if (!geo_solve(cost->rows[0], GEO_COLUMNS, goal, GEO_PARAMETERS))
            return false;
        if (step_toward(&estimate->model, goal, cost) < SETTLED)
            break;
    }
    return true;
}

/* ---- Starting ---- */

/* The flow per degree of each joint, by least squares. False unless the moves tell them apart. */
static bool fit_slopes(const geo_estimate *estimate, const tec_limits *limits, tec_point *per_pan,
                       tec_point *per_tilt) {
    const bool pans = limits->max.pan > limits->min.pan, tilts = limits->max.tilt > limits->min.tilt;
    geo_tensor moves = {1e-9, 0, 1e-9}, flows = {};
    tec_point x = {0, 0}, y = {0, 0};
    for (int i = 0; i < estimate->count; i++) {
        const geo_record *record = &estimate->records[i];
        const tec_pose from = record->from.pose, to = record->to.pose;
        const double narrowing = fmax(0.3, cos(tec_radians(from.tilt + to.tilt) / 2));
        const tec_point move = {(to.pan - from.pan) * narrowing, to.tilt - from.tilt},
                        flow = geo_flow(record);
        moves = geo_add_outer(moves, move, 1), flows = geo_add_outer(flows, flow, 1);
        x = geo_plus(x, geo_times(move, flow.x)), y = geo_plus(y, geo_times(move, flow.y));
    }
    x = geo_divide(x, moves), y = geo_divide(y, moves);
    *per_pan = pans ? (tec_point){x.x, y.x} : (tec_point){-y.y, x.y};
    *per_tilt = tilts ? (tec_point){x.y, y.y} : (tec_point){y.x, -x.x};
    const double total = flows.xx + flows.yy, narrowest = pans && tilts ? geo_weakest(flows) : total;
    return narrowest > geo_square(LEAST_SPAN) && narrowest > 0.01 * total &&
           fabs(geo_cross(*per_pan, *per_tilt)) > 0.5 * geo_length(*per_pan) * geo_length(*per_tilt);
}

/* An upright camera sees the scene go left as it pans, and down as it tilts. */
static void guess(geo_model *model, tec_point per_pan, tec_point per_tilt) {
    for (int i = 0; i < GEO_PARAMETERS; i++)
        model->values[i] = geo_prior_of(i)->usual;
    model->mirrored = geo_cross(per_pan, per_tilt) > 0;
    model->values[GEO_ROLL] = atan2(model->mirrored ? -per_tilt.x : per_tilt.x, per_tilt.y);
    const double pan = log(tec_degrees(geo_length(per_pan))), tilt = log(tec_degrees(geo_length(per_tilt)));
    const double focal = tec_clamp((2 * PRIORS[GEO_FOCAL].usual + (pan + tilt) / 2) / 3, 4, 10);
    model->values[GEO_FOCAL] = focal;
    model->values[GEO_PAN_GAIN] = tec_clamp(pan - focal, -4, 4);
    model->values[GEO_TILT_GAIN] = tec_clamp(tilt - focal, -4, 4);
}

void geo_estimate_start(geo_estimate *estimate, geo_workspace *workspace, const tec_limits *limits) {
    tec_point per_pan, per_tilt;
    estimate->age = fit_slopes(estimate, limits, &per_pan, &per_tilt) ? estimate->count : 0;
    if (estimate->age == 0)
        return;
    guess(&estimate->model, per_pan, per_tilt);
    fit(estimate, workspace, 10, FIRST_SLIP);
}

/* ---- Remembering ---- */

/* Lets one parameter wander by `variance`: Q -= q q' / (1 / variance + Q[i][i]), where q is its column. */
static void loosen(geo_cost *memory, int parameter, double variance) {
    double column[GEO_CONSTANT + 1];
    for (int i = 0; i <= GEO_CONSTANT; i++)
        column[i] = memory->rows[tec_max(i, parameter)][tec_min(i, parameter)];
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    const double factor = -variance / (1 + variance * fabs(column[parameter]));
    for (int i = 0; i <= GEO_CONSTANT; i++)
        kernels->add_scaled(memory->rows[i], column, factor * column[i], i + 1);
}

static void age_memory(geo_cost *memory, geo_pace pace, double saccades) {
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    for (int i = 0; i < GEO_GRID; i++)
        if (PRIORS[i].drift[pace] > 0)
            loosen(memory, i, saccades * geo_square(PRIORS[i].drift[pace]));
    for (int i = 0; i <= GEO_CONSTANT; i++)
        kernels->add_scaled(memory->rows[i], memory->rows[i], saccades * (KEPT - 1), i + 1);
}

void geo_estimate_learn(geo_estimate *estimate, geo_workspace *workspace, const geo_record *record,
                        geo_pace pace, double slip) {
    const double news = geo_square(geo_length(geo_flow(record)) / (FULL_FLOW * fmax(1, slip)));
    age_memory(&estimate->memory, pace, fmin(1, news));
    geo_estimate_keep(estimate, record);
    estimate->age = tec_min(estimate->age + 1, GEO_OLDEST);
    const int steps = estimate->age > GEO_YOUTH ? 1 : estimate->age > GEO_YOUTH / 2 ? 2 : 4;
    if (!fit(estimate, workspace, steps, slip))
        geo_estimate_clear(estimate);
    if (estimate->age < GEO_YOUTH)
        return;
    add_records(&estimate->memory, estimate, &workspace->equations, slip);
    estimate->count = 0;
}
