/* A tile is drawn in three passes: find the texels, fetch them, blend them. Plain loads in a pass of their
 * own need no gather instruction. Colors are blended two at a time in 16-bit lanes, with weights in 256ths.
 */
#include "sim/kernels/draw.h"

#include "kernels/vector.h"

typedef uint16_t vw __attribute__((vector_size(TEC_LANES * 4)));

enum { VECTORS = SIM_TILE_AREA / TEC_LANES };

/* The vectors of a tile that a picture can change. For each of their pixels: the top left of its four texels,
 * and the weights of those to the right and below. */
typedef struct {
    int32_t offsets[SIM_TILE_AREA];
    vw right[VECTORS], below[VECTORS];
    int first_pixel[VECTORS];
} footprints;

typedef struct {
    vw red_blue, green_opacity;
} colors;

typedef struct {
    float x, y, z;
} row;

TEC_INLINE vu vload_words(const void *p) {
    vu words;
    memcpy(&words, p, sizeof words);
    return words;
}

TEC_INLINE row narrow(vec3 v) {
    return (row){(float)v.x, (float)v.y, (float)v.z};
}
TEC_INLINE vf project(row m, const sim_rays *rays, int i) {
    return m.x * vload(rays->x + i) + (m.y * vload(rays->y + i) + m.z);
}

TEC_INLINE vw in_both_halves(vu v) {
    return (vw)(v | v << 16);
}
TEC_INLINE colors unpack(vu texels) {
    return (colors){(vw)texels & 255, (vw)texels >> 8};
}
TEC_INLINE vw lerp(vw a, vw b, vw weight) {
    return ((a << 8) + 128 + (b - a) * weight) >> 8;
}
TEC_INLINE colors lerp_colors(colors a, colors b, vw weight) {
    return (colors){lerp(a.red_blue, b.red_blue, weight), lerp(a.green_opacity, b.green_opacity, weight)};
}

/* Positions outside the picture, and NaN, fall on its rim. */
TEC_INLINE vi to_256ths(vf position, int size) {
    const vf scaled = position * 256 + 0.5F;
    return vtruncate(vmin(vkeep(scaled > 0, scaled), vsplat((float)(size - 1) * 256 - 1)));
}

TEC_INLINE void locate(footprints *found, int slot, int first_pixel, vf u, vf v, int width, int height) {
    const vi x = to_256ths(u, width), y = to_256ths(v, height), offsets = (y >> 8) * width + (x >> 8);
    memcpy(found->offsets + slot * TEC_LANES, &offsets, sizeof offsets);
    found->right[slot] = in_both_halves((vu)x & 255);
    found->below[slot] = in_both_halves((vu)y & 255);
    found->first_pixel[slot] = first_pixel;
}

TEC_INLINE colors lerp_pairs(const uint64_t *pairs, vw weight) {
    const vf first = (vf)vload_words(pairs), second = (vf)vload_words(pairs + TEC_LANES / 2);
    return lerp_colors(unpack((vu)vevens(first, second)), unpack((vu)vodds(first, second)), weight);
}

static void blend_behind(sim_tile *tile, const footprints *found, int count, const sim_picture *picture) {
    alignas(64) uint64_t upper[VECTORS][TEC_LANES], lower[VECTORS][TEC_LANES];
    const uint32_t *texels = picture->texels, *texels_below = texels + picture->width;
    for (int slot = 0; slot < count; slot++) {
        TEC_UNROLL
        for (int lane = 0; lane < TEC_LANES; lane++) {
            const int offset = found->offsets[slot * TEC_LANES + lane];
            memcpy(&upper[slot][lane], texels + offset, sizeof(uint64_t));
            memcpy(&lower[slot][lane], texels_below + offset, sizeof(uint64_t));
        }
    }
    for (int slot = 0; slot < count; slot++) {
        const vw right = found->right[slot], below = found->below[slot];
        const colors back =
            lerp_colors(lerp_pairs(upper[slot], right), lerp_pairs(lower[slot], right), below);
        uint32_t *pixels = tile->pixels + found->first_pixel[slot];
        const vu front = vload_words(pixels);
        const vw clear =
            in_both_halves(256 - (front >> 24)); /* So an opaque texel fills up to 255 exactly. */
        const vw red_blue = (back.red_blue * clear) >> 8, green_opacity = (back.green_opacity * clear) >> 8;
        const vu sum = front + (vu)(red_blue | green_opacity << 8);
        memcpy(pixels, &sum, sizeof sum);
    }
}

