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

#include <stddef.h>
#include <stdint.h>

/* ---- Errors ---- */

typedef enum { TEC_OK, TEC_EINVAL, TEC_ENOMEM, TEC_EIO, TEC_EDEVICE, TEC_ETIMEOUT } tec_status;

/** What went wrong, in a sentence that names the thing, the value found and the way out. */
typedef struct {
    tec_status status;
    const char *cause; /* For programs: a static word such as "permission", or null. */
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

/* ---- Copies and conversions. TEC_EINVAL unless the sizes match; `out` must not overlap `in`. ---- */

/** Points `view` at the pixels of `box`, without a copy. TEC_EINVAL unless the box lies inside. */
tec_status tec_image_view(tec_image *view, const tec_image *image, tec_box box, tec_error *err);
tec_status tec_map_view(tec_map *view, const tec_map *map, tec_box box, tec_error *err);

tec_status tec_map_copy(tec_map *out, const tec_map *in, tec_error *err);

typedef enum { TEC_FLIP_NONE, TEC_FLIP_X, TEC_FLIP_Y, TEC_FLIP_XY } tec_flip;

/** Copies `in`, exchanging left and right (x), top and bottom (y), both or neither. */
tec_status tec_image_flip(tec_image *out, const tec_image *in, tec_flip flip, tec_error *err);

typedef enum { TEC_PLANE_R, TEC_PLANE_G, TEC_PLANE_B, TEC_PLANE_INTENSITY } tec_plane;

/** One plane in 0..1. Intensity is (r + g + b) / 3; every plane of a gray image is its gray. */
tec_status tec_image_plane(tec_map *out, const tec_image *in, tec_plane plane, tec_error *err);

/** The gray `out` = (r + g + b) / 3, rounded. A gray `in` is copied. */
tec_status tec_image_gray(tec_image *out, const tec_image *in, tec_error *err);

/** The gray `out` = 255 (in - low) / (high - low), rounded and clipped; NaN is black.
 *  TEC_EINVAL unless low < high. */
tec_status tec_map_to_image(tec_image *out, const tec_map *in, double low, double high, tec_error *err);

/* ---- Arithmetic, per pixel. TEC_EINVAL unless the sizes match; `out` may be an input. ---- */

/** TEC_ABOVE gives 1 where a > b, else 0. The others pass NaN on. */
typedef enum {
    TEC_ADD,
    TEC_SUBTRACT,
    TEC_MULTIPLY,
    TEC_DIVIDE,
    TEC_MINIMUM,
    TEC_MAXIMUM,
    TEC_ABOVE
} tec_operation;

/** A map or, when that is nullptr, the same number at every pixel. */
typedef struct {
    const tec_map *map;
    float number;
} tec_operand;

tec_status tec_map_combine(tec_map *out, tec_operand a, tec_operation operation, tec_operand b,
                           tec_error *err);
tec_status tec_map_abs(tec_map *out, const tec_map *in, tec_error *err);

/* ---- Statistics ---- */

/** Accumulated in double precision. */
double tec_map_sum(const tec_map *map);

typedef struct {
    float low, high;
} tec_range;

/** The lowest and the highest value, ignoring NaN. Both are NaN when every pixel is. */
tec_range tec_map_range(const tec_map *map);

/** Finds the highest value, ignoring NaN; false if the map is flat. Where neighbors tie, `place` is their
 *  middle, or one of them if they curve around it. Of separate peaks, the first in reading order wins. */
bool tec_map_peak(const tec_map *map, tec_point *place, float *value);

/** The value at a point, linear between pixel centers. A point outside takes the nearest edge. */
double tec_map_sample(const tec_map *map, tec_point point);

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

/* ---- Rectification ---- */

/** One camera, as ROS and OpenCV describe it. The matrices are 3x3, row after row. */
typedef struct {
    int32_t width;        /* Of the images that the pixels below refer to. */
    double camera[9];     /* From a distorted ray to the raw image. */
    double distortion[8]; /* k1 k2 p1 p2 k3 k4 k5 k6; for a fisheye, k1 to k4 of the equidistant model. */
    bool fisheye;
    double rotation[9];   /* From the camera's frame to the rectified one. */
    double projection[9]; /* From a rectified ray to the rectified image. */
} tec_lens_calibration;

typedef struct tec_rectifier tec_rectifier;

/** For images of `width` x `height`, which may be the calibrated ones scaled. Both sides are at least 2. */
tec_status tec_rectifier_create(tec_rectifier **rectifier, const tec_lens_calibration *calibration, int width,
                                int height, tec_error *err);
void tec_rectifier_destroy(tec_rectifier *rectifier);
/** Linear interpolation; a pixel that the camera did not see takes the nearest edge. Allocates nothing.
 *  TEC_EINVAL unless both images have the rectifier's size and the same channels. They must not overlap. */
tec_status tec_rectify(const tec_rectifier *rectifier, tec_image *out, const tec_image *in, tec_error *err);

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
    TEC_SURROUND,
    TEC_CHANNELS
} tec_channel;

