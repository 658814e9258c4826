#include "kernels/patches.h"
#include "kernels/vector.h"

#include <math.h>

static void mean_and_change(const tec_map *a, const tec_map *b) {
    for (int y = 0; y < a->height; y++) {
        float *first = tec_map_row(a, y), *second = tec_map_row(b, y);
        for (int x = 0; x < a->width; x += TEC_LANES) {
            const vf earlier = vload(first + x), later = vload(second + x);
            vstore(first + x, 0.5f * (earlier + later));
            vstore(second + x, later - earlier);
        }
    }
}

/* The moments of TEC_LANES columns of a block's height. */
TEC_INLINE void column_moments(vf sums[TEC_MOMENTS], const float *picture, const float *change,
                               ptrdiff_t stride) {
    for (int m = 0; m < TEC_MOMENTS; m++)
        sums[m] = (vf){};
    for (int row = 0; row < TEC_BLOCK; row++, picture += stride, change += stride) {
        const vf x = 0.5f * (vload(picture + 1) - vload(picture - 1));
        const vf y = 0.5f * (vload(picture + stride) - vload(picture - stride)), t = vload(change);
        sums[TEC_X] += x, sums[TEC_Y] += y, sums[TEC_T] += t;
        sums[TEC_XX] += x * x, sums[TEC_XY] += x * y, sums[TEC_YY] += y * y;
        sums[TEC_XT] += x * t, sums[TEC_YT] += y * t, sums[TEC_TT] += t * t;
    }
}

static void block_moments(tec_block_moments *out, int count, const tec_map *picture, const tec_map *change,
                          int x, int y) {
    enum { RUN = TEC_LANES < TEC_BLOCK ? TEC_LANES : TEC_BLOCK }; /* Lanes that share a block. */
    memset(out, 0, sizeof *out * count);
    for (int i = 0; i < count * TEC_BLOCK; i += TEC_LANES) {
        vf sums[TEC_MOMENTS];
        column_moments(sums, tec_map_row(picture, y) + x + i, tec_map_row(change, y) + x + i,
                       picture->stride);
        for (int m = 0; m < TEC_MOMENTS; m++) {
            TEC_UNROLL
            for (int lanes = RUN; lanes > 1; lanes /= 2)
                sums[m] = vevens(sums[m], sums[m]) + vodds(sums[m], sums[m]);
            for (int run = 0; run < TEC_LANES / RUN && i / TEC_BLOCK + run < count; run++)
                out[i / TEC_BLOCK + run][m] += sums[m][run];
        }
    }
}

TEC_INLINE vf gather(const float *p, vi index) {
#if TEC_LANES == 16
    return _mm512_i32gather_ps((__m512i)index, p, sizeof *p);
#else
    vf v;
    TEC_UNROLL
    for (int lane = 0; lane < TEC_LANES; lane++)
        v[lane] = p[index[lane]];
    return v;
#endif
}

TEC_INLINE vf interpolate(const tec_map *in, vf x, vf y) {
    x = vclamp(x, 0, (float)in->width - 1), y = vclamp(y, 0, (float)in->height - 1);
    const vi left = vtruncate(vmin(x, vsplat((float)in->width - 2)));
    const vi top = vtruncate(vmin(y, vsplat((float)in->height - 2)));
    const vi index = top * in->stride + left;
    const vf across = x - vfloat(left);
    const float *upper = in->data, *lower = upper + in->stride;
    return vlerp(vlerp(gather(upper, index), gather(upper + 1, index), across),
                 vlerp(gather(lower, index), gather(lower + 1, index), across), y - vfloat(top));
}

static void sample(const tec_map *out, const tec_map *in, const tec_lattice *lattice) {
    for (int j = 0; j < out->height; j++) {
        const float x = (float)(lattice->origin.x + j * lattice->down.x);
        const float y = (float)(lattice->origin.y + j * lattice->down.y);
        for (int i = 0; i < out->width; i += TEC_LANES) {
            const vf steps = viota() + (float)i;
            vstore(tec_map_row(out, j) + i, interpolate(in, x + steps * (float)lattice->across.x,
                                                        y + steps * (float)lattice->across.y));
        }
    }
}

