#include "kernels/structure.h"
#include "kernels/vector.h"

static void pool_row(float *out, float *const rows[2], float sign, int n) {
    const float *upper = rows[0], *lower = rows[1];
    for (int x = 0; x < n; x += TEC_LANES) {
        const int left = 2 * x, right = left + TEC_LANES;
        const vf first = vmax(sign * vload(upper + left), sign * vload(lower + left));
        const vf second = vmax(sign * vload(upper + right), sign * vload(lower + right));
        vstore(out + x, vmax(vevens(first, second), vodds(first, second)));
    }
}

static float largest_difference(const float *a, const float *b, int n) {
    vf largest = {};
    for (int x = 0; x < n; x += TEC_LANES)
        largest = vmax(largest, vabs(vload_n(a + x, n - x) - vload_n(b + x, n - x)));
    return vlargest(largest);
}

static void tensor_row(float *const out[3], float *const *rows, int n) {
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf column = viota() + (float)x, here = vload(rows[0] + x);
        const vf left = vselect(column == 0, here, vload(rows[0] + x - 1));
        const vf right = vselect(column == (float)(n - 1), here, vload(rows[0] + x + 1));
        const vf across = 0.5F * (right - left), down = 0.5F * (vload(rows[1] + x) - vload(rows[-1] + x));
        vstore(out[0] + x, across * across);
        vstore(out[1] + x, down * down);
        vstore(out[2] + x, across * down);
    }
}

static void eigen_row(float *smaller, float *larger, float *const tensor[3], int n) {
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf xx = vload(tensor[0] + x), yy = vload(tensor[1] + x), xy = vload(tensor[2] + x);
        const vf mean = 0.5F * (xx + yy), gap = 0.5F * (xx - yy), radius = vsqrt(gap * gap + xy * xy);
        vstore(smaller + x, vsqrt(vmax(mean - radius, (vf){})));
        vstore(larger + x, vsqrt(mean + radius));
    }
}

TEC_DEFINE_KERNELS(tec_structure_kernels) = {pool_row, largest_difference, tensor_row, eigen_row};
