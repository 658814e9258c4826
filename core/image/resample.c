#include "image/resample.h"
#include "kernels/filter.h"

#include <math.h>

/* ---- Taps ---- */

static double reach_of(tec_filter filter, double step) {
    switch (filter.shape) {
    case TEC_TRIANGLE:
        return fmax(step, 1);
    case TEC_BINOMIAL:
        return 3;
    case TEC_SPLINE:
        return 1.5 * fmax(step, 1);
    case TEC_GAUSSIAN:
        return ceil(3 * filter.sigma) + 0.5;
    default:
        return 1;
    }
}

/* The weight at a distance from the center that is less than `reach`. */
static double weight_at(tec_filter filter, double distance, double reach) {
    static const double BINOMIAL[] = {6, 4, 1, 0, 0};
    switch (filter.shape) {
    case TEC_BINOMIAL: {
        const int whole = (int)distance;
        return BINOMIAL[whole] + (distance - whole) * (BINOMIAL[whole + 1] - BINOMIAL[whole]);
    }
    case TEC_SPLINE: {
        const double t = 1.5 * distance / reach;
        return t < 0.5 ? 0.75 - t * t : 0.5 * (1.5 - t) * (1.5 - t);
    }
    case TEC_GAUSSIAN:
        return distance == 0 ? 1 : exp(-0.5 * (distance / filter.sigma) * (distance / filter.sigma));
    default:
        return 1 - distance / reach;
    }
}

typedef struct {
    double center;
    int low, high; /* The inputs strictly within reach. */
} tap_span;

static tap_span span_of(int output, double step, double reach) {
    const double center = (output + 0.5) * step - 0.5;
    return (tap_span){center, (int)floor(center - reach) + 1, (int)ceil(center + reach) - 1};
}

/* The span's weights before mirroring, summing to 1. */
static void weigh_span(double *weights, tap_span span, tec_filter filter, double reach) {
    double total = 0;
    for (int i = span.low; i <= span.high; i++)
        total += weights[i - span.low] = weight_at(filter, fabs(i - span.center), reach);
    for (int i = span.low; i <= span.high; i++)
        weights[i - span.low] /= total;
}

tec_taps tec_taps_new(tec_arena *arena, int inputs, int outputs, tec_filter filter) {
    const double step = (double)inputs / outputs, reach = reach_of(filter, step);
    int longest = 1;
    for (int i = 0; i < outputs; i++) {
        const tap_span span = span_of(i, step, reach);
        longest = tec_max(longest, span.high - span.low + 1);
    }
    tec_taps taps = {inputs, outputs, tec_min(longest, inputs), nullptr, nullptr};
    taps.first = tec_arena_alloc(arena, outputs, sizeof *taps.first);
    taps.weights = tec_arena_alloc(arena, (size_t)outputs * taps.count, sizeof *taps.weights);
    double *unfolded = tec_arena_alloc(arena, longest, sizeof *unfolded);
    if (arena->failed)
        return taps;

    double phase = NAN;
    for (int i = 0; i < outputs; i++) {
        const tap_span span = span_of(i, step, reach);
        if (span.center - span.low != phase) /* A blur has the same weights everywhere. */
            weigh_span(unfolded, span, filter, reach);
        phase = span.center - span.low;
        taps.first[i] = tec_max(0, tec_min(span.low, inputs - taps.count));
        float *weights = taps.weights + (size_t)i * taps.count;
        for (int input = span.low; input <= span.high; input++)
            weights[tec_mirror(input, inputs) - taps.first[i]] += (float)unfolded[input - span.low];
    }
    return taps;
}

/* ---- Resamplers ---- */

/* Filtering along rows costs more, so it runs on whichever side has fewer of them. */
static bool rows_first(const tec_resampler *resampler) {
    return resampler->channels == 1 && resampler->y.inputs < resampler->y.outputs;
}

static tec_resampler resampler_new(tec_arena *arena, tec_taps x, tec_taps y, int channels) {
    tec_resampler resampler = {.x = x, .y = y, .channels = channels};
    const int lanes = tec_isa_lanes();
    resampler.between = rows_first(&resampler) ? tec_arena_map(arena, x.outputs, y.inputs)
                                               : tec_arena_map(arena, x.inputs * channels, lanes);
    for (int i = 0; i < 2; i++) {
        const size_t length = tec_round_up((i ? x.outputs : x.inputs) * channels, lanes);
        resampler.stacks[i] = tec_arena_alloc(arena, length * lanes, sizeof(float));
    }
    return resampler;
}

