/* Pyramids that are filled a row at a time, so that a level nobody reads later never leaves the cache. */
#ifndef TEC_PYRAMID_H
#define TEC_PYRAMID_H

#include "base/base.h"

/** The filter from one level to the next. Pixel i of the next level lies between pixels 2i and 2i + 1. */
typedef enum {
    TEC_HALVE,  /* [1 5 10 10 5 1] / 32 */
    TEC_WINDOW, /* A Gaussian of 2.4 px, cut to eight taps, which leaves it 1.9 px. */
} tec_reduction;

/** Rows that may be addressed above and below a level. */
enum { TEC_LEVEL_MARGIN = 6 };

typedef struct {
    tec_map map;  /* In a level that is not kept, only its size is of use. */
    float **rows; /* Padded. Beyond the edges they are the mirrored rows. */
    tec_reduction reduction;
    float *scratch; /* nullptr in the last level. */
    bool is_kept;
} tec_level;

/** Levels 0 to `last`, each half the size of the one before, rounded up. Levels before `first_kept` hold
 *  only the few rows that the next one needs. */
tec_level *tec_pyramid_new(tec_arena *arena, int width, int height, int first_kept, int last,
                           tec_reduction reduction);

/** Says that row y of the level has been written, and passes on what follows from it. Rows go in order. */
void tec_pyramid_push(const tec_level *level, int y);

/** Fills a pyramid from a map of its size. */
void tec_pyramid_load(const tec_level *level, const tec_map *map);

#endif
