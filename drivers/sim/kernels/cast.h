/* The loops over the rays of a view. */
#ifndef TEC_SIM_CAST_H
#define TEC_SIM_CAST_H

#include "sim/kernels/draw.h"

typedef struct {
    /** Finds the beams of one tile, and returns bounds on them all. */
    sim_bundle (*bound)(sim_beams *beams, const sim_rays rays[SIM_TILE_BLOCKS]);
    /** Multiplies the rays in row y of each tile by turns[y]. None is turned past 89.4 degrees. */
    void (*turn_rows)(sim_rays *out, const sim_rays *rays, int tiles, const mat3 turns[SIM_TILE]);
    /** Follows the rays of one tile from `eye` to the nearest panel or the dome, and gives those points' rays
     *  from the origin. */
    void (*meet_relief)(sim_rays out[SIM_TILE_BLOCKS], const sim_rays rays[SIM_TILE_BLOCKS], vec3 eye,
                        const sim_sight *panels, int count);
} sim_cast_kernels;

TEC_DECLARE_KERNELS(sim_cast_kernels);

#endif
