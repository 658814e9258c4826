/* Vectors of 16-bit fixed-point numbers. The header of each instruction set adds to vector.h:
 *
 *   vs_abs(v)                 per lane
 *   vs_scale(v, share)        v * share / 32768, rounded; |share| < 16384
 *   vs_pack(a, b)             the lanes of two vi, which fit in 16 bits
 *   vs_widen(v, half)         the inverse: half 0 is a
 *   vs_load_rgb(p, planes)    4 TEC_LANES pixels as three planes of bytes, two pixels in each lane
 */
#ifndef TEC_KERNELS_SHORTS_H
#define TEC_KERNELS_SHORTS_H

#include "kernels/vector.h"

enum { SHORTS = 2 * TEC_LANES };

typedef uint16_t vus __attribute__((vector_size(TEC_LANES * 4)));

TEC_INLINE vs vs_splat(int value) {
    return (vs){} + (int16_t)value;
}
TEC_INLINE vf vs_floats(vs v, int half) {
    return vfloat(vs_widen(v, half));
}

#endif
