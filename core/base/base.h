/* What every part of the core and the drivers shares: errors, memory and a little arithmetic. */
#ifndef TEC_BASE_H
#define TEC_BASE_H

#include "tectum.h"

#define TEC_PI 3.14159265358979323846
#define TEC_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/** Fills `err` and returns `status`. */
[[gnu::format(printf, 3, 4)]] tec_status tec_fail(tec_error *err, tec_status status, const char *format, ...);
/** The same for TEC_EDEVICE, with a cause. */
[[gnu::format(printf, 3, 4)]] tec_status tec_device_fail(tec_error *err, const char *cause,
                                                         const char *format, ...);

/** Owns the buffers of one object, so that they are checked once and freed together. Start it at {}. */
typedef struct {
    void *blocks;
    bool failed;
} tec_arena;

/** `count` zeroed items, 64-byte aligned. On failure: nullptr, and `arena->failed` stays set. */
void *tec_arena_alloc(tec_arena *arena, size_t count, size_t size);
/** A zeroed map whose rows are padded to whole vectors, so that kernels need no tail. They may also read
 *  four vectors before the first row and after the last. */
tec_map tec_arena_map(tec_arena *arena, int width, int height);
/** TEC_ENOMEM, naming `what`, if any allocation failed. */
tec_status tec_arena_status(const tec_arena *arena, const char *what, tec_error *err);
/** Takes the arena by value, so it may live in memory that it owns. */
void tec_arena_free(tec_arena arena);

/** Floats in the widest vector of any instruction set. */
enum { TEC_MAX_LANES = 16 };

static inline int tec_min(int a, int b) {
    return a < b ? a : b;
}
static inline int tec_max(int a, int b) {
    return a > b ? a : b;
}
static inline int tec_round_up(int n, int multiple) {
    return (n + multiple - 1) / multiple * multiple;
}
static inline double tec_clamp(double v, double low, double high) {
    return v < low ? low : v > high ? high : v;
}
static inline double tec_radians(double degrees) {
    return degrees * (TEC_PI / 180);
}
static inline double tec_degrees(double radians) {
    return radians * (180 / TEC_PI);
}

/** Index i reflected into 0..n-1, the edge repeated: c b a | a b c. */
static inline int tec_mirror(int i, int n) {
    if (i >= 0 && i < n)
        return i;
    if (n <= 1)
        return 0;
    const int folded = (i < 0 ? -1 - i : i) % (2 * n);
    return folded < n ? folded : 2 * n - 1 - folded;
}

static inline float *tec_map_row(const tec_map *map, int y) {
    return map->data + (ptrdiff_t)y * map->stride;
}
static inline uint8_t *tec_image_row(const tec_image *image, int y) {
    return image->data + (ptrdiff_t)y * image->stride;
}

#endif
