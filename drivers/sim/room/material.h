/* What the room's surfaces look like. Colors are as a display shows them, each part in 0..1. */
#ifndef TEC_ROOM_MATERIAL_H
#define TEC_ROOM_MATERIAL_H

#include "sim/noise.h"
#include "sim/space.h"

/** A place on a surface, in meters from its lower left corner. A texel spans du by dv there, and a pattern
 *  leaves out what is finer than that. */
typedef struct {
    double u, v, du, dv;
    double width, height;
    bool level; /* On the top or the bottom of a box. */
} spot;

typedef struct {
    vec3 color;
    double opacity;
} tint;

typedef struct material material;
typedef tint pattern(const material *look, const spot *at);

struct material {
    pattern *draw;
    vec3 color, accent;
    int seed;
    double glow;  /* The share of its light that is its own. */
    double gloss; /* The strength of the highlight on a rounded shape. */
};

/* surfaces.c */
pattern room_plain, room_plaster, room_wood, room_planks, room_bricks, room_wallpaper, room_fabric,
    room_curtain, room_glaze, room_kilim;
/* motifs.c */
pattern room_book, room_leaf, room_frond, room_blossom, room_pennant, room_dial, room_segments, room_shadow,
    room_roundness;
/* art.c */
pattern room_mountains, room_tiles, room_bubbles, room_garden;

static inline vec3 rgb(int hex) {
    return times(xyz(hex >> 16, hex >> 8 & 255, hex & 255), 1.0 / 255);
}
static inline tint opaque(vec3 color) {
    return (tint){color, 1};
}

/** One of the colors that the room is decorated in, for a number in [0, 1). */
static inline vec3 palette(double choice) {
    static const int COLORS[] = {0xb5482f, 0x24466b, 0xe0a93b, 0x2f7470, 0xeadfc8, 0x7c2f35,
                                 0x6f8f56, 0xd9825b, 0x2b2f3a, 0x86aebc, 0xd8c39a, 0xc96a6a};
    return rgb(COLORS[(int)(choice * TEC_COUNT(COLORS))]);
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}
static inline double smaller(double a, double b) {
    return a < b ? a : b;
}
static inline double norm(double x, double y) {
    return sqrt(x * x + y * y);
}
static inline double blur_of(const spot *at) {
    return larger(at->du, at->dv);
}

/** The share of a texel that lies inside a shape, when its center is `depth` inside the edge. */
static inline double inside(double depth, double blur) {
    return tec_clamp(0.5 + depth / blur, 0, 1);
}
/** The share of a texel at x that lies between low and high. */
static inline double between(double x, double low, double high, double blur) {
    return inside(x - low, blur) - inside(x - high, blur);
}

/** Noise with so many features a meter along u and v, which fades as they shrink to a texel. */
static inline double grain(const spot *at, double along_u, double along_v, int seed) {
    const double strength = 2 - 2 * larger(along_u * at->du, along_v * at->dv);
    return strength > 0 ? smaller(strength, 1) * noise(at->u * along_u, at->v * along_v, seed) : 0;
}

/** Three octaves of noise, each turned against the last so that no grid shows. */
static inline double clouds(double x, double y, int seed) {
    return 0.6 * noise(x, y, seed) + 0.35 * noise(1.9 * x + 1.1 * y, 1.9 * y - 1.1 * x, seed + 1) +
           0.2 * noise(2.6 * x - 4.1 * y, 2.6 * y + 4.1 * x, seed + 2);
}

#endif
