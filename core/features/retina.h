/* From an 8-bit image to intensity and color opponents at the working size. With r, g, b in 0..1:
 *
 *     I = (r + g + b) / 3      RG = (r - g) / d      BY = (b - (r + g) / 2) / d      d = max(r, g, b, 0.25)
 *
 * The floor under d keeps the noise of dark pixels from passing for color. For level 1, r, g and b are
 * halved first, in fixed point. That takes the planes, which a retina has if its width is even. */
#ifndef TEC_RETINA_H
#define TEC_RETINA_H

#include "image/plane.h"
#include "image/pyramid.h"
#include "image/resample.h"

typedef struct {
    bool resamples;
    tec_resampler resampler;
    tec_map bands[3];
    tec_fixed_plane colors[3], intensity, scratch; /* Only for an even width. */
    bool keeps_intensity;
    tec_map halved; /* A row of each color. */
} tec_retina;

tec_retina tec_retina_new(tec_arena *arena, int image_width, int image_height, int width, int height);

/** From now on, each look leaves the whole of level 0 in this plane. The width must be even. */
const tec_fixed_plane *tec_retina_keep_intensity(tec_retina *retina, tec_arena *arena);

/** Fills pyramids of the working size. The two of color may both be nullptr. */
void tec_retina_look(tec_retina *retina, const tec_image *image, const tec_level *intensity,
                     const tec_level *red_green, const tec_level *blue_yellow);

#endif
