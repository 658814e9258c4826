/* The loops over the rows of a film, which have SIM_FILM_SLACK bytes to spare. */
#ifndef TEC_SIM_FILM_H
#define TEC_SIM_FILM_H

#include "sim/kernels/draw.h"

enum { SIM_FILM_SLACK = 4 * TEC_MAX_LANES };

typedef struct {
    /** One RGB row: row y of each tile in turn. */
    void (*read_out)(uint8_t *rgb, int tiles, const sim_block *blocks, int y);
    /** out = (1 - 2 weight) middle + weight (before + after), for a weight in 256ths up to a half. */
    void (*smear)(uint8_t *out, const uint8_t *middle, const uint8_t *before, const uint8_t *after, int count,
                  int weight);
    /** out = brightness film + sigma noise. Only `out` ends at `count`. */
    void (*develop)(uint8_t *out, const uint8_t *film, int count, float brightness, const float *noise,
                    float sigma);
} sim_film_kernels;

TEC_DECLARE_KERNELS(sim_film_kernels);

#endif
