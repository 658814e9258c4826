#include "kernels/planes.h"
#include "kernels/shorts.h"

/* Where sample 2x + offset lies. */
TEC_INLINE ptrdiff_t place(int odd, int x, int offset) {
    return (offset & 1 ? odd : 0) + x + (offset >> 1);
}

/* Both sides grow together, so a row shorter than the margin reflects again off the far side. */
TEC_INLINE void mirror_margins(int16_t *row, int width, int odd, int margin) {
    TEC_UNROLL
    for (int i = 0; i < margin; i++) {
        row[place(odd, 0, -1 - i)] = row[place(odd, 0, i)];
        row[place(odd, width / 2, i)] = row[place(odd, width / 2, -1 - i)];
    }
}

/* ---- Filling ---- */

/* Of 2 SHORTS pixels. */
typedef struct {
    vs even, odd;
} samples;

TEC_INLINE samples of_bytes(vs bytes) {
    return (samples){(bytes & 255) * TEC_PLANE_GRAY_LEVEL, (vs)((vus)bytes >> 8) * TEC_PLANE_GRAY_LEVEL};
}

/* They are not negative. */
TEC_INLINE samples of_floats(const float *in, float gain) {
    vi rounded[4];
    for (int i = 0; i < 4; i++)
        rounded[i] = vtruncate(gain * vload(in + i * TEC_LANES) + 0.5F);
    const vi first = (vi)vs_pack(rounded[0], rounded[1]), second = (vi)vs_pack(rounded[2], rounded[3]);
    return (samples){vs_pack(first & 0xffff, second & 0xffff), vs_pack(first >> 16, second >> 16)};
}

TEC_INLINE void store_samples(int16_t *row, int odd, int x, samples some, int16_t zero) {
    vs_store(row + x / 2, some.even - zero);
    vs_store(row + odd + x / 2, some.odd - zero);
}

TEC_INLINE void store_pixels(tec_plane_rows out, int x, samples r, samples g, samples b) {
    if (out.rgb[0]) {
        store_samples(out.rgb[0], out.odd, x, r, 0);
        store_samples(out.rgb[1], out.odd, x, g, 0);
        store_samples(out.rgb[2], out.odd, x, b, 0);
    }
    if (out.intensity)
        store_samples(out.intensity, out.odd, x, (samples){r.even + g.even + b.even, r.odd + g.odd + b.odd},
                      TEC_PLANE_UNIT / 2);
}

/* Colors are only ever halved, which reaches two samples beyond the edge. */
TEC_INLINE void finish_rows(tec_plane_rows out) {
    for (int c = 0; c < 3 && out.rgb[0]; c++)
        mirror_margins(out.rgb[c], out.width, out.odd, 2);
    if (out.intensity)
        mirror_margins(out.intensity, out.width, out.odd, TEC_GABOR_PAIRS - 1);
}

TEC_INLINE void convert_bytes(tec_plane_rows out, int x, const uint8_t *pixels, int channels) {
    vs planes[3];
    if (channels == 3)
        vs_load_rgb(pixels, planes);
    for (int c = 0; c < 3 && channels == 1; c++)
        memcpy(&planes[c], pixels, sizeof *planes);
    store_pixels(out, x, of_bytes(planes[0]), of_bytes(planes[1]), of_bytes(planes[2]));
}

TEC_INLINE void fill_from_bytes(tec_plane_rows out, const uint8_t *pixels, int channels) {
    enum { CACHE_LINE = 64, AHEAD = 2048 }; /* A new frame is not in the cache. */
    int x = 0;
    for (; x + 2 * SHORTS <= out.width; x += 2 * SHORTS) {
        for (int line = 0; line < 2 * SHORTS * channels; line += CACHE_LINE)
            __builtin_prefetch(pixels + x * channels + line + AHEAD);
        convert_bytes(out, x, pixels + x * channels, channels);
    }
    if (x < out.width) {
        uint8_t tail[3 * 2 * SHORTS] = {};
        memcpy(tail, pixels + x * channels, (size_t)(out.width - x) * channels);
        convert_bytes(out, x, tail, channels);
    }
    finish_rows(out);
}

