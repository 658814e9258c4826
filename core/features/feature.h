/* What a channel hands to center-surround. Level l of a pyramid has pixels of 2^l working pixels. */
#ifndef TEC_FEATURE_H
#define TEC_FEATURE_H

#include "base/base.h"

enum {
    TEC_FINE_LEVEL = 2, /* The finest center. */
    TEC_COARSE_LEVEL = 3,
    TEC_CELL_LEVEL = 4, /* The coarsest center, and the level of the saliency map. */
    TEC_LEVELS = 9,
};

/** It starts at TEC_FINE_LEVEL or, if it has no such detail, at TEC_COARSE_LEVEL. A later level that is
 * nullptr is made by halving the one before it. */
typedef struct {
    const tec_map *levels[TEC_LEVELS];
} tec_feature;

/** The size at `level` of a side that has `size` px at level 0. */
static inline int tec_level_size(int size, int level) {
    return (size + (1 << level) - 1) >> level;
}

#endif