/** The caller's own features follow the built-in channels: feature i is channel TEC_CHANNELS + i. */
enum { TEC_MAX_OWN = 8, TEC_MAX_CHANNELS = TEC_CHANNELS + TEC_MAX_OWN };

/** In a feature's own units: differences up to `dead_zone` are noise, and those up to `floor` are faint. */
typedef struct {
    float dead_zone, floor;
} tec_sensitivity;

/** Itti, Koch and Niebur 1998 differs in its surrounds, in not telling bright from dark, and in having one
 *  Gabor scale per level. The viewing model goes on from Ude's saliency to predict human fixations. */
typedef enum { TEC_MODEL_UDE, TEC_MODEL_ITTI, TEC_MODEL_VIEWING } tec_model;

/** See docs/viewing.md. None is negative. */
typedef struct {
    double blur;                  /**< Working px, from 2 to 64. */
    double center;                /**< The prior is exp(-center r). Up to 20. */
    double power, corners, edges; /**< Exponents, up to 4. */
    double foliage;               /**< The weight of green and yellow in the surround channel, up to 10. */
} tec_viewing_settings;

/** How a map with many peaks is played down: by the sum of their squares, or by Itti's mean. */
typedef enum { TEC_NORMALIZE_PEAKS, TEC_NORMALIZE_ITTI } tec_normalization;

typedef struct {
    tec_model model;
    tec_normalization normalization;
    bool channels[TEC_CHANNELS];
    bool native;          /**< Work at the image's size, to the nearest 8 px, instead of at about 320x240. */
    double max_disparity; /**< As a share of the width, up to 0.5. */
    tec_viewing_settings viewing; /**< For TEC_MODEL_VIEWING. */
    int32_t own_count;
    tec_sensitivity own[TEC_MAX_OWN];
    int32_t threads; /**< Up to 2; 0 counts as 1. The result is the same. */
} tec_saliency_settings;

typedef struct {
    const tec_image *image, *right;  /**< `right` may be nullptr. */
    const tec_map *own[TEC_MAX_OWN]; /**< Finite, and of the image's size; nullptr is a map of zeros. */
    double weights[TEC_MAX_CHANNELS];
} tec_saliency_input;

typedef struct tec_saliency tec_saliency;

tec_status tec_saliency_new(tec_saliency **saliency, int width, int height,
                            const tec_saliency_settings *settings, tec_error *err);
void tec_saliency_free(tec_saliency *saliency);

/** Takes the next frame. Eq. 2 uses the weights of the channels present, scaled to sum to 1. Allocates
 * nothing. TEC_EINVAL if a picture has another size or a weight is negative. */
tec_status tec_saliency_update(tec_saliency *saliency, const tec_saliency_input *input, tec_error *err);

/** The parts of a frame. An eye goes from bytes to intensity and color; contrast, from features to saliency.
 */
typedef enum {
    TEC_STAGE_LEFT_EYE,
    TEC_STAGE_RIGHT_EYE,
    TEC_STAGE_DISPARITY,
    TEC_STAGE_MOTION,
    TEC_STAGE_ORIENTATION,
    TEC_STAGE_CONTRAST,
    TEC_STAGES
} tec_stage;

/** How long that part of the latest frame took. */
double tec_saliency_seconds(const tec_saliency *saliency, tec_stage stage);

/** Says how far the head's own turn will have moved the scene in the next frame, in px of the image. Unless
 * the frames contradict it, that is the background's motion; otherwise most of the texture is taken for it.
 */
void tec_saliency_expect_shift(tec_saliency *saliency, tec_point shift);

/** Drops the previous frame, so that a jump of the view is not taken for motion. */
void tec_saliency_forget(tec_saliency *saliency);