TEC_INLINE vi is_open(vu pixels) {
    return pixels >> 24 != 255;
}

static bool draw_card(sim_tile *tile, const sim_rays *rays, const mat3 *to_texel,
                      const sim_picture *picture) {
    const row to_u = narrow(to_texel->x), to_v = narrow(to_texel->y), to_w = narrow(to_texel->z);
    const int width = picture->width, height = picture->height;
    footprints found;
    int count = 0;
    for (int i = 0; i < SIM_TILE_AREA; i += TEC_LANES) {
        const vf w = project(to_w, rays, i), scale = vkeep(w > 0, 1 / w);
        const vf u = project(to_u, rays, i) * scale, v = project(to_v, rays, i) * scale;
        const vf inset = vmin(vmin(u, (float)(width - 1) - u), vmin(v, (float)(height - 1) - v));
        locate(&found, count, i, u, v, width, height);
        count += vany((inset > 0) & is_open(vload_words(tile->pixels + i)));
    }
    blend_behind(tile, &found, count, picture);

    vu common = ~(vu){};
    for (int i = 0; i < SIM_TILE_AREA; i += TEC_LANES)
        common &= vload_words(tile->pixels + i);
    return !vany(is_open(common));
}

/* Within 1e-5 rad: Abramowitz and Stegun 4.4.47 on the first octant. */
TEC_INLINE vf vatan2(vf y, vf x) {
    const vf t = vmin(vabs(x), vabs(y)) / vmax(vmax(vabs(x), vabs(y)), vsplat(1e-20F)), s = t * t;
    vf angle = t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
    angle = vselect(vabs(y) > vabs(x), (float)(TEC_PI / 2) - angle, angle);
    angle = vselect(x < 0, (float)TEC_PI - angle, angle);
    return vselect(y < 0, -angle, angle);
}

static void draw_panorama(sim_tile *tile, const sim_rays *rays, const mat3 *to_world,
                          const sim_picture *picture) {
    const row right = narrow(to_world->x), up = narrow(to_world->y), ahead = narrow(to_world->z);
    const int width = picture->width, height = picture->height;
    const float per_radian = (float)((height - 2) / TEC_PI);
    const float middle_u = (float)(width - 1) / 2, middle_v = (float)(height - 1) / 2;
    footprints found;
    for (int i = 0; i < SIM_TILE_AREA; i += TEC_LANES) {
        const vf x = project(right, rays, i), y = project(up, rays, i), z = project(ahead, rays, i);
        const vf longitude = vatan2(x, z), latitude = vatan2(y, vsqrt(x * x + z * z));
        locate(&found, i / TEC_LANES, i, middle_u + per_radian * longitude, middle_v - per_radian * latitude,
               width, height);
    }
    blend_behind(tile, &found, VECTORS, picture);
}

static sim_bundle bound(const sim_rays *rays) {
    vf left = vload(rays->x), right = left, bottom = vload(rays->y), top = bottom;
    for (int i = TEC_LANES; i < SIM_TILE_AREA; i += TEC_LANES) {
        left = vmin(left, vload(rays->x + i));
        right = vmax(right, vload(rays->x + i));
        bottom = vmin(bottom, vload(rays->y + i));
        top = vmax(top, vload(rays->y + i));
    }
    return (sim_bundle){-vlargest(-left), vlargest(right), -vlargest(-bottom), vlargest(top)};
}

TEC_INLINE void store_rays(sim_rays *rays, int i, vf x, vf y, vf z) {
    const vf scale = 1 / vmax(z, vsplat(0.01F));
    vstore(rays->x + i, x * scale);
    vstore(rays->y + i, y * scale);
}

