/* Blocks are drawn a batch at a time, in two passes: find the texels, then fetch and blend them. Plain loads
 * need no gather instruction. Colors are blended two at a time in 16-bit lanes, with weights in 256ths. */
#include "sim/kernels/rows.h"

typedef uint16_t vw __attribute__((vector_size(TEC_LANES * 4)));
typedef double vpairs __attribute__((vector_size(TEC_LANES * 4))); /* Of texels. They are only moved. */

enum { BATCH = 32, LEAD = 6 /* blocks */ };

/* For each pixel of a block: the top left of its four texels, and the weights of those to the right and
 * below. */
typedef struct {
    uint32_t offsets[SIM_BLOCK_AREA];
    vw right[BLOCK_VECTORS], below[BLOCK_VECTORS];
} footprint;

/* Texels and their neighbors to the right. */
typedef struct {
    vw left, right;
} neighbors;

/* The rays that show anything of a picture have a positive product with every edge. Each is scaled so that
 * the product changes no more than the ray's x and y do. */
typedef struct {
    float x[SIM_SIDES], y[SIM_SIDES], z[SIM_SIDES];
} outline;

TEC_INLINE outline outline_of(const mat3 *to_texel, const sim_picture *picture) {
    const row u = narrow(to_texel->x), v = narrow(to_texel->y), w = narrow(to_texel->z);
    outline edges;
    _Pragma("GCC unroll 1") /* So that it is vectorized across the sides. */
        for (int i = 0; i < SIM_SIDES; i++) {
        const float along_u = SIM_INWARD_U[i], along_v = SIM_INWARD_V[i],
                    start = (float)sim_side_start(picture, i);
        const float x = along_u * u.x + along_v * v.x - start * w.x,
                    y = along_u * u.y + along_v * v.y - start * w.y;
        const float scale = 1 / (fabsf(x) + fabsf(y) + 1e-20F);
        edges.x[i] = scale * x;
        edges.y[i] = scale * y;
        edges.z[i] = scale * (along_u * u.z + along_v * v.z - start * w.z);
    }
    return edges;
}

TEC_INLINE sim_block_set blocks_within(const outline *edges, const sim_beams *beams) {
    static const float BITS[SIM_TILE_BLOCKS] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    vf bits = {};
    TEC_UNROLL
    for (int i = 0; i < SIM_TILE_BLOCKS; i += TEC_LANES) {
        const vf x = vload(beams->x + i), y = vload(beams->y + i);
        vf depth = {};
        TEC_UNROLL
        for (int side = 0; side < SIM_SIDES; side++)
            depth = vmin(depth, project((row){edges->x[side], edges->y[side], edges->z[side]}, x, y));
        bits += vkeep(depth >= -beams->radius, vload(BITS + i));
    }
    return (sim_block_set)vsum(bits);
}

static int find_blocks(int *blocks, const sim_canvas *canvas, const int *tiles, int count,
                       const mat3 *to_texel, const sim_picture *picture) {
    const outline edges = outline_of(to_texel, picture);
    int found = 0;
    for (int first = 0; first < count; first += BATCH) {
        const int size = tec_min(BATCH, count - first);
        sim_block_set sets[BATCH]; /* All are worked out before any branch depends on one. */
        for (int i = 0; i < size; i++)
            sets[i] =
                canvas->open[tiles[first + i]] & blocks_within(&edges, &canvas->beams[tiles[first + i]]);
        for (int i = 0; i < size; i++)
            found += sim_list_blocks(blocks + found, tiles[first + i], sets[i]);
    }
    return found;
}

TEC_INLINE vw in_both_halves(vu v) {
    return (vw)(v | v << 16);
}

/* Positions outside the picture, and NaN, fall on its rim. */
TEC_INLINE vu on_picture(vf position, int size) {
    return (vu)vtruncate(vmin(vmax(position, (vf){}), vsplat((float)(size - 1) * 256 - 1)));
}

