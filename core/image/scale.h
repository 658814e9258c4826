/* Multiplying a map in place, which cannot fail. */
#ifndef TEC_SCALE_H
#define TEC_SCALE_H

#include "base/base.h"

static inline void tec_map_scale(const tec_map *map, float gain) {
    tec_map out = *map;
    tec_error unused;
    tec_map_combine(&out, (tec_operand){.map = map}, TEC_MULTIPLY, (tec_operand){.number = gain}, &unused);
}

#endif
