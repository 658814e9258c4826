#include "saccade/geometric/equations.h"
#include "kernels/algebra.h"

#include <string.h>

static constexpr double NUDGE = 1e-6; /* Of a parameter, for its derivative. */
static constexpr double LOST = 1000;  /* Units: the miss of a match that is predicted far out of view. */
static constexpr double LEAST_SCATTER = 0.04; /* Units. */
static constexpr double OUTLIER = 2.5;        /* Standard deviations at which a match counts half. */
static constexpr double UNSEEN_PLAY = 0.1;    /* Degrees, for a gear that has not yet been seen to move. */
/* Depth changes smoothly, so neighbors share their parallax, and count as this many times fewer. */
static constexpr double SHARED_PARALLAX = 4;

tec_point geo_flow(const geo_record *record) {
    tec_point sum = {0, 0};
    for (int i = 0; i < record->count; i++)
        sum = geo_plus(sum, geo_minus(record->matches[i].to, record->matches[i].from));
    return geo_times(sum, 1.0 / record->count);
}

geo_miss geo_miss_of(const geo_model *model, const geo_record *record) {
    const geo_motion motion = geo_motion_of(model, record->from, record->to);
    double sizes[GEO_MAX_MATCHES], xs[GEO_MAX_MATCHES], ys[GEO_MAX_MATCHES];
    for (int i = 0; i < record->count; i++) {
        const geo_match *match = &record->matches[i];
        tec_point miss = geo_minus(match->to, geo_transfer(model, &motion, match->from));
        if (!(geo_length(miss) < LOST))
            miss = (tec_point){LOST, 0};
        sizes[i] = geo_length(miss), xs[i] = miss.x, ys[i] = miss.y;
    }
    return (geo_miss){geo_median(sizes, record->count),
                      {geo_median(xs, record->count), geo_median(ys, record->count)}};
}

/* ---- Linearizing. Rows 2i and 2i + 1 are match i's x and y, between straightened points. ---- */

typedef struct {
    tec_point from, predicted;
    geo_ray ray;
} sight;

static tec_point column_of(const geo_equations *equations, int match, int column) {
    return (tec_point){equations->rows[2 * match][column], equations->rows[2 * match + 1][column]};
}

static void set_column(geo_equations *equations, int match, int column, tec_point value) {
    equations->rows[2 * match][column] = value.x;
    equations->rows[2 * match + 1][column] = value.y;
}

static tec_point slope(tec_point nudged, const sight *seen) {
    return geo_times(geo_minus(nudged, seen->predicted), 1 / NUDGE);
}

/* The grid moves both ends of a match. At the later end it is read where the match should be, not where it
 * was found: noise in both a residual and its slope would shrink the grid a little with every saccade. */
static void differentiate_grid(geo_equations *equations, int index, const geo_model *model,
                               const geo_motion *motion, const geo_match *match, const sight *seen) {
    double earlier[GEO_NODES], later[GEO_NODES];
    geo_grid_weights(model, match->from, earlier);
    geo_grid_weights(model, geo_plus(match->to, column_of(equations, index, GEO_CONSTANT)), later);
    for (int axis = 0; axis < 2; axis++) {
        const tec_point direction = {axis == 0, axis == 1};
        const geo_ray ray = geo_ray_of(&motion->lens, geo_plus(seen->from, geo_times(direction, NUDGE)));
        const tec_point carried = slope(geo_follow(motion, ray), seen);
        for (int node = 0; node < GEO_NODES; node++)
            set_column(equations, index, GEO_GRID + axis * GEO_NODES + node,
                       geo_minus(geo_times(carried, earlier[node]), geo_times(direction, later[node])));
    }
}

static void differentiate(geo_equations *equations, int column, const geo_model *model,
                          const geo_record *record, const sight *sights) {
    geo_model nudged = *model;
    geo_stance to = record->to;
    if (column == GEO_PAN_SLIP)
        to.pose.pan += NUDGE;
    else if (column == GEO_TILT_SLIP)
        to.pose.tilt += NUDGE;
    else
        nudged.values[column] += NUDGE;
    const geo_motion motion = geo_motion_of(&nudged, record->from, to);
    for (int i = 0; i < record->count; i++) {
        const geo_ray ray = column <= GEO_RADIAL_4 ? geo_ray_of(&motion.lens, sights[i].from) : sights[i].ray;
        set_column(equations, i, column, slope(geo_follow(&motion, ray), &sights[i]));
    }
}

static void linearize(geo_equations *equations, const geo_model *model, const geo_record *record) {
    const geo_motion motion = geo_motion_of(model, record->from, record->to);
    sight sights[GEO_MAX_MATCHES];
    memset(equations->rows, 0, sizeof equations->rows[0] * (2 * record->count + 2));
    for (int i = 0; i < record->count; i++) {
        const geo_match *match = &record->matches[i];
        sights[i].from = geo_straighten(model, match->from);
        sights[i].ray = geo_ray_of(&motion.lens, sights[i].from);
        sights[i].predicted = geo_follow(&motion, sights[i].ray);
        set_column(equations, i, GEO_CONSTANT,
                   geo_minus(sights[i].predicted, geo_straighten(model, match->to)));
        differentiate_grid(equations, i, model, &motion, match, &sights[i]);
    }
    for (int column = 0; column < GEO_GRID; column++)
        differentiate(equations, column, model, record, sights);
    differentiate(equations, GEO_PAN_SLIP, model, record, sights);
    differentiate(equations, GEO_TILT_SLIP, model, record, sights);
    for (int i = 0; i < record->count; i++) { /* A match that the model cannot follow says nothing. */
        double *rows = equations->rows[2 * i];
        if (!isfinite(TEC_KERNELS(tec_algebra_kernels)->dot(rows, rows, 2 * GEO_COLUMNS)))
            memset(rows, 0, 2 * sizeof equations->rows[0]);
    }
}

