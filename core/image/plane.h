/* A picture in 16-bit fixed point, laid out for filters that keep every second sample: each row holds its
 * even samples and its odd samples apart, both with mirrored margins. */
#ifndef TEC_PLANE_H
#define TEC_PLANE_H

#include "base/base.h"

enum {
    TEC_PLANE_MARGIN = 3, /* Samples beside each half of a row. Twice as many rows lie above and below. */
    TEC_PLANE_GRAY_LEVEL = 32,                       /* In a plane of one color. */
    TEC_PLANE_UNIT = 3 * 255 * TEC_PLANE_GRAY_LEVEL, /* Intensity I is stored as (I - 0.5) times this. */
};

typedef struct {
    int width, height; /* The width is even. */
    int odd;           /* How far a row's odd samples lie from its even ones. */
    int16_t **rows;    /* Each points at sample 0. Beyond the edges they are the mirrored rows. */
} tec_fixed_plane;

/** Only the latest `kept` rows are stored. */
tec_fixed_plane tec_fixed_plane_new(tec_arena *arena, int width, int height, int kept);

#endif
