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

/* ---- Stereo and flow ---- */

enum { TEC_MAX_DISPARITY = 1024 };

/** For a rectified pair, how far left each pixel of the left image lies in the right one, from 0 to `max` px;
 *  -1 where unknown. TEC_EINVAL unless all sizes match. */
tec_status tec_stereo_disparity(tec_map *out, const tec_image *left, const tec_image *right, int max,
                                tec_error *err);

/** How far each pixel of the first image has moved in the second, in px. TEC_EINVAL unless all sizes match.
 */
tec_status tec_optical_flow(tec_map *u, tec_map *v, const tec_image *first, const tec_image *second,
                            tec_error *err);

/* ---- Saliency (Ude, Moren and Cheng 2007, section 2.1) ----
 *
 * Images are brought to a working size. Saliency comes in cells of 16 working px, from 0 to 1. It is never
 * rescaled, so its height says whether anything stands out. */

typedef enum {
    TEC_INTENSITY,
    TEC_COLOR,
    TEC_ORIENTATION,
    TEC_MOTION,
    TEC_DISPARITY,
    TEC_CHANNELS
} tec_channel;

/** Itti, Koch and Niebur 1998 differs in its surrounds, in not telling bright from dark, and in having one
 *  Gabor scale per level. */
typedef enum { TEC_MODEL_UDE, TEC_MODEL_ITTI } tec_model;

/** How a map with many peaks is played down: by the sum of their squares, or by Itti's mean. */
typedef enum { TEC_NORMALIZE_PEAKS, TEC_NORMALIZE_ITTI } tec_normalization;

typedef struct {
    tec_model model;
    tec_normalization normalization;
    bool channels[TEC_CHANNELS];
    bool native;          /**< Work at the image's size, to the nearest 8 px, instead of at about 320x240. */
    double max_disparity; /**< As a share of the width, up to 0.5. */
} tec_saliency_settings;

typedef struct tec_saliency tec_saliency;

tec_status tec_saliency_new(tec_saliency **saliency, int width, int height,
                            const tec_saliency_settings *settings, tec_error *err);
void tec_saliency_free(tec_saliency *saliency);

/** Takes the next frame; `right` may be NULL. Eq. 2 uses the weights of the channels present, scaled to sum
 *  to 1. Allocates nothing. TEC_EINVAL if an image has another size or a weight is negative. */
tec_status tec_saliency_update(tec_saliency *saliency, const tec_image *image, const tec_image *right,
                               const double weights[TEC_CHANNELS], tec_error *err);

/** Drops the previous frame, so that a jump of the view is not taken for motion. */
void tec_saliency_forget(tec_saliency *saliency);

/** The latest frame's cells, borrowed. A channel's conspicuity is NULL if the channel was not present. */
const tec_map *tec_saliency_cells(const tec_saliency *saliency);
const tec_map *tec_saliency_conspicuity(const tec_saliency *saliency, tec_channel channel);

typedef struct {
    tec_point point;     /**< In px of the image. */
    tec_channel channel; /**< The one that adds most there. */
} tec_focus;

/** The center of what is salient near `cell` in the latest frame. */
tec_focus tec_saliency_focus(tec_saliency *saliency, tec_point cell);

/* ---- Winner-take-all (Ude, Moren and Cheng 2007, Eq. 3-6). Positions are in cells. ---- */

typedef struct {
    double gamma;        /**< The share of integrated saliency that outlasts 1/30 s, in [0, 1). */
    double hold_s;       /**< The rest after a firing. */
    double inhibition_s; /**< The time constant of inhibition of return; 0 for none. */
} tec_network_settings;

typedef struct {
    bool fired;
    tec_point cell;
    double value; /**< The integrated saliency there. */
} tec_firing;

typedef struct tec_network tec_network;

tec_status tec_network_new(tec_network **network, int columns, int rows, tec_error *err);
void tec_network_free(tec_network *network);

/** Integrates a saliency map that has held for `elapsed_s`, and runs the network for that long, or to its
 *  first firing, or for at most a second. The winner is then inhibited. Allocates nothing. */
tec_status tec_network_step(tec_network *network, tec_firing *firing, const tec_map *saliency,
                            double elapsed_s, const tec_network_settings *settings, tec_error *err);

/** After a saccade: forgets all activity. */
void tec_network_reset(tec_network *network);
/** During a slow turn: moves the activity with the scene. */
void tec_network_shift(tec_network *network, tec_point offset);

/** Inhibition of return, from 0 to 1, borrowed. When the view turns, clear it and draw each place anew. */
const tec_map *tec_network_inhibition(const tec_network *network);
void tec_network_clear_inhibition(tec_network *network);
void tec_network_inhibit(tec_network *network, tec_point cell, double strength);

#endif
