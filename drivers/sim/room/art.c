/* Pictures for the walls, and the view from the windows. */
#include "sim/room/material.h"

/* Ridges that fade into the haze under a low sun. */
tint room_mountains(const material *look, const spot *at) {
    static const int SKIES[] = {0xd2552f, 0xe59a2f, 0xc8506a, 0x3f8a96};
    const double x = at->u / at->height, y = at->v / at->height, blur = blur_of(at) / at->height;
    const vec3 haze = rgb(0xf3dcb4);
    const vec3 sky = rgb(SKIES[(int)(chance(1, 0, look->seed) * TEC_COUNT(SKIES))]);
    vec3 color = mix(haze, sky, ease(2.2 * y - 1.1 + 0.3 * noise(3 * x, 14 * y, look->seed)));
    const double sun = (0.25 + 0.5 * chance(0, 0, look->seed)) * at->width / at->height;
    color = mix(color, rgb(0xfff6dd), inside(0.09 - norm(x - sun, y - 0.75), blur));
    for (int ridge = 0; ridge < 4; ridge++) {
        const double crest = 0.6 - 0.15 * ridge + 0.13 * clouds(3 * x, 7.3 * ridge, look->seed);
        const vec3 rock = mix(haze, look->color, 0.36 + 0.22 * ridge - 0.7 * smaller(crest - y, 0.2));
        color = mix(color, rock, inside(crest - y, blur));
    }
    return opaque(color);
}

/* Squares, each with a quarter circle, a disc or a triangle. */
tint room_tiles(const material *look, const spot *at) {
    const double columns = ceil(at->width / 0.15), rows = ceil(at->height / 0.15);
    const double u = at->u / at->width * columns, v = at->v / at->height * rows,
                 blur = blur_of(at) / at->width * columns;
    const int i = floor_int(u), j = floor_int(v), seed = (int)(chance(i, j, look->seed) * 1e6);
    const double x = chance(0, 0, seed) < 0.5 ? u - i : i + 1 - u,
                 y = chance(1, 0, seed) < 0.5 ? v - j : j + 1 - v;
    const double depths[] = {1 - norm(x, y), 0.38 - norm(x - 0.5, y - 0.5), 0.7 * (x - y),
                             0.5 - norm(x - 0.5, y)};
    const double shape = inside(depths[(int)(4 * chance(2, 0, seed))], blur);
    const vec3 color = mix(palette(chance(3, 0, seed)), palette(chance(4, 0, seed)), shape);
    return opaque(mix(rgb(0xeadfc8), color, between(x, 0.02, 0.98, blur) * between(y, 0.02, 0.98, blur)));
}

/* Translucent discs and rings, and a wandering line. */
tint room_bubbles(const material *look, const spot *at) {
    const double size = smaller(at->width, at->height), blur = blur_of(at);
    vec3 color = rgb(0xefe5d0);
    for (int i = 0; i < 11; i++) {
        const double distance =
            norm(at->u - at->width * chance(i, 0, look->seed), at->v - at->height * chance(i, 1, look->seed));
        const double radius = size * (0.34 - 0.025 * i);
        color = mix(color, palette(chance(i, 2, look->seed)),
                    0.85 * between(distance, i % 3 == 2 ? 0.7 * radius : -1, radius, blur));
    }
    const double line = at->v - at->height * (0.5 + 0.4 * noise(3 * at->u / size, 0, look->seed));
    return opaque(mix(color, rgb(0x22242c), between(line, -0.004, 0.004, 1.5 * blur)));
}

/* A row of trees, so far apart, whose feet are at v = 0. */
static vec3 trees(vec3 color, double u, double v, double spacing, double haze, double blur, int seed) {
    if (v > 1.9 * spacing)
        return color;
    const double leaves = clouds(7 * u / spacing, 8 * v / spacing, seed);
    for (int i = floor_int(u / spacing - 0.5); i <= floor_int(u / spacing + 0.5); i++) {
        const double radius = spacing * (0.25 + 0.3 * chance(i, 0, seed));
        const double x = u - spacing * (i + 0.25 + 0.5 * chance(i, 1, seed)), y = v - 1.7 * radius;
        color = mix(color, rgb(0x55432f),
                    between(x, -0.07 * radius, 0.07 * radius, blur) * between(v, 0, radius, blur));
        const vec3 sunny = mix(rgb(0x8fb84a), rgb(0xd9b441), ease(3 * chance(i, 2, seed) - 1.8));
        const vec3 crown = mix(rgb(0x2c5a34), sunny, ease(0.5 + 0.3 * (x + y) / radius + 0.55 * leaves));
        color = mix(color, mix(crown, rgb(0xb9d3dc), haze),
                    inside(radius * (1 + 0.25 * leaves) - norm(x, 0.88 * y), blur));
    }
    return color;
}

/* Sky, hills, trees and a meadow. The horizon is a third of the way up. */
tint room_garden(const material *look, const spot *at) {
    const double u = at->u, v = at->v - at->height / 3, blur = blur_of(at);
    vec3 color = mix(rgb(0xd5e9f3), rgb(0x5b9fe3), ease(v / 3.2));
    color = mix(color, rgb(0xffffff), ease(2.2 * clouds(0.9 * u, 2.4 * v, look->seed) - 0.1));
    for (int ridge = 0; ridge < 2; ridge++) {
        const double crest = 0.85 - 0.4 * ridge + 0.35 * clouds(0.7 * u, 5.5 * ridge, look->seed);
        const vec3 slope = mix(rgb(0x93b2cc), rgb(0x78a38f), ridge);
        color = mix(color, times(slope, 1 + 0.05 * grain(at, 5, 8, ridge)), inside(crest - v, blur));
    }
    const vec3 meadow =
        mix(rgb(0x79a648), rgb(0xbccb68), 0.5 + 0.4 * grain(at, 1.2, 9, 3) + 0.25 * grain(at, 12, 22, 4));
    color = mix(color, meadow, inside(0.08 * noise(0.6 * u, 0, look->seed) - v, blur));
    color = trees(color, u, v + 0.1, 0.36, 0.3, blur, look->seed + 1);
    return opaque(trees(color, u, v + 0.6, 1.35, 0, blur, look->seed + 2));
}
