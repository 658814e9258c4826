/** Correlation and saccade learning. */
#ifndef TEC_SACCADE_H
#define TEC_SACCADE_H

#include "tectum.h"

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
    const char *reason; /* Why not, as a constant; NULL when learned. */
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

#endif