static void turn_rows(sim_rays *out, const sim_rays *rays, int tiles, const mat3 turns[SIM_TILE]) {
    for (int y = 0; y < SIM_TILE; y++) {
        const row right = narrow(turns[y].x), up = narrow(turns[y].y), ahead = narrow(turns[y].z);
        for (int tile = 0; tile < tiles; tile++)
            for (int i = y * SIM_TILE; i < (y + 1) * SIM_TILE; i += TEC_LANES)
                store_rays(out + tile, i, project(right, rays + tile, i), project(up, rays + tile, i),
                           project(ahead, rays + tile, i));
    }
}

/* A ray r meets a surface at eye + r / n. On the dome, |n eye + r| = n R gives the nearness n. */
static void meet_relief(sim_rays *out, const sim_rays *rays, vec3 eye, const sim_sight *panels, int count) {
    const row from = narrow(eye);
    const float room = (float)(SIM_DOME_RADIUS * SIM_DOME_RADIUS - dot(eye, eye));
    vf nearness[VECTORS];
    for (int i = 0; i < SIM_TILE_AREA; i += TEC_LANES) {
        const vf x = vload(rays->x + i), y = vload(rays->y + i), outward = project(from, rays, i);
        nearness[i / TEC_LANES] =
            (outward + vsqrt(outward * outward + room * (x * x + y * y + 1))) * (1 / room);
    }
    for (const sim_sight *panel = panels; panel < panels + count; panel++) {
        const row to_u = narrow(panel->to_texel.x), to_v = narrow(panel->to_texel.y);
        const row to_w = narrow(panel->to_texel.z), to_nearness = narrow(panel->nearness);
        for (int i = 0; i < SIM_TILE_AREA; i += TEC_LANES) {
            const vf u = project(to_u, rays, i), v = project(to_v, rays, i), w = project(to_w, rays, i);
            const vi inside = vmin(vmin(u, w - u), vmin(v, w - v)) > 0;
            nearness[i / TEC_LANES] =
                vmax(nearness[i / TEC_LANES], vkeep(inside, project(to_nearness, rays, i)));
        }
    }
    for (int i = 0; i < SIM_TILE_AREA; i += TEC_LANES) {
        const vf n = nearness[i / TEC_LANES];
        store_rays(out, i, vload(rays->x + i) + n * from.x, vload(rays->y + i) + n * from.y, 1 + n * from.z);
    }
}

static void read_out(uint8_t *rgb, int width, const sim_tile *tiles, int y) {
    for (int x = 0; x < width; x += SIM_TILE) {
        const uint32_t *pixels = tiles[x / SIM_TILE].pixels + y * SIM_TILE;
        for (int i = 0; i < SIM_TILE; i++) /* Each pixel overwrites the opacity of the one before. */
            memcpy(rgb + 3 * (x + i), pixels + i, sizeof *pixels);
    }
}

static void smear(uint8_t *out, const uint8_t *middle, const uint8_t *before, const uint8_t *after, int count,
                  float weight) {
    for (int i = 0; i < count; i += TEC_LANES)
        vstore_u8(out + i, (1 - 2 * weight) * vload_u8(middle + i) +
                               weight * (vload_u8(before + i) + vload_u8(after + i)));
}

static void develop(uint8_t *out, const uint8_t *film, int count, float brightness, const float *noise,
                    float sigma) {
    int i = 0;
    for (; i + TEC_LANES <= count; i += TEC_LANES)
        vstore_u8(out + i, brightness * vload_u8(film + i) + sigma * vload(noise + i));
    if (i < count) {
        uint8_t tail[TEC_LANES];
        vstore_u8(tail, brightness * vload_u8(film + i) + sigma * vload(noise + i));
        memcpy(out + i, tail, count - i);
    }
}

TEC_DEFINE_KERNELS(sim_draw_kernels) = {draw_card,   draw_panorama, bound, turn_rows,
                                        meet_relief, read_out,      smear, develop};
