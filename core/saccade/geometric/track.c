#include "saccade/geometric/track.h"

enum { AREA = GEO_PATCH * GEO_PATCH, REACH = GEO_PATCH / 2, REGION = GEO_PATCH + 2 * REACH };

static constexpr double LEAST_FIRST_SCORE = 0.6;
static constexpr double LEAST_SCORE = 0.75;
static constexpr double CORRELATED = 4 * TEC_PI; /* Samples that share their noise after a blur of 1. */
static constexpr double WIDEST_SPREAD = 1.2;     /* Units. */

/* A feature's samples, and their slopes less whatever a change of brightness or contrast could mimic. */
typedef struct {
    alignas(64) float values[AREA], across[AREA], down[AREA], ones[AREA];
    geo_tensor texture;
} template;

static tec_map square_map(float *data, int side) {
    return (tec_map){data, side, side, side};
}

/* Takes out of `out` what it shares with `direction`. */
static void project_out(float *out, const float *direction) {
    const tec_patch_kernels *kernels = TEC_KERNELS(tec_patch_kernels);
    const float share =
        kernels->dot(out, direction, AREA) / (kernels->dot(direction, direction, AREA) + 1e-12f);
    kernels->add_scaled(out, direction, -share, AREA);
}

static void cut_template(template *out, const tec_map *picture, int left, int top) {
    const tec_patch_kernels *kernels = TEC_KERNELS(tec_patch_kernels);
    for (int y = 0; y < GEO_PATCH; y++) {
        const float *row = tec_map_row(picture, top + y) + left;
        for (int x = 0, i = y * GEO_PATCH; x < GEO_PATCH; x++, i++) {
            out->values[i] = row[x];
            out->across[i] = (row[x + 1] - row[x - 1]) / 2;
            out->down[i] = (row[x + picture->stride] - row[x - picture->stride]) / 2;
            out->ones[i] = 1;
        }
    }
    project_out(out->values, out->ones);
    project_out(out->across, out->ones), project_out(out->across, out->values);
    project_out(out->down, out->ones), project_out(out->down, out->values);
    out->texture =
        (geo_tensor){kernels->dot(out->across, out->across, AREA), kernels->dot(out->across, out->down, AREA),
                     kernels->dot(out->down, out->down, AREA)};
}

static tec_point lattice_step(const tec_lattice *lattice, tec_point by) {
    return geo_plus(geo_times(lattice->across, by.x), geo_times(lattice->down, by.y));
}

static tec_lattice moved(tec_lattice lattice, tec_point by) {
    lattice.origin = geo_plus(lattice.origin, lattice_step(&lattice, by));
    return lattice;
}

/* Where the warp takes the feature's samples, in the later picture's own coordinates. */
static tec_lattice expected_lattice(const geo_picture *picture, const geo_warp *warp, tec_point point) {
    const tec_point center = geo_sample_at(picture, geo_warp_point(warp, point));
    const tec_point right = geo_warp_point(warp, (tec_point){point.x + picture->step.x, point.y});
    const tec_point below = geo_warp_point(warp, (tec_point){point.x, point.y + picture->step.y});
    const tec_lattice lattice = {center, geo_minus(geo_sample_at(picture, right), center),
                                 geo_minus(geo_sample_at(picture, below), center)};
    return moved(lattice, (tec_point){-(GEO_PATCH - 1) / 2.0, -(GEO_PATCH - 1) / 2.0});
}

static double parabola_peak(double left, double middle, double right) {
    return (right - left) / (2 * (2 * middle - left - right) + 1e-12);
}

