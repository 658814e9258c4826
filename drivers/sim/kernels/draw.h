/* The loops that draw a view. It is kept as square blocks of pixels, each a whole number of vectors, so no
 * loop has a tail. A tile is a square of blocks that follow each other in memory. All run row by row. */
#ifndef TEC_SIM_DRAW_H
#define TEC_SIM_DRAW_H

#include "base/isa.h"
#include "sim/scene.h"

enum { SIM_BLOCK = 4, SIM_BLOCK_AREA = SIM_BLOCK * SIM_BLOCK };
enum { SIM_TILE = 16, SIM_TILE_SIDE = SIM_TILE / SIM_BLOCK, SIM_TILE_BLOCKS = SIM_TILE_SIDE * SIM_TILE_SIDE };

/** Some of a tile's blocks, a bit for each. */
typedef uint16_t sim_block_set;

/** In the format of texels. */
typedef struct {
    uint32_t pixels[SIM_BLOCK_AREA];
} sim_block;

/** Pixel i of a block looks along (x[i], y[i], 1). */
typedef struct {
    float x[SIM_BLOCK_AREA], y[SIM_BLOCK_AREA];
} sim_rays;

/** The rays of block i of a tile lie within `radius` of x[i], and of y[i]. */
typedef struct {
    float x[SIM_TILE_BLOCKS], y[SIM_TILE_BLOCKS], radius;
} sim_beams;

/** Bounds on the x and y of some rays. */
typedef struct {
    double left, right, bottom, top;
} sim_bundle;

/** A card as an eye sees it, in terms of the eye's own rays. */
typedef struct {
    mat3 to_texel;
    vec3 nearness; /* Ray r meets the card at r / (nearness . r). */
} sim_sight;

/** A view that is being drawn. */
typedef struct {
    sim_block *blocks;
    const sim_rays *rays;   /* For each block. */
    const sim_beams *beams; /* For each tile. */
    sim_block_set *open;    /* For each tile: the blocks that are not yet opaque. */
} sim_canvas;

/** The block that holds a pixel, in a view of so many tiles a row. */
static inline int sim_block_at(int x, int y, int columns) {
    return (y / SIM_TILE * columns + x / SIM_TILE) * SIM_TILE_BLOCKS +
           y % SIM_TILE / SIM_BLOCK * SIM_TILE_SIDE + x % SIM_TILE / SIM_BLOCK;
}

/** Lists the numbers of a tile's blocks, and returns how many. */
static inline int sim_list_blocks(int *list, int tile, sim_block_set blocks) {
    int count = 0;
    for (unsigned rest = blocks; rest; rest &= rest - 1)
        list[count++] = tile * SIM_TILE_BLOCKS + __builtin_ctz(rest);
    return count;
}

/** Draws a picture, interpolated bilinearly, behind what some blocks hold. Closes those that are now opaque.
 */
typedef void sim_drawing(const sim_canvas *canvas, const int *blocks, int count, const mat3 *matrix,
                         const sim_picture *picture);

typedef struct {
    /** Lists the open blocks of some tiles in which a card may show, and returns how many. */
    int (*find_blocks)(int *blocks, const sim_canvas *canvas, const int *tiles, int count,
                       const mat3 *to_texel, const sim_picture *picture);
    sim_drawing *draw_card;     /* Ray r shows texel (u / w, v / w), where (u, v, w) = matrix r. */
    sim_drawing *draw_panorama; /* Ray r has the direction matrix r. */
} sim_draw_kernels;

TEC_DECLARE_KERNELS(sim_draw_kernels);

#endif
