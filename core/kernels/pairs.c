#include "kernels/pairs.h"
#include "kernels/doubles.h"
#include "kernels/samples.h"

/* A float holds the sum of this many products of two bytes exactly. */
enum { EXACT_TERMS = 256 };

TEC_INLINE vf samples_at(const tec_image *image, int x, int y, int channel) {
    return vload_channel(image, x, y, image->channels, channel);
}

TEC_INLINE double exact_sum(vf v) {
    const vd halves = vd_low(v) + vd_high(v);
    double sum = 0;
    for (int lane = 0; lane < TEC_LANES / 2; lane++)
        sum += halves[lane];
    return sum;
}

static tec_moments moments(const tec_image *first, const tec_image *second, int channel) {
    tec_moments total = {};
    for (int x = 0, y = 0; y < first->height;) {
        vf a = {}, b = {}, aa = {}, ab = {}, bb = {};
        for (int term = 0; term < EXACT_TERMS && y < first->height; term++) {
            const vf u = samples_at(first, x, y, channel), v = samples_at(second, x, y, channel);
            a += u, b += v;
            aa += u * u, ab += u * v, bb += v * v;
            x += TEC_LANES;
            if (x >= first->width)
                x = 0, y++;
        }
        total.a += exact_sum(a), total.b += exact_sum(b);
        total.aa += exact_sum(aa), total.ab += exact_sum(ab), total.bb += exact_sum(bb);
    }
    return total;
}

static int count_changed(const tec_image *a, const tec_image *b, float level) {
    int count = 0;
    for (int y = 0; y < a->height; y++) {
        vf changed = {};
        for (int x = 0; x < a->width; x += TEC_LANES) {
            vf difference = {};
            for (int channel = 0; channel < a->channels; channel++)
                difference += samples_at(a, x, y, channel) - samples_at(b, x, y, channel);
            changed += vkeep(vabs(difference) > level * (float)a->channels, vsplat(1));
        }
        count += (int)vsum(changed);
    }
    return count;
}

TEC_DEFINE_KERNELS(tec_pair_kernels) = {moments, count_changed};
