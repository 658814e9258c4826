/* AVX-512 on a processor with AVX2, for the checks. It is included ahead of each kernel and of base/isa.c.
 * SIMDe stands in for the instructions; those that it lacks are written out from Intel's descriptions. */
#ifndef TEC_EMULATED_AVX512_H
#define TEC_EMULATED_AVX512_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <immintrin.h>
#include <math.h>
#include <simde/x86/avx512.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __builtin_cpu_supports(feature) true

typedef int32_t emulated_ints __attribute__((vector_size(64)));
typedef int16_t emulated_shorts __attribute__((vector_size(32)));
typedef uint8_t emulated_bytes __attribute__((vector_size(16)));

static inline void copy_masked(void *to, const void *from, unsigned mask) {
    for (int i = 0; i < 16; i++)
        if (mask >> i & 1)
            memcpy((char *)to + 4 * i, (const char *)from + 4 * i, 4);
}

static inline __m512i load_masked(unsigned mask, const void *p) {
    __m512i v = {};
    copy_masked(&v, p, mask);
    return v;
}

static inline __m512i round_to_ints(__m512 v) {
    emulated_ints rounded;
    for (int i = 0; i < 16; i++)
        rounded[i] = _mm_cvtss_si32(_mm_set_ss(v[i]));
    return (__m512i)rounded;
}

static inline __m128i saturate_to_bytes(__m512i v) {
    return (__m128i) __builtin_convertvector((emulated_ints)_mm512_min_epu32(v, _mm512_set1_epi32(255)),
                                             emulated_bytes);
}

static inline __m512 gather_floats(__m512i index, const void *p, ptrdiff_t scale) {
    float lanes[16];
    for (int i = 0; i < 16; i++)
        memcpy(&lanes[i], (const char *)p + scale * ((emulated_ints)index)[i], sizeof *lanes);
    return _mm512_loadu_ps(lanes);
}

#undef _mm512_i32gather_ps
#define _mm512_i32gather_ps gather_floats
#define _mm512_maskz_loadu_epi32 load_masked
#define _mm512_maskz_loadu_ps(mask, p) (__m512) load_masked(mask, p)
#define _mm512_mask_storeu_ps(p, mask, v) copy_masked(p, (__m512[]){v}, mask)
#define _mm512_cvtps_epi32 round_to_ints
#define _mm512_cvtusepi32_epi8 saturate_to_bytes
#define _mm512_cvtepi32_ps(v) __builtin_convertvector((emulated_ints)(v), __m512)
#define _mm512_cvtepu8_epi32(v) (__m512i) __builtin_convertvector((emulated_bytes)(v), emulated_ints)
#define _mm512_cvtepi16_epi32(v) (__m512i) __builtin_convertvector((emulated_shorts)(v), emulated_ints)
// NOLINTEND(bugprone-reserved-identifier)

#endif
