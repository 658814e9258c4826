/* How well a map predicts fixations, by the definitions of the MIT/Tuebingen saliency benchmark. */
#include "base/base.h"

#include <math.h>
#include <stdlib.h>

static constexpr double KL_EPSILON = 2.2204e-16;
static constexpr double MAX_SHARE_OUTSIDE = 0.1; /* More belong to another resolution. */

typedef struct {
    int x, y;
} pixel;

/** The pixels that a list of points falls on, and the map's values there, in rising order. */
typedef struct {
    pixel *pixels;
    float *values;
    int count;
} sample;

static double area_of(const tec_map *map) {
    return (double)map->width * map->height;
}

/* ---- Fixations ---- */

static int compare_floats(const void *a, const void *b) {
    const float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

static tec_status take_sample(sample *taken, tec_arena *arena, const tec_map *map, tec_points points,
                              const char *name, tec_error *err) {
    if (points.count < 1)
        return tec_fail(err, TEC_EINVAL, "metrics: the list of %s is empty", name);
    *taken = (sample){tec_arena_alloc(arena, points.count, sizeof(pixel)),
                      tec_arena_alloc(arena, points.count, sizeof(float)), 0};
    if (arena->failed)
        return tec_arena_status(arena, "metrics", err);
    tec_point reach = points.points[0];
    bool has_fractions = false;
    for (int i = 0; i < points.count; i++) {
        const double x = floor(points.points[i].x + 0.5), y = floor(points.points[i].y + 0.5);
        reach = (tec_point){fmax(reach.x, points.points[i].x), fmax(reach.y, points.points[i].y)};
        has_fractions |= x != points.points[i].x;
        if (x >= 0 && x < map->width && y >= 0 && y < map->height) {
            taken->pixels[taken->count] = (pixel){(int)x, (int)y};
            taken->values[taken->count++] = tec_map_row(map, (int)y)[(int)x];
        }
    }
    if (points.count > 1 && reach.x <= 1 && reach.y <= 1 && has_fractions && area_of(map) > 4)
        return tec_fail(err, TEC_EINVAL,
                        "metrics: the %s seem to be fractions of the image; give them in pixels", name);
    const int outside = points.count - taken->count;
    if (outside > fmax(1, MAX_SHARE_OUTSIDE * points.count) || taken->count == 0)
        return tec_fail(
            err, TEC_EINVAL,
            "metrics: %d of the %d %s lie outside the %dx%d map (they reach x = %g, y = %g); they "
            "seem to belong to another resolution, so scale them to this one",
            outside, points.count, name, map->width, map->height, reach.x, reach.y);
    qsort(taken->values, taken->count, sizeof(float), compare_floats);
    return TEC_OK;
}

/* ---- Areas under the ROC curve ---- */

/* How many of the sample's values are below `value`. The search does not branch on them. */
static int count_below(const sample *sorted, float value) {
    int first = 0;
    for (int left = sorted->count; left > 0; left /= 2)
        first += (sorted->values[first + left / 2] < value) * (left - left / 2);
    return first;
}

/* The fixations' wins over each of `rivals`, a tie counting half. */
static double count_wins(const sample *fixations, const float rivals[], int count) {
    double wins = 0;
    for (int i = 0; i < count; i++) {
        const int below = count_below(fixations, rivals[i]);
        const bool ties = below < fixations->count && fixations->values[below] == rivals[i];
        const int up_to = ties ? count_below(fixations, nextafterf(rivals[i], INFINITY)) : below;
        wins += fixations->count - 0.5 * (below + up_to);
    }
    return wins;
}

static double auc(const sample *fixations, const tec_map *map) {
    double wins = 0;
    for (int y = 0; y < map->height; y++)
        wins += count_wins(fixations, tec_map_row(map, y), map->width);
    return wins / fixations->count / area_of(map);
}

/* ---- Against the density of fixations ---- */

typedef struct {
    double mean, deviation;
    double zero, mass; /* (value - zero) / mass is a distribution, unless the mass is 0. */
} moments;

static moments moments_of(const tec_map *map) {
    const tec_range range = tec_map_range(map);
    const double mean = range.low == range.high ? range.low : tec_map_sum(map) / area_of(map);
    double squares = 0;
    for (int y = 0; y < map->height; y++) {
        const float *row = tec_map_row(map, y);
        for (int x = 0; x < map->width; x++)
            squares += (row[x] - mean) * (row[x] - mean);
    }
    const double zero = fmin(range.low, 0);
    return (moments){mean, sqrt(squares / area_of(map)), zero, (mean - zero) * area_of(map)};
}

static void compare(tec_metrics *metrics, const tec_map *map, moments ours, const tec_map *density) {
    const moments theirs = moments_of(density);
    const double gain = ours.mass > 0 ? 1 / ours.mass : 0, uniform = ours.mass > 0 ? 0 : 1 / area_of(map);
    double products = 0, kl = 0, sim = 0;
    for (int y = 0; y < map->height; y++) {
        const float *predicted = tec_map_row(map, y), *seen = tec_map_row(density, y);
        for (int x = 0; x < map->width; x++) {
            const double p = (predicted[x] - ours.zero) * gain + uniform, q = seen[x] / theirs.mass;
            products += (predicted[x] - ours.mean) * (seen[x] - theirs.mean);
            kl += q > 0 ? q * log(KL_EPSILON + q / (p + KL_EPSILON)) : 0;
            sim += p < q ? p : q;
        }
    }
    const double scale = ours.deviation * theirs.deviation * area_of(map);
    metrics->cc = scale > 0 ? tec_clamp(products / scale, -1, 1) : 0;
    metrics->kl = kl;
    metrics->sim = sim;
}

static tec_status blur_fixations(tec_map *density, tec_arena *arena, const tec_map *map,
                                 const sample *fixations, double sigma, tec_error *err) {
    const tec_map counts = tec_arena_map(arena, map->width, map->height);
    *density = tec_arena_map(arena, map->width, map->height);
    if (arena->failed)
        return tec_arena_status(arena, "metrics", err);
    for (int i = 0; i < fixations->count; i++)
        tec_map_row(&counts, fixations->pixels[i].y)[fixations->pixels[i].x]++;
    return tec_map_blur(density, &counts, sigma, err);
}

/* ---- All of them ---- */

static double nss(const sample *fixations, moments map) {
    double sum = 0;
    for (int i = 0; i < fixations->count; i++)
        sum += fixations->values[i] - map.mean;
    return map.deviation > 0 ? sum / fixations->count / map.deviation : 0;
}

static tec_status score(tec_metrics *metrics, tec_arena *arena, const tec_map *map, tec_points fixations,
                        const tec_points *others, double sigma, tec_error *err) {
    const moments ours = moments_of(map);
    if (!isfinite(ours.deviation))
        return tec_fail(err, TEC_EINVAL,
                        "metrics: the map holds NaN or infinity; every value must be finite");
    sample seen = {}, elsewhere = {};
    tec_map density = {};
    if (take_sample(&seen, arena, map, fixations, "fixations", err) != TEC_OK ||
        (others && take_sample(&elsewhere, arena, map, *others, "others", err) != TEC_OK) ||
        blur_fixations(&density, arena, map, &seen, sigma, err) != TEC_OK)
        return err->status;
    metrics->auc = auc(&seen, map);
    metrics->shuffled_auc =
        others ? count_wins(&seen, elsewhere.values, elsewhere.count) / seen.count / elsewhere.count : NAN;
    metrics->nss = nss(&seen, ours);
    compare(metrics, map, ours, &density);
    return TEC_OK;
}

tec_status tec_map_metrics(tec_metrics *metrics, const tec_map *map, tec_points fixations,
                           const tec_points *others, double sigma, tec_error *err) {
    tec_arena arena = {};
    const tec_status status = score(metrics, &arena, map, fixations, others, sigma, err);
    tec_arena_free(arena);
    return status;
}
