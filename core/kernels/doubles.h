/* Vectors of doubles, which have half as many lanes. */
#ifndef TEC_KERNELS_DOUBLES_H
#define TEC_KERNELS_DOUBLES_H

#include "kernels/vector.h"

typedef double vd __attribute__((vector_size(TEC_LANES * 4)));
typedef double vd_pair __attribute__((vector_size(TEC_LANES * 8)));
typedef float vf_half __attribute__((vector_size(TEC_LANES * 2)));

#if TEC_LANES == 16
#define LOW_HALF 0, 1, 2, 3, 4, 5, 6, 7
#define HIGH_HALF 8, 9, 10, 11, 12, 13, 14, 15
#define ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#elif TEC_LANES == 8
#define LOW_HALF 0, 1, 2, 3
#define HIGH_HALF 4, 5, 6, 7
#define ZIP_LOW 0, 4, 1, 5
#define ZIP_HIGH 2, 6, 3, 7
#else
#define LOW_HALF 0, 1
#define HIGH_HALF 2, 3
#define ZIP_LOW 0, 2
#define ZIP_HIGH 1, 3
#endif

/** The low or the high half of the lanes of a vf or a vi. */
#define vd_low(v) __builtin_shufflevector(__builtin_convertvector(v, vd_pair), (vd_pair){}, LOW_HALF)
#define vd_high(v) __builtin_shufflevector(__builtin_convertvector(v, vd_pair), (vd_pair){}, HIGH_HALF)

TEC_INLINE vf vd_join(vd low, vd high) {
    return __builtin_shufflevector(__builtin_convertvector(low, vf_half),
                                   __builtin_convertvector(high, vf_half), LOW_HALF, HIGH_HALF);
}

/** As vtranspose. */
TEC_INLINE void vd_transpose(vd rows[TEC_LANES / 2]) {
    enum { COUNT = TEC_LANES / 2 };
    TEC_UNROLL
    for (int lanes = COUNT; lanes > 1; lanes /= 2) {
        vd zipped[COUNT];
        TEC_UNROLL
        for (int i = 0; i < COUNT / 2; i++) {
            zipped[2 * i] = __builtin_shufflevector(rows[i], rows[i + COUNT / 2], ZIP_LOW);
            zipped[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + COUNT / 2], ZIP_HIGH);
        }
        TEC_UNROLL
        for (int i = 0; i < COUNT; i++)
            rows[i] = zipped[i];
    }
}

#endif
