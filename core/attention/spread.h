/* The extent of the thing at a point, by spreading from there. Everything is in samples of the fine level. */
#ifndef TEC_SPREAD_H
#define TEC_SPREAD_H

#include "features/channels.h"

typedef struct {
    tec_map contrast;
    int32_t *queue;
    uint8_t *reached;
} tec_spreader;

tec_spreader tec_spreader_new(tec_arena *arena, int width, int height);

/** Spreads over what differs from the surroundings in intensity or color. Where that finds no bounded thing,
 *  as for one that only its motion shows, it spreads over `saliency` instead. */
tec_box tec_spread(const tec_spreader *spreader, const tec_channels *channels, const tec_map *saliency,
                   tec_point point);

#endif
