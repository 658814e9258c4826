/* The vector vocabulary of the kernels. Arithmetic and comparisons are the compiler's vector extensions;
 * the few operations that those lack come from one small header per instruction set:
 *
 *   vmin(a, b), vmax(a, b), vsqrt(v)    per lane
 *   vhigher(a, b)                       vmax, faster where it is known that b is not negative
 *   vany(mask)                          whether any lane of a comparison holds
 *   vload_u8(p), vstore_u8(p, v)        TEC_LANES bytes as floats; rounded and saturated on the way back
 *   vload_rgb(p)                        TEC_LANES RGB pixels, one a lane: r | g << 8 | b << 16
 *   vload_part(p, n), vstore_part       the first n < TEC_LANES floats; the other lanes load as 0
 *   vlookup(p, index)                   p[index] per lane, with index in 0 .. 2 TEC_LANES - 1, all readable
 *   vevens(a, b), vodds(a, b)           every second lane of a, then of b
 *   vzip_low(a, b), vzip_high(a, b)     their inverse: a0 b0 a1 b1 ...
 *   vs_min(a, b), vs_max(a, b)          per 16-bit lane
 */
#ifndef TEC_VECTOR_H
#define TEC_VECTOR_H

#include "base/base.h"
#include "base/isa.h"

#include <string.h>

typedef float vf __attribute__((vector_size(TEC_LANES * 4)));
typedef int32_t vi __attribute__((vector_size(TEC_LANES * 4))); /* Also a comparison's mask: -1 or 0. */
typedef uint32_t vu __attribute__((vector_size(TEC_LANES * 4)));
typedef int16_t vs __attribute__((vector_size(TEC_LANES * 4))); /* 2 TEC_LANES short lanes. */

#define TEC_INLINE [[gnu::always_inline]] static inline
#define TEC_UNROLL _Pragma("GCC unroll 16")

#if TEC_LANES == 16
#include "kernels/isa/avx512.h"
#elif TEC_LANES == 8
#include "kernels/isa/avx2.h"
#elif defined(__x86_64__)
#include "kernels/isa/sse2.h"
#else
#include "kernels/isa/neon.h"
#endif

/* These may alias only their own scalar type, so that a store does not force pointers to be reloaded. */
typedef float vf_unaligned __attribute__((vector_size(TEC_LANES * 4), aligned(4)));
typedef int16_t vs_unaligned __attribute__((vector_size(TEC_LANES * 4), aligned(2)));

TEC_INLINE vf vload(const float *p) {
    return *(const vf_unaligned *)p;
}
TEC_INLINE void vstore(float *p, vf v) {
    *(vf_unaligned *)p = v;
}
TEC_INLINE vs vs_load(const int16_t *p) {
    return *(const vs_unaligned *)p;
}
TEC_INLINE void vs_store(int16_t *p, vs v) {
    *(vs_unaligned *)p = v;
}

/** Loads or stores min(n, TEC_LANES) floats, for rows that are not padded. */
TEC_INLINE vf vload_n(const float *p, int n) {
    return n >= TEC_LANES ? vload(p) : vload_part(p, n);
}
TEC_INLINE void vstore_n(float *p, vf v, int n) {
    if (n >= TEC_LANES)
        vstore(p, v);
    else
        vstore_part(p, v, n);
}

TEC_INLINE vf vload_u8_n(const uint8_t *p, int n) {
    if (n >= TEC_LANES)
        return vload_u8(p);
    uint8_t padded[TEC_LANES] = {};
    memcpy(padded, p, n);
    return vload_u8(padded);
}

TEC_INLINE vf vsplat(float value) {
    return value - (vf){};
}
/** 0, 1, 2, ... */
TEC_INLINE vf viota() {
    static const float INDICES[TEC_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vload(INDICES);
}

TEC_INLINE vf vfloat(vi v) {
    return __builtin_convertvector(v, vf);
}
/** Rounds toward zero. */
TEC_INLINE vi vtruncate(vf v) {
    return __builtin_convertvector(v, vi);
}
TEC_INLINE vf vabs(vf v) {
    return (vf)((vi)v & INT32_MAX);
}
TEC_INLINE vf vclamp(vf v, float low, float high) {
    return vmin(vmax(v, vsplat(low)), vsplat(high));
}
TEC_INLINE vf vlerp(vf a, vf b, vf t) {
    return a + t * (b - a);
}
/** v where the mask holds, else 0. */
TEC_INLINE vf vkeep(vi mask, vf v) {
    return (vf)(mask & (vi)v);
}
TEC_INLINE vf vselect(vi mask, vf yes, vf no) {
    return (vf)((mask & (vi)yes) | (~mask & (vi)no));
}
TEC_INLINE vs vs_select(vs mask, vs yes, vs no) {
    return (mask & yes) | (~mask & no);
}

TEC_INLINE float vsum(vf v) {
    TEC_UNROLL
    for (int lanes = TEC_LANES; lanes > 1; lanes /= 2)
        v = vevens(v, v) + vodds(v, v);
    return v[0];
}

/** The largest lane. */
TEC_INLINE float vlargest(vf v) {
    TEC_UNROLL
    for (int lanes = TEC_LANES; lanes > 1; lanes /= 2)
        v = vmax(vevens(v, v), vodds(v, v));
    return v[0];
}

#ifndef TEC_OWN_TRANSPOSE
/** Lane j of rows[i] becomes lane i of rows[j], by log2(TEC_LANES) perfect shuffles. */
TEC_INLINE void vtranspose(vf rows[TEC_LANES]) {
    TEC_UNROLL
    for (int lanes = TEC_LANES; lanes > 1; lanes /= 2) {
        vf zipped[TEC_LANES];
        TEC_UNROLL
        for (int i = 0; i < TEC_LANES / 2; i++) {
            zipped[2 * i] = vzip_low(rows[i], rows[i + TEC_LANES / 2]);
            zipped[2 * i + 1] = vzip_high(rows[i], rows[i + TEC_LANES / 2]);
        }
        TEC_UNROLL
        for (int i = 0; i < TEC_LANES; i++)
            rows[i] = zipped[i];
    }
}
#endif

#endif
