#include "saccade/overlap.h"

#include <math.h>

enum { CELLS_ON_DIAGONAL = 108, SAMPLE_STEP = 2, ROLL_STEPS = 6 };

/* Focal lengths as shares of the diagonal: wide, ordinary, and so long that a turn is a shift. */
static const double LENSES[] = {0.6, 1.05, 20};
static constexpr double ROLL_STEP = 0.04; /* Radians. A pan rolls the view by about pan sin(tilt). */
static constexpr float HALF_CONTRAST =
    1 / 255.F;                                /* Squashing at one gray level lets faint walls count too. */
static constexpr double STRIPED_BELOW = 0.08; /* Weakest direction's share of the squared gradients. */

tec_overlap tec_overlap_new(tec_arena *arena, int width, int height) {
    const double cell = hypot(width, height) / CELLS_ON_DIAGONAL;
    const int columns = tec_max(1, (int)round(width / cell)), rows = tec_max(1, (int)round(height / cell));
    return (tec_overlap){
        .cell = cell,
        .reduce = tec_resampler_new(arena, width, height, columns, rows, (tec_filter){.shape = TEC_TRIANGLE}),
        .narrow_blur = tec_resampler_new(arena, columns, rows, columns, rows, (tec_filter){TEC_GAUSSIAN, 1}),
        .wide_blur = tec_resampler_new(arena, columns, rows, columns, rows, (tec_filter){TEC_GAUSSIAN, 3}),
        .intensity = tec_arena_map(arena, width, height),
        .reduced = tec_arena_map(arena, columns, rows),
        .background = tec_arena_map(arena, columns, rows),
        .before = tec_arena_map(arena, columns, rows),
        .after = tec_arena_map(arena, columns, rows),
    };
}

static void trace_outlines(tec_overlap *self, tec_map *outlines, const tec_image *view) {
    tec_error unused; /* The sizes match. */
    tec_image_plane(&self->intensity, view, TEC_PLANE_INTENSITY, &unused);
    tec_resample(&self->reduce, &self->reduced, &self->intensity);
    tec_resample(&self->narrow_blur, outlines, &self->reduced);
    tec_resample(&self->wide_blur, &self->background, &self->reduced);
    for (int y = 0; y < outlines->height; y++) {
        float *row = tec_map_row(outlines, y);
        for (int x = 0; x < outlines->width; x++) {
            const float contrast = row[x] - tec_map_row(&self->background, y)[x];
            row[x] = contrast / (HALF_CONTRAST + fabsf(contrast));
        }
    }
}

void tec_overlap_load(tec_overlap *overlap, const tec_image *before, const tec_image *after) {
    trace_outlines(overlap, &overlap->before, before);
    trace_outlines(overlap, &overlap->after, after);
}

/* Takes a point of the later view to the earlier one. Both are measured from the middle. */
typedef struct {
    double rows[3][3];
} homography;

/* A roll about the optical axis, then the shortest rotation that takes that axis through `offset`. */
static homography turn_toward(tec_point offset, double focal, double roll) {
    const double length = hypot(hypot(offset.x, offset.y), focal);
    const double a = offset.x / length, b = offset.y / length, c = focal / length;
    const double turn[3][3] = {{1 - a * a / (1 + c), -a * b / (1 + c), a * focal},
                               {-a * b / (1 + c), 1 - b * b / (1 + c), b * focal},
                               {-a / focal, -b / focal, c}};
    homography result;
    for (int i = 0; i < 3; i++) {
        result.rows[i][0] = turn[i][0] * cos(roll) + turn[i][1] * sin(roll);
        result.rows[i][1] = turn[i][1] * cos(roll) - turn[i][0] * sin(roll);
        result.rows[i][2] = turn[i][2];
    }
    return result;
}

static double dot(const double row[3], double x, double y) {
    return row[0] * x + row[1] * y + row[2];
}

static double agreement(const tec_overlap *self, const homography *back) {
    const tec_point middle = {(self->after.width - 1) / 2.0, (self->after.height - 1) / 2.0};
    double before_squares = 0, after_squares = 0, products = 0;
    for (int row = 0; row < self->after.height; row += SAMPLE_STEP)
        for (int column = 0; column < self->after.width; column += SAMPLE_STEP) {
            const double x = column - middle.x, y = row - middle.y, depth = dot(back->rows[2], x, y);
            const tec_point source = {dot(back->rows[0], x, y) / depth, dot(back->rows[1], x, y) / depth};
            if (!(depth > 0 && fabs(source.x) <= middle.x && fabs(source.y) <= middle.y))
                continue;
            const double before =
                tec_map_sample(&self->before, (tec_point){middle.x + source.x, middle.y + source.y});
            const double after = tec_map_row(&self->after, row)[column];
            before_squares += before * before;
            after_squares += after * after;
            products += before * after;
        }
    return products > 0 ? products / sqrt(before_squares * after_squares) : 0;
}

double tec_overlap_agreement(const tec_overlap *overlap, tec_point offset) {
    const tec_point cells = {offset.x / overlap->cell, offset.y / overlap->cell};
    double best = 0;
    for (int lens = 0; lens < TEC_COUNT(LENSES); lens++)
        for (int roll = -ROLL_STEPS; roll <= ROLL_STEPS; roll++) {
            const homography back = turn_toward(cells, LENSES[lens] * CELLS_ON_DIAGONAL, roll * ROLL_STEP);
            best = fmax(best, agreement(overlap, &back));
        }
    return best;
}

/* By the smaller eigenvalue of the structure tensor. */
bool tec_overlap_is_striped(const tec_overlap *overlap) {
    const tec_map *outlines = &overlap->after;
    double xx = 0, xy = 0, yy = 0;
    for (int y = 1; y < outlines->height; y++) {
        const float *upper = tec_map_row(outlines, y - 1), *lower = tec_map_row(outlines, y);
        for (int x = 1; x < outlines->width; x++) {
            const double falling = lower[x] - upper[x - 1], rising = upper[x] - lower[x - 1];
            xx += falling * falling;
            xy += falling * rising;
            yy += rising * rising;
        }
    }
    return (xx + yy - hypot(xx - yy, 2 * xy)) / 2 <= STRIPED_BELOW * (xx + yy);
}
