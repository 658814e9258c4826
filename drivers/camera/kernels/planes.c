#include "camera/kernels/planes.h"

/* The compiler turns this into the byte shuffles of each instruction set. */
static void unzip(uint8_t *restrict a, uint8_t *restrict b, const uint8_t *restrict in, int count) {
    for (long i = 0; i < count; i++) {
        a[i] = in[2 * i];
        b[i] = in[2 * i + 1];
    }
}

TEC_DEFINE_KERNELS(tec_planes_kernels) = {unzip};