static bool search(const template *patch, const tec_map *picture, tec_lattice *lattice) {
    const tec_patch_kernels *kernels = TEC_KERNELS(tec_patch_kernels);
    alignas(64) float samples[REGION * REGION], factors[AREA], scores[AREA];
    const tec_map region = square_map(samples, REGION), norms = square_map(factors, GEO_PATCH);
    const tec_map out = square_map(scores, GEO_PATCH), values = square_map((float *)patch->values, GEO_PATCH);
    const tec_lattice corner = moved(*lattice, (tec_point){-REACH, -REACH});
    kernels->sample(&region, picture, &corner);
    kernels->inverse_norms(&norms, &region, GEO_PATCH, 1e-5f);
    kernels->correlate(&out, &region, &values, &norms);
    int x, y;
    const double score =
        kernels->highest(&out, &x, &y) / sqrt(kernels->dot(patch->values, patch->values, AREA));
    if (!(score > LEAST_FIRST_SCORE) || x == 0 || y == 0 || x == GEO_PATCH - 1 || y == GEO_PATCH - 1)
        return false;
    const float *peak = tec_map_row(&out, y) + x;
    *lattice = moved(corner, (tec_point){x + parabola_peak(peak[-1], peak[0], peak[1]),
                                         y + parabola_peak(peak[-GEO_PATCH], peak[0], peak[GEO_PATCH])});
    return true;
}

/* Lucas and Kanade's steps, with brightness and contrast free. Gives the variance that is left unexplained.
 */
static bool refine(const template *patch, const tec_map *picture, tec_lattice *lattice, double *variance) {
    const tec_patch_kernels *kernels = TEC_KERNELS(tec_patch_kernels);
    const double energy = kernels->dot(patch->values, patch->values, AREA);
    alignas(64) float seen[AREA];
    const tec_map window = square_map(seen, GEO_PATCH);
    for (int round = 0; round < 6; round++) {
        kernels->sample(&window, picture, lattice);
        project_out(seen, patch->ones);
        const double contrast = kernels->dot(seen, patch->values, AREA) / energy;
        const double explained = contrast * contrast * energy / kernels->dot(seen, seen, AREA);
        const tec_point pull = {kernels->dot(seen, patch->across, AREA),
                                kernels->dot(seen, patch->down, AREA)};
        const tec_point step = geo_times(geo_divide(pull, patch->texture), -1 / contrast);
        if (!(contrast > 0.2 && contrast < 5 && geo_length(step) < 2))
            return false;
        *lattice = moved(*lattice, step);
        *variance = energy * fmax(1 / explained - 1, 0) / AREA;
        if (geo_length(step) < 0.05)
            return explained > geo_square(LEAST_SCORE);
    }
    return false;
}

/* The covariance is variance / texture in the template's samples, carried over to units of the later view. */
static geo_tensor spread_of(const template *patch, const tec_lattice *lattice, double variance,
                            tec_point step) {
    const geo_tensor t = patch->texture;
    const double scale = CORRELATED * variance * step.x * step.y;
    const tec_point first = lattice_step(lattice, (tec_point){1, 0});
    const tec_point second = lattice_step(lattice, (tec_point){-t.xy / t.xx, 1});
    return geo_add_outer(geo_add_outer((geo_tensor){}, first, scale / t.xx), second,
                         scale / (t.yy - t.xy * t.xy / t.xx));
}

bool geo_track(const geo_view *before, const geo_view *after, const geo_warp *warp,
               const geo_feature *feature, geo_match *match) {
    const geo_picture *picture = &after->levels[feature->level].picture;
    tec_lattice lattice = expected_lattice(picture, warp, feature->point);
    const double area = geo_cross(lattice.across, lattice.down);
    if (!(area > 0.2 && area < 5))
        return false;
    template patch;
    cut_template(&patch, &before->levels[feature->level].picture.map, feature->x, feature->y);
    double variance;
    if (!(geo_weakest(patch.texture) > 0) || !search(&patch, &picture->map, &lattice) ||
        !refine(&patch, &picture->map, &lattice, &variance))
        return false;
    const tec_point middle = {(GEO_PATCH - 1) / 2.0, (GEO_PATCH - 1) / 2.0};
    *match = (geo_match){.from = feature->point,
                         .to = geo_point_at(picture, moved(lattice, middle).origin),
                         .spread = spread_of(&patch, &lattice, variance, picture->step)};
    return match->spread.xx + match->spread.yy < geo_square(WIDEST_SPREAD) &&
           geo_view_shows(after, feature, match->to);
}
