#include "attention/peak.h"

#include <math.h>

static double at(const tec_map *map, int x, int y) {
    return tec_map_row(map, tec_mirror(y, map->height))[tec_mirror(x, map->width)];
}

static double parabola_offset(double before, double center, double after) {
    const double curvature = before - 2 * center + after;
    return curvature < 0 ? tec_clamp(0.5 * (before - after) / curvature, -0.5, 0.5) : 0;
}

tec_point tec_parabola_peak(const tec_map *map) {
    int x = 0, y = 0;
    for (int j = 0; j < map->height; j++)
        for (int i = 0; i < map->width; i++)
            if (at(map, i, j) > at(map, x, y)) {
                x = i;
                y = j;
            }
    return (tec_point){x + parabola_offset(at(map, x - 1, y), at(map, x, y), at(map, x + 1, y)),
                       y + parabola_offset(at(map, x, y - 1), at(map, x, y), at(map, x, y + 1))};
}

/* The map, inside a disc with a rim one sample wide, so that the centroid moves smoothly with the disc. */
static double within(const tec_map *map, int x, int y, tec_point center, double radius) {
    const double dx = x - center.x, dy = y - center.y;
    return at(map, x, y) * tec_clamp(radius + 0.5 - sqrt(dx * dx + dy * dy), 0, 1);
}

tec_point tec_centroid_near(const tec_map *map, tec_point point, double radius) {
    const int left = (int)fmax(0, point.x - radius), right = (int)fmin(map->width - 1, point.x + radius + 1);
    const int top = (int)fmax(0, point.y - radius), bottom = (int)fmin(map->height - 1, point.y + radius + 1);
    double highest = 0, total = 0;
    tec_point moment = {0, 0};
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++)
            highest = fmax(highest, within(map, x, y, point, radius));
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            const double excess = fmax(0, within(map, x, y, point, radius) - highest / 2);
            total += excess;
            moment.x += excess * x;
            moment.y += excess * y;
        }
    return total > 0 ? (tec_point){moment.x / total, moment.y / total} : point;
}
