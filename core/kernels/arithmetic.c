#include "kernels/arithmetic.h"

#include "kernels/vector.h"

#include <math.h>

/* Independent accumulators, which hide the latency of a reduction's operation. */
enum { CHAINS = 4, BLOCK = CHAINS * TEC_LANES };

TEC_INLINE vi is_nan(vf v) {
    return ~(v >= -INFINITY);
}

TEC_INLINE vf operate(vf a, tec_operation operation, vf b) {
    switch (operation) {
    case TEC_ADD:
        return a + b;
    case TEC_SUBTRACT:
        return a - b;
    case TEC_MULTIPLY:
        return a * b;
    case TEC_DIVIDE:
        return a / b;
    case TEC_MINIMUM:
        return vselect((a < b) | is_nan(a), a, b);
    case TEC_MAXIMUM:
        return vselect((a > b) | is_nan(a), a, b);
    default:
        return vkeep(a > b, vsplat(1));
    }
}

TEC_INLINE vf load_run(tec_run run, int x, int n) {
    return run.values ? vload_n(run.values + x, n) : vsplat(run.number);
}

TEC_INLINE void combine_as(float *out, tec_run a, tec_operation operation, tec_run b, int n) {
    int x = 0;
    for (; x + TEC_LANES <= n; x += TEC_LANES)
        vstore(out + x, operate(load_run(a, x, TEC_LANES), operation, load_run(b, x, TEC_LANES)));
    vstore_part(out + x, operate(load_run(a, x, n - x), operation, load_run(b, x, n - x)), n - x);
}

/* Unrolling gives each operation a loop of its own, with no decision inside. */
static void combine(float *out, tec_run a, tec_operation operation, tec_run b, int n) {
    TEC_UNROLL
    for (tec_operation known = TEC_ADD; known <= TEC_ABOVE; known++)
        if (operation == known)
            combine_as(out, a, known, b, n);
}

static void absolute(float *out, const float *in, int n) {
    for (int x = 0; x < n; x += TEC_LANES)
        vstore_n(out + x, vabs(vload_n(in + x, n - x)), n - x);
}

/* Plain loops, because the compiler widens floats to doubles better than vector extensions do. */
static double sum(const float *in, int n) {
    enum { PARTS = 2 * TEC_MAX_LANES };
    double parts[PARTS] = {}, total = 0;
    int x = 0;
    for (; x + PARTS <= n; x += PARTS)
        for (int i = 0; i < PARTS; i++)
            parts[i] += in[x + i];
    for (; x < n; x++)
        total += in[x];
    for (int i = 0; i < PARTS; i++)
        total += parts[i];
    return total;
}

/* vmin and vmax give their second argument when the first is NaN. */
static tec_range range(const float *in, int n) {
    vf low = vsplat(INFINITY), high = vsplat(-INFINITY);
    int x = 0;
    for (; x + BLOCK <= n; x += BLOCK) {
        vf block_low = vsplat(INFINITY), block_high = vsplat(-INFINITY);
        for (int i = 0; i < BLOCK; i += TEC_LANES) {
            block_low = vmin(vload(in + x + i), block_low);
            block_high = vmax(vload(in + x + i), block_high);
        }
        low = vmin(block_low, low);
        high = vmax(block_high, high);
    }
    for (; x < n; x += TEC_LANES) {
        const vf v = vselect(viota() < (float)(n - x), vload_n(in + x, n - x), vsplat(NAN));
        low = vmin(v, low);
        high = vmax(v, high);
    }
    return (tec_range){-vlargest(-low), vlargest(high)};
}

static int find(const float *in, int n, float value) {
    int x = 0;
    while (x + TEC_LANES <= n && !vany(vload(in + x) == value))
        x += TEC_LANES;
    while (x < n && in[x] != value)
        x++;
    return x;
}

TEC_DEFINE_KERNELS(tec_arithmetic_kernels) = {combine, absolute, sum, range, find};
