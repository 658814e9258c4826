/* Finds where the fovea of the view after a saccade lay in the view before it (Eq. 1 and 4, D1 and D4). */
#ifndef TEC_MATCHER_H
#define TEC_MATCHER_H

#include "saccade/overlap.h"
#include "tectum.h"

typedef struct {
    double scale; /* Px per px of the paper's 348x256 image. */
    tec_box fovea;
    tec_map scores;
    tec_overlap overlap;
} tec_matcher;

typedef struct {
    tec_point offset;  /* From the fovea, px. */
    double score;      /* c_max */
    double count;      /* N: the match itself and its rivals. */
    const char *doubt; /* Why it cannot be trusted, or nullptr. */
} tec_match;

/** `patch` is in px of the paper's image. Check the arena before using it. */
tec_matcher tec_matcher_new(tec_arena *arena, int width, int height, int patch);

tec_status tec_matcher_find(tec_matcher *matcher, tec_correlator *correlator, const tec_saccade *saccade,
                            const tec_rodemann_settings *settings, tec_match *match, tec_error *err);

#endif
