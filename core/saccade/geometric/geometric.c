/* The geometric learner: measures each saccade, and decides which model it belongs to.
 *
 * A saccade that the trusted model explains refines it. One that it cannot explain never touches it, and goes
 * to a challenger, which takes over only after predicting later saccades far better. */
#include "saccade/geometric/geometric.h"

#include <string.h>

/* In units. */
static const double FIRST_MISS = 0.4, LEAST_SLIP = 0.1, LARGEST_USUAL_MISS = 4, LEAST_SURPRISE = 1.2;
static const double LEAST_FLOW = 3; /* A shorter saccade may be the view of something fixed to the camera. */

/* Logs of the odds that a challenger needs: against nothing, and against a model that once was right. */
static const double FIRST_PROOF = 4, PROOF = 7;
enum { CALM = 3 }; /* Ordinary saccades in a row that dismiss a challenger. */

static void configure(tec_learner *learner, const void *settings) {
    (void)learner, (void)settings;
}

static void start(tec_learner *learner) {
    geo_learner *self = (geo_learner *)learner;
    const tec_learner_setup *setup = &learner->setup;
    self->unit = geo_pixels_per_unit(setup->width, setup->height);
    const tec_point half = geo_times((tec_point){setup->width, setup->height}, 0.5 / self->unit);
    self->trusted.model.half = self->challenger.model.half = half;
    self->matcher = geo_matcher_new(&learner->arena, setup->width, setup->height, half);
    self->probe = geo_probe_new(setup->seed);
}

static bool has_model(const geo_estimate *estimate) {
    return estimate->age > 0;
}

static tec_point in_units(const geo_learner *self, tec_point pixel) {
    return geo_times(geo_minus(pixel, tec_fovea(&self->base)), 1 / self->unit);
}

static tec_pose play_of(const geo_learner *self) {
    const double *values = self->trusted.model.values;
    return has_model(&self->trusted) ? (tec_pose){values[GEO_PAN_BACKLASH], values[GEO_TILT_BACKLASH]}
                                     : (tec_pose){0, 0};
}

/* The gears are known only where the last saccade left the head. From elsewhere this is the ideal map. */
static tec_pose aim(const tec_learner *learner, tec_point pixel, tec_pose pose) {
    const geo_learner *self = (const geo_learner *)learner;
    const geo_model *model = &self->trusted.model;
    const tec_point point = in_units(self, pixel);
    if (!has_model(&self->trusted))
        return geo_probe_aim(&self->probe, geo_times(point, 1 / geo_length(model->half)), pose,
                             &learner->setup.limits);
    if (!geo_is_at(self->stance, pose))
        return geo_aim(model, point, (geo_stance){.pose = pose});
    const geo_stance from = {pose, self->stance.side};
    return geo_take_up_play(from, geo_aim(model, point, from), play_of(self));
}

/* ---- What counts as a surprise ---- */

double geo_usual_miss(const geo_learner *self) {
    double misses[GEO_HISTORY + 1] = {FIRST_MISS};
    memcpy(misses + 1, self->misses, sizeof self->misses);
    return geo_median(misses, self->miss_count + 1);
}

static void remember_miss(geo_learner *self, double miss) {
    if (self->miss_count == GEO_HISTORY)
        memmove(self->misses, self->misses + 1, sizeof(double) * --self->miss_count);
    self->misses[self->miss_count++] = fmin(miss, LARGEST_USUAL_MISS);
}

/* The largest miss that noise explains. A young model may also be a little wrong. */
static double tolerance(const geo_learner *self, const geo_estimate *estimate, const geo_record *record) {
    const double youth = (15 + 0.25 * geo_length(geo_flow(record))) / geo_square(estimate->age);
    return fmax(LEAST_SURPRISE, 4 * geo_usual_miss(self)) + youth;
}

static bool explains(const geo_learner *self, const geo_estimate *estimate, const geo_record *record) {
    return has_model(estimate) && record->count > 0 &&
           geo_miss_of(&estimate->model, record).size < tolerance(self, estimate, record);
}

/* ---- Measuring ---- */

static void take_matches(geo_record *record, const geo_measurement *measurement) {
    record->count = measurement->count;
    memcpy(record->matches, measurement->matches, sizeof record->matches);
}

/* Looks where each model expects the scene, and then anywhere. What the trusted model explains is believed
 * even if more of the view went another way, as that may be one large mover. */
