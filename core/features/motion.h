/* How fast things move against the background, in working px per frame.
 *
 * The background's flow g is the median over the textured pixels, or over those that move as the head's
 * turn predicts. With E(f) the windowed squared residual
 * after warping by f, plus what noise and interpolation leave anyway, the feature is
 *
 *     |flow - g| * clamp(2 - 4 E(flow) / E(g), 0, 1)
 *
 * so a flow counts only where it explains the images far better than the background's does. */
#ifndef TEC_MOTION_H
#define TEC_MOTION_H

#include "features/feature.h"
#include "features/flow.h"

typedef struct {
    tec_flow flow;
    tec_level *current, *previous, *residual;
    bool has_previous, is_expected;
    tec_point expected; /* The background's flow in the next frame, if the head's turn is known. */
    tec_map textured_u, textured_v, speed;
    tec_feature feature;
} tec_motion;

/** The size is that of level 1. */
void tec_motion_init(tec_motion *motion, tec_arena *arena, int width, int height);
/** Takes the next frame's intensity at level 1. Without a previous frame, nothing moves. */
void tec_motion_update(tec_motion *motion, const tec_map *intensity);

#endif