tec_resampler tec_resampler_new(tec_arena *arena, int in_width, int in_height, int out_width, int out_height,
                                tec_filter filter) {
    const tec_taps x = tec_taps_new(arena, in_width, out_width, filter);
    return resampler_new(arena, x, tec_taps_new(arena, in_height, out_height, filter), 1);
}

tec_resampler tec_resampler_from_taps(tec_arena *arena, tec_taps x, tec_taps y) {
    return resampler_new(arena, x, y, 1);
}

tec_resampler tec_image_resampler_new(tec_arena *arena, int in_width, int in_height, int out_width,
                                      int out_height) {
    const tec_filter filter = {.shape = TEC_TRIANGLE};
    const tec_taps x = tec_taps_new(arena, in_width, out_width, filter);
    return resampler_new(arena, x, tec_taps_new(arena, in_height, out_height, filter), 3);
}

void tec_filter_down(float *out, const tec_map *in, const tec_taps *taps, int y) {
    TEC_KERNELS(tec_filter_kernels)
        ->blend_rows(out, tec_map_row(in, taps->first[y]), in->stride,
                     taps->weights + (size_t)y * taps->count, taps->count, in->width);
}

/* Rows of a band that the map does not have repeat its last one. */
static void list_rows(float *rows[TEC_MAX_LANES], const tec_map *map, int top, int count) {
    for (int i = 0; i < TEC_MAX_LANES; i++)
        rows[i] = tec_map_row(map, top + tec_min(i, count - 1));
}

static void load_band(const tec_resampler *resampler, const tec_map *in, int top, int count, int length) {
    float *rows[TEC_MAX_LANES];
    list_rows(rows, in, top, count);
    TEC_KERNELS(tec_filter_kernels)->stack_rows(resampler->stacks[0], rows, length);
}

static void store_band(const tec_resampler *resampler, const tec_map *out, int top, int count, int length) {
    float *rows[TEC_MAX_LANES];
    list_rows(rows, out, top, count);
    TEC_KERNELS(tec_filter_kernels)->unstack_rows(rows, resampler->stacks[1], length);
}

static void filter_band(const tec_resampler *resampler, const tec_map *out, int out_top, const tec_map *in,
                        int in_top, int count) {
    load_band(resampler, in, in_top, count, in->width);
    TEC_KERNELS(tec_filter_kernels)
        ->filter_stack(resampler->stacks[1], 1, resampler->stacks[0], 1, &resampler->x);
    store_band(resampler, out, out_top, count, out->width);
}

void tec_resample(const tec_resampler *resampler, const tec_map *out, const tec_map *in) {
    const int lanes = tec_isa_lanes();
    tec_map between = resampler->between;
    if (rows_first(resampler)) {
        for (int top = 0; top < in->height; top += lanes)
            filter_band(resampler, &between, top, in, top, tec_min(lanes, in->height - top));
        for (int y = 0; y < out->height; y++)
            tec_filter_down(tec_map_row(out, y), &between, &resampler->y, y);
        return;
    }
    for (int top = 0; top < out->height; top += lanes) {
        const int count = tec_min(lanes, out->height - top);
        for (int i = 0; i < count; i++)
            tec_filter_down(tec_map_row(&between, i), in, &resampler->y, top + i);
        filter_band(resampler, out, top, &between, 0, count);
    }
}

void tec_resample_band(const tec_resampler *resampler, tec_map bands[], bool interleaved, const tec_image *in,
                       int top) {
    const tec_filter_kernels *kernels = TEC_KERNELS(tec_filter_kernels);
    const tec_taps *x = &resampler->x, *y = &resampler->y;
    const int lanes = tec_isa_lanes(), count = tec_min(lanes, y->outputs - top), channels = in->channels;
    for (int i = 0; i < count; i++)
        kernels->blend_byte_rows(tec_map_row(&resampler->between, i), tec_image_row(in, y->first[top + i]),
                                 in->stride, y->weights + (size_t)(top + i) * y->count, y->count,
                                 in->width * channels);
    load_band(resampler, &resampler->between, 0, count, in->width * channels);
    for (int c = 0; c < channels; c++) {
        const ptrdiff_t offset = (ptrdiff_t)c * lanes;
        kernels->filter_stack(resampler->stacks[1] + (interleaved ? offset : 0), interleaved ? channels : 1,
                              resampler->stacks[0] + offset, channels, x);
        if (!interleaved)
            store_band(resampler, &bands[c], 0, count, x->outputs);
    }
    if (interleaved)
        store_band(resampler, bands, 0, count, x->outputs * channels);
}
