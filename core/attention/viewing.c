#include "attention/viewing.h"
#include "features/feature.h"
#include "image/scale.h"

#include <math.h>

static constexpr float BASE = 0.3F; /* Of the mean saliency. People also look where there is none. */
static constexpr float LEAST_GRADIENT = 0.01F; /* Intensity per px. */
static constexpr double VERTICAL = 1.25;       /* Gaze strays less up and down than sideways. */

/* Within these ranges V fits a float. */
tec_status tec_viewing_check(const tec_viewing_settings *settings, tec_error *err) {
    const struct {
        const char *name;
        double value, low, high;
    } ranges[] = {{"blur", settings->blur, 2, 64},  {"center", settings->center, 0, 20},
                  {"power", settings->power, 0, 4}, {"corners", settings->corners, 0, 4},
                  {"edges", settings->edges, 0, 4}, {"foliage", settings->foliage, 0, 10}};
    for (int i = 0; i < TEC_COUNT(ranges); i++)
        if (!(ranges[i].value >= ranges[i].low && ranges[i].value <= ranges[i].high))
            return tec_fail(err, TEC_EINVAL, "viewing: %s must be from %g to %g, not %g", ranges[i].name,
                            ranges[i].low, ranges[i].high, ranges[i].value);
    return TEC_OK;
}

static void draw_prior(const tec_map *prior, const tec_viewing_settings *settings) {
    for (int y = 0; y < prior->height; y++)
        for (int x = 0; x < prior->width; x++) {
            const double across = (x + 0.5) / prior->width - 0.5, down = (y + 0.5) / prior->height - 0.5;
            tec_map_row(prior, y)[x] = (float)(-settings->center * hypot(across, VERTICAL * down));
        }
}

void tec_viewing_init(tec_viewing *viewing, tec_arena *arena, const tec_viewing_settings *settings,
                      const tec_level *intensity) {
    const tec_map *fine = &intensity[TEC_FINE_LEVEL].map;
    const int columns = tec_level_size(intensity->map.width, TEC_CELL_LEVEL);
    const int rows = tec_level_size(intensity->map.height, TEC_CELL_LEVEL);
    const tec_filter blur = {TEC_GAUSSIAN, settings->blur / (1 << TEC_FINE_LEVEL)};
    viewing->settings = *settings;
    tec_corners_init(&viewing->structure, arena, intensity);
    viewing->blur = tec_resampler_new(arena, fine->width, fine->height, 2 * columns, 2 * rows, blur);
    viewing->reduce =
        tec_resampler_new(arena, 2 * columns, 2 * rows, columns, rows, (tec_filter){.shape = TEC_LINEAR});
    tec_map *maps[] = {&viewing->saliency, &viewing->corners, &viewing->edges, &viewing->prior};
    for (int i = 0; i < TEC_COUNT(maps); i++)
        *maps[i] = tec_arena_map(arena, 2 * columns, 2 * rows);
    viewing->soft = tec_arena_map(arena, columns, rows);
    if (!arena->failed)
        draw_prior(&viewing->prior, settings);
}

/* Turns the blurred saliency into V, at any scale. */
static void weigh(const tec_viewing *viewing, float mean) {
    const float power = (float)viewing->settings.power, for_corners = (float)viewing->settings.corners,
                for_edges = (float)viewing->settings.edges;
    for (int y = 0; y < viewing->saliency.height; y++) {
        float *saliency = tec_map_row(&viewing->saliency, y);
        const float *corners = tec_map_row(&viewing->corners, y), *edges = tec_map_row(&viewing->edges, y);
        const float *prior = tec_map_row(&viewing->prior, y);
        for (int x = 0; x < viewing->saliency.width; x++)
            saliency[x] = expf(power * logf(saliency[x] / mean + BASE) +
                               for_corners * logf(corners[x] / LEAST_GRADIENT + 1) -
                               for_edges * logf(edges[x] / LEAST_GRADIENT + 1) + prior[x]);
    }
}

/* Cells are shown through a spline, which blurs them by [1 6 1] / 8 on each axis. This undoes most of that.
 */
static void sharpen(const tec_map *out, const tec_map *in) {
    for (int y = 0; y < in->height; y++) {
        const float *up = tec_map_row(in, tec_mirror(y - 1, in->height)), *row = tec_map_row(in, y);
        const float *down = tec_map_row(in, tec_mirror(y + 1, in->height));
        for (int x = 0; x < in->width; x++) {
            const float beside = row[tec_mirror(x - 1, in->width)] + row[tec_mirror(x + 1, in->width)];
            const float sharp = row[x] + (4 * row[x] - beside - up[x] - down[x]) / 8;
            tec_map_row(out, y)[x] = fmaxf(sharp, row[x] / 2); /* Or a peak would dig a moat. */
        }
    }
}

void tec_viewing_apply(const tec_viewing *viewing, const tec_map *cells, const tec_map *fine, float height) {
    const float mean = fmaxf(1e-12F, (float)(tec_map_sum(fine) / fine->width / fine->height));
    tec_corners_update(&viewing->structure);
    tec_resample(&viewing->blur, &viewing->saliency, fine);
    tec_resample(&viewing->blur, &viewing->corners, &viewing->structure.corners);
    tec_resample(&viewing->blur, &viewing->edges, &viewing->structure.edges);
    weigh(viewing, mean);
    tec_resample(&viewing->reduce, &viewing->soft, &viewing->saliency);
    sharpen(cells, &viewing->soft);
    tec_map_scale(cells, height / tec_map_range(cells).high);
}
