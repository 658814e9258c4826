#include "head/protocols/counts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

double tec_axis_number(const tec_head_setup *setup, int axis, const char *key) {
    char name[sizeof setup->settings[0].key];
    snprintf(name, sizeof name, "%s.%s", tec_axis_name(axis), key);
    return tec_head_number(setup, name);
}

static int count_at(const tec_scale *scale, double degrees, double low, double high) {
    const double size = fabs(scale->step), slack = 1e-6; /* A limit may lie on a count, but for rounding. */
    const double steps =
        tec_clamp(round(degrees / size), ceil(low / size - slack), floor(high / size + slack));
    return (int)tec_clamp(scale->middle + (scale->step < 0 ? -steps : steps), scale->min, scale->max);
}

static double degrees_at(const tec_scale *scale, int count) {
    return (count - scale->middle) * scale->step + 0.0; /* Never -0. */
}

void tec_to_counts(const tec_scale scales[TEC_AXES], const tec_limits *limits, tec_pose pose,
                   int counts[TEC_AXES]) {
    counts[TEC_PAN] = count_at(&scales[TEC_PAN], pose.pan, limits->min.pan, limits->max.pan);
    counts[TEC_TILT] = count_at(&scales[TEC_TILT], pose.tilt, limits->min.tilt, limits->max.tilt);
}

tec_pose tec_to_pose(const tec_scale scales[TEC_AXES], const int counts[TEC_AXES]) {
    return (tec_pose){degrees_at(&scales[TEC_PAN], counts[TEC_PAN]),
                      degrees_at(&scales[TEC_TILT], counts[TEC_TILT])};
}

void tec_describe_scales(const tec_scale scales[TEC_AXES], tec_head_traits *traits) {
    const tec_pose a = tec_to_pose(scales, (const int[]){scales[TEC_PAN].min, scales[TEC_TILT].min});
    const tec_pose b = tec_to_pose(scales, (const int[]){scales[TEC_PAN].max, scales[TEC_TILT].max});
    traits->travel = (tec_limits){.min = {fmin(a.pan, b.pan), fmin(a.tilt, b.tilt)},
                                  .max = {fmax(a.pan, b.pan), fmax(a.tilt, b.tilt)}};
    traits->step = (tec_pose){fabs(scales[TEC_PAN].step), fabs(scales[TEC_TILT].step)};
}

tec_status tec_too_fast(int axis, double slowest, tec_error *err) {
    return tec_device_fail(err, "unsupported",
                           "it cannot %s slower than %.0f degrees a second; raise %s.speed",
                           tec_axis_name(axis), ceil(slowest), tec_axis_name(axis));
}

tec_bit_names tec_name_bits(unsigned bits, const char *const *names, int count) {
    tec_bit_names list = {};
    for (int bit = 0; bit < count; bit++) {
        const size_t size = strlen(list.text);
        if (bits >> bit & 1 && names[bit])
            snprintf(list.text + size, sizeof list.text - size, "%s%s", size ? ", " : "", names[bit]);
    }
    return list;
}

static bool on_course(const tec_course *course, const int counts[TEC_AXES]) {
    for (int axis = 0; axis < TEC_AXES; axis++)
        if (!tec_between(counts[axis], course->last[axis], course->target[axis]))
            return false;
    return course->known;
}

enum { MAX_READINGS = 8 };

/* Whether the newest reading repeats an earlier one, or the one before it lies between its neighbors. */
static bool find_confirmed(const int *readings, int newest, int *confirmed) {
    *confirmed = readings[newest];
    for (int i = 0; i < newest; i++)
        if (readings[i] == *confirmed)
            return true;
    *confirmed = readings[newest - 1];
    return newest >= 2 && tec_between(*confirmed, readings[newest - 2], readings[newest]);
}

static tec_status confirm(tec_read_counts *read, void *self, int counts[TEC_AXES], tec_error *err) {
    int readings[TEC_AXES][MAX_READINGS] = {{counts[TEC_PAN]}, {counts[TEC_TILT]}};
    bool done[TEC_AXES] = {};
    for (int i = 1; i < MAX_READINGS; i++) {
        int again[TEC_AXES];
        if (read(self, again, err))
            return err->status;
        for (int axis = 0; axis < TEC_AXES; axis++) {
            readings[axis][i] = again[axis];
            done[axis] = done[axis] || find_confirmed(readings[axis], i, &counts[axis]);
        }
        if (done[TEC_PAN] && done[TEC_TILT])
            return TEC_OK;
    }
    return tec_device_fail(err, "garbled",
                           "its positions contradict each other; check the cable and the baud rate");
}

tec_status tec_follow(tec_course *course, tec_read_counts *read, void *self, tec_error *err) {
    int counts[TEC_AXES];
    if (read(self, counts, err) || (!on_course(course, counts) && confirm(read, self, counts, err)))
        return err->status;
    memcpy(course->last, counts, sizeof counts);
    if (!course->known)
        memcpy(course->target, counts, sizeof counts);
    course->known = true;
    return TEC_OK;
}