/** The latest frame's cells, borrowed. A channel's conspicuity is nullptr if the channel was not present. */
const tec_map *tec_saliency_cells(const tec_saliency *saliency);
const tec_map *tec_saliency_conspicuity(const tec_saliency *saliency, tec_channel channel);

typedef struct {
    tec_point point;     /**< In px of the image. */
    tec_channel channel; /**< The one that adds most there. */
} tec_focus;

/** The center of what is salient near `cell` in the latest frame. */
tec_focus tec_saliency_focus(tec_saliency *saliency, tec_point cell);

/** The box of the thing at a point of the latest frame, in px of the image. It holds the point. */
tec_box tec_saliency_extent(tec_saliency *saliency, tec_point point);

/* ---- Top-down guidance (Ude, Moren and Cheng 2007, section 3) ----
 *
 * It works on samples of 4 px of the automatic working size, whatever the resolution of the saliency. */

enum {
    TEC_TRAITS = 7,
    TEC_TARGET_PROTOTYPES = 8,
    TEC_BACKGROUND_PROTOTYPES = 32,
    TEC_PARTS_A_SIDE = 5,
    TEC_PARTS = 25,
    TEC_MAX_EXAMPLES = 8
};

/** Intensity, red-green, blue-yellow, and the strength of vertical, rising, horizontal and falling edges. */
typedef struct {
    float values[TEC_TRAITS];
} tec_traits;

/** One view of a target. Without a background, each frame stands in for it, and what follows is unused. */
typedef struct {
    tec_traits weights; /**< Of each trait in a distance; 0 if it is unknown. */
    tec_traits mean;    /**< FeatureGate's target. */
    int32_t target_count, background_count;
    tec_traits target[TEC_TARGET_PROTOTYPES], background[TEC_BACKGROUND_PROTOTYPES];
    float width, height;         /**< In working px. */
    tec_traits parts[TEC_PARTS]; /**< A grid over the box and a rim around it, in reading order. */
    float evidence,
        gray_evidence; /**< What the prototypes say of the example itself, with and without color. */
} tec_example;

/** Learns an example from each box. What is in none is the background. TEC_EINVAL unless all lie inside. */
tec_status tec_examples_learn(tec_example *examples, const tec_image *image, const tec_box *boxes, int count,
                              tec_error *err);

/** TEC_DENSE is FeatureGate's Eq. 8 alone, as a map. */
typedef enum { TEC_LEARNED, TEC_FEATUREGATE, TEC_DENSE } tec_guidance;

typedef struct {
    tec_guidance method;
    double alpha, beta; /**< FeatureGate's weights of distinctiveness and of inhibition. */
} tec_guide_settings;

typedef struct {
    const tec_image *image;
    const tec_saliency *saliency; /**< nullptr, or a stage that has just taken the image, which saves work. */
    const tec_map *mask;          /**< nullptr, or of the guide's map's size: 1 where to look, else 0. */
    double elapsed_s;
} tec_guide_input;

typedef struct {
    tec_point point;      /**< In px of the image. */
    double match;         /**< From 0 to 1, the example itself. Only TEC_LEARNED gives it. */
    double width, height; /**< Of the example that matches, in px of the image; 0 if unknown. */
} tec_sighting;

typedef struct tec_guide tec_guide;

/** Looks for any of the examples, which it copies, in images of one size. */
tec_status tec_guide_new(tec_guide **guide, int width, int height, const tec_example *examples, int count,
                         const tec_guide_settings *settings, tec_error *err);
void tec_guide_free(tec_guide *guide);

/** Takes the next frame. Allocates nothing. */
tec_status tec_guide_update(tec_guide *guide, const tec_guide_input *input, tec_error *err);
/** Drops what earlier frames left in the map. */
void tec_guide_forget(tec_guide *guide);

/** The top-down map, from 0 to 1, borrowed. TEC_LEARNED leaves it at 0 when nothing is like the target. */
const tec_map *tec_guide_map(const tec_guide *guide);
/** Gives each of the cells the highest value of the map in it. */
void tec_guide_cells(const tec_guide *guide, tec_map *cells);
/** The best place in the latest frame. A `bias`, unless nullptr, has the map's size and multiplies it. */
tec_status tec_guide_best(tec_guide *guide, tec_sighting *sighting, const tec_map *bias, tec_error *err);

/* ---- Winner-take-all (Ude, Moren and Cheng 2007, Eq. 3-6). Positions are in cells. ---- */

