/* Arithmetic and statistics of maps. */
#include "kernels/arithmetic.h"

#include "image/sizes.h"

#include <math.h>

static bool is_packed(const tec_map *map) {
    return !map || map->stride == map->width;
}

/* Rows that one kernel call may take. Packed rows go together, up to a length that is quick to search again.
 */
static int rows_per_run(const tec_map *map, bool packed) {
    enum { RUN_PIXELS = 4096 };
    return packed ? tec_max(1, RUN_PIXELS / map->width) : 1;
}

static int run_length(const tec_map *map, int y, int rows) {
    return map->width * tec_min(rows, map->height - y);
}

static tec_run run_of(tec_operand operand, int y) {
    return (tec_run){operand.map ? tec_map_row(operand.map, y) : nullptr, operand.number};
}

tec_status tec_map_combine(tec_map *out, tec_operand a, tec_operation operation, tec_operand b,
                           tec_error *err) {
    if ((a.map && TEC_SIZES_DIFFER(out, a.map, err)) || (b.map && TEC_SIZES_DIFFER(out, b.map, err)))
        return TEC_EINVAL;
    const tec_arithmetic_kernels *kernels = TEC_KERNELS(tec_arithmetic_kernels);
    const int rows = rows_per_run(out, is_packed(out) && is_packed(a.map) && is_packed(b.map));
    for (int y = 0; y < out->height; y += rows)
        kernels->combine(tec_map_row(out, y), run_of(a, y), operation, run_of(b, y),
                         run_length(out, y, rows));
    return TEC_OK;
}

tec_status tec_map_abs(tec_map *out, const tec_map *in, tec_error *err) {
    if (TEC_SIZES_DIFFER(out, in, err))
        return TEC_EINVAL;
    const tec_arithmetic_kernels *kernels = TEC_KERNELS(tec_arithmetic_kernels);
    const int rows = rows_per_run(in, is_packed(out) && is_packed(in));
    for (int y = 0; y < in->height; y += rows)
        kernels->absolute(tec_map_row(out, y), tec_map_row(in, y), run_length(in, y, rows));
    return TEC_OK;
}

double tec_map_sum(const tec_map *map) {
    const tec_arithmetic_kernels *kernels = TEC_KERNELS(tec_arithmetic_kernels);
    const int rows = rows_per_run(map, is_packed(map));
    double sum = 0;
    for (int y = 0; y < map->height; y += rows)
        sum += kernels->sum(tec_map_row(map, y), run_length(map, y, rows));
    return sum;
}

/* Also gives the first row of the run in which the highest value first occurs. */
static tec_range scan_range(const tec_map *map, int *highest_from) {
    const tec_arithmetic_kernels *kernels = TEC_KERNELS(tec_arithmetic_kernels);
    const int rows = rows_per_run(map, is_packed(map));
    tec_range all = {INFINITY, -INFINITY};
    *highest_from = 0;
    for (int y = 0; y < map->height; y += rows) {
        const tec_range run = kernels->range(tec_map_row(map, y), run_length(map, y, rows));
        if (run.low < all.low)
            all.low = run.low;
        if (run.high > all.high) {
            all.high = run.high;
            *highest_from = y;
        }
    }
    return all.low <= all.high ? all : (tec_range){NAN, NAN};
}

tec_range tec_map_range(const tec_map *map) {
    int highest_from;
    return scan_range(map, &highest_from);
}

/* The centroid of the pixels equal to (x, top), followed downward for as long as each row touches the last.
 */
static tec_point plateau_middle(const tec_map *map, int x, int top) {
    const float value = tec_map_row(map, top)[x];
    int64_t count = 0, x_sum = 0, y_sum = 0;
    for (int y = top, left = x, right = x; y < map->height && left <= right; y++) {
        const float *row = tec_map_row(map, y);
        int from = tec_max(left - 1, 0), to = tec_min(right + 1, map->width - 1);
        while (from > 0 && row[from] == value)
            from--;
        while (to < map->width - 1 && row[to] == value)
            to++;
        left = map->width;
        right = -1;
        for (int i = from; i <= to; i++)
            if (row[i] == value) {
                left = tec_min(left, i);
                right = i;
                count++;
                x_sum += i;
                y_sum += y;
            }
    }
    return (tec_point){(double)x_sum / (double)count, (double)y_sum / (double)count};
}

/* Whether one of the up to four pixels around the point holds the value. */
static bool touches(const tec_map *map, tec_point point, float value) {
    for (int y = (int)point.y; y <= (int)ceil(point.y); y++)
        for (int x = (int)point.x; x <= (int)ceil(point.x); x++)
            if (tec_map_row(map, y)[x] == value)
                return true;
    return false;
}

bool tec_map_peak(const tec_map *map, tec_point *place, float *value) {
    int x, y;
    const tec_range range = scan_range(map, &y);
    if (!(range.low < range.high))
        return false;
    const tec_arithmetic_kernels *kernels = TEC_KERNELS(tec_arithmetic_kernels);
    while ((x = kernels->find(tec_map_row(map, y), map->width, range.high)) == map->width)
        y++;
    const tec_point middle = plateau_middle(map, x, y);
    *place = touches(map, middle, range.high) ? middle : (tec_point){x, y};
    *value = range.high;
    return true;
}

/* At t = 0, and between equal values, the result is exact even beside NaN or infinity. */
static double between(double a, double b, double t) {
    return t == 0 || a == b ? a : (1 - t) * a + t * b;
}

double tec_map_sample(const tec_map *map, tec_point point) {
    const double x = fmin(fmax(point.x, 0), map->width - 1), y = fmin(fmax(point.y, 0), map->height - 1);
    const int left = (int)x, right = (int)ceil(x), top = (int)y;
    const float *upper = tec_map_row(map, top), *lower = tec_map_row(map, (int)ceil(y));
    return between(between(upper[left], upper[right], x - left), between(lower[left], lower[right], x - left),
                   y - top);
}
