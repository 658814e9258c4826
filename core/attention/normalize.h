/* N(): promotes a map with one strong peak over a map with many. With M its maximum and p its 3x3 local
 * maxima divided by M, a map X >= 0 becomes
 *
 *     TEC_NORMALIZE_PEAKS   X / max(M, floor) / sum(p^2)
 *     TEC_NORMALIZE_ITTI    X / max(M, floor) * (1 - mean of the other p >= 0.1)^2
 *
 * The floor keeps a faint map faint. In the first form a map that is high all over is no single peak: the sum
 * is at least that of all (X / M)^2 over 8% of the area. Under Itti's form, two equal objects cancel. */
#ifndef TEC_NORMALIZE_H
#define TEC_NORMALIZE_H

#include "kernels/contrast.h"

typedef struct {
    tec_normalization kind;
    tec_map ring;   /* Stacked rows, for sources that keep none. */
    tec_map maxima; /* Of each block of 2x2 samples. Only Itti's form needs more than a row of them. */
    const float *zeros;
} tec_normalizer;

/** Gives row y of the stacked maps, which must outlast the next three. It may put it in `spare`, and may
 * write on to the next whole number of vectors, and two more. Rows go in order. */
typedef float *tec_stack_source(const void *context, float *spare, int y);

/** The size is that of the largest maps. */
tec_normalizer tec_normalizer_new(tec_arena *arena, tec_normalization kind, int width, int height);

/** Room for stacked maps of this size, and for what a source may write beyond. */
tec_map tec_stack_new(tec_arena *arena, int width, int height);

/** The factor by which N() multiplies each of the stacked maps. */
tec_lanes tec_normalizer_gains(const tec_normalizer *normalizer, tec_stack_source *source,
                               const void *context, int width, int height, const tec_lanes *floors);

/** The same for `count` plain maps of one size. */
void tec_normalizer_map_gains(const tec_normalizer *normalizer, float gains[], const tec_map maps[],
                              int count, float floor);

/** Row y of up to a vector's worth of maps, as a stack. Spare lanes repeat the last map. */
void tec_stack_maps(float *out, const tec_map *const maps[], int count, int y);

#endif