typedef struct {
    double gamma;        /**< The share of integrated saliency that outlasts 1/30 s, in [0, 1). */
    double hold_s;       /**< The rest after a firing. */
    double inhibition_s; /**< The time constant of inhibition of return; 0 for none. */
} tec_network_settings;

typedef struct {
    bool fired;
    tec_point cell;
    double value;  /**< The integrated saliency there. */
    double guided; /**< Its top-down part. */
} tec_firing;

typedef struct tec_network tec_network;

tec_status tec_network_new(tec_network **network, int columns, int rows, tec_error *err);
void tec_network_free(tec_network *network);

/** Integrates a saliency map that has held for `elapsed_s`, and runs the network for that long, or to its
 *  first firing, or for at most a second. The winner is then inhibited. `guided`, unless nullptr, is the
 *  top-down part of the saliency, which inhibition only halves. Allocates nothing. */
tec_status tec_network_step(tec_network *network, tec_firing *firing, const tec_map *saliency,
                            const tec_map *guided, double elapsed_s, const tec_network_settings *settings,
                            tec_error *err);

/** After a saccade: forgets all activity. */
void tec_network_reset(tec_network *network);
/** During a slow turn: moves the activity with the scene. */
void tec_network_shift(tec_network *network, tec_point offset);

/** Inhibition of return, from 0 to 1, borrowed. When the view turns, clear it and draw each place anew. */
const tec_map *tec_network_inhibition(const tec_network *network);
void tec_network_clear_inhibition(tec_network *network);
void tec_network_inhibit(tec_network *network, tec_point cell, double strength);
/** The same, a little weaker, over a whole thing, given by its top left and bottom right. */
void tec_network_inhibit_area(tec_network *network, tec_point first, tec_point last, double strength);

/* ---- Predicting fixations, scored as in the MIT/Tuebingen saliency benchmark ---- */

typedef struct {
    const tec_point *points;
    int32_t count;
} tec_points;

typedef struct {
    double auc; /**< The chance that the map is higher at a fixation than at any pixel; a tie is half. */
    double shuffled_auc; /**< The same against the other points; NaN without them. */
    double nss;          /**< The mean at the fixations, in standard deviations above the map's mean. */
    double cc, kl, sim;  /**< Correlation with, divergence from and overlap with the density of fixations. */
} tec_metrics;

/** A point counts at its nearest pixel, or not at all if that is outside. `others` may be nullptr. The
 * density is the fixations blurred by `sigma` px. TEC_EINVAL if the map is not finite, a list is empty, or
 * more than one point and a tenth of a list are outside. */
tec_status tec_map_metrics(tec_metrics *metrics, const tec_map *map, tec_points fixations,
                           const tec_points *others, double sigma, tec_error *err);

/* ---- Correlation ---- */

/** How a patch p is compared with the window w under it, over all channels.
 *  Cosine: w.p / (|w| |p|). ZNCC: the same, once each channel of both has lost its mean. */
typedef enum { TEC_COSINE, TEC_ZNCC } tec_similarity;

/** A workspace, which grows to the largest task it has had. */
typedef struct tec_correlator tec_correlator;

tec_status tec_correlator_new(tec_correlator **correlator, tec_error *err);
void tec_correlator_free(tec_correlator *correlator);

/** TEC_EINVAL unless `patch` fits inside `image` and has the same channels. */
tec_status tec_check_patch(const tec_image *image, const tec_image *patch, tec_error *err);

/** Scores a w x h patch at every place in a W x H image. `scores` is (W-w+1) x (H-h+1), indexed by the
 *  patch's top left. A score is in [-1, 1] and within 1e-5 of the exact one; it is 0 where |w| |p| = 0. */
tec_status tec_correlate(tec_correlator *correlator, tec_map *scores, const tec_image *image,
                         const tec_image *patch, tec_similarity similarity, tec_error *err);

/* ---- Learners ---- */

/** Maps pixels to the poses that center them, and may improve with each saccade. */
typedef struct tec_learner tec_learner;
/** A kind of learner. Each has its own struct of settings. */
typedef struct tec_learner_kind tec_learner_kind;

/** All that a learner is told about the camera and the head. */
typedef struct {
    int32_t width, height;
    tec_limits limits;
    uint64_t seed;
} tec_learner_setup;

typedef struct {
    bool has_point; /* False for a look at a pose. */
    tec_point point;
    tec_pose from, to;             /* As the head reported them. */
    tec_image before[2], after[2]; /* Two frames of each fixation, the earlier first. */
} tec_saccade;