static void from_bytes(const tec_plane_rows *out, const uint8_t *pixels, int channels) {
    if (channels == 1)
        fill_from_bytes(*out, pixels, 1);
    else
        fill_from_bytes(*out, pixels, 3);
}

static void from_colors(const tec_plane_rows *rows, const float *const rgb[3]) {
    const tec_plane_rows out = *rows;
    for (int x = 0; x < out.width; x += 2 * SHORTS)
        store_pixels(out, x, of_floats(rgb[0] + x, TEC_PLANE_GRAY_LEVEL),
                     of_floats(rgb[1] + x, TEC_PLANE_GRAY_LEVEL),
                     of_floats(rgb[2] + x, TEC_PLANE_GRAY_LEVEL));
    finish_rows(out);
}

static void from_intensity(const tec_fixed_plane *plane, int y, const float *in) {
    const tec_plane_rows out = {.intensity = plane->rows[y], .width = plane->width, .odd = plane->odd};
    for (int x = 0; x < out.width; x += 2 * SHORTS)
        store_samples(out.intensity, out.odd, x, of_floats(in + x, TEC_PLANE_UNIT), TEC_PLANE_UNIT / 2);
    finish_rows(out);
}

/* ---- Filters. They go down the columns first, margins included, and then along the row. ---- */

/* The two samples under tap k, added for a symmetric filter and subtracted for an antisymmetric one. Taking
 * them together also makes the rounding the same in a mirrored picture. */
typedef struct {
    vs sum, difference;
} tap_pair;

TEC_INLINE tap_pair pair_of(vs before, vs after) {
    return (tap_pair){after + before, after - before};
}
TEC_INLINE tap_pair pair_down(int16_t *const *rows, int x, int k) {
    return pair_of(vs_load(rows[-k] + x), vs_load(rows[1 + k] + x));
}
TEC_INLINE tap_pair pair_along(const int16_t *row, int odd, int x, int k) {
    return pair_of(vs_load(row + place(odd, x, -k)), vs_load(row + place(odd, x, 1 + k)));
}

TEC_INLINE vs binomial(vs inner, vs middle, vs outer) {
    return vs_scale(inner, vs_splat(10 << 10)) + vs_scale(middle, vs_splat(5 << 10)) +
           vs_scale(outer, vs_splat(1 << 10));
}

static void halve_plane(float *out, const tec_fixed_plane *plane, int y, float gain, float offset,
                        int16_t *scratch) {
    int16_t *const *rows = plane->rows + 2 * y;
    const int n = plane->width / 2, odd = plane->odd;
    for (int half = 0; half <= odd; half += odd)
        for (int x = half - TEC_PLANE_MARGIN; x <= half + n; x += SHORTS)
            vs_store(scratch + x, binomial(pair_down(rows, x, 0).sum, pair_down(rows, x, 1).sum,
                                           pair_down(rows, x, 2).sum));
    for (int x = 0; x < n; x += SHORTS) {
        const vs sum = binomial(pair_along(scratch, odd, x, 0).sum, pair_along(scratch, odd, x, 1).sum,
                                pair_along(scratch, odd, x, 2).sum);
        vstore(out + x, gain * vs_floats(sum, 0) + offset);
        if (x + TEC_LANES < n)
            vstore(out + x + TEC_LANES, gain * vs_floats(sum, 1) + offset);
    }
}

/* ---- Gabor energy: all four angles from five vertically filtered rows ---- */

enum { ENVELOPE, AXIS_COS, AXIS_SIN, DIAGONAL_COS, DIAGONAL_SIN };

TEC_INLINE vs weigh(vs v, const tec_gabor_filter *filter, int k) {
    return vs_scale(v, vs_load(filter->tap[k]));
}

