/** libtectum: visual attention and saccade learning.
 *
 *  Points are 0-based pixels, x right and y down; an integer is a pixel's center. Poses are absolute
 *  degrees, right and up positive. Time is seconds. Every filter mirrors the border (c b a | a b c).
 *  A function that can fail returns a status and describes the cause in `err`.
 *  An object may be used by one thread at a time, unless its comment says otherwise.
 *
 *  The LuaJIT declarations are generated from this file, so constants are enums. */
#ifndef TECTUM_H
#define TECTUM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- Errors ---- */

typedef enum { TEC_OK, TEC_EINVAL, TEC_ENOMEM, TEC_EIO, TEC_EDEVICE, TEC_ETIMEOUT } tec_status;

/** What went wrong, in a sentence that names the thing, the value found and the way out. */
typedef struct {
    tec_status status;
    char message[1024];
} tec_error;

/* ---- Instruction sets ---- */

/** The vector path in use: "sse2", "avx2", "avx512" or "neon". It is the widest that the processor has,
 *  unless the environment variable TECTUM_ISA names a narrower one. */
const char *tec_isa_name(void);

/* ---- Random numbers ---- */

typedef struct {
    uint64_t state;
} tec_random;

/** A SplitMix64 generator. Different `stream`s of one seed are independent. */
tec_random tec_random_seeded(uint64_t seed, uint64_t stream);
uint64_t tec_random_bits(tec_random *random);
/** Uniform in [low, high). */
double tec_random_uniform(tec_random *random, double low, double high);
/** Gaussian with mean 0 and standard deviation 1. */
double tec_random_normal(tec_random *random);

/* ---- Geometry ---- */

typedef struct {
    double x, y;
} tec_point;

typedef struct {
    int32_t x, y, width, height;
} tec_box;

typedef struct {
    double pan, tilt;
} tec_pose;

typedef struct {
    tec_pose min, max;
} tec_limits;

/* ---- Pictures ---- */

enum { TEC_MAX_SIDE = 32768, TEC_MAX_PIXELS = 1 << 27 };

/** 8-bit image with 1 (gray) or 3 (RGB) channels. Sample c of pixel (x, y) is
 *  data[y * stride + x * channels + c]. Borrows `data`. */
typedef struct {
    uint8_t *data;
    int32_t width, height, stride, channels;
} tec_image;

/** Float image. Pixel (x, y) is data[y * stride + x]. Borrows `data`. */
typedef struct {
    float *data;
    int32_t width, height, stride;
} tec_map;

/** TEC_EINVAL unless both sides are in 1..TEC_MAX_SIDE and the area is at most TEC_MAX_PIXELS. */
tec_status tec_check_size(int64_t width, int64_t height, tec_error *err);

/* ---- Resampling ---- */

/** Scales `in` to the size of `out` with a triangle filter: linear interpolation at (i + 0.5) n/m - 0.5
 *  when enlarging, widened by n/m when reducing so that nothing aliases. The two must not overlap. */
tec_status tec_map_resize(tec_map *out, const tec_map *in, tec_error *err);
tec_status tec_image_resize(tec_image *out, const tec_image *in, tec_error *err);

/** The same with a quadratic B-spline, for showing a coarse map: it is smooth, never overshoots, and peaks
 *  between samples where a parabola fitted to them does. */
tec_status tec_map_smooth_resize(tec_map *out, const tec_map *in, tec_error *err);

enum { TEC_MAX_SIGMA = 1000 };

/** Gaussian blur of standard deviation `sigma` px, cut at 3 sigma. TEC_EINVAL unless the sizes match and
 *  sigma is in 0..TEC_MAX_SIGMA. The two must not overlap. */
tec_status tec_map_blur(tec_map *out, const tec_map *in, double sigma, tec_error *err);

#endif
