/* Center-surround: six differences per feature, between centers c = 2, 3, 4 and surrounds c + gap and
 * c + gap + 1. Each is rectified, tapered toward the border, normalized, and reduced to the cell level.
 * A feature that starts at level 3 has nothing finer to show, so that level stands in for its center 2.
 *
 * The features go through together, one in each lane of a vector. Pyramid steps and the search for local
 * maxima then need no shuffles, and even a 3x2 level fills its vectors. */
#ifndef TEC_CONTRAST_H
#define TEC_CONTRAST_H

#include "attention/normalize.h"
#include "base/team.h"
#include "features/feature.h"
#include "image/resample.h"

enum { TEC_MAX_CUES = 32 + 2 * TEC_MAX_OWN };

typedef enum { TEC_ON = 1, TEC_OFF = 2, TEC_ON_OFF = TEC_ON | TEC_OFF } tec_polarity;

/** A feature, and how to read its differences. */
typedef struct {
    const tec_feature *feature;
    tec_polarity polarity;
    float dead_zone; /* Differences up to this are noise. */
    float floor;     /* Differences up to this are faint: see normalize.h. */
} tec_cue;

typedef struct {
    tec_taps x, y;
} tec_halving;

typedef struct {
    int width, height;
    tec_map stack;
    tec_halving halve; /* From the level before. */
    float *taper_x, *taper_y;
} tec_contrast_level;

/** A center with one of its surrounds. */
typedef struct {
    int center;
    tec_map surround; /* As wide as the center, but not yet as high. */
    int surround_level;
    tec_taps enlarge_x, enlarge_y;
    tec_map differences; /* Those of level 2 are kept only as sums of 2x2. */
} tec_scale_pair;

enum { TEC_SCALE_PAIRS = 7 };

typedef struct {
    int last;
    tec_contrast_level levels[TEC_LEVELS];
    tec_scale_pair pairs[TEC_SCALE_PAIRS];
    tec_halving halve_sum; /* To the cell level. */
    tec_map scratch;
    tec_normalizer normalizer;
    tec_map coarse_detail, enlarged_detail;
    tec_resampler enlarge_detail;
} tec_contrast;

/** The size is that of level 0. */
void tec_contrast_init(tec_contrast *contrast, tec_arena *arena, int width, int height, int gap,
                       tec_normalization normalization);

/** Writes the sum of each cue's six maps to its map in `sums`, at the cell level. Each member of the team
 *  has its own of the `contrasts`. */
void tec_contrast_sums(const tec_contrast contrasts[], tec_team *team, const tec_map sums[],
                       const tec_cue cues[], int count);

/** Adds the weighted sum of all cues' two maps at the finest center. */
void tec_contrast_detail(const tec_contrast *contrast, const tec_map *detail, const tec_cue cues[],
                         const float weights[], int count);

#endif
