/* Chooses how to correlate: directly or by FFT, with which tiles, and in which precision. */
#include "kernels/correlation.h"
#include "kernels/pairs.h"
#include "saccade/similarity.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_TILE = 16, MAX_TILE = 8192, MAX_TILE_AREA = 1 << 24 };

/* The rounding error of a single-precision FFT follows the whole image, while a score is relative to its own
 * window. Below this RMS level in any window, the error could pass 1e-5. */
static constexpr double FAINT_LEVEL = 4;

typedef struct {
    tec_arena arena;
    void *data;
    size_t size;
} buffer;

struct tec_correlator {
    buffer work, roots;
};

tec_status tec_correlator_new(tec_correlator **correlator, tec_error *err) {
    *correlator = calloc(1, sizeof **correlator);
    return *correlator ? TEC_OK : tec_fail(err, TEC_ENOMEM, "not enough memory for a correlation");
}

void tec_correlator_free(tec_correlator *correlator) {
    if (!correlator)
        return;
    tec_arena_free(correlator->work.arena);
    tec_arena_free(correlator->roots.arena);
    free(correlator);
}

/* Growing loses the contents. */
static tec_status reserve(buffer *memory, size_t size, tec_error *err) {
    if (size > memory->size) {
        tec_arena_free(memory->arena);
        memory->arena = (tec_arena){};
        memory->data = tec_arena_alloc(&memory->arena, size, 1);
        memory->size = memory->data ? size : 0;
    }
    return tec_arena_status(&memory->arena, "a correlation", err);
}

static tec_status reserve_roots(buffer *memory, int longest, tec_error *err) {
    const size_t size = sizeof(double[2]) * 2 * longest;
    if (size <= memory->size)
        return TEC_OK;
    if (reserve(memory, size, err) != TEC_OK)
        return err->status;
    double (*roots)[2] = memory->data;
    for (int n = 1; n <= longest; n *= 2)
        for (int k = 0; k < n; k++) {
            roots[n + k][0] = cos(2 * TEC_PI * k / n);
            roots[n + k][1] = -sin(2 * TEC_PI * k / n);
        }
    return TEC_OK;
}

static double area_of(const tec_image *image) {
    return (double)image->width * image->height;
}

double tec_compare(const tec_image *a, const tec_image *b, tec_similarity similarity) {
    double aa = 0, ab = 0, bb = 0;
    for (int channel = 0; channel < a->channels; channel++) {
        const tec_moments sums = TEC_KERNELS(tec_pair_kernels)->moments(a, b, channel);
        /* Whole levels come off first, which is exact, so that faint patches keep their digits. */
        const double n = area_of(a), share = similarity == TEC_ZNCC ? 1 / n : 0;
        const double level_a = round(sums.a * share), level_b = round(sums.b * share);
        const double rest_a = sums.a - n * level_a, rest_b = sums.b - n * level_b;
        aa += sums.aa - level_a * (sums.a + rest_a) - rest_a * rest_a * share;
        ab += sums.ab - level_a * sums.b - level_b * rest_a - rest_a * rest_b * share;
        bb += sums.bb - level_b * (sums.b + rest_b) - rest_b * rest_b * share;
    }
    return aa * bb > 0 ? tec_clamp(ab / sqrt(aa * bb), -1, 1) : 0;
}

static void correlate_directly(const tec_correlation *task, tec_similarity similarity) {
    for (int y = 0; y < task->scores->height; y++)
        for (int x = 0; x < task->scores->width; x++) {
            const tec_image window =
                tec_window(task->image, (tec_box){x, y, task->patch->width, task->patch->height});
            tec_map_row(task->scores, y)[x] =
                task->patch_norm > 0 ? (float)tec_compare(&window, task->patch, similarity) : 0;
        }
}

static void measure_patch(tec_correlation *task) {
    double squares = 0;
    for (int channel = 0; channel < task->patch->channels; channel++) {
        const tec_moments sums = TEC_KERNELS(tec_pair_kernels)->moments(task->patch, task->patch, channel);
        task->patch_means[channel] = task->zero_mean ? sums.a / area_of(task->patch) : 0;
        squares += sums.aa - sums.a * task->patch_means[channel];
    }
    task->patch_norm = sqrt(squares);
}

