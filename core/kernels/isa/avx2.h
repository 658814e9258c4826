/* AVX2 with FMA. See vector.h. */
#include <immintrin.h>

TEC_INLINE vf vmin(vf a, vf b) {
    return _mm256_min_ps(a, b);
}
TEC_INLINE vf vmax(vf a, vf b) {
    return _mm256_max_ps(a, b);
}
TEC_INLINE vf vhigher(vf a, vf b) {
    return (vf)_mm256_max_epi32((__m256i)a, (__m256i)b);
}
TEC_INLINE vf vsqrt(vf v) {
    return _mm256_sqrt_ps(v);
}
TEC_INLINE bool vany(vi mask) {
    return _mm256_movemask_ps((vf)mask) != 0;
}
TEC_INLINE vs vs_min(vs a, vs b) {
    return (vs)_mm256_min_epi16((__m256i)a, (__m256i)b);
}
TEC_INLINE vs vs_max(vs a, vs b) {
    return (vs)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

TEC_INLINE vf vload_u8(const uint8_t *p) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(p)));
}

TEC_INLINE void vstore_u8(uint8_t *p, vf v) {
    const __m256i rounded = _mm256_cvtps_epi32(v);
    const __m128i words =
        _mm_packs_epi32(_mm256_castsi256_si128(rounded), _mm256_extracti128_si256(rounded, 1));
    _mm_storeu_si64(p, _mm_packus_epi16(words, words));
}

/* The upper half is loaded from byte 8, so that nothing past the 24 bytes is read. */
TEC_INLINE vi vload_rgb(const uint8_t *p) {
    const __m128i lower = _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
    const __m128i upper = _mm_setr_epi8(4, 5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1);
    const __m256i bytes = _mm256_loadu2_m128i((const __m128i *)(p + 8), (const __m128i *)p);
    return (vi)_mm256_shuffle_epi8(bytes, _mm256_setr_m128i(lower, upper));
}

TEC_INLINE __m256i first_lanes(int n) {
    return (__m256i)((vi){0, 1, 2, 3, 4, 5, 6, 7} < n);
}
TEC_INLINE vf vload_part(const float *p, int n) {
    return _mm256_maskload_ps(p, first_lanes(n));
}
TEC_INLINE void vstore_part(float *p, vf v, int n) {
    _mm256_maskstore_ps(p, first_lanes(n), v);
}

TEC_INLINE vf vlookup(const float *p, vi index) {
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(_mm256_loadu_ps(p), (__m256i)index),
                            _mm256_permutevar8x32_ps(_mm256_loadu_ps(p + 8), (__m256i)index),
                            (vf)(index > 7));
}

/* AVX2 shuffles stay inside each half of a vector; this puts the four pairs back in order. */
TEC_INLINE vf order_pairs(vf v) {
    return (vf)_mm256_permute4x64_pd((__m256d)v, 0xd8);
}
TEC_INLINE vf vevens(vf a, vf b) {
    return order_pairs(_mm256_shuffle_ps(a, b, 0x88));
}
TEC_INLINE vf vodds(vf a, vf b) {
    return order_pairs(_mm256_shuffle_ps(a, b, 0xdd));
}
TEC_INLINE vf vzip_low(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}
TEC_INLINE vf vzip_high(vf a, vf b) {
    return __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

/* Four 4x4 transposes inside the halves, then one exchange of halves: half the shuffles of zipping. */
#define TEC_OWN_TRANSPOSE
TEC_INLINE void vtranspose(vf rows[8]) {
    vf pairs[8], quads[8];
    TEC_UNROLL
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = _mm256_unpacklo_ps(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_ps(rows[i], rows[i + 1]);
    }
    TEC_UNROLL
    for (int i = 0; i < 8; i += 2) {
        const int first = i / 4 * 4 + i / 2 % 2;
        quads[i] = _mm256_shuffle_ps(pairs[first], pairs[first + 2], 0x44);
        quads[i + 1] = _mm256_shuffle_ps(pairs[first], pairs[first + 2], 0xee);
    }
    TEC_UNROLL
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
        rows[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
    }
}

/* ---- See shorts.h ---- */

TEC_INLINE vs vs_abs(vs v) {
    return (vs)_mm256_abs_epi16((__m256i)v);
}
TEC_INLINE vs vs_scale(vs v, vs share) {
    return (vs)_mm256_mulhrs_epi16((__m256i)v, (__m256i)share);
}
TEC_INLINE vs vs_pack(vi a, vi b) {
    return (vs)order_pairs((vf)_mm256_packs_epi32((__m256i)a, (__m256i)b));
}
TEC_INLINE vi vs_widen(vs v, int half) {
    return (vi)_mm256_cvtepi16_epi32(half ? _mm256_extracti128_si256((__m256i)v, 1)
                                          : _mm256_castsi256_si128((__m256i)v));
}

/* Each half of a vector takes 16 pixels, from three blocks of 16 bytes. At any place in a block, just one of
 * the three has a byte of color c; so they are blended, and then pixel j is at place 3j + c, modulo 16. */
TEC_INLINE void vs_load_rgb(const uint8_t *p, vs planes[3]) {
    typedef int8_t block __attribute__((vector_size(16)));
    const block place = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    __m256i blocks[3];
    for (int i = 0; i < 3; i++)
        blocks[i] = _mm256_loadu2_m128i((const __m128i *)p + 3 + i, (const __m128i *)p + i);
    TEC_UNROLL
    for (int8_t c = 0; c < 3; c++) {
        __m256i bytes = blocks[0];
        TEC_UNROLL
        for (int8_t i = 1; i < 3; i++)
            bytes = _mm256_blendv_epi8(bytes, blocks[i],
                                       _mm256_broadcastsi128_si256((__m128i)((place + i) % 3 == c)));
        planes[c] =
            (vs)_mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256((__m128i)((3 * place + c) & 15)));
    }
}