typedef struct {
    bool learned;
    const char *reason; /* Why not, as a constant; nullptr when learned. */
    double error;       /* Px from the point to what landed in the fovea; NaN when unknown. */
    double confidence;  /* 0..1 */
} tec_lesson;

/** `settings` points to the struct that belongs to `kind`. */
tec_status tec_learner_new(tec_learner **learner, const tec_learner_kind *kind,
                           const tec_learner_setup *setup, const void *settings, tec_error *err);
void tec_learner_free(tec_learner *learner);
/** Replaces the settings, and keeps what was learned. */
void tec_learner_configure(tec_learner *learner, const void *settings);
/** The pose that brings `point`, seen at `pose`, into the fovea. It is not clipped to the limits. */
tec_pose tec_learner_aim(const tec_learner *learner, tec_point point, tec_pose pose);
/** Measures a saccade and, if `learn`, learns from it. TEC_EINVAL unless all four frames have the
 *  learner's size and the same channels. */
tec_status tec_learner_observe(tec_learner *learner, const tec_saccade *saccade, bool learn,
                               tec_lesson *lesson, tec_error *err);
/** What tec_learner_aim gives for each pixel of `pan` and `tilt`, which have one size, from the pose 0, 0. */
void tec_learner_map(const tec_learner *learner, tec_map *pan, tec_map *tilt);

/** Writes or reads what a learner has learned, as named numbers and named lists of numbers. */
typedef struct tec_archive tec_archive;
struct tec_archive {
    /** Starts a field: a list of `count` numbers, or a single one if `count` is -1. */
    void (*field)(tec_archive *self, const char *name, int64_t count);
    /** The field's next number. A writer stores `value` and returns it. A reader returns the stored one, and
     *  must not return one outside low..high, nor a fraction if `whole`. Either call may leave by longjmp. */
    double (*number)(tec_archive *self, double value, double low, double high, bool whole);
};

/** Passes the learner's state through the archive. Read only into a new learner, and free it if that fails.
 */
void tec_learner_archive(tec_learner *learner, tec_archive *archive);

/** A fixed pinhole camera on a head that pans, then tilts. All in px. */
typedef struct {
    double fx, fy, cx, cy;
} tec_calibrated_settings;

extern const tec_learner_kind tec_calibrated;

/** Rodemann, Joublin and Goerick (2006). Sizes are px of a 348x256 image, and scale with the diagonal.
 *  docs/saccades.md explains each. */
typedef struct {
    int32_t patch;           /* Eq. 1: side of the fovea. Read only at the start. */
    double alpha;            /* Eq. 2 */
    double c_s, c_t;         /* Eq. 3 */
    double rival_ratio;      /* Eq. 4: the paper's 0.9. */
    double sigma_max, s, t;  /* Eq. 5; sigma_max is a share of the width. */
    double gate, gate_level; /* Share of the pixels that may change by over gate_level; 1 turns it off. */
    double peak_radius;      /* D1; 0 counts rivals as the paper does. */
    bool slope;              /* D2 */
    double sigma_min;        /* D3 */
    double verify;           /* D4: the agreement that the two views must reach; 0 turns it off. */
} tec_rodemann_settings;

extern const tec_learner_kind tec_rodemann;

/** Fits a camera and a head to the saccades; see docs/calibration.md. It has no settings. */
extern const tec_learner_kind tec_geometric;

/** What a learner has found. The head is taken at its word that positive is right and up, so gains are
 *  positive, and a joint that runs backward shows as a mirrored or rolled camera. */
typedef struct {
    double fov;              /* Degrees from the image's left edge to its right one. */
    double fx, fy, cx, cy;   /* Px of the image as it is delivered. */
    double k1, k2;           /* A ray at r from the axis is seen at r (1 + k1 r^2 + k2 r^4). */
    double roll;             /* Degrees that the camera is turned counterclockwise, seen from behind. */
    bool mirrored;           /* The rolled camera's picture is then flipped left to right. */
    tec_pose gain, backlash; /* Real degrees per reported degree; the whole play in reported degrees. */
    double tilt_offset;      /* Real degrees of the optical axis above the horizon at a reported 0. */
    double residual;         /* Px by which the latest saccades typically differed from the model. */
} tec_calibration;

/** False, with `calibration` unchanged, unless the learner is geometric and has confirmed a model. */
bool tec_learner_report(const tec_learner *learner, tec_calibration *calibration);

