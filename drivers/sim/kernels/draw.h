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

/** Bounds on the x and y of some rays. */
typedef struct {
    double left, right, bottom, top;
} sim_bundle;

/** A card as an eye sees it, in terms of the eye's own rays. */
typedef struct {
    mat3 to_texel;
    vec3 nearness; /* Ray r meets the card at r / (nearness . r). */
} sim_sight;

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
    sim_bundle (*bound)(const sim_rays *rays);
    /** Multiplies the rays in row y of each tile by turns[y]. None is turned past 89.4 degrees. */
    void (*turn_rows)(sim_rays *out, const sim_rays *rays, int tiles, const mat3 turns[SIM_TILE]);
    /** Follows rays from `eye` to the nearest panel or the dome, and gives those points' rays from the
     * origin. */
    void (*meet_relief)(sim_rays *out, const sim_rays *rays, vec3 eye, const sim_sight *panels, int count);

    /* Rows of a film, which have a tile to spare. */

    /** One RGB row: row y of each tile in turn. */
    void (*read_out)(uint8_t *rgb, int width, const sim_tile *tiles, int y);
    /** out = (1 - 2 weight) middle + weight (before + after) */
    void (*smear)(uint8_t *out, const uint8_t *middle, const uint8_t *before, const uint8_t *after, int count,
                  float weight);
    /** out = brightness film + sigma noise. Only `out` ends at `count`. */
    void (*develop)(uint8_t *out, const uint8_t *film, int count, float brightness, const float *noise,
                    float sigma);
} sim_draw_kernels;

TEC_DECLARE_KERNELS(sim_draw_kernels);

#endif
