/* What the protocols share in turning degrees into counts, and in believing counts that come back. */
#ifndef TEC_HEAD_COUNTS_H
#define TEC_HEAD_COUNTS_H

#include "head/driver.h"

enum { TEC_PAN, TEC_TILT, TEC_AXES };

static inline const char *tec_axis_name(int axis) {
    return axis == TEC_PAN ? "pan" : "tilt";
}
static inline double tec_axis_speed(const tec_head_setup *setup, int axis) {
    return axis == TEC_PAN ? setup->speed.pan : setup->speed.tilt;
}
/** The setting "pan.KEY" or "tilt.KEY". */
double tec_axis_number(const tec_head_setup *setup, int axis, const char *key);

/** degrees = (count - middle) * step. The step is negative where counts rise to the left. */
typedef struct {
    int middle, min, max;
    double step;
} tec_scale;

/** The nearest count from min to max. */
static inline int tec_within_travel(const tec_scale *scale, int count) {
    return tec_max(scale->min, tec_min(count, scale->max));
}
/** The nearest counts that are inside both the limits and the travel. */
void tec_to_counts(const tec_scale scales[TEC_AXES], const tec_limits *limits, tec_pose pose,
                   int counts[TEC_AXES]);
tec_pose tec_to_pose(const tec_scale scales[TEC_AXES], const int counts[TEC_AXES]);
/** Fills in the travel and the step. */
void tec_describe_scales(const tec_scale scales[TEC_AXES], tec_head_traits *traits);

/** "unsupported", because the axis cannot go as slowly as its `speed` setting asks. */
tec_status tec_too_fast(int axis, double slowest, tec_error *err);
/** The names of the bits that are set, with commas between them. A name may be nullptr. */
typedef struct {
    char text[256];
} tec_bit_names;
tec_bit_names tec_name_bits(unsigned bits, const char *const *names, int count);

/** Where a head was last seen, and where it is bound. Start it at {}. */
typedef struct {
    bool known;
    int last[TEC_AXES], target[TEC_AXES];
} tec_course;

static inline bool tec_between(int count, int a, int b) {
    return count >= tec_min(a, b) && count <= tec_max(a, b);
}

typedef tec_status tec_read_counts(void *self, int counts[TEC_AXES], tec_error *err);

/** Updates `course->last`, on a line with no checksum. A reading on the way to the target is believed at
 * once. Any other must come twice, or lie between the ones before and after it. So one damaged reply cannot
 * move a head at rest, nor put a moving one off its course. */
tec_status tec_follow(tec_course *course, tec_read_counts *read, void *self, tec_error *err);

#endif