/* ---- Weighing ---- */

/* The slip that brings the matches nearest to their predictions, each weighed by its latest distance. */
static tec_point best_slip(const geo_equations *equations, const tec_point *residuals, int count) {
    geo_tensor normal = {1e-9, 0, 1e-9};
    tec_point pull = {0, 0};
    for (int i = 0; i < 2 * count; i++) {
        const double *row = equations->rows[i], weight = 1 / (LEAST_SCATTER + geo_length(residuals[i / 2]));
        const tec_point slopes = {row[GEO_PAN_SLIP], row[GEO_TILT_SLIP]};
        normal = geo_add_outer(normal, slopes, weight);
        pull = geo_plus(pull, geo_times(slopes, -weight * row[GEO_CONSTANT]));
    }
    return geo_divide(pull, normal);
}

/* The residuals once that slip is taken out. They start at 0. */
static void take_out_slip(tec_point *residuals, const geo_equations *equations, int count) {
    for (int round = 0; round < 3; round++) {
        const tec_point slip = best_slip(equations, residuals, count);
        for (int i = 0; i < count; i++) {
            const tec_point pan = geo_times(column_of(equations, i, GEO_PAN_SLIP), slip.x);
            const tec_point tilt = geo_times(column_of(equations, i, GEO_TILT_SLIP), slip.y);
            residuals[i] = geo_plus(column_of(equations, i, GEO_CONSTANT), geo_plus(pan, tilt));
        }
    }
}

/* The variance of the residuals in one direction, from their median. */
static double scatter(const tec_point *residuals, int count, tec_point direction) {
    double sizes[GEO_MAX_MATCHES];
    for (int i = 0; i < count; i++)
        sizes[i] = fabs(geo_dot(residuals[i], direction));
    return geo_square(1.48 * geo_median(sizes, count)) + geo_square(LEAST_SCATTER);
}

/* Divides a match's rows by the Cholesky factor of their covariance, and by Cauchy's factor for outliers. */
static void whiten(double *x_row, double *y_row, geo_tensor covariance, tec_point residual) {
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    const double doubt = 1 + geo_dot(residual, geo_divide(residual, covariance)) / geo_square(OUTLIER);
    const double shared = covariance.xy / covariance.xx;
    kernels->add_scaled(y_row, x_row, -shared, GEO_COLUMNS);
    kernels->add_scaled(y_row, y_row, 1 / sqrt(doubt * (covariance.yy - shared * covariance.xy)) - 1,
                        GEO_COLUMNS);
    kernels->add_scaled(x_row, x_row, 1 / sqrt(doubt * covariance.xx) - 1, GEO_COLUMNS);
}

/* Parallax scatters the matches along the flow, so they are trusted less that way than across it. */
static void weigh(geo_equations *equations, const geo_record *record) {
    tec_point residuals[GEO_MAX_MATCHES] = {};
    take_out_slip(residuals, equations, record->count);
    const tec_point flow = geo_flow(record);
    const double heading = atan2(flow.y, flow.x);
    const tec_point along = {cos(heading), sin(heading)}, across = {-along.y, along.x};
    const double plain = scatter(residuals, record->count, across);
    const double parallax = SHARED_PARALLAX * fmax(0, scatter(residuals, record->count, along) - plain);
    for (int i = 0; i < record->count; i++) {
        geo_tensor covariance = geo_add_outer(record->matches[i].spread, along, parallax);
        covariance.xx += plain, covariance.yy += plain;
        whiten(equations->rows[2 * i], equations->rows[2 * i + 1], covariance, residuals[i]);
    }
}

/* Makes every column orthogonal to one, which solves for its unknown whatever the others are. */
static void eliminate(geo_equations *equations, int count, int column) {
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    double shared[GEO_COLUMNS] = {};
    for (int i = 0; i < count; i++)
        kernels->add_scaled(shared, equations->rows[i], equations->rows[i][column], GEO_COLUMNS);
    for (int i = 0; i < count; i++)
        kernels->add_scaled(equations->rows[i], shared, -equations->rows[i][column] / shared[column],
                            GEO_COLUMNS);
}

/* The standard deviation of one joint's slip, in reported degrees. */
static double slip_of(const geo_model *model, int axis, double side, double units) {
    const double *values = model->values;
    const double degrees = tec_degrees(units / exp(values[GEO_FOCAL] + values[GEO_PAN_GAIN + axis]));
    return side == 0 ? hypot(degrees, UNSEEN_PLAY + fabs(values[GEO_PAN_BACKLASH + axis]) / 2) : degrees;
}

void geo_add_cost(geo_cost *cost, geo_equations *scratch, const geo_model *model, const geo_record *record,
                  double slip) {
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    const int count = 2 * record->count + 2;
    linearize(scratch, model, record);
    weigh(scratch, record);
    const tec_pose side = geo_sides_of(model, record->from);
    scratch->rows[count - 2][GEO_PAN_SLIP] = 1 / slip_of(model, 0, side.pan, slip);
    scratch->rows[count - 1][GEO_TILT_SLIP] = 1 / slip_of(model, 1, side.tilt, slip);
    eliminate(scratch, count, GEO_PAN_SLIP);
    eliminate(scratch, count, GEO_TILT_SLIP);
    for (int i = 0; i < count; i++) /* From steps away from the model to the parameters themselves. */
        scratch->rows[i][GEO_CONSTANT] -= kernels->dot(scratch->rows[i], model->values, GEO_PARAMETERS);
    kernels->add_gram(cost->rows[0], scratch->rows[0], count, GEO_COLUMNS);
}
