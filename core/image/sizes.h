/* The size check that whole-picture operations share. */
#ifndef TEC_SIZES_H
#define TEC_SIZES_H

#include "base/base.h"

/** Whether two pictures, each an image or a map, differ in size. If so, `err` says how. */
#define TEC_SIZES_DIFFER(a, b, err) tec_sizes_differ((a)->width, (a)->height, (b)->width, (b)->height, err)

static inline bool tec_sizes_differ(int width, int height, int other_width, int other_height,
                                    tec_error *err) {
    if (width == other_width && height == other_height)
        return false;
    tec_fail(err, TEC_EINVAL, "the sizes differ: %dx%d and %dx%d; resize or crop one first", width, height,
             other_width, other_height);
    return true;
}

#endif
