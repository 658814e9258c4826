#include "kernels/contrast.h"
#include "kernels/vector.h"

TEC_INLINE vf sample(const float *row, int x) {
    return vload(row + (ptrdiff_t)x * TEC_LANES);
}
TEC_INLINE void put(float *row, int x, vf v) {
    vstore(row + (ptrdiff_t)x * TEC_LANES, v);
}

/* Where both signs count, the sign bit is dropped. Where only "below" does, the taper is negative. */
static void difference_row(float *out, const tec_contrast_row *shared, const tec_difference_rule *rule) {
    const tec_contrast_row row = *shared;
    const vi above = vload(rule->above.lane) > 0, below = vload(rule->below.lane) > 0;
    const vi kept_bits = ~(above & below & INT32_MIN);
    const vf taper_y = vselect(above, vsplat(row.taper_y), vsplat(-row.taper_y));
    const vf dead_zone = vload(rule->dead_zone.lane);
#pragma GCC unroll 4
    for (int x = 0; x < row.n; x++) {
        const vf excess =
            sample(row.center, x) - (1 - row.down) * sample(row.upper, x) - row.down * sample(row.lower, x);
        put(out, x, vhigher(vkeep(kept_bits, excess) * (row.taper_x[x] * taper_y) - dead_zone, (vf){}));
    }
}

static void pool_rows(float *out, const float *upper, const float *lower, int n) {
    for (int x = 0; x < n; x++)
        put(out, x,
            (sample(upper, 2 * x) + sample(upper, 2 * x + 1)) +
                (sample(lower, 2 * x) + sample(lower, 2 * x + 1)));
}

/* ---- Local maxima. Floats that are not negative have the order of their bits, which compare faster. ---- */

/* In one column, the highest of the three samples around each of the two middle rows. */
typedef struct {
    vf upper, lower;
} column;

TEC_INLINE column column_at(const float *const rows[4], int x) {
    const vf middle = vhigher(sample(rows[1], x), sample(rows[2], x));
    return (column){vhigher(middle, sample(rows[0], x)), vhigher(middle, sample(rows[3], x))};
}

/* A maximum must beat the neighbors that come before it, column by column, and only equal the later ones,
 * so that a plateau counts once. */
TEC_INLINE vf if_maximum(vf value, vf earlier, vf later) {
    return vkeep(((vi)value > (vi)earlier) & ~((vi)later > (vi)value), value);
}

TEC_INLINE vf maximum_in_column(const float *const rows[4], int x, column left, column right, vf *energy) {
    const vf upper = sample(rows[1], x), lower = sample(rows[2], x);
    *energy += upper * upper;
    *energy += lower * lower;
    return if_maximum(upper, vhigher(left.upper, sample(rows[0], x)), vhigher(right.upper, lower)) +
           if_maximum(lower, vhigher(left.lower, upper), vhigher(right.lower, sample(rows[3], x)));
}

static void survey_rows(tec_peaks *peaks, float *maxima, const float *const shared[4], int n) {
    const float *const rows[4] = {shared[0], shared[1], shared[2], shared[3]};
    vf highest = vload(peaks->highest.lane), squares = vload(peaks->squares.lane), energy[2] = {};
    column before = {}, first = column_at(rows, 0);
#pragma GCC unroll 2
    for (int x = 0; x < n; x++) {
        const column second = column_at(rows, 2 * x + 1);
        vf maximum = maximum_in_column(rows, 2 * x, before, second, &energy[0]);
        const column after = column_at(rows, 2 * x + 2);
        maximum += maximum_in_column(rows, 2 * x + 1, first, after, &energy[1]);
        put(maxima, x, maximum);
        highest = vhigher(highest, maximum);
        squares += maximum * maximum;
        before = second;
        first = after;
    }
    vstore(peaks->highest.lane, highest);
    vstore(peaks->squares.lane, squares);
    vstore(peaks->energy.lane, vload(peaks->energy.lane) + (energy[0] + energy[1]));
}

static void count_maxima(tec_peaks *peaks, const float *maxima, int n) {
    const vf least = 0.1F * vload(peaks->highest.lane);
    vf sum = vload(peaks->sum.lane), count = vload(peaks->count.lane);
    for (int x = 0; x < n; x++) {
        const vi counts = sample(maxima, x) >= least;
        sum += vkeep(counts, sample(maxima, x));
        count += vkeep(counts, vsplat(1));
    }
    vstore(peaks->sum.lane, sum);
    vstore(peaks->count.lane, count);
}

/* ---- Sums ---- */

TEC_INLINE void mix(float *restrict out, const float *const rows[], const tec_lanes gains[], int count,
                    int n) {
    for (int x = 0; x < n; x++) {
        vf sum = {};
        for (int i = 0; i < count; i++)
            sum += vload(gains[i].lane) * sample(rows[i], x);
        put(out, x, sum);
    }
}

/* The usual counts get unrolled loops. */
static void mix_rows(float *out, const float *const rows[], const tec_lanes gains[], int count, int n) {
    if (count == 3)
        mix(out, rows, gains, 3, n);
    else if (count == 4)
        mix(out, rows, gains, 4, n);
    else
        mix(out, rows, gains, count, n);
}

static void add_lanes(float *out, const float *stack, int n) {
    for (int x = 0; x < n; x += TEC_LANES) {
        vf block[TEC_LANES], sum = vload(out + x);
        for (int i = 0; i < TEC_LANES; i++)
            block[i] = sample(stack, x + i);
        vtranspose(block);
        for (int i = 0; i < TEC_LANES; i++)
            sum += block[i];
        vstore(out + x, vselect(viota() < (float)(n - x), sum, vload(out + x)));
    }
}

TEC_DEFINE_KERNELS(tec_contrast_kernels) = {difference_row, pool_rows, survey_rows,
                                            count_maxima,   mix_rows,  add_lanes};
