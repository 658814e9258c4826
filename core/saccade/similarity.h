/* Direct comparison of two patches. */
#ifndef TEC_SIMILARITY_H
#define TEC_SIMILARITY_H

#include "base/base.h"

/** The part of `image` inside `box`, which is known to fit, without a copy. */
static inline tec_image tec_window(const tec_image *image, tec_box box) {
    return (tec_image){tec_image_row(image, box.y) + (ptrdiff_t)box.x * image->channels, box.width,
                       box.height, image->stride, image->channels};
}

/** The score that tec_correlate would give two images of one size. */
double tec_compare(const tec_image *a, const tec_image *b, tec_similarity similarity);

#endif
