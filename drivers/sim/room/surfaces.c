/* Patterns that cover large areas. None repeats, so that a patch of any of them matches in one place only. */
#include "sim/room/material.h"

tint room_plain(const material *look, const spot *at) {
    return opaque(times(look->color, 1 + 0.025 * grain(at, 14, 14, look->seed)));
}

/* Limewash: cloudy, with marks of the brush. */
tint room_plaster(const material *look, const spot *at) {
    const vec3 wash = mix(look->color, look->accent, 0.5 + 0.6 * clouds(3 * at->u, 3 * at->v, look->seed));
    return opaque(times(wash, 1 + 0.04 * grain(at, 34, 22, look->seed)));
}

/* The grain runs along u. */
static vec3 timber(const material *look, const spot *at, int seed) {
    const double figure = noise(1.6 * at->u, 11 * at->v, seed);
    spot bent = *at;
    bent.v += 0.02 * figure;
    const double streaks = 0.25 * grain(&bent, 3, 48, seed + 1) + 0.16 * grain(&bent, 9, 130, seed + 2);
    return mix(look->color, look->accent, 0.45 + 0.22 * figure + streaks);
}

tint room_wood(const material *look, const spot *at) {
    const spot turned = {.u = at->v, .v = at->u, .du = at->dv, .dv = at->du};
    return opaque(timber(look, at->width >= at->height ? at : &turned, look->seed));
}

/* A cell of a wall or a floor that is laid in staggered courses along u. */
typedef struct {
    int seed;
    double u, v;  /* From its corner. */
    double joint; /* The share of the texel that falls between cells. */
} cell;

static cell laid(const spot *at, double length, double width, double gap, int seed) {
    const int course = floor_int(at->v / width);
    const double shifted = at->u + length * (0.5 * course + 0.45 * chance(course, 0, seed));
    const int index = floor_int(shifted / length);
    const double u = shifted - index * length, v = at->v - course * width;
    const double end = between(smaller(u, length - u), -gap / 2, gap / 2, 1.4 * at->du);
    const double side = between(smaller(v, width - v), -gap / 2, gap / 2, 1.4 * at->dv);
    return (cell){(int)(chance(index, course, seed + 1) * 1e6), u, v, larger(end, side)};
}

tint room_planks(const material *look, const spot *at) {
    const spot turned = {.u = at->v, .v = at->u, .du = at->dv, .dv = at->du};
    const cell plank = laid(&turned, 0.7, 0.115, 0.004, look->seed);
    vec3 color = times(timber(look, &turned, plank.seed),
                       0.83 + 0.29 * chance(0, 0, plank.seed) + 0.05 * grain(&turned, 30, 60, plank.seed));
    const double knot = norm((plank.u - 0.08 - 0.54 * chance(1, 0, plank.seed)) / 1.7,
                             plank.v - 0.03 - 0.055 * chance(2, 0, plank.seed));
    const double size = 0.022 * chance(3, 0, plank.seed);
    color = mix(color, times(look->accent, 0.6), 0.8 * ease((size - knot) / (0.012 + blur_of(at)) + 0.3));
    return opaque(mix(color, times(look->accent, 0.35), plank.joint));
}

tint room_bricks(const material *look, const spot *at) {
    const double rough = grain(at, 45, 45, look->seed);
    const cell brick = laid(at, 0.23, 0.078, 0.011 + 0.004 * rough, look->seed);
    const vec3 mortar = rgb(0xcdbfab);
    vec3 clay = mix(look->color, look->accent, chance(0, 0, brick.seed));
    clay = times(clay,
                 0.82 + 0.3 * chance(1, 0, brick.seed) + 0.07 * rough + 0.08 * grain(at, 13, 20, brick.seed));
    clay = mix(clay, mortar, 0.35 * ease(2 * noise(2.2 * at->u, 3 * at->v, look->seed) - 0.6 + 0.5 * rough));
    clay = times(clay, 0.85 + 0.15 * ease(brick.v / 0.025));
    return opaque(mix(clay, times(mortar, 0.9 + 0.08 * rough), brick.joint));
}

/* Sprigs and berries, strewn one to a cell. */
tint room_wallpaper(const material *look, const spot *at) {
    const double size = 0.17, blur = blur_of(at) / size;
    const int column = floor_int(at->u / size);
    const double shifted = at->v / size + chance(column, 0, look->seed);
    const int row = floor_int(shifted), seed = (int)(chance(column, row, look->seed + 1) * 1e6);
    const double x = at->u / size - column - 0.5, y = shifted - row - 0.5;
    const double lean_x = chance(0, 0, seed) - 0.5, lean_y = chance(1, 0, seed) - 0.3;
    const double scale = (1.05 + 0.5 * chance(2, 0, seed)) / (norm(lean_x, lean_y) + 1e-9);
    const double up = (x * lean_x + y * lean_y) * scale, out = fabs(x * lean_y - y * lean_x) * scale;

    double green = between(out, -0.012, 0.012, blur) * between(up, -0.48, 0.3, blur);
    for (int pair = 0; pair < 3; pair++) {
        const double rise = up + 0.36 - 0.2 * pair, reach = 0.3 - 0.04 * pair;
        const double run = (0.8 * out + 0.6 * rise) / reach, off = fabs(0.6 * out - 0.8 * rise);
        green = larger(green, inside(0.22 * run * (1 - run) - off, blur));
    }
    const vec3 paper = times(look->color, 1 + 0.03 * grain(at, 9, 9, look->seed));
    const vec3 sprig = mix(paper, times(look->accent, 0.7 + 0.6 * chance(3, 0, seed)), green);
    return opaque(mix(sprig, palette(chance(4, 0, seed)), inside(0.085 - norm(up - 0.36, out), blur)));
}

