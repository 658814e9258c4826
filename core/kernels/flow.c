#include "kernels/flow.h"
#include "kernels/vector.h"

#include <math.h>

/* Each lane on its own. */
static vf sample_scattered(float *const *rows, vi left, vf across, vf y) {
    const vi top = vtruncate(y);
    vf corners[4];
    for (int i = 0; i < TEC_LANES; i++)
        for (int corner = 0; corner < 4; corner++)
            corners[corner][i] = rows[top[i] + corner / 2][left[i] + corner % 2];
    return vlerp(vlerp(corners[0], corners[1], across), vlerp(corners[2], corners[3], across),
                 y - vfloat(top));
}

/* Linear interpolation, up to one step from the middle one of three samples. */
TEC_INLINE vf between(vf before, vf middle, vf after, vf offset) {
    return vlerp(middle, vselect(offset < 0, before, after), vabs(offset));
}

/* Where the points lie within three rows and two vectors, shuffles can stand in for a gather. */
static vf sample_uneven(float *const *rows, vf x, vf y) {
    const vi left = vtruncate(x);
    const vf across = x - vfloat(left);
    const int start = left[0] - TEC_LANES / 2, middle = (int)(y[0] + 0.5F);
    const vi index = left - start;
    const vf down = y - (float)middle;
    if (vany(((vu)index > 2 * TEC_LANES - 2) | (vabs(down) > 1)))
        return sample_scattered(rows, left, across, y);
    vf near[3];
    for (int i = 0; i < 3; i++) {
        const float *row = rows[middle + i - 1] + start;
        near[i] = vlerp(vlookup(row, index), vlookup(row, index + 1), across);
    }
    return between(near[0], near[1], near[2], down);
}

/* Bilinear samples at points inside the level. Flow is smooth, so nearly always each is within a pixel of
 * where the first one's shift would take it, and plain loads do. */
TEC_INLINE vf sample(float *const *rows, vf x, vf y) {
    const int start = (int)(x[0] + 0.5F), middle = (int)(y[0] + 0.5F);
    const vf across = x - viota() - (float)start, down = y - (float)middle;
    if (vany(vhigher(vabs(across), vabs(down)) > 1))
        return sample_uneven(rows, x, y);
    vf near[3];
    for (int i = 0; i < 3; i++) {
        const float *row = rows[middle + i - 1] + start;
        near[i] = between(vload(row - 1), vload(row), vload(row + 1), across);
    }
    return between(near[0], near[1], near[2], down);
}

typedef struct {
    vf value;
    vi inside;
} warped;

TEC_INLINE warped warp(const tec_level *other, vf x, vf y) {
    const vf inner_x = vclamp(x, 0, (float)other->map.width - 1),
             inner_y = vclamp(y, 0, (float)other->map.height - 1);
    return (warped){sample(other->rows, inner_x, inner_y), vabs(x - inner_x) + vabs(y - inner_y) < 0.5F};
}

static void moments_row(const tec_flow_rows *shared, const tec_level *reference, const tec_level *moved_level,
                        int y) {
    const tec_flow_rows copy = *shared, *rows = &copy; /* So that stores force no reloads. */
    const tec_level other = *moved_level;
    const float *above = reference->rows[y - 1], *row = reference->rows[y], *below = reference->rows[y + 1];
    const float scale = 1 / rows->pixel, last = (float)rows->width - 1;
    for (int x = 0; x < rows->width; x += TEC_LANES) {
        const vf column = viota() + (float)x, u = scale * vload(rows->u + x), v = scale * vload(rows->v + x);
        const warped moved = warp(&other, column + u, (float)y + v);
        const vf weight = vkeep(moved.inside & (column > 0) & (column < last), vsplat(0.5F));
        const vf gx = weight * (vload(row + x + 1) - vload(row + x - 1));
        const vf gy = weight * (vload(below + x) - vload(above + x));
        const vf q = gx * u + gy * v - 2 * weight * (moved.value - vload(row + x));
        vstore(rows->moments[TEC_XX] + x, gx * gx);
        vstore(rows->moments[TEC_XY] + x, gx * gy);
        vstore(rows->moments[TEC_YY] + x, gy * gy);
        vstore(rows->moments[TEC_XQ] + x, gx * q);
        vstore(rows->moments[TEC_YQ] + x, gy * q);
        vstore(rows->moments[TEC_QQ] + x, q * q);
    }
}

