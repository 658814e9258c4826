/* The loops behind features/stereo.h, in 16-bit integers. */
#ifndef TEC_STEREO_KERNELS_H
#define TEC_STEREO_KERNELS_H

#include "base/base.h"
#include "base/isa.h"

enum {
    TEC_STEREO_LANES = 2 * TEC_MAX_LANES,
    TEC_EDGE_ZERO = 32,     /* Edges are stored as 1..63. */
    TEC_EDGE_OUTSIDE = 96,  /* Left of the right image: matches nothing. */
    TEC_COST_NONE = 0x3fff, /* Above any cost of a window up to 13 px wide. */
};

/** Every row has a margin before and after it, as wide as the largest disparity and the radius. */
typedef struct {
    int width, stride, count, radius;
    float uniqueness, leftover, margin;
    int16_t
        *columns;   /* Per disparity, the window's column sums. Row `count` sums the left edges' strength. */
    int16_t *costs; /* Per disparity, the window's cost. */
    int16_t *choice, *lowest; /* Per left pixel, the best disparity and its cost. */
    int16_t *right_choice;
} tec_stereo_state;

typedef struct {
    const int16_t *left, *right;
} tec_edge_rows;

typedef struct {
    /** The clipped horizontal Sobel of rows[0], in gray levels. */
    void (*edge_row)(int16_t *out, float *const *rows, int width);
    /** Adds a row's differences to the column sums, and takes out another's if there is one. */
    void (*slide_columns)(const tec_stereo_state *state, tec_edge_rows added, const tec_edge_rows *removed);
    void (*match_row)(const tec_stereo_state *state, float *disparity, float *known);
    /** filled = (2p + prior * filled) / (q + prior), over whole vectors. The 2 turns px of level 1 into px.
     */
    void (*fill_holes)(float *filled, const float *p, const float *q, float prior, int n);
} tec_stereo_kernels;

TEC_DECLARE_KERNELS(tec_stereo_kernels);

#endif
