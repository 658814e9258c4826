/* SSE2, which every x86-64 processor has. See vector.h. */
#include "kernels/isa/four_lanes.h"

#include <emmintrin.h>

TEC_INLINE vf vmin(vf a, vf b) {
    return _mm_min_ps(a, b);
}
TEC_INLINE vf vmax(vf a, vf b) {
    return _mm_max_ps(a, b);
}
TEC_INLINE vf vhigher(vf a, vf b) {
    return vmax(a, b);
}
TEC_INLINE vf vsqrt(vf v) {
    return _mm_sqrt_ps(v);
}
TEC_INLINE bool vany(vi mask) {
    return _mm_movemask_ps((vf)mask) != 0;
}
TEC_INLINE vs vs_min(vs a, vs b) {
    return (vs)_mm_min_epi16((__m128i)a, (__m128i)b);
}
TEC_INLINE vs vs_max(vs a, vs b) {
    return (vs)_mm_max_epi16((__m128i)a, (__m128i)b);
}

TEC_INLINE vf vload_u8(const uint8_t *p) {
    const __m128i zero = _mm_setzero_si128();
    int32_t bytes;
    memcpy(&bytes, p, sizeof bytes);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), zero), zero));
}

TEC_INLINE void vstore_u8(uint8_t *p, vf v) {
    const __m128i rounded = _mm_cvtps_epi32(v), words = _mm_packs_epi32(rounded, rounded);
    const int32_t bytes = _mm_cvtsi128_si32(_mm_packus_epi16(words, words));
    memcpy(p, &bytes, sizeof bytes);
}

/* ---- See shorts.h ---- */

TEC_INLINE vs vs_abs(vs v) {
    return vs_max(v, -v);
}
TEC_INLINE vs vs_scale(vs v, vs share) {
    const __m128i twice = (__m128i)(share + share);
    return (vs)_mm_add_epi16(_mm_mulhi_epi16((__m128i)v, twice),
                             _mm_srli_epi16(_mm_mullo_epi16((__m128i)v, twice), 15));
}
TEC_INLINE vs vs_pack(vi a, vi b) {
    return (vs)_mm_packs_epi32((__m128i)a, (__m128i)b);
}
TEC_INLINE vi vs_widen(vs v, int half) {
    return (vi)(half ? _mm_unpackhi_epi16((__m128i)v, (__m128i)v)
                     : _mm_unpacklo_epi16((__m128i)v, (__m128i)v)) >>
           16;
}

/* A perfect shuffle of 48 bytes doubles each place, modulo 47. Four of them take 3j + c to j + 16c. */
TEC_INLINE void vs_load_rgb(const uint8_t *p, vs planes[3]) {
    memcpy(planes, p, 3 * sizeof *planes);
    TEC_UNROLL
    for (int i = 0; i < 4; i++) {
        const __m128i a = (__m128i)planes[0], b = (__m128i)planes[1], c = (__m128i)planes[2];
        planes[0] = (vs)_mm_unpacklo_epi8(a, _mm_srli_si128(b, 8));
        planes[1] = (vs)_mm_unpacklo_epi8(_mm_srli_si128(a, 8), c);
        planes[2] = (vs)_mm_unpacklo_epi8(b, _mm_srli_si128(c, 8));
    }
}
