/* A row of a matrix, for kernels that multiply rays by it. */
#ifndef TEC_SIM_ROWS_H
#define TEC_SIM_ROWS_H

#include "kernels/vector.h"
#include "sim/kernels/draw.h"

static_assert(SIM_BLOCK_AREA % TEC_LANES == 0 && SIM_TILE_BLOCKS % TEC_LANES == 0);

enum { BLOCK_VECTORS = SIM_BLOCK_AREA / TEC_LANES };

typedef struct {
    float x, y, z;
} row;

TEC_INLINE row narrow(vec3 v) {
    return (row){(float)v.x, (float)v.y, (float)v.z};
}

/** m . (x, y, 1) */
TEC_INLINE vf project(row m, vf x, vf y) {
    return m.x * x + (m.y * y + m.z);
}

#endif