/* The sums of `side` values in a row, less `pivot`, and of their squares. */
TEC_INLINE void add_run(vf *sum, vf *squares, const float *row, int side, vf pivot, float sign) {
    vf run = {}, run_squares = {};
    for (int i = 0; i < side; i++) {
        const vf value = vload(row + i) - pivot;
        run += value, run_squares += value * value;
    }
    *sum += sign * run, *squares += sign * run_squares;
}

/* A window slides down each column. Values are taken relative to one of them, which keeps the sums small. */
static void inverse_norms(const tec_map *out, const tec_map *in, int side, float floor) {
    for (int x = 0; x < out->width; x += TEC_LANES) {
        const vf pivot = vload(tec_map_row(in, in->height / 2) + x + side / 2);
        vf sum = {}, squares = {};
        for (int y = 0; y < side - 1; y++)
            add_run(&sum, &squares, tec_map_row(in, y) + x, side, pivot, 1);
        for (int y = 0; y < out->height; y++) {
            add_run(&sum, &squares, tec_map_row(in, y + side - 1) + x, side, pivot, 1);
            const vf deviations = vmax(squares - sum * sum / (float)(side * side), (vf){});
            vstore(tec_map_row(out, y) + x, 1 / vsqrt(floor + deviations));
            add_run(&sum, &squares, tec_map_row(in, y) + x, side, pivot, -1);
        }
    }
}

/* Several rows at once, so that the sums do not wait for each other. */
TEC_INLINE void correlate_rows(const tec_map *out, const tec_map *in, const tec_map *patch,
                               const tec_map *factors, int x, int y, const int rows) {
    vf sums[8] = {{}};
    for (int j = 0; j < patch->height; j++) {
        const float *weights = tec_map_row(patch, j), *window = tec_map_row(in, y + j) + x;
        for (int i = 0; i < patch->width; i++) {
            TEC_UNROLL
            for (int row = 0; row < rows; row++)
                sums[row] += weights[i] * vload(window + (ptrdiff_t)row * in->stride + i);
        }
    }
    for (int row = 0; row < rows; row++)
        vstore(tec_map_row(out, y + row) + x, sums[row] * vload(tec_map_row(factors, y + row) + x));
}

static void correlate(const tec_map *out, const tec_map *in, const tec_map *patch, const tec_map *factors) {
    for (int x = 0; x < out->width; x += TEC_LANES) {
        int y = 0;
        for (; y + 8 <= out->height; y += 8)
            correlate_rows(out, in, patch, factors, x, y, 8);
        for (; y < out->height; y++)
            correlate_rows(out, in, patch, factors, x, y, 1);
    }
}

static float highest(const tec_map *in, int *x, int *y) {
    vf best = vsplat(-INFINITY), place = {};
    for (int j = 0; j < in->height; j++)
        for (int i = 0; i < in->width; i += TEC_LANES) {
            const vf column = viota() + (float)i, value = vload(tec_map_row(in, j) + i);
            const vi better = (value > best) & (column < (float)in->width);
            best = vselect(better, value, best);
            place = vselect(better, column + (float)(j * in->width), place);
        }
    const float value = vlargest(best);
    const int first = (int)-vlargest(vselect(best == value, -place, vsplat(-INFINITY)));
    *x = first % in->width, *y = first / in->width;
    return value;
}

static float dot(const float *a, const float *b, int n) {
    vf sum = {};
    for (int i = 0; i < n; i += TEC_LANES)
        sum += vload(a + i) * vload(b + i);
    return vsum(sum);
}

static void add_scaled(float *out, const float *in, float factor, int n) {
    for (int i = 0; i < n; i += TEC_LANES)
        vstore(out + i, vload(out + i) + factor * vload(in + i));
}

TEC_DEFINE_KERNELS(tec_patch_kernels) = {
    .mean_and_change = mean_and_change,
    .block_moments = block_moments,
    .sample = sample,
    .inverse_norms = inverse_norms,
    .correlate = correlate,
    .highest = highest,
    .dot = dot,
    .add_scaled = add_scaled,
};
