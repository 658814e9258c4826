/* The loops on image/plane.h: filling a plane, and the filters that keep every second sample. Output (x, y)
 * lies between inputs 2x and 2x + 1 of rows 2y and 2y + 1. Rows of floats are padded. */
#ifndef TEC_PLANE_KERNELS_H
#define TEC_PLANE_KERNELS_H

#include "base/isa.h"
#include "image/plane.h"

enum { TEC_ANGLES = 4, TEC_GABOR_PAIRS = 6, TEC_GABOR_ROWS = 5 };

/** Rows to fill, of planes of one size. Those of the colors, or the intensity's, may be nullptr. */
typedef struct {
    int16_t *rgb[3], *intensity;
    int width, odd;
} tec_plane_rows;

/** Tap k is k + 0.5 px from the center. It is in 1/32768, and repeated in every lane. */
typedef struct {
    int16_t tap[TEC_GABOR_PAIRS][2 * TEC_MAX_LANES];
} tec_gabor_filter;

typedef struct {
    tec_gabor_filter envelope, axis_cos, axis_sin, diagonal_cos, diagonal_sin;
    tec_gabor_filter diagonal_mean; /* The envelope, times the diagonal filter's response to 1. */
} tec_gabor_taps;

typedef struct {
    void (*from_bytes)(const tec_plane_rows *out, const uint8_t *pixels, int channels);
    /** From floats in 0..255. */
    void (*from_colors)(const tec_plane_rows *out, const float *const rgb[3]);
    /** Row y of a plane, from floats in 0..1. */
    void (*from_intensity)(const tec_fixed_plane *plane, int y, const float *in);
    /** [1 5 10 10 5 1] / 32, times `gain`, plus `offset`. `scratch` is a row like the plane's. */
    void (*halve_plane)(float *out, const tec_fixed_plane *plane, int y, float gain, float offset,
                        int16_t *scratch);
    /** Twice the magnitude of the complex response at each angle. `scratch` has TEC_GABOR_ROWS rows, at least
     *  as wide as the plane's. */
    void (*gabor_row)(float *const out[TEC_ANGLES], const tec_fixed_plane *plane, int y,
                      const tec_gabor_taps *taps, const tec_fixed_plane *scratch);
} tec_plane_kernels;

TEC_DECLARE_KERNELS(tec_plane_kernels);

#endif
