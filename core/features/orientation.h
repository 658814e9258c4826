/* Gabor energy (Ude et al., Eq. 1) with sigma = pi. Octave v has a wavelength of 4 * 2^v px: it is one
 * kernel (k = pi/2, an envelope of 2 px) on level v of the intensity, sampled at level v + 1.
 * Angle a is 45a degrees across the stripes. A grating of amplitude A gives A; a flat image gives 0. */
#ifndef TEC_ORIENTATION_H
#define TEC_ORIENTATION_H

#include "features/feature.h"
#include "image/pyramid.h"
#include "image/resample.h"
#include "kernels/planes.h"

enum { TEC_SCALES = 4 };

typedef struct {
    const tec_level *source;       /* Of even size, so that the samples lie symmetrically. */
    tec_fixed_plane plane;         /* The source in fixed point. */
    tec_resampler shrink;          /* Makes the source from the last octave's, beyond the fine level. */
    tec_level *energy[TEC_ANGLES]; /* At level v + 1; for v = 0, a pyramid down to the fine level. */
    tec_resampler enlarge;
    tec_map enlarged[TEC_ANGLES]; /* The coarsest energy at TEC_COARSE_LEVEL, if wanted. */
} tec_octave;

typedef struct {
    tec_gabor_taps taps;
    tec_fixed_plane scratch;
    int first, last;
    tec_octave octaves[TEC_LEVELS];
    int feature_count;
    tec_feature features[TEC_ANGLES * TEC_SCALES]; /* Those of one angle stand together. */
} tec_orientation;

/** `intensity` keeps levels 1 to TEC_FINE_LEVEL, all of even size.
 *  With `finest`, which is its level 0, there are four octaves at each angle, each a feature with a pyramid
 * of its own (Ude). With nullptr, an angle is one feature whose level l is octave l - 1 (Itti). */
void tec_orientation_init(tec_orientation *orientation, tec_arena *arena, const tec_level *intensity,
                          const tec_fixed_plane *finest);
void tec_orientation_update(tec_orientation *orientation);

#endif
