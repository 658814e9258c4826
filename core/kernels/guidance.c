#include "kernels/guidance.h"
#include "kernels/vector.h"

#include <float.h>

static void edge_row(float *const out[4], float *const rows[], int n) {
    const float diagonal = 0.70710678F;
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf across = vload(rows[0] + x + 1) - vload(rows[0] + x - 1);
        const vf down = vload(rows[1] + x) - vload(rows[-1] + x);
        vstore(out[0] + x, vabs(across));
        vstore(out[1] + x, diagonal * vabs(across + down));
        vstore(out[2] + x, vabs(down));
        vstore(out[3] + x, diagonal * vabs(across - down));
    }
}

static void root(float *values, float gain, int n) {
    for (int x = 0; x < n; x += TEC_LANES)
        vstore(values + x, gain * vsqrt(vmax(vload(values + x), (vf){})));
}

/* |v - p|^2 = |v|^2 + (|p|^2 - 2 p.v), of which only the bracket differs between prototypes. */
static void nearest(const tec_map *out, const tec_map traits[TEC_TRAITS], const float weights[TEC_TRAITS],
                    const tec_traits prototypes[], int count) {
    float slopes[TEC_BACKGROUND_PROTOTYPES][TEC_TRAITS], squares[TEC_BACKGROUND_PROTOTYPES] = {};
    for (int p = 0; p < count; p++)
        for (int t = 0; t < TEC_TRAITS; t++) {
            const float value = weights[t] * prototypes[p].values[t];
            slopes[p][t] = -2 * value;
            squares[p] += value * value;
        }
    for (int i = 0; i < out->stride * out->height; i += TEC_LANES) {
        vf values[TEC_TRAITS], square = {}, least = vsplat(FLT_MAX);
        TEC_UNROLL
        for (int t = 0; t < TEC_TRAITS; t++) {
            values[t] = weights[t] * vload(traits[t].data + i);
            square += values[t] * values[t];
        }
        for (int p = 0; p < count; p++) {
            vf bracket = vsplat(squares[p]);
            TEC_UNROLL
            for (int t = 0; t < TEC_TRAITS; t++)
                bracket += slopes[p][t] * values[t];
            least = vmin(least, bracket);
        }
        vstore(out->data + i, vsqrt(vmax(square + least, (vf){})));
    }
}

static void evidence(float *near, const float *far, int n) {
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf to_target = vload(near + x), to_background = vload(far + x);
        vstore(near + x, vmax(to_background - to_target, (vf){}) / (to_background + to_target + 0.02F));
    }
}

TEC_INLINE vf similarity_at(const tec_map traits[TEC_TRAITS], int x, int y, const tec_layout *layout) {
    const float flat = 0.001F, share = 1.F / TEC_PARTS;
    vf shared = vsplat(flat), spread = vsplat(flat + layout->variance);
    for (int t = 0; t < TEC_TRAITS; t++) {
        vf sum = {}, squares = {}, products = {};
        for (int j = 0; j < TEC_PARTS_A_SIDE; j++) {
            const float *row = tec_map_row(&traits[t], y + j * layout->step_y) + x;
            TEC_UNROLL
            for (int i = 0; i < TEC_PARTS_A_SIDE; i++) {
                const vf part = vload(row + i * layout->step_x);
                sum += part;
                squares += part * part;
                products += layout->deviations[t][j * TEC_PARTS_A_SIDE + i] * part;
            }
        }
        const float weight = layout->weights[t] * layout->weights[t];
        const vf mean = share * sum, offset = mean - layout->mean[t];
        shared += 2 * weight * share * products;
        spread += weight * (share * squares - mean * mean + 0.25F * offset * offset);
    }
    return vclamp(shared / spread, 0, 1);
}

static void similarity(const tec_map *out, const tec_map traits[TEC_TRAITS], const tec_layout *layout) {
    for (int y = 0; y < out->height; y++)
        for (int x = 0; x < out->width; x += TEC_LANES)
            vstore(tec_map_row(out, y) + x, similarity_at(traits, x, y, layout));
}

static void join(float *pooled, float own, float least, const float *layout, float floor, int n) {
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf share = vclamp((vload(pooled + x) + least) * (1 / (own + least)), 0, 1);
        vstore(pooled + x, vsqrt(share) * (floor + (1 - floor) * vload(layout + x)));
    }
}

static void sharpen(float *out, const float *in, float best, float height, int n) {
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf share = vload(in + x) / best, square = share * share;
        vstore(out + x, height * square * square);
    }
}

TEC_INLINE vf mean_excess(const tec_map *in, int x, int y, float above, float below) {
    const vf center = vload(tec_map_row(in, y) + x);
    vf total = {}, neighbors = vsplat(-1); /* The center is counted below, but adds no excess. */
    for (int j = tec_max(0, y - 1); j <= tec_min(y + 1, in->height - 1); j++)
        for (int i = x - 1; i <= x + 1; i++) {
            const vf column = viota() + (float)i, excess = center - vload(tec_map_row(in, j) + i);
            const vi exists = (column >= 0) & (column < (float)in->width);
            total += vkeep(exists, vselect(excess > 0, above * excess, -below * excess));
            neighbors += vkeep(exists, vsplat(1));
        }
    return total / vmax(neighbors, vsplat(1));
}

static void add_excess(const tec_map *out, const tec_map *in, float above, float below) {
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x += TEC_LANES) {
            float *sum = tec_map_row(out, y) + x;
            vstore(sum, vload(sum) + mean_excess(in, x, y, above, below));
        }
}

TEC_DEFINE_KERNELS(tec_guidance_kernels) = {edge_row,   root, nearest, evidence,
                                            similarity, join, sharpen, add_excess};