/* ---- Stillness: whether the view has stopped moving ---- */

typedef struct tec_stillness tec_stillness;

tec_status tec_stillness_new(tec_stillness **stillness, int width, int height, tec_error *err);
void tec_stillness_free(tec_stillness *stillness);

/** Takes the next frame, and gives the share of its texture that lies where it did in the one before, to
 *  about 0.1 px of an image 348 px wide; -1 if it has no texture. With `at_rest`, the two frames also set the
 *  noise level. Allocates nothing. */
tec_status tec_stillness_push(tec_stillness *stillness, double *share, const tec_image *image, bool at_rest,
                              tec_error *err);

/* ---- Stream synchronization ---- */

/** Which packet of each stream answers a request for frame n. */
typedef enum {
    TEC_SYNC_LATEST,  /* The newest, once any stream has reached n. */
    TEC_SYNC_EXACT,   /* Frame n itself, once every stream holds it. */
    TEC_SYNC_DELAYED, /* The last at or before n, once every stream has reached n (Fig. 5). */
    TEC_SYNC_NEAREST  /* The nearest to n, once the live streams have reached n - 1 or the deadline passes. */
} tec_sync_scheme;

enum { TEC_SYNC_MAX_STREAMS = 64, TEC_SYNC_MAX_CAPACITY = 1024 };

typedef struct {
    tec_sync_scheme scheme;
    int32_t streams;
    int32_t capacity; /* Packets kept per stream. */
    int32_t restart;  /* An index more than this far behind its stream's newest may begin a new count. */
    double timeout;   /* Seconds of silence after which a stream is dead. */
    bool strict;      /* Delayed: wait for an index above n, as Fig. 5 is printed. */
    double deadline;  /* Nearest: the longest wait in seconds, from the first arrival of frame n or later. */
    int32_t reach;    /* Nearest: a stream that is more frames than this from n is left out. */
    /* Both may be nullptr. They run under the lock, so they must not call back into the buffers. */
    void (*retain)(void *context, void *packet);  /* Once for each packet that a pull hands out. */
    void (*release)(void *context, void *packet); /* Once for each pushed packet, when it leaves. */
    void *context;
} tec_sync_settings;

typedef struct {
    bool present; /* False for a stream that was left out. */
    int64_t index;
    void *packet;
} tec_sync_entry;

typedef enum { TEC_SYNC_READY, TEC_SYNC_NOT_YET, TEC_SYNC_TOO_OLD } tec_sync_outcome;

typedef struct {
    tec_sync_outcome outcome;
    int64_t oldest; /* When too old: the index to continue from. After a restart it is below the request. */
} tec_sync_reply;

/** Sums over the sets served, to be divided by `sets`. */
typedef struct {
    int64_t sets;
    double spread; /* Frames: highest minus lowest index of a set; for a stream, its distance from n. */
    int64_t max_spread;
    double age; /* Seconds from a packet's arrival to its use; for a set, the mean. */
} tec_sync_totals;

typedef struct {
    tec_sync_totals totals;
    int64_t received, duplicates, restarts;
    int64_t dropped; /* Packets that left without having been in a set. */
    int64_t newest;  /* -1 before the first packet. */
    bool live;
} tec_sync_stream_status;

/** Bounded buffers, one per stream. Any thread may push, pull or report; none of the three allocates. */
typedef struct tec_sync tec_sync;

tec_status tec_sync_create(tec_sync **sync, const tec_sync_settings *settings, tec_error *err);
/** Releases the packets that are still held. */
void tec_sync_destroy(tec_sync *sync);

/** Takes the packet of frame `index`, which arrived at `time`. Packets may come twice, late or never.
 *  Two in a row that count up from far behind restart the stream.
 *  TEC_EINVAL, and the packet is not taken, unless the stream exists and the index is in 0..2^53. */
tec_status tec_sync_push(tec_sync *sync, int32_t stream, int64_t index, void *packet, double time,
                         tec_error *err);

/** Asks for frame `index`, and when ready fills one entry of `set` per stream. Never waits.
 *  Packets are not consumed: a slow stream's packet serves several frames. */
tec_sync_reply tec_sync_pull(tec_sync *sync, int64_t index, double now, tec_sync_entry *set);

/** Fills one entry of `streams` per stream, and returns the totals of the whole sets. */
tec_sync_totals tec_sync_report(tec_sync *sync, double now, tec_sync_stream_status *streams);

#endif
