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
