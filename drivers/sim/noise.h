/* Repeatable randomness over the plane, for textures. */
#ifndef TEC_SIM_NOISE_H
#define TEC_SIM_NOISE_H

#include "base/base.h"

static inline int floor_int(double v) {
    return (int)v - (v < (int)v);
}

/** A number in [0, 1) for each cell of a grid. */
static inline double chance(int x, int y, int seed) {
    uint32_t h = (uint32_t)x * 0x8da6b343U + (uint32_t)y * 0xd8163841U + (uint32_t)seed * 0xcb1ab31fU;
    h = (h ^ h >> 15) * 0x2c1b3c6dU;
    h = (h ^ h >> 13) * 0x297a2d39U;
    return (int)(h >> 8) * 0x1p-24;
}

/** Rises smoothly from 0 to 1 as t does. */
static inline double smoothstep(double t) {
    return t * t * (3 - 2 * t);
}
/** The same, and level outside. */
static inline double ease(double t) {
    return smoothstep(tec_clamp(t, 0, 1));
}

/** Smooth noise in -1..1, with features one unit wide. */
static inline double noise(double x, double y, int seed) {
    const int i = floor_int(x), j = floor_int(y);
    const double s = smoothstep(x - i), t = smoothstep(y - j);
    const double low = chance(i, j, seed) * (1 - s) + chance(i + 1, j, seed) * s;
    const double high = chance(i, j + 1, seed) * (1 - s) + chance(i + 1, j + 1, seed) * s;
    return 2 * (low + t * (high - low)) - 1;
}

#endif
