/* The simulator's pixel loops. A view is kept as square tiles, each a flat array, so no loop has a tail. */
#ifndef TEC_SIM_DRAW_H
#define TEC_SIM_DRAW_H

#include "base/isa.h"
#include "sim/scene.h"

enum { SIM_TILE = 16, SIM_TILE_AREA = SIM_TILE * SIM_TILE };

/** Pixel i of a tile looks along (x[i], y[i], 1). */
typedef struct {
    float x[SIM_TILE_AREA], y[SIM_TILE_AREA];
} sim_rays;

/** In the format of texels. */
typedef struct {
    uint32_t pixels[SIM_TILE_AREA];
} sim_tile;

typedef struct {
    /** Draws a picture behind what the tile holds: ray r shows texel (u / w, v / w), (u, v, w) = to_texel r,
     *  interpolated bilinearly. Returns whether the whole tile is now opaque. */
    bool (*draw_card)(sim_tile *tile, const sim_rays *rays, const mat3 *to_texel, const sim_picture *picture);
    /** The same for a panorama, in which ray r has the direction to_world r. */
    void (*draw_panorama)(sim_tile *tile, const sim_rays *rays, const mat3 *to_world,
                          const sim_picture *picture);
    /** One RGB row: row y of each tile in turn, plus `sigma` times noise[i] on sample i.
     *  `noise` is read as far as whole tiles reach. */
    void (*read_out)(uint8_t *rgb, int width, const sim_tile *tiles, int y, const float *noise, float sigma);
} sim_draw_kernels;

TEC_DECLARE_KERNELS(sim_draw_kernels);

#endif