TEC_INLINE vf moment(const tec_flow_rows *rows, int which, int x) {
    return vload(rows->moments[which] + x);
}

static void solve_row(const tec_flow_rows *rows, float ridge) {
    const float pixel = rows->pixel, scale = 1 / pixel;
    for (int x = 0; x < rows->width; x += TEC_LANES) {
        const vf xx = moment(rows, TEC_XX, x), xy = moment(rows, TEC_XY, x), yy = moment(rows, TEC_YY, x);
        const vf u = scale * vload(rows->u + x), v = scale * vload(rows->v + x);
        const vf rest_x = moment(rows, TEC_XQ, x) - xx * u - xy * v;
        const vf rest_y = moment(rows, TEC_YQ, x) - xy * u - yy * v;
        const vf inverse = 1 / ((xx + ridge) * (yy + ridge) - xy * xy);
        vstore(rows->u + x, pixel * (u + vclamp(inverse * ((yy + ridge) * rest_x - xy * rest_y), -1, 1)));
        vstore(rows->v + x, pixel * (v + vclamp(inverse * ((xx + ridge) * rest_y - xy * rest_x), -1, 1)));
    }
}

/* With one shift for all, the vectors that stay inside share their four weights. */
static void residual_row(float *out, const tec_level *reference, const tec_level *other, int y, float u,
                         float v) {
    const int width = reference->map.width, right = (int)floorf(u), top = y + (int)floorf(v);
    const bool rows_inside = top >= 0 && top < other->map.height - 1;
    const vf across = vsplat(u - floorf(u)), down = vsplat(v - floorf(v));
    const float *row = reference->rows[y], *upper = other->rows[rows_inside ? top : 0],
                *lower = other->rows[rows_inside ? top + 1 : 0];
    for (int x = 0; x < width; x += TEC_LANES) {
        const int left = x + right;
        const warped moved =
            rows_inside && left >= 0 && left + TEC_LANES < width
                ? (warped){vlerp(vlerp(vload(upper + left), vload(upper + left + 1), across),
                                 vlerp(vload(lower + left), vload(lower + left + 1), across), down),
                           ~(vi){}}
                : warp(other, viota() + ((float)x + u), vsplat((float)y + v));
        const vf residual = vkeep(moved.inside, moved.value - vload(row + x));
        vstore(out + x, residual * residual);
    }
}

static void textured_row(float *u, float *v, const tec_flow_rows *rows, float least) {
    for (int x = 0; x < tec_round_up(rows->width, TEC_MAX_LANES); x += TEC_LANES) {
        const vi in_row = viota() < (float)(rows->width - x);
        const vi textured = in_row & (moment(rows, TEC_XX, x) + moment(rows, TEC_YY, x) > least);
        vstore(u + x, vselect(textured, vload(rows->u + x), vsplat(INFINITY)));
        vstore(v + x, vselect(textured, vload(rows->v + x), vsplat(INFINITY)));
    }
}

static int count_below(const float *values, int n, float limit) {
    vi counts = {};
#pragma GCC unroll 4
    for (int x = 0; x < n; x += TEC_LANES)
        counts += (vi)((vu)(vload(values + x) - limit) >> 31); /* The sign bit. */
    return (int)vsum(vfloat(counts));
}

static void own_speed_row(float *out, const tec_flow_rows *rows, const float *residual, float background_u,
                          float background_v) {
    for (int x = 0; x < rows->width; x += TEC_LANES) {
        const vf xx = moment(rows, TEC_XX, x), xy = moment(rows, TEC_XY, x), yy = moment(rows, TEC_YY, x);
        const vf u = vload(rows->u + x), v = vload(rows->v + x);
        const vf explained = u * (2 * moment(rows, TEC_XQ, x) - xx * u - xy * v) +
                             v * (2 * moment(rows, TEC_YQ, x) - xy * u - yy * v);
        const vf unavoidable = 1e-5F + 0.05F * (xx + yy);
        const vf own_error = moment(rows, TEC_QQ, x) - explained + unavoidable;
        const vf trust = vclamp(2 - 4 * own_error / (vload(residual + x) + unavoidable), 0, 1);
        const vf du = u - background_u, dv = v - background_v;
        vstore(out + x, 2 * vsqrt(du * du + dv * dv) * trust);
    }
}

TEC_DEFINE_KERNELS(tec_flow_kernels) = {moments_row,  solve_row,   residual_row,
                                        textured_row, count_below, own_speed_row};
