/* Rodemann's W: for each pixel, the relative move that brings it into the fovea. */
#ifndef TEC_MOTOR_MAP_H
#define TEC_MOTOR_MAP_H

#include "base/base.h"

typedef struct {
    tec_map pan, tilt; /* Degrees. */
    float *weights;    /* A row of scratch. */
    /* J, the move per px of x and of y, and the fading sums that it is fitted from. */
    tec_pose per_x, per_y;
    double xx, xy, yy;
    tec_pose x_move, y_move;
} tec_motor_map;

/** A map of random moves. Check the arena before using it. */
tec_motor_map tec_motor_map_new(tec_arena *arena, int width, int height, uint64_t seed);

/** W at a point, interpolated. Within `margin` px of the border and beyond it, W is continued by J. */
tec_pose tec_motor_map_read(const tec_motor_map *map, tec_point point, double margin);

/** Refits J with one more sample: `move` centered what lay `offset` from the fovea. In a direction that the
 *  recent samples span by less than `ridge` px, J stays near what it was. */
void tec_motor_map_fit_slope(tec_motor_map *map, tec_point offset, tec_pose move, double weight,
                             double ridge);

/** Eq. 2: W(p) += rate exp(-|p - center|^2 / sigma^2) (move + J (p - center) - W(p)). */
void tec_motor_map_pull(tec_motor_map *map, tec_point center, tec_pose move, double rate, double sigma);

#endif
