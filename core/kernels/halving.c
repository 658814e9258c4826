/* The vertical pass writes its row split into even and odd samples, so that the horizontal pass can take
 * every second output with plain loads. */
#include "kernels/halving.h"
#include "kernels/vector.h"

typedef struct {
    float *even, *odd;
} split_row;

TEC_INLINE split_row split_row_in(float *scratch, int width, int index) {
    const int size = tec_split_row_size(width);
    float *even = scratch + (ptrdiff_t)index * size + TEC_MAX_LANES;
    return (split_row){even, even + size / 2};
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
        *split_sample(row, 0, width + i) = *split_sample(row, 0, width - 1 - i);
    }
}

/* The two samples under tap k, added for a symmetric filter and subtracted for an antisymmetric one. */
typedef struct {
    vf sum, difference;
} tap_pair;

TEC_INLINE tap_pair pair_of(vf before, vf after) {
    return (tap_pair){after + before, after - before};
}
TEC_INLINE tap_pair pair_down(float *const *rows, int x, int k) {
    return pair_of(vload(rows[-k] + x), vload(rows[1 + k] + x));
}
TEC_INLINE tap_pair pair_along(split_row row, int x, int k) {
    return pair_of(vload(split_sample(row, x, -k)), vload(split_sample(row, x, 1 + k)));
}

/* ---- Pyramids ---- */

TEC_INLINE void reduce_row(float *out, float *const *rows, int width, float *scratch, const float *weights,
                           int pairs) {
    const split_row row = split_row_in(scratch, width, 0);
    for (int x = 0; 2 * x < width; x += TEC_LANES) {
        vf first = {}, second = {};
        TEC_UNROLL
        for (int k = 0; k < pairs; k++) {
            first += weights[k] * pair_down(rows, 2 * x, k).sum;
            second += weights[k] * pair_down(rows, 2 * x + TEC_LANES, k).sum;
        }
        split_store(row, x, first, second);
    }
    mirror_margins(row, width, pairs);
    for (int x = 0; 2 * x < width; x += TEC_LANES) {
        vf sum = {};
        TEC_UNROLL
        for (int k = 0; k < pairs; k++)
            sum += weights[k] * pair_along(row, x, k).sum;
        vstore(out + x, sum);
    }
}

static void halve_row(float *out, float *const *rows, int width, float *scratch) {
    static const float BINOMIAL[] = {10 / 32.F, 5 / 32.F, 1 / 32.F};
    reduce_row(out, rows, width, scratch, BINOMIAL, TEC_COUNT(BINOMIAL));
}

static void window_row(float *out, float *const *rows, int width, float *scratch) {
    static const float GAUSSIAN[] = {0.19558888F, 0.15232478F, 0.09238965F, 0.04364178F, 0.01605491F};
    reduce_row(out, rows, width, scratch, GAUSSIAN, TEC_COUNT(GAUSSIAN));
}

/* ---- Gabor energy: all four angles from five vertically filtered rows ---- */

enum { ENVELOPE, AXIS_COS, AXIS_SIN, DIAGONAL_COS, DIAGONAL_SIN };

TEC_INLINE void gabor_down(vf filtered[TEC_GABOR_ROWS], float *const *rows, int x,
                           const tec_gabor_taps *taps) {
    TEC_UNROLL
    for (int k = 0; k < TEC_GABOR_PAIRS; k++) {
        const tap_pair pair = pair_down(rows, x, k);
        filtered[ENVELOPE] += taps->envelope[k] * pair.sum;
        filtered[AXIS_COS] += taps->axis_cos[k] * pair.sum;
        filtered[AXIS_SIN] += taps->axis_sin[k] * pair.difference;
        filtered[DIAGONAL_COS] += taps->diagonal_cos[k] * pair.sum;
        filtered[DIAGONAL_SIN] += taps->diagonal_sin[k] * pair.difference;
    }
}

TEC_INLINE vf energy(vf real, vf imaginary) {
    return 2 * vsqrt(real * real + imaginary * imaginary);
}

TEC_INLINE void gabor_along(float *const out[TEC_ANGLES], const split_row split[TEC_GABOR_ROWS], int x,
                            const tec_gabor_taps *taps) {
    vf across_cos = {}, across_sin = {}, down_cos = {}, down_sin = {}, mean = {};
    vf cos_cos = {}, sin_cos = {}, cos_sin = {}, sin_sin = {}; /* Named x first, then y. */
    TEC_UNROLL
    for (int k = 0; k < TEC_GABOR_PAIRS; k++) {
        const tap_pair plain = pair_along(split[ENVELOPE], x, k);
        across_cos += taps->axis_cos[k] * plain.sum;
        across_sin += taps->axis_sin[k] * plain.difference;
        mean += taps->diagonal_mean[k] * plain.sum;
        down_cos += taps->envelope[k] * pair_along(split[AXIS_COS], x, k).sum;
        down_sin += taps->envelope[k] * pair_along(split[AXIS_SIN], x, k).sum;
        const tap_pair cosine = pair_along(split[DIAGONAL_COS], x, k);
        cos_cos += taps->diagonal_cos[k] * cosine.sum;
        sin_cos += taps->diagonal_sin[k] * cosine.difference;
        const tap_pair sine = pair_along(split[DIAGONAL_SIN], x, k);
        cos_sin += taps->diagonal_cos[k] * sine.sum;
        sin_sin += taps->diagonal_sin[k] * sine.difference;
    }
    /* e^i(a + b) and e^i(b - a) share their four products. */
    vstore(out[0] + x, energy(across_cos, across_sin));
    vstore(out[1] + x, energy(cos_cos - mean - sin_sin, cos_sin + sin_cos));
    vstore(out[2] + x, energy(down_cos, down_sin));
    vstore(out[3] + x, energy(cos_cos - mean + sin_sin, cos_sin - sin_cos));
}

static void gabor_row(float *const out[TEC_ANGLES], float *const *rows, int width, const tec_gabor_taps *taps,
                      float *scratch) {
    split_row split[TEC_GABOR_ROWS];
    for (int i = 0; i < TEC_GABOR_ROWS; i++)
        split[i] = split_row_in(scratch, width, i);
    for (int x = 0; 2 * x < width; x += TEC_LANES) {
        vf first[TEC_GABOR_ROWS] = {}, second[TEC_GABOR_ROWS] = {};
        gabor_down(first, rows, 2 * x, taps);
        gabor_down(second, rows, 2 * x + TEC_LANES, taps);
        for (int i = 0; i < TEC_GABOR_ROWS; i++)
            split_store(split[i], x, first[i], second[i]);
    }
    for (int i = 0; i < TEC_GABOR_ROWS; i++)
        mirror_margins(split[i], width, TEC_GABOR_PAIRS);
    for (int x = 0; 2 * x < width; x += TEC_LANES)
        gabor_along(out, split, x, taps);
}

TEC_DEFINE_KERNELS(tec_halving_kernels) = {{[TEC_HALVE] = halve_row, [TEC_WINDOW] = window_row}, gabor_row};
