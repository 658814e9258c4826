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
};

static inline tec_point tec_fovea(const tec_learner *learner) {
    return (tec_point){(learner->setup.width - 1) / 2.0, (learner->setup.height - 1) / 2.0};
}

#endif