/* The position is in 256ths of a texel, with a half added so that it rounds. */
TEC_INLINE void locate(footprint *found, int vector, vf u, vf v, int width, int height) {
    const vu x = on_picture(u, width), y = on_picture(v, height), offsets = (y >> 8) * width + (x >> 8);
    memcpy(found->offsets + vector * TEC_LANES, &offsets, sizeof offsets);
    found->right[vector] = in_both_halves(x & 255);
    found->below[vector] = in_both_halves(y & 255);
}

/* The pairs of texels at the first two of every four offsets. */
TEC_INLINE vf fetch_pairs(const uint32_t *texels, const uint32_t *offsets) {
    vpairs pairs = {};
    TEC_UNROLL
    for (int i = 0; i < TEC_LANES / 2; i++) {
        double pair;
        memcpy(&pair, texels + offsets[i / 2 * 4 + i % 2], sizeof pair);
        pairs[i] = pair;
    }
    return (vf)pairs;
}

/* The lanes of two such vectors that hold the left texels (0) or the right ones (1). No texel leaves its
 * group of four lanes, so that one shuffle gathers them. */
#define SIDE_OF_4(i) (i), (i) + 2, TEC_LANES + (i), TEC_LANES + (i) + 2
#define SIDE_OF_8(i) SIDE_OF_4(i), SIDE_OF_4((i) + 4)
#define SIDE_OF_16(i) SIDE_OF_8(i), SIDE_OF_8((i) + 8)
#define SIDE_OF_LANES(lanes, i) SIDE_OF_##lanes(i)
#define SIDE_OF(lanes, i) SIDE_OF_LANES(lanes, i)

TEC_INLINE neighbors fetch(const uint32_t *texels, const uint32_t *offsets) {
    const vf first = fetch_pairs(texels, offsets), second = fetch_pairs(texels, offsets + 2);
    return (neighbors){(vw)__builtin_shufflevector(first, second, SIDE_OF(TEC_LANES, 0)),
                       (vw)__builtin_shufflevector(first, second, SIDE_OF(TEC_LANES, 1))};
}

TEC_INLINE vu blend_behind(vu front, neighbors upper, neighbors lower, vw right, vw below) {
    const vw lower_right = (right * below + 128) >> 8, lower_left = below - lower_right;
    const vw upper_right = right - lower_right, upper_left = 256 - right - lower_left;
    const vw red_blue = (upper.left & 255) * upper_left + (upper.right & 255) * upper_right +
                        (lower.left & 255) * lower_left + (lower.right & 255) * lower_right + 128;
    const vw green_opacity = (upper.left >> 8) * upper_left + (upper.right >> 8) * upper_right +
                             (lower.left >> 8) * lower_left + (lower.right >> 8) * lower_right + 128;
    const vw clear = in_both_halves(256 - (front >> 24)); /* So an opaque texel fills up to 255 exactly. */
    return front + (vu)(((red_blue >> 8) * clear) >> 8 | (((green_opacity >> 8) * clear) & 0xff00));
}

/* Pictures do not fit in the cache. The ends of a block's rows lead to nearly all the lines that it needs. */
TEC_INLINE void prefetch(const footprint *found, const uint32_t *texels, int width) {
    TEC_UNROLL
    for (int y = 0; y < SIM_BLOCK; y++)
        __builtin_prefetch(texels + found->offsets[y * SIM_BLOCK + (y % 2 ? 0 : SIM_BLOCK - 1)]);
    __builtin_prefetch(texels + width + found->offsets[SIM_BLOCK_AREA - 1]);
    __builtin_prefetch(texels + width + found->offsets[SIM_BLOCK]);
}

static void blend_blocks(const sim_canvas *canvas, const int *blocks, int count, const footprint *found,
                         const sim_picture *picture) {
    const uint32_t *texels = picture->texels, *texels_below = texels + picture->width;
    sim_block *drawn = canvas->blocks;
    sim_block_set *open = canvas->open;
    for (int i = 0; i < count; i++) {
        const unsigned block = blocks[i];
        vu common = ~(vu){};
        TEC_UNROLL
        for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const uint32_t *offsets = found[i].offsets + vector * TEC_LANES;
            uint32_t *pixels = drawn[block].pixels + vector * TEC_LANES;
            vu sum;
            memcpy(&sum, pixels, sizeof sum);
            sum = blend_behind(sum, fetch(texels, offsets), fetch(texels_below, offsets),
                               found[i].right[vector], found[i].below[vector]);
            memcpy(pixels, &sum, sizeof sum);
            common &= sum;
        }
        open[block / SIM_TILE_BLOCKS] &= ~(!vany(common >> 24 != 255) << block % SIM_TILE_BLOCKS);
    }
}