TEC_INLINE void gabor_down(int16_t *const out[TEC_GABOR_ROWS], int16_t *const *rows, int x,
                           const tec_gabor_taps *taps) {
    vs filtered[TEC_GABOR_ROWS] = {};
    TEC_UNROLL
    for (int k = 0; k < TEC_GABOR_PAIRS; k++) {
        const tap_pair pair = pair_down(rows, x, k);
        filtered[ENVELOPE] += weigh(pair.sum, &taps->envelope, k);
        filtered[AXIS_COS] += weigh(pair.sum, &taps->axis_cos, k);
        filtered[AXIS_SIN] += weigh(pair.difference, &taps->axis_sin, k);
        filtered[DIAGONAL_COS] += weigh(pair.sum, &taps->diagonal_cos, k);
        filtered[DIAGONAL_SIN] += weigh(pair.difference, &taps->diagonal_sin, k);
    }
    for (int i = 0; i < TEC_GABOR_ROWS; i++)
        vs_store(out[i] + x, filtered[i]);
}

/* A row's response to a symmetric filter, and to an antisymmetric one. */
TEC_INLINE tap_pair filter_along(const int16_t *row, int odd, int x, const tec_gabor_filter *symmetric,
                                 const tec_gabor_filter *antisymmetric) {
    tap_pair filtered = {};
    TEC_UNROLL
    for (int k = 0; k < TEC_GABOR_PAIRS; k++) {
        const tap_pair pair = pair_along(row, odd, x, k);
        filtered.sum += weigh(pair.sum, symmetric, k);
        filtered.difference += weigh(pair.difference, antisymmetric, k);
    }
    return filtered;
}
TEC_INLINE vs smooth_along(const int16_t *row, int odd, int x, const tec_gabor_filter *symmetric) {
    return filter_along(row, odd, x, symmetric, symmetric).sum;
}

typedef struct {
    vs real, imaginary;
} response;

TEC_INLINE void gabor_along(response at[TEC_ANGLES], int16_t *const rows[TEC_GABOR_ROWS], int odd, int x,
                            const tec_gabor_taps *taps) {
    const tap_pair across = filter_along(rows[ENVELOPE], odd, x, &taps->axis_cos, &taps->axis_sin);
    const vs mean = smooth_along(rows[ENVELOPE], odd, x, &taps->diagonal_mean);
    at[0] = (response){across.sum, across.difference};
    at[2] = (response){smooth_along(rows[AXIS_COS], odd, x, &taps->envelope),
                       smooth_along(rows[AXIS_SIN], odd, x, &taps->envelope)};
    /* e^i(a + b) and e^i(b - a) share their four products. */
    const tap_pair cosine =
        filter_along(rows[DIAGONAL_COS], odd, x, &taps->diagonal_cos, &taps->diagonal_sin);
    const tap_pair sine = filter_along(rows[DIAGONAL_SIN], odd, x, &taps->diagonal_cos, &taps->diagonal_sin);
    at[1] = (response){cosine.sum - mean - sine.difference, sine.sum + cosine.difference};
    at[3] = (response){cosine.sum - mean + sine.difference, sine.sum - cosine.difference};
}

TEC_INLINE void store_energies(float *const out[TEC_ANGLES], int x, const response at[TEC_ANGLES], int half) {
    TEC_UNROLL
    for (int a = 0; a < TEC_ANGLES; a++) {
        const vf re = vs_floats(at[a].real, half), im = vs_floats(at[a].imaginary, half);
        vstore(out[a] + x + half * TEC_LANES, (2.F / TEC_PLANE_UNIT) * vsqrt(re * re + im * im));
    }
}

static void gabor_row(float *const out[TEC_ANGLES], const tec_fixed_plane *plane, int y,
                      const tec_gabor_taps *taps, const tec_fixed_plane *scratch) {
    int16_t *const *rows = plane->rows + 2 * y, *const *filtered = scratch->rows;
    const int n = plane->width / 2, odd = plane->odd;
    for (int half = 0; half <= odd; half += odd)
        for (int x = half - TEC_PLANE_MARGIN; x < half + n + TEC_PLANE_MARGIN; x += SHORTS)
            gabor_down(filtered, rows, x, taps);
    for (int x = 0; x < n; x += SHORTS) {
        response at[TEC_ANGLES];
        gabor_along(at, filtered, odd, x, taps);
        store_energies(out, x, at, 0);
        if (x + TEC_LANES < n)
            store_energies(out, x, at, 1);
    }
}

TEC_DEFINE_KERNELS(tec_plane_kernels) = {from_bytes, from_colors, from_intensity, halve_plane, gabor_row};