tint room_fabric(const material *look, const spot *at) {
    const double weave = grain(at, 110, 35, look->seed) + grain(at, 35, 110, look->seed + 1);
    return opaque(times(look->color, 1 + 0.045 * weave + 0.05 * grain(at, 11, 14, look->seed + 2)));
}

tint room_curtain(const material *look, const spot *at) {
    const double sway = noise(9 * at->u, 0.9 * at->v, look->seed), fold = sin(75 * at->u + 2.5 * sway);
    const double hem = at->v - 0.008 * (1 + fold);
    const double stripes = between(hem, 0.12, 0.2, at->dv) + between(hem, 0.24, 0.26, at->dv);
    const double margin = smaller(at->u, at->width - at->u) - 0.012 * (1 + sway);
    return (tint){
        times(mix(look->color, look->accent, stripes), 0.88 + 0.12 * fold + 0.03 * grain(at, 60, 40, 0)),
        inside(margin, at->du) * inside(hem, at->dv)};
}

/* Pottery, with a wavy band or two. */
tint room_glaze(const material *look, const spot *at) {
    const double level = at->v / at->height + 0.04 * sin(at->u / at->width * 18 * TEC_PI),
                 blur = at->dv / at->height;
    const double start = 0.25 + 0.25 * chance(0, 0, look->seed);
    const double bands =
        between(level, start, start + 0.16, blur) + between(level, start + 0.24, start + 0.29, blur);
    return opaque(times(mix(look->color, look->accent, bands), 1 + 0.05 * grain(at, 50, 50, look->seed)));
}

/* Nested diamonds in random colors, around (0, 0) of a cell that reaches to 1. */
static vec3 medallion(vec3 ground, double x, double y, double blur, int seed) {
    const double pinch = 0.6 * chance(9, 0, seed);
    const double distance = fabs(x) + fabs(y) + pinch * smaller(fabs(x), fabs(y));
    double radius = 1;
    for (int ring = 0; ring < 5 && distance < radius + blur; ring++) {
        ground = mix(ground, palette(chance(ring, 0, seed)), inside(radius - distance, 1.5 * blur));
        radius -= 0.12 + 0.16 * chance(ring, 1, seed);
    }
    return ground;
}

static vec3 medallions(vec3 ground, double u, double v, double size, double blur, int seed) {
    const int i = floor_int(u / size), j = floor_int(v / size);
    return medallion(ground, 2 * (u / size - i) - 1, 2 * (v / size - j) - 1, 2 * blur / size,
                     (int)(chance(i, j, seed) * 1e6));
}

/* A woven rug or cushion: medallions large and small, inside a border. */
tint room_kilim(const material *look, const spot *at) {
    const double size = smaller(0.34, at->width / 2.5), border = 0.55 * size, blur = (at->du + at->dv) / 2;
    const double u = at->u - at->width / 2, v = at->v - at->height / 2;
    const double margin_u = smaller(at->u, at->width - at->u), margin_v = smaller(at->v, at->height - at->v);
    const double margin = smaller(margin_u, margin_v), across = margin_u < margin_v ? at->du : at->dv;

    const double x = u / size - floor_int(u / size + 0.5), y = v / size - floor_int(v / size + 0.5);
    const int corner =
        (int)(chance(floor_int(u / size + 0.5), floor_int(v / size + 0.5), look->seed + 1) * 1e6);
    vec3 color = medallion(look->color, 3.6 * x, 3.6 * y, 3.6 * blur / size, corner);
    color = medallions(color, u, v, size, blur, look->seed);
    if (at->level && margin < border + across) {
        const double run = margin_u < margin_v ? v : u;
        color = medallions(look->accent, run, margin - 0.2 * border, 0.6 * border, blur, look->seed + 2);
        color = mix(color, look->accent, 1 - between(margin, 0.2 * border, 0.8 * border, across));
    }
    if (at->level)
        color = mix(color, rgb(0xeadfc8), between(margin, 0.9 * border, 1.06 * border, across));
    const double wear = 0.16 + 0.12 * grain(at, 4, 17, look->seed);
    return opaque(times(mix(color, rgb(0xc9b494), wear), 0.95 + 0.08 * grain(at, 90, 120, look->seed)));
}