static void draw_card(const sim_canvas *canvas, const int *blocks, int count, const mat3 *to_texel,
                      const sim_picture *picture) {
    const row to_u = narrow(times(to_texel->x, 256)), to_v = narrow(times(to_texel->y, 256));
    const row to_w = narrow(to_texel->z);
    const int width = picture->width, height = picture->height;
    for (; count > 0; blocks += BATCH, count -= BATCH) {
        footprint found[BATCH];
        for (int i = 0; i < tec_min(count, BATCH); i++) {
            const sim_rays *rays = &canvas->rays[blocks[i]],
                           *later = &canvas->rays[blocks[tec_min(i + LEAD, count - 1)]];
            __builtin_prefetch(later->x);
            __builtin_prefetch(later->y);
            TEC_UNROLL
            for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
                const vf x = vload(rays->x + vector * TEC_LANES), y = vload(rays->y + vector * TEC_LANES);
                const vf scale =
                    1 / vmax(project(to_w, x, y), vsplat(1e-20F)); /* What is behind lands far out. */
                locate(&found[i], vector, project(to_u, x, y) * scale + 0.5F,
                       project(to_v, x, y) * scale + 0.5F, width, height);
            }
            prefetch(&found[i], picture->texels, width);
            __builtin_prefetch(&canvas->blocks[blocks[i]]);
        }
        blend_blocks(canvas, blocks, tec_min(count, BATCH), found, picture);
    }
}

/* Within 1e-5 rad: Abramowitz and Stegun 4.4.47 on the first octant. */
TEC_INLINE vf vatan2(vf y, vf x) {
    const vf t = vmin(vabs(x), vabs(y)) / vmax(vmax(vabs(x), vabs(y)), vsplat(1e-20F)), s = t * t;
    vf angle = t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
    angle = vselect(vabs(y) > vabs(x), (float)(TEC_PI / 2) - angle, angle);
    angle = vselect(x < 0, (float)TEC_PI - angle, angle);
    return vselect(y < 0, -angle, angle);
}

static void draw_panorama(const sim_canvas *canvas, const int *blocks, int count, const mat3 *to_world,
                          const sim_picture *picture) {
    const row right = narrow(to_world->x), up = narrow(to_world->y), ahead = narrow(to_world->z);
    const int width = picture->width, height = picture->height;
    const float per_radian = (float)(256 * (height - 2) / TEC_PI);
    const float middle_u = (float)(width - 1) * 128 + 0.5F, middle_v = (float)(height - 1) * 128 + 0.5F;
    for (; count > 0; blocks += BATCH, count -= BATCH) {
        footprint found[BATCH];
        for (int i = 0; i < tec_min(count, BATCH); i++) {
            const sim_rays *rays = &canvas->rays[blocks[i]];
            TEC_UNROLL
            for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
                const vf x = vload(rays->x + vector * TEC_LANES), y = vload(rays->y + vector * TEC_LANES);
                const vf east = project(right, x, y), north = project(ahead, x, y);
                const vf latitude = vatan2(project(up, x, y), vsqrt(east * east + north * north));
                locate(&found[i], vector, middle_u + per_radian * vatan2(east, north),
                       middle_v - per_radian * latitude, width, height);
            }
            prefetch(&found[i], picture->texels, width);
            __builtin_prefetch(&canvas->blocks[blocks[i]]);
        }
        blend_blocks(canvas, blocks, tec_min(count, BATCH), found, picture);
    }
}

TEC_DEFINE_KERNELS(sim_draw_kernels) = {find_blocks, draw_card, draw_panorama};
