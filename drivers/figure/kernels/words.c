#include "figure/kernels/words.h"

#include "kernels/vector.h"

typedef uint8_t sixteen_bytes __attribute__((vector_size(16), aligned(1)));

static void from_rgb(uint32_t *out, const uint8_t *in, int n) {
    for (; n >= TEC_LANES; n -= TEC_LANES, in += 3 * TEC_LANES, out += TEC_LANES) {
        const vu rgb = (vu)vload_rgb(in);
        const vu words = 0xff000000 | rgb << 16 | (rgb & 0xff00) | rgb >> 16;
        memcpy(out, &words, sizeof words);
    }
    for (; n > 0; n--, in += 3)
        *out++ = 0xff000000 | in[0] << 16 | in[1] << 8 | in[2];
}

/* Four pixels a step. The last four bytes stored belong to later pixels, which overwrite them. */
static void to_rgb(uint8_t *out, const uint32_t *in, int n) {
    for (; n >= 6; n -= 4, in += 4, out += 12) {
        const sixteen_bytes v = *(const sixteen_bytes *)in;
        *(sixteen_bytes *)out =
            __builtin_shufflevector(v, v, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0);
    }
    for (; n > 0; n--, in++)
        for (int shift = 16; shift >= 0; shift -= 8)
            *out++ = (uint8_t)(*in >> shift);
}

TEC_DEFINE_KERNELS(tec_word_kernels) = {from_rgb, to_rgb};
