/* Rows of RGB bytes to and from cairo's pixels, which are words 0xAARRGGBB. */
#ifndef TEC_FIGURE_WORDS_H
#define TEC_FIGURE_WORDS_H

#include "base/isa.h"

#include <stdint.h>

typedef struct {
    void (*from_rgb)(uint32_t *out, const uint8_t *in, int n);
    void (*to_rgb)(uint8_t *out, const uint32_t *in, int n);
} tec_word_kernels;

TEC_DECLARE_KERNELS(tec_word_kernels);

#endif
