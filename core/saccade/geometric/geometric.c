/* The geometric learner: aims by the trusted model, measures each saccade, and hands it to the jury. */
#include "saccade/geometric/geometric.h"

#include <string.h>

static constexpr double LEAST_FLOW = 3; /* Units. Less may be the view of something fixed to the camera. */

static void configure(tec_learner *, const void *) {}

static void start(tec_learner *learner) {
    geo_learner *self = (geo_learner *)learner;
    const tec_learner_setup *setup = &learner->setup;
    self->unit = geo_pixels_per_unit(setup->width, setup->height);
    const tec_point half = geo_times((tec_point){setup->width, setup->height}, 0.5 / self->unit);
    self->jury.trusted.model.half = self->jury.scout.model.half = self->jury.challenger.model.half = half;
    self->matcher = geo_matcher_new(&learner->arena, setup->width, setup->height, half);
    self->probe = geo_probe_new(setup->seed);
}

static bool is_calibrated(const geo_learner *self) {
    return geo_has_model(&self->jury.trusted);
}

static tec_point in_units(const geo_learner *self, tec_point pixel) {
    return geo_times(geo_minus(pixel, tec_fovea(&self->base)), 1 / self->unit);
}

/* The gears are known only where the last saccade left the head. From elsewhere this is the ideal map. */
static tec_pose aim(const tec_learner *learner, tec_point pixel, tec_pose pose) {
    const geo_learner *self = (const geo_learner *)learner;
    const geo_model *model = &self->jury.trusted.model;
    const tec_point point = in_units(self, pixel);
    if (!is_calibrated(self))
        return geo_probe_aim(&self->probe, geo_times(point, 1 / geo_length(model->half)), pose,
                             &learner->setup.limits);
    if (!geo_is_at(self->stance, pose))
        return geo_aim(model, point, (geo_stance){.pose = pose});
    const geo_stance from = {pose, self->stance.move, self->stance.side};
    return geo_take_up_play(model, from, geo_aim(model, point, from));
}

static void take_matches(geo_record *record, const geo_measurement *measurement) {
    record->count = measurement->count;
    memcpy(record->matches, measurement->matches, sizeof record->matches);
}

/* Looks where each model expects the scene, and then anywhere. What the trusted model explains is believed
 * even if more of the view went another way, as that may be one large mover. */
static geo_measurement measure(geo_learner *self, geo_record *record) {
    geo_measurement best = {};
    const geo_estimate *const guides[] = {&self->jury.trusted, &self->jury.challenger};
    for (int i = 0; i < TEC_COUNT(guides); i++) {
        if (!geo_has_model(guides[i]))
            continue;
        const geo_measurement near =
            geo_measure_near(&self->matcher, &guides[i]->model, record->from, record->to);
        take_matches(record, &near);
        if (geo_explains(&self->jury, guides[i], record) &&
            (guides[i] == &self->jury.trusted || geo_is_convincing(&near)))
            return near;
        if (near.count > best.count)
            best = near;
    }
    const geo_measurement anywhere = geo_measure_anywhere(&self->matcher);
    if (anywhere.count > 1.2 * best.count)
        best = anywhere;
    take_matches(record, &best);
    return best;
}

/* Returns why nothing was learned, or nullptr. */
static const char *learn_from(geo_learner *self, const geo_record *record) {
    if (geo_length(geo_flow(record)) < LEAST_FLOW)
        return "no movement";
    return geo_jury_hear(&self->jury, record, &self->base.setup.limits) ? nullptr : "surprise";
}

static void describe(const geo_learner *self, const tec_saccade *saccade, const geo_measurement *measurement,
                     tec_lesson *lesson) {
    lesson->confidence = measurement->count / (measurement->tried + 2.0);
    if (saccade->has_point)
        lesson->error =
            self->unit * geo_length(geo_warp_point(&measurement->warp, in_units(self, saccade->point)));
}

/* Follows the gears through the saccade, and through any move since the last one. */
static geo_record follow_head(geo_learner *self, const tec_saccade *saccade) {
    const geo_model none = {}, *model = is_calibrated(self) ? &self->jury.trusted.model : &none;
    geo_record record = {.from = self->stance};
    if (self->stance.move.pan == 0 && self->stance.move.tilt == 0)
        record.from = (geo_stance){};
    else if (!geo_is_at(self->stance, saccade->from))
        record.from = geo_stance_after(model, self->stance, saccade->from);
    record.from.pose = saccade->from;
    self->stance = record.to = geo_stance_after(model, record.from, saccade->to);
    return record;
}

static tec_status observe(tec_learner *learner, const tec_saccade *saccade, bool learn, tec_lesson *lesson,
                          tec_error *) {
    geo_learner *self = (geo_learner *)learner;
    geo_record record = follow_head(self, saccade);
    const double degrees = hypot(saccade->to.pan - saccade->from.pan, saccade->to.tilt - saccade->from.tilt);
    const bool probing = learn && !is_calibrated(self);
    geo_measurement measurement = {};
    if (degrees > 0) {
        geo_matcher_load(&self->matcher, saccade);
        measurement = measure(self, &record);
    }
    if (measurement.count == 0) {
        if (probing)
            geo_probe_fail(&self->probe, degrees > 0 && geo_matcher_ends_blank(&self->matcher));
        lesson->reason = degrees > 0 ? geo_matcher_excuse(&self->matcher) : "no movement";
        return TEC_OK;
    }
    if (probing)
        geo_probe_succeed(&self->probe, degrees, geo_length(geo_flow(&record)));
    describe(self, saccade, &measurement, lesson);
    lesson->reason = learn ? learn_from(self, &record) : "frozen";
    lesson->learned = !lesson->reason;
    return TEC_OK;
}

const tec_learner_kind tec_geometric = {.size = sizeof(geo_learner),
                                        .configure = configure,
                                        .start = start,
                                        .aim = aim,
                                        .observe = observe,
                                        .archive = geo_archive};