static geo_measurement measure(geo_learner *self, geo_record *record) {
    geo_measurement best = {0};
    const geo_estimate *const guides[] = {&self->trusted, &self->challenger};
    for (int i = 0; i < TEC_COUNT(guides); i++) {
        if (!has_model(guides[i]))
            continue;
        const geo_measurement near =
            geo_measure_near(&self->matcher, &guides[i]->model, record->from, record->to);
        take_matches(record, &near);
        if (explains(self, guides[i], record) && (guides[i] == &self->trusted || geo_is_convincing(&near)))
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

/* ---- Learning ---- */

static void dismiss_challenger(geo_learner *self) {
    geo_estimate_clear(&self->challenger);
    self->evidence = 0;
}

static void refine(geo_learner *self, geo_record *record) {
    const double miss = geo_miss_of(&self->trusted.model, record).size;
    if (self->trusted.age >= GEO_YOUTH)
        record->slip = fmax(record->slip, miss / 2.5);
    remember_miss(self, miss);
    geo_estimate_learn(&self->trusted, &self->workspace, record);
    self->calm = tec_min(self->calm + 1, CALM);
    if (self->calm == CALM && self->challenger.count > 0)
        dismiss_challenger(self);
}

/* Starts the challenger afresh from the latest saccades that one model can explain. */
static void restart_challenger(geo_learner *self, const geo_record *record) {
    geo_estimate *challenger = &self->challenger;
    const bool was_wrong = has_model(challenger);
    self->evidence = 0;
    geo_estimate_keep(challenger, record);
    while (challenger->count > (was_wrong ? 3 : 4))
        geo_estimate_drop_oldest(challenger);
    for (;; geo_estimate_drop_oldest(challenger)) {
        geo_estimate_start(challenger, &self->workspace, &self->base.setup.limits);
        bool consistent = true;
        for (int i = 0; i < challenger->count && has_model(challenger); i++)
            consistent &= explains(self, challenger, &challenger->records[i]);
        if (consistent)
            return;
    }
}

/* The log of the odds that a challenger's hit is no luck. Its rivals are the trusted model, and that model
 * with a mover that fills the view and drifts as it did the last time. */
static double weigh_hit(const geo_learner *self, const geo_record *record, geo_miss trusted) {
    const double miss = geo_miss_of(&self->challenger.model, record).size;
    const double rival = has_model(&self->trusted)
                             ? fmin(trusted.size, geo_distance(trusted.offset, self->last_miss))
                             : trusted.size;
    return 2 * log(fmax(1, rival / fmax(miss, FIRST_MISS)));
}

/* Returns whether the challenger took over. */
static bool challenge(geo_learner *self, const geo_record *record) {
    const bool cold = !has_model(&self->trusted);
    const geo_miss miss =
        cold ? (geo_miss){.size = geo_length(geo_flow(record))} : geo_miss_of(&self->trusted.model, record);
    if (explains(self, &self->challenger, record) && self->challenger.age < GEO_YOUTH - 1) {
        self->evidence += weigh_hit(self, record, miss);
        geo_estimate_learn(&self->challenger, &self->workspace, record);
    } else {
        if (has_model(
                &self->challenger)) /* Neither model explains it, so the head may be noisier than thought. */
            remember_miss(self, fmin(miss.size, geo_miss_of(&self->challenger.model, record).size));
        restart_challenger(self, record);
    }
    self->last_miss = miss.offset;
    self->calm = 0;
    if (self->evidence < (cold ? FIRST_PROOF : PROOF))
        return false;
    self->trusted = self->challenger;
    dismiss_challenger(self);
    return true;
}

/* Returns why nothing was learned, or NULL. */
static const char *learn_from(geo_learner *self, geo_record *record) {
    if (geo_length(geo_flow(record)) < LEAST_FLOW)
        return "no movement";
    record->slip = fmax(LEAST_SLIP, geo_usual_miss(self));
    if (explains(self, &self->trusted, record)) {
        refine(self, record);
        return NULL;
    }
    const bool cold = !has_model(&self->trusted);
    return challenge(self, record) || cold ? NULL : "surprise";
}

static void describe(const geo_learner *self, const tec_saccade *saccade, const geo_measurement *measurement,
                     tec_lesson *lesson) {
    lesson->confidence = measurement->count / (measurement->tried + 2.0);
    if (saccade->has_point)
        lesson->error =
            self->unit * geo_length(geo_warp_point(&measurement->warp, in_units(self, saccade->point)));
}

static tec_status observe(tec_learner *learner, const tec_saccade *saccade, bool learn, tec_lesson *lesson,
                          tec_error *err) {
    (void)err;
    geo_learner *self = (geo_learner *)learner;
    const bool first = self->stance.side.pan == 0 && self->stance.side.tilt == 0;
    geo_record record = {.from = first ? (geo_stance){.pose = saccade->from}
                                       : geo_stance_after(self->stance, saccade->from, play_of(self))};
    self->stance = record.to = geo_stance_after(record.from, saccade->to, play_of(self));
    const double degrees = hypot(saccade->to.pan - saccade->from.pan, saccade->to.tilt - saccade->from.tilt);
    if (degrees > 0) {
        geo_matcher_load(&self->matcher, saccade);
        const geo_measurement measurement = measure(self, &record);
        if (record.count > 0)
            describe(self, saccade, &measurement, lesson);
    }
    if (learn && !has_model(&self->trusted))
        geo_probe_advance(&self->probe, degrees, record.count > 0 ? geo_length(geo_flow(&record)) : NAN);
    if (record.count == 0)
        lesson->reason = degrees > 0 ? geo_matcher_excuse(&self->matcher) : "no movement";
    else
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
