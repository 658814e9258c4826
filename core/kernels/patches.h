/* The loops that find and follow small patches. Maps are padded as by tec_arena_map. */
#ifndef TEC_KERNELS_PATCHES_H
#define TEC_KERNELS_PATCHES_H

#include "base/isa.h"
#include "tectum.h"

enum { TEC_BLOCK = 8 };

/** Sums, and sums of products, of x and y, the central differences of a picture, and t, its change. */
enum { TEC_X, TEC_Y, TEC_T, TEC_XX, TEC_XY, TEC_YY, TEC_XT, TEC_YT, TEC_TT, TEC_MOMENTS };
typedef float tec_block_moments[TEC_MOMENTS];

/** Sample (i, j) lies at origin + i across + j down. */
typedef struct {
    tec_point origin, across, down;
} tec_lattice;

typedef struct {
    /** (a, b) becomes ((a + b) / 2, b - a). */
    void (*mean_and_change)(const tec_map *a, const tec_map *b);
    /** The moments of `count` blocks in a row, the first with its top left at (x, y). */
    void (*block_moments)(tec_block_moments *out, int count, const tec_map *picture, const tec_map *change,
                          int x, int y);
    /** Fills `out` by linear interpolation in `in`, which is at least 2x2 and continues its edges. */
    void (*sample)(const tec_map *out, const tec_map *in, const tec_lattice *lattice);
    /** 1 / sqrt(floor + the sum of squared deviations) of each side x side window, by its top left. */
    void (*inverse_norms)(const tec_map *out, const tec_map *in, int side, float floor);
    /** out = factors times the dot product of `patch` with each window, by its top left. */
    void (*correlate)(const tec_map *out, const tec_map *in, const tec_map *patch, const tec_map *factors);
    /** The first of the highest values. */
    float (*highest)(const tec_map *in, int *x, int *y);
    /** These two take whole vectors. */
    float (*dot)(const float *a, const float *b, int n);
    void (*add_scaled)(float *out, const float *in, float factor, int n);
} tec_patch_kernels;

TEC_DECLARE_KERNELS(tec_patch_kernels);

#endif