/* Time, in units of one sample of a direct sum. */
static double tile_cost(const tec_correlation *task, tec_tile tile) {
    const int channels = task->image->channels;
    const double area = (double)tile.width * tile.height;
    const double tiles = ceil(task->scores->width / (tile.width - task->patch->width + 1.0)) *
                         ceil(task->scores->height / (tile.height - task->patch->height + 1.0));
    const double transforms = ceil(tiles / 2) * (channels + 1) + 0.7 * channels;
    const double cache_misses = fmax(0, log2(area * channels / 32768));
    return transforms * (area + 500) * (3 + 0.05 * log2(area) + 0.5 * cache_misses);
}

/* The cost is infinite when no tile can hold the patch. */
static tec_tile cheapest_tile(const tec_correlation *task, double *cost) {
    tec_tile best = {};
    *cost = INFINITY;
    for (int width = MIN_TILE; width <= MAX_TILE && width / 2 < task->image->width + MIN_TILE; width *= 2)
        for (int height = MIN_TILE; height <= MAX_TILE && height / 2 < task->image->height + MIN_TILE;
             height *= 2) {
            const tec_tile tile = {width, height};
            if (width < task->patch->width || height < task->patch->height || width * height > MAX_TILE_AREA)
                continue;
            const double candidate = tile_cost(task, tile);
            if (candidate < *cost)
                best = tile, *cost = candidate;
        }
    return best;
}

static tec_status correlate_by_fft(tec_correlator *self, const tec_correlation *task, tec_tile tile,
                                   tec_error *err) {
    const tec_window_kernels *windows = TEC_KERNELS(tec_window_kernels);
    if (reserve(&self->work, windows->work_size(task), err) != TEC_OK)
        return err->status;
    const double largest_inverse = windows->invert_norms(task, self->work.data);
    const bool faint = largest_inverse * sqrt(area_of(task->patch) * task->patch->channels) > 1 / FAINT_LEVEL;
    const tec_product_kernels *products =
        faint ? TEC_KERNELS(tec_double_product_kernels) : TEC_KERNELS(tec_single_product_kernels);
    if (reserve(&self->work, products->work_size(tile, task->image->channels), err) != TEC_OK ||
        reserve_roots(&self->roots, tec_max(tile.width, tile.height), err) != TEC_OK)
        return err->status;
    products->multiply_scores(task, tile, self->roots.data, self->work.data);
    return TEC_OK;
}

tec_status tec_check_patch(const tec_image *image, const tec_image *patch, tec_error *err) {
    if (patch->width > image->width || patch->height > image->height)
        return tec_fail(err, TEC_EINVAL,
                        "correlate: a %dx%d patch does not fit in a %dx%d image; the image comes first",
                        patch->width, patch->height, image->width, image->height);
    if (patch->channels != image->channels)
        return tec_fail(err, TEC_EINVAL,
                        "correlate: the image is %s but the patch is %s; give both one format",
                        image->channels == 1 ? "gray" : "rgb", patch->channels == 1 ? "gray" : "rgb");
    return TEC_OK;
}

tec_status tec_correlate(tec_correlator *correlator, tec_map *scores, const tec_image *image,
                         const tec_image *patch, tec_similarity similarity, tec_error *err) {
    if (tec_check_patch(image, patch, err) != TEC_OK)
        return err->status;
    const int width = image->width - patch->width + 1, height = image->height - patch->height + 1;
    if (scores->width != width || scores->height != height)
        return tec_fail(err, TEC_EINVAL, "correlate: the scores must be %dx%d, not %dx%d", width, height,
                        scores->width, scores->height);
    tec_correlation task = {
        .scores = scores, .image = image, .patch = patch, .zero_mean = similarity == TEC_ZNCC};
    measure_patch(&task);
    double fft_cost;
    const tec_tile tile = cheapest_tile(&task, &fft_cost);
    const double direct_cost = (double)width * height * (area_of(patch) + 500) * patch->channels;
    if (task.patch_norm == 0 || direct_cost < fmin(fft_cost, 1e10)) {
        correlate_directly(&task, similarity);
        return TEC_OK;
    }
    if (isinf(fft_cost))
        return tec_fail(err, TEC_EINVAL,
                        "correlate: a %dx%d patch is too large to search for; resize both "
                        "pictures until it is at most 4096x4096",
                        patch->width, patch->height);
    return correlate_by_fft(correlator, &task, tile, err);
}
