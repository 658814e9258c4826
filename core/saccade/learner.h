/* What a kind of learner implements. */
#ifndef TEC_LEARNER_H
#define TEC_LEARNER_H

#include "base/base.h"

/** The first member of every learner's struct. */
struct tec_learner {
    const tec_learner_kind *kind;
    tec_learner_setup setup;
    tec_arena arena;
    tec_correlator *correlator;
};

struct tec_learner_kind {
    size_t size; /* Of its struct, which starts zeroed. */
    void (*configure)(tec_learner *self, const void *settings);
    /** Optional. Runs once, after `configure`, and takes its memory from self->arena. */
    void (*start)(tec_learner *self);
    tec_pose (*aim)(const tec_learner *self, tec_point point, tec_pose pose);
    /** The frames have been checked, and `lesson` starts with nothing learned and nothing known. */
    tec_status (*observe)(tec_learner *self, const tec_saccade *saccade, bool learn, tec_lesson *lesson,
                          tec_error *err);
    /** Optional. Stored learners depend on the names and meanings of the fields. */
    void (*archive)(tec_learner *self, tec_archive *archive);
};

/** The next number of an archive's field, within `limit` of zero. */
static inline void tec_archive_item(tec_archive *archive, double *value, double limit) {
    *value = archive->number(archive, *value, -limit, limit, false);
}

/** Fields of one number. */
void tec_archive_number(tec_archive *archive, const char *name, double *value, double low, double high);
void tec_archive_integer(tec_archive *archive, const char *name, int32_t *value, int32_t low, int32_t high);
/** A field of `count` numbers. */
void tec_archive_list(tec_archive *archive, const char *name, double *values, int count, double low,
                      double high);
/** A field of two: pan and tilt, each within `limit` of zero. */
void tec_archive_pose(tec_archive *archive, const char *name, tec_pose *pose, double limit);

static inline tec_point tec_fovea(const tec_learner *learner) {
    return (tec_point){(learner->setup.width - 1) / 2.0, (learner->setup.height - 1) / 2.0};
}

#endif
