/* AVX-512 (F, BW, DQ, VL). See vector.h. */
#include <immintrin.h>

TEC_INLINE vf vmin(vf a, vf b) {
    return _mm512_min_ps(a, b);
}
TEC_INLINE vf vmax(vf a, vf b) {
    return _mm512_max_ps(a, b);
}
TEC_INLINE vf vhigher(vf a, vf b) {
    return vmax(a, b);
}
TEC_INLINE vf vsqrt(vf v) {
    return _mm512_sqrt_ps(v);
}
TEC_INLINE bool vany(vi mask) {
    return _mm512_movepi32_mask((__m512i)mask) != 0;
}
TEC_INLINE vs vs_min(vs a, vs b) {
    return (vs)_mm512_min_epi16((__m512i)a, (__m512i)b);
}
TEC_INLINE vs vs_max(vs a, vs b) {
    return (vs)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

TEC_INLINE vf vload_u8(const uint8_t *p) {
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)p)));
}

TEC_INLINE void vstore_u8(uint8_t *p, vf v) {
    _mm_storeu_si128((__m128i *)p, _mm512_cvtusepi32_epi8(_mm512_cvtps_epi32(vmax(v, (vf){}))));
}

TEC_INLINE vi vload_rgb(const uint8_t *p) {
    const vi quarters = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
    const __m128i spread = _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
    const __m512i bytes = _mm512_permutexvar_epi32((__m512i)quarters, _mm512_maskz_loadu_epi32(0x0fff, p));
    return (vi)_mm512_shuffle_epi8(bytes, _mm512_broadcast_i32x4(spread));
}

TEC_INLINE vf vload_part(const float *p, int n) {
    return _mm512_maskz_loadu_ps((1U << n) - 1, p);
}
TEC_INLINE void vstore_part(float *p, vf v, int n) {
    _mm512_mask_storeu_ps(p, (1U << n) - 1, v);
}

TEC_INLINE vf vlookup(const float *p, vi index) {
    return _mm512_permutex2var_ps(_mm512_loadu_ps(p), (__m512i)index, _mm512_loadu_ps(p + 16));
}

TEC_INLINE vf vevens(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}
TEC_INLINE vf vodds(vf a, vf b) {
    return __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
}
TEC_INLINE vf vzip_low(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
TEC_INLINE vf vzip_high(vf a, vf b) {
    return __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

/* ---- See shorts.h ---- */

TEC_INLINE vs vs_abs(vs v) {
    return (vs)_mm512_abs_epi16((__m512i)v);
}
TEC_INLINE vs vs_scale(vs v, vs share) {
    return (vs)_mm512_mulhrs_epi16((__m512i)v, (__m512i)share);
}
TEC_INLINE vs vs_pack(vi a, vi b) {
    const __m512i packed = _mm512_packs_epi32((__m512i)a, (__m512i)b);
    return (vs)__builtin_shufflevector(packed, packed, 0, 2, 4, 6, 1, 3, 5, 7);
}
TEC_INLINE vi vs_widen(vs v, int half) {
    return (vi)_mm512_cvtepi16_epi32(half ? _mm512_extracti64x4_epi64((__m512i)v, 1)
                                          : _mm512_castsi512_si256((__m512i)v));
}

/* As in avx2.h, with 16 pixels in each quarter. */
TEC_INLINE void vs_load_rgb(const uint8_t *p, vs planes[3]) {
    typedef int8_t block __attribute__((vector_size(16)));
    const block place = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint64_t every_third = 0x9249, each_quarter = 0x0001000100010001;
    __m512i blocks[3];
    for (int i = 0; i < 3; i++) {
        const __m128i *from = (const __m128i *)p + i;
        blocks[i] = _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu2_m128i(from + 3, from)),
                                       _mm256_loadu2_m128i(from + 9, from + 6), 1);
    }
    TEC_UNROLL
    for (int8_t c = 0; c < 3; c++) {
        __m512i bytes = blocks[0];
        TEC_UNROLL
        for (int i = 1; i < 3; i++)
            bytes = _mm512_mask_blend_epi8((every_third << (c + 3 - i) % 3 & 0xffff) * each_quarter, bytes,
                                           blocks[i]);
        planes[c] = (vs)_mm512_shuffle_epi8(bytes, _mm512_broadcast_i32x4((__m128i)((3 * place + c) & 15)));
    }
}
