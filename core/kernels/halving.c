/* The vertical pass writes its row split into even and odd samples, so that the horizontal pass can take
 * every second output with plain loads. */
#include "kernels/halving.h"
#include "kernels/vector.h"

typedef struct {
    float *even, *odd;
} split_row;

TEC_INLINE split_row split_row_in(float *scratch, int width) {
    float *even = scratch + TEC_MAX_LANES;
    return (split_row){even, even + tec_split_row_size(width) / 2};
}

/* Where sample 2x + offset lies. */
TEC_INLINE float *split_sample(split_row row, int x, int offset) {
    return (offset & 1 ? row.odd : row.even) + x + (offset >> 1);
}

TEC_INLINE void split_store(split_row row, int x, vf first, vf second) {
    vstore(row.even + x, vevens(first, second));
    vstore(row.odd + x, vodds(first, second));
}

/* Both sides grow together, so a row shorter than the margin reflects again off the far side. */
TEC_INLINE void mirror_margins(split_row row, int width, int margin) {
    TEC_UNROLL
    for (int i = 0; i < margin; i++) {
        *split_sample(row, 0, -1 - i) = *split_sample(row, 0, i);
        *split_sample(row, width / 2, width % 2 + i) = *split_sample(row, width / 2, width % 2 - 1 - i);
    }
}

/* The sum of the two samples under tap k. */
TEC_INLINE vf pair_down(float *const *rows, int x, int k) {
    return vload(rows[-k] + x) + vload(rows[1 + k] + x);
}
TEC_INLINE vf pair_along(split_row row, int x, int k) {
    return vload(split_sample(row, x, -k)) + vload(split_sample(row, x, 1 + k));
}

TEC_INLINE void reduce_row(float *out, float *const *rows, int width, float *scratch, const float *weights,
                           int pairs) {
    const split_row row = split_row_in(scratch, width);
    for (int x = 0; 2 * x < width; x += TEC_LANES) {
        vf first = {}, second = {};
        TEC_UNROLL
        for (int k = 0; k < pairs; k++) {
            first += weights[k] * pair_down(rows, 2 * x, k);
            second += weights[k] * pair_down(rows, 2 * x + TEC_LANES, k);
        }
        split_store(row, x, first, second);
    }
    if (width % 2)
        mirror_margins(row, width, pairs);
    else /* Apart, so that the compiler knows in which half each sample lies. */
        mirror_margins(row, width, pairs - 1);
    for (int x = 0; 2 * x < width; x += TEC_LANES) {
        vf sum = {};
        TEC_UNROLL
        for (int k = 0; k < pairs; k++)
            sum += weights[k] * pair_along(row, x, k);
        vstore(out + x, sum);
    }
}

static void halve_row(float *out, float *const *rows, int width, float *scratch) {
    static const float BINOMIAL[] = {10 / 32.F, 5 / 32.F, 1 / 32.F};
    reduce_row(out, rows, width, scratch, BINOMIAL, TEC_COUNT(BINOMIAL));
}

static void window_row(float *out, float *const *rows, int width, float *scratch) {
    static const float GAUSSIAN[] = {0.17937122F, 0.15078371F, 0.10655105F, 0.06329402F};
    reduce_row(out, rows, width, scratch, GAUSSIAN, TEC_COUNT(GAUSSIAN));
}

TEC_DEFINE_KERNELS(tec_halving_kernels) = {{[TEC_HALVE] = halve_row, [TEC_WINDOW] = window_row}};
