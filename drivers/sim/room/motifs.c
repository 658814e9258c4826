/* Patterns that draw one thing, fitted to their surface. */
#include "sim/room/material.h"

/* A spine with bands and a title, or the edges of the pages. */
tint room_book(const material *look, const spot *at) {
    const double margin = smaller(at->u, at->width - at->u);
    if (at->level)
        return opaque(mix(look->color, rgb(0xe6dcc3), inside(margin - 0.003, at->du)));
    const double level = at->v / at->height, blur = at->dv / at->height;
    const double band = 0.06 + 0.1 * chance(0, 0, look->seed), title = 0.35 + 0.25 * chance(1, 0, look->seed);
    const double bands = between(fabs(level - 0.5), 0.5 - band, 0.5 - band * chance(2, 0, look->seed), blur);
    const double letters = between(level, title, title + 0.22, blur) *
                           inside(margin - 0.25 * at->width, at->du) *
                           (0.65 + 0.35 * grain(at, 1, 70, look->seed));
    const double curve = 0.72 + 0.28 * ease(margin / smaller(0.3 * at->width, 0.012));
    return opaque(times(mix(look->color, look->accent, 0.85 * larger(bands, letters)), curve));
}

/* The stalk is at the middle of the lower edge. */
tint room_leaf(const material *look, const spot *at) {
    const double t = tec_clamp(at->v / at->height, 0, 1), side = at->u - at->width / 2, blur = blur_of(at);
    const double reach = 1.28 * at->width * sqrt(t) * (1 - t) * (0.75 + 0.65 * t);
    const double ribs = 7 * (t - 0.5 * fabs(side) / at->width);
    const double vein = between(ribs - floor_int(ribs + 0.5), -0.06, 0.06, 9 * blur / at->height);
    const double midrib = between(side, -0.015 * at->width, 0.015 * at->width, blur);
    const double fold = 0.84 + 0.2 * inside(side, blur) + 0.16 * t;
    return (tint){mix(times(look->color, fold), look->accent, larger(0.8 * midrib, 0.4 * vein)),
                  inside(0.93 * reach - fabs(side), blur)};
}

/* A palm or a fern: leaflets along a rib that bends. */
tint room_frond(const material *look, const spot *at) {
    const double t = tec_clamp(at->v / at->height, 0, 1), blur = blur_of(at);
    const double bend = 0.8 * (chance(0, 0, look->seed) - 0.5) * t * t;
    const double side = fabs(at->u / at->width - 0.5 - bend),
                 reach = 1.15 * sqrt(larger(t - 0.2, 0)) * (1.04 - t);
    const double rows = 15 * (t - 0.55 * side * at->width / at->height),
                 thickness = 0.42 * (1 - side * side / (reach * reach + 1e-9));
    const double leaflet =
        between(rows - floor_int(rows + 0.5), -thickness, thickness, 18 * blur / at->height);
    const double rib = between(side * at->width, -0.003, 0.003, blur);
    const vec3 green = times(look->color, 0.8 + 0.4 * chance(floor_int(rows + 0.5), 1, look->seed));
    return (tint){mix(green, look->accent, larger(rib, 0.4 * t)), larger(rib, leaflet)};
}

tint room_blossom(const material *look, const spot *at) {
    const double x = 2 * at->u / at->width - 1, y = 2 * at->v / at->height - 1,
                 blur = 2 * blur_of(at) / at->width;
    const double radius = norm(x, y), petal = fabs(cos(3.5 * atan2(y, x)));
    return (tint){
        mix(times(look->color, 0.75 + 0.3 * radius * petal), look->accent, inside(0.27 - radius, blur)),
        inside(0.6 + 0.36 * petal - radius, blur)};
}

/* A triangle that hangs from its upper edge, striped or dotted. */
tint room_pennant(const material *look, const spot *at) {
    const double pitch = 0.035 + 0.02 * chance(0, 0, look->seed), blur = blur_of(at);
    const double x = at->u - pitch * floor_int(at->u / pitch + 0.5),
                 y = at->v - pitch * floor_int(at->v / pitch + 0.5);
    const double mark = 0.22 * pitch - (chance(1, 0, look->seed) < 0.5 ? norm(x, y) : fabs(y));
    return (tint){mix(look->color, look->accent, inside(mark, blur)),
                  inside(at->width / 2 * at->v / at->height - fabs(at->u - at->width / 2), blur)};
}

/* The share of a texel on a stroke that runs outward from the center, at so many hours. */
static double stroke(double x, double y, double hours, double from, double to, double width, double blur) {
    const double s = sin(hours * TEC_PI / 6), c = cos(hours * TEC_PI / 6);
    return between(x * s + y * c, from, to, blur) * between(x * c - y * s, -width / 2, width / 2, blur);
}

tint room_dial(const material *look, const spot *at) {
    const double x = 2 * at->u / at->width - 1, y = 2 * at->v / at->height - 1,
                 blur = 2 * blur_of(at) / at->width;
    const double marks = stroke(x, y, round(atan2(x, y) * 6 / TEC_PI), 0.62, 0.8, 0.05, blur);
    const double hands =
        larger(stroke(x, y, 10.15, -0.1, 0.45, 0.08, blur), stroke(x, y, 1.8, -0.1, 0.7, 0.055, blur));
    const double ink = larger(larger(marks, hands), inside(norm(x, y) - 0.88, blur));
    return (tint){mix(look->color, look->accent, ink), inside(0.99 - norm(x, y), blur)};
}

/* A beach ball, seen from near its pole. */
tint room_segments(const material *look, const spot *at) {
    static const int COLORS[] = {0xe2382b, 0xf6c431, 0x2373c8};
    const double x = 2 * at->u / at->width - 1, y = 2 * at->v / at->height - 1,
                 blur = 2 * blur_of(at) / at->width;
    const double z = sqrt(larger(0, 1 - x * x - y * y)), across = 0.9 * x - 0.436 * z,
                 from_pole = norm(across, y);
    const double turn = 1.5 + 1.5 * atan2(y, across) / TEC_PI;
    const int segment = tec_min((int)turn, 2);
    const double colored =
        between(turn - segment, 0.2, 0.8, blur / (2 * from_pole + blur)) * inside(from_pole - 0.16, blur);
    return (tint){mix(look->color, rgb(COLORS[segment]), colored), inside(0.98 - norm(x, y), blur)};
}

/* The light and shade of a ball, which stay put while it turns. */
tint room_roundness(const material *look, const spot *at) {
    const double x = 2 * at->u / at->width - 1, y = 2 * at->v / at->height - 1,
                 blur = 2 * blur_of(at) / at->width;
    const double lit = dot(xyz(x, y, sqrt(larger(0, 1 - x * x - y * y))), xyz(0.45, 0.6, 0.66));
    const double highlight = ease((lit - 0.96) / 0.05);
    return (tint){times(look->color, highlight),
                  (0.5 * ease(0.95 - lit) + 0.6 * highlight) * inside(0.98 - norm(x, y), blur)};
}

/* The soft shadow under a thing that moves. */
tint room_shadow(const material *look, const spot *at) {
    return (tint){look->color,
                  0.6 * ease(1.5 * (1 - norm(2 * at->u / at->width - 1, 2 * at->v / at->height - 1)))};
}
