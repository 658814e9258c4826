#include "saccade/learner.h"

#include <math.h>

tec_status tec_learner_new(tec_learner **learner, const tec_learner_kind *kind,
                           const tec_learner_setup *setup, const void *settings, tec_error *err) {
    if (tec_check_size(setup->width, setup->height, err) != TEC_OK)
        return err->status;
    tec_arena arena = {};
    tec_learner *self = tec_arena_alloc(&arena, 1, kind->size);
    if (!self)
        return tec_arena_status(&arena, "a learner", err);
    *self = (tec_learner){.kind = kind, .setup = *setup, .arena = arena};
    kind->configure(self, settings);
    if (kind->start)
        kind->start(self);
    if (tec_arena_status(&self->arena, "a learner", err) != TEC_OK ||
        tec_correlator_new(&self->correlator, err) != TEC_OK) {
        tec_learner_free(self);
        return err->status;
    }
    *learner = self;
    return TEC_OK;
}

void tec_learner_free(tec_learner *learner) {
    if (!learner)
        return;
    tec_correlator_free(learner->correlator);
    tec_arena_free(learner->arena);
}

void tec_learner_configure(tec_learner *learner, const void *settings) {
    learner->kind->configure(learner, settings);
}

tec_pose tec_learner_aim(const tec_learner *learner, tec_point point, tec_pose pose) {
    return learner->kind->aim(learner, point, pose);
}

tec_status tec_learner_observe(tec_learner *learner, const tec_saccade *saccade, bool learn,
                               tec_lesson *lesson, tec_error *err) {
    const tec_image frames[] = {saccade->before[0], saccade->before[1], saccade->after[0], saccade->after[1]};
    for (int i = 0; i < TEC_COUNT(frames); i++) {
        if (frames[i].width != learner->setup.width || frames[i].height != learner->setup.height)
            return tec_fail(err, TEC_EINVAL,
                            "observe: a frame is %dx%d but the learner is for %dx%d; resize the "
                            "frames, or make a learner of their size",
                            frames[i].width, frames[i].height, learner->setup.width, learner->setup.height);
        if (frames[i].channels != frames[0].channels)
            return tec_fail(err, TEC_EINVAL,
                            "observe: some frames are gray and some rgb; give all one format");
    }
    *lesson = (tec_lesson){.error = NAN};
    return learner->kind->observe(learner, saccade, learn, lesson, err);
}

void tec_learner_map(const tec_learner *learner, tec_map *pan, tec_map *tilt) {
    for (int y = 0; y < pan->height; y++)
        for (int x = 0; x < pan->width; x++) {
            const tec_pose pose = tec_learner_aim(learner, (tec_point){x, y}, (tec_pose){0, 0});
            tec_map_row(pan, y)[x] = (float)pose.pan;
            tec_map_row(tilt, y)[x] = (float)pose.tilt;
        }
}
