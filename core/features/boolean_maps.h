/* Many black-and-white maps of one size, packed so that one instruction works on a pixel of them all. */
#ifndef TEC_BOOLEAN_MAPS_H
#define TEC_BOOLEAN_MAPS_H

#include "base/base.h"

enum { TEC_BOOLEAN_PLANES = 6, TEC_BOOLEAN_LEVELS = 16 };

/** A pixel: bit l of lane p is map l of plane p. The spare lanes stay 0. */
typedef uint16_t tec_bits __attribute__((vector_size(16)));

typedef struct {
    tec_bits *pixels, *scratch; /* Rows are packed. */
    int width, height;
} tec_boolean_maps;

/** One number for each map. */
typedef struct {
    float of[TEC_BOOLEAN_PLANES][TEC_BOOLEAN_LEVELS];
} tec_per_map;

tec_boolean_maps tec_boolean_maps_new(tec_arena *arena, int width, int height);

/** Map l of the plane becomes white where `values` is at least first + l step. */
void tec_boolean_threshold(const tec_boolean_maps *maps, int plane, const tec_map *values, float first,
                           float step);

/** Blackens every 4-connected white region that touches the border. */
void tec_boolean_keep_surrounded(const tec_boolean_maps *maps);

/** Whitens the eight neighbors of each white pixel. */
void tec_boolean_dilate(const tec_boolean_maps *maps);

/** The white pixels of each map. */
tec_per_map tec_boolean_areas(const tec_boolean_maps *maps);

/** out = the sum of the maps times their weights. */
void tec_boolean_sum(const tec_map *out, const tec_boolean_maps *maps, const tec_per_map *weights);

#endif
