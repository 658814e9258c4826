#include "kernels/motor.h"
#include "kernels/vector.h"

static void pull_row(float *row, const float *weights, int n, float rate, float start, float slope) {
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf goal = start + slope * (viota() + (float)x);
        vstore(row + x, vlerp(vload(row + x), goal, rate * vload(weights + x)));
    }
}

static int count_from(const float *values, int n, float level) {
    vf count = {};
    for (int x = 0; x < n; x += TEC_LANES)
        count += vkeep((viota() < (float)(n - x)) & (vload_n(values + x, n - x) >= level), vsplat(1));
    return (int)vsum(count);
}

TEC_DEFINE_KERNELS(tec_motor_kernels) = {pull_row, count_from};
