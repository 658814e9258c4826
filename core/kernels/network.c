#include "kernels/network.h"
#include "kernels/vector.h"

static float leak(float *state, float keep, float gain, const float *input, int n) {
    vf highest = {};
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf next = vmax(keep * vload(state + x) + gain * vload(input + x), (vf){});
        vstore(state + x, next);
        highest = vmax(highest, next);
    }
    return vlargest(highest);
}

static void damp(float *out, const float *input, const float *guided, const float *inhibition, int n) {
    for (int x = 0; x < n; x += TEC_LANES) {
        const vf share = vload(inhibition + x);
        vstore(out + x, vload(input + x) * (1 - share) + 0.5F * vload(guided + x) * share);
    }
}

static void couple(float *near, float near_gain, const float *far, float far_gain, const float *drive,
                   int n) {
    for (int x = 0; x < n; x += TEC_LANES)
        vstore(near + x, vload(drive + x) + near_gain * vload(near + x) - far_gain * vload(far + x));
}

TEC_DEFINE_KERNELS(tec_network_kernels) = {leak, damp, couple};
