#include "saccade/motor_map.h"
#include "kernels/motor.h"

#include <math.h>

/* Half the view of an ordinary lens, in degrees. */
static const tec_pose FIRST_RANGE = {25, 19};

tec_motor_map tec_motor_map_new(tec_arena *arena, int width, int height, uint64_t seed) {
    tec_motor_map map = {};
    map.pan = tec_arena_map(arena, width, height);
    map.tilt = tec_arena_map(arena, width, height);
    map.weights = tec_arena_map(arena, width, 1).data;
    tec_random random = tec_random_seeded(seed, 2006);
    for (int y = 0; y < height && !arena->failed; y++)
        for (int x = 0; x < width; x++) {
            tec_map_row(&map.pan, y)[x] =
                (float)tec_random_uniform(&random, -FIRST_RANGE.pan, FIRST_RANGE.pan);
            tec_map_row(&map.tilt, y)[x] =
                (float)tec_random_uniform(&random, -FIRST_RANGE.tilt, FIRST_RANGE.tilt);
        }
    return map;
}

/* a p + b q */
static tec_pose mix(double a, tec_pose p, double b, tec_pose q) {
    return (tec_pose){a * p.pan + b * q.pan, a * p.tilt + b * q.tilt};
}

/* move + J (dx, dy) */
static tec_pose continued(const tec_motor_map *map, tec_pose move, double dx, double dy) {
    return mix(1, move, 1, mix(dx, map->per_x, dy, map->per_y));
}

tec_pose tec_motor_map_read(const tec_motor_map *map, tec_point point, double margin) {
    const tec_point inside = {tec_clamp(point.x, margin, map->pan.width - 1 - margin),
                              tec_clamp(point.y, margin, map->pan.height - 1 - margin)};
    const tec_pose move = {tec_map_sample(&map->pan, inside), tec_map_sample(&map->tilt, inside)};
    return continued(map, move, point.x - inside.x, point.y - inside.y);
}

void tec_motor_map_fit_slope(tec_motor_map *map, tec_point offset, tec_pose move, double weight,
                             double ridge) {
    const double kept = 1 - weight / 2;
    map->xx = kept * map->xx + weight * offset.x * offset.x;
    map->xy = kept * map->xy + weight * offset.x * offset.y;
    map->yy = kept * map->yy + weight * offset.y * offset.y;
    map->x_move = mix(kept, map->x_move, weight * offset.x, move);
    map->y_move = mix(kept, map->y_move, weight * offset.y, move);
    const double xx = map->xx + ridge * ridge, yy = map->yy + ridge * ridge;
    const double determinant = xx * yy - map->xy * map->xy;
    const tec_pose x_move = mix(1, map->x_move, ridge * ridge, map->per_x);
    const tec_pose y_move = mix(1, map->y_move, ridge * ridge, map->per_y);
    map->per_x = mix(yy / determinant, x_move, -map->xy / determinant, y_move);
    map->per_y = mix(xx / determinant, y_move, -map->xy / determinant, x_move);
}

static double gaussian(double distance, double sigma) {
    return exp(-distance * distance / (sigma * sigma));
}

void tec_motor_map_pull(tec_motor_map *map, tec_point center, tec_pose move, double rate, double sigma) {
    const tec_motor_kernels *kernels = TEC_KERNELS(tec_motor_kernels);
    const int width = map->pan.width;
    const unsigned mode = tec_flush_denormals();
    for (int x = 0; x < width; x++)
        map->weights[x] = (float)gaussian(x - center.x, sigma);
    for (int y = 0; y < map->pan.height; y++) {
        const float row_rate = (float)(rate * gaussian(y - center.y, sigma));
        const tec_pose start = continued(map, move, -center.x, y - center.y);
        kernels->pull_row(tec_map_row(&map->pan, y), map->weights, width, row_rate, (float)start.pan,
                          (float)map->per_x.pan);
        kernels->pull_row(tec_map_row(&map->tilt, y), map->weights, width, row_rate, (float)start.tilt,
                          (float)map->per_x.tilt);
    }
    tec_restore_denormals(mode);
}
