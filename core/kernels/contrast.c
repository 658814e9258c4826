#include "kernels/contrast.h"
#include "kernels/vector.h"

/* Rectifying by bits: flip the sign where only "below" counts, and drop it where both count. */
typedef struct {
    vi flip, keep;
    vf dead_zone;
} rectifier;

TEC_INLINE rectifier rectifier_of(const tec_center_row *row) {
    const vi above = vload(row->above->lane) > 0, below = vload(row->below->lane) > 0;
    return (rectifier){~above & INT32_MIN, ~(above & below & INT32_MIN), vload(row->dead_zone->lane)};
}

TEC_INLINE vf difference(vf center, tec_surround_row surround, int x, float taper, rectifier rule) {
    const vf upper = vload(surround.upper + x * TEC_LANES), lower = vload(surround.lower + x * TEC_LANES);
    const vf excess = center - vlerp(upper, lower, vsplat(surround.down));
    return vmax((vf)(((vi)excess ^ rule.flip) & rule.keep) * taper - rule.dead_zone, (vf){});
}

static void difference_row(float *out, const tec_center_row *center, const tec_surround_row *surround) {
    const tec_center_row row = *center;
    const tec_surround_row around = *surround;
    const rectifier rule = rectifier_of(center);
    for (int x = 0; x < row.n; x++) {
        const vf value = vload(row.center + x * TEC_LANES);
        vstore(out + x * TEC_LANES, difference(value, around, x, row.taper_x[x] * row.taper_y, rule));
    }
}

static void weigh_row(const tec_center_row *center, const tec_surround_row surrounds[2],
                      const tec_lanes gains[2], const float *finer) {
    const tec_center_row row = *center;
    const tec_surround_row near = surrounds[0], far = surrounds[1];
    const vf near_gain = vload(gains[0].lane), far_gain = vload(gains[1].lane);
    const rectifier rule = rectifier_of(center);
    for (int x = 0; x < row.n; x++) {
        const vf value = vload(row.center + x * TEC_LANES);
        const float taper = row.taper_x[x] * row.taper_y;
        const vf sum = near_gain * difference(value, near, x, taper, rule) +
                       far_gain * difference(value, far, x, taper, rule);
        vstore(row.center + x * TEC_LANES, finer ? sum + vload(finer + x * TEC_LANES) : sum);
    }
}

/* A maximum must beat the neighbors that come before it, column by column, and only equal the later ones,
 * so that a plateau counts once. */
TEC_INLINE void survey(tec_peaks *peaks, const float *up, const float *middle, const float *down, int n,
                       bool counting) {
    const vf least = vload(peaks->least.lane);
    vf highest = vload(peaks->highest.lane), squares = vload(peaks->squares.lane);
    vf energy = vload(peaks->energy.lane);
    vf sum = vload(peaks->sum.lane), count = vload(peaks->count.lane);
    vf above = vload(up), value = vload(middle), below = vload(down);
    vf left = {}, column = vmax(vmax(above, below), value);
    for (int x = 1; x <= n; x++) {
        const vf next_above = vload(up + x * TEC_LANES), next = vload(middle + x * TEC_LANES);
        const vf next_below = vload(down + x * TEC_LANES), right = vmax(vmax(next_above, next_below), next);
        const vi is_peak = (value > vmax(left, above)) & (value >= vmax(right, below));
        if (counting) {
            sum += vkeep(is_peak & (value >= least), value);
            count += vkeep(is_peak & (value >= least), vsplat(1));
        } else {
            squares += vkeep(is_peak, value * value);
            energy += value * value;
            highest = vmax(highest, value);
        }
        left = column;
        column = right;
        above = next_above;
        value = next;
        below = next_below;
    }
    vstore(peaks->highest.lane, highest);
    vstore(peaks->squares.lane, squares);
    vstore(peaks->energy.lane, energy);
    vstore(peaks->sum.lane, sum);
    vstore(peaks->count.lane, count);
}

static void square_peaks(tec_peaks *peaks, const float *up, const float *middle, const float *down, int n) {
    survey(peaks, up, middle, down, n, false);
}

static void count_peaks(tec_peaks *peaks, const float *up, const float *middle, const float *down, int n) {
    survey(peaks, up, middle, down, n, true);
}

static void add_lanes(float *out, const float *stack, const tec_lanes *weights, int n) {
    const vf weight = vload(weights->lane);
    for (int x = 0; x < n; x++)
        out[x] += vsum(weight * vload(stack + x * TEC_LANES));
}

TEC_DEFINE_KERNELS(tec_contrast_kernels) = {difference_row, weigh_row, square_peaks, count_peaks, add_lanes};
