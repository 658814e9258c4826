#include "kernels/stillness.h"
#include "kernels/vector.h"

static void band_sums(float *const sums[TEC_BAND_SUMS], float *const *earlier, float *const *later, int width,
                      int height) {
    for (int x = 0; x < width; x += TEC_LANES) {
        vf totals[TEC_BAND_SUMS] = {};
        for (int y = 0; y < height; y++) {
            const vf a = vload(earlier[y] + x) - 0.5F, d = vload(later[y] + x) - vload(earlier[y] + x);
            const vf across = vload(later[y] + x + 1) - vload(later[y] + x - 1);
            const vf down = vload(later[y + 1] + x) - vload(later[y - 1] + x);
            totals[TEC_SUM_A] += a;
            totals[TEC_SUM_D] += d;
            totals[TEC_SUM_AA] += a * a;
            totals[TEC_SUM_AD] += a * d;
            totals[TEC_SUM_DD] += d * d;
            totals[TEC_SUM_TEXTURE] += 0.25F * (across * across + down * down);
        }
        for (int i = 0; i < TEC_BAND_SUMS; i++)
            vstore(sums[i] + x, totals[i]);
    }
}

TEC_DEFINE_KERNELS(tec_stillness_kernels) = {band_sums};
