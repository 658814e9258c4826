/* Hobby servos on a Pololu Maestro. It knows only the pulses that it sends, so rest is judged by time. */
#include "head/wire/maestro.h"
#include "head/protocols/counts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { OFF = 0, MIDDLE = 4 * 1500, ERROR_BITS = 9 };

/* A servo that gets its first pulse may have half a turn to go. */
static constexpr double FIRST_MOVE_S = 0.6;
/* A ramp that has stood still for this long was clipped by the channel's own limits. */
static constexpr double STALLED_S = 0.25;

static const char *const ERROR_NAMES[ERROR_BITS] = {"framing",      "overrun",     "buffer full",
                                                    "CRC",          "protocol",    "timeout",
                                                    "script stack", "script call", "script counter"};

typedef struct {
    const tec_head_setup *setup;
    tec_maestro_batch empty;
    uint8_t channels[TEC_AXES];
    int speeds[TEC_AXES];
    tec_scale scales[TEC_AXES];
    tec_course course;
    int origin[TEC_AXES]; /* The pulses when the target was set. */
    int errors;           /* Since then. */
    double changed_at;    /* When the pulses last changed; later than that, after a first pulse. */
} maestro;

typedef struct {
    const tec_maestro_batch *batch;
    int answers[TEC_AXES + 1]; /* The error bits come last. */
    size_t count;
} query;

static tec_reply_state take_answers(void *context, const uint8_t *bytes, size_t size, size_t *) {
    query *q = context;
    const int surplus = tec_maestro_answers(q->batch, bytes, size, q->answers, q->count);
    if (surplus)
        return surplus < 0 ? TEC_REPLY_PENDING : TEC_REPLY_DAMAGED;
    for (size_t i = 0; i < TEC_AXES + 1; i++)
        if (q->answers[i] > (i + 1 == q->count ? (1 << ERROR_BITS) - 1 : TEC_MAESTRO_MAX_VALUE))
            return TEC_REPLY_DAMAGED;
    return TEC_REPLY_COMPLETE;
}

/* Setters get no reply, so every batch ends by asking for the errors, after the pulses if they are wanted. */
static tec_status send_batch(maestro *self, tec_maestro_batch batch, int *pulses, tec_error *err) {
    query q = {.batch = &batch, .count = pulses ? TEC_AXES + 1 : 1};
    for (size_t axis = 0; axis + 1 < q.count; axis++)
        tec_maestro_add(&batch, TEC_MAESTRO_GET_PULSE, &self->channels[axis], 1);
    tec_maestro_add(&batch, TEC_MAESTRO_GET_ERRORS, nullptr, 0);
    const tec_exchange exchange = {.who = "the Maestro",
                                   .request = batch.bytes,
                                   .request_size = batch.size,
                                   .reply_size = 2 * q.count,
                                   .take = take_answers,
                                   .context = &q};
    if (tec_link_ask(self->setup->link, &exchange, err))
        return err->status;
    self->errors |= q.answers[q.count - 1];
    if (pulses)
        memcpy(pulses, q.answers, TEC_AXES * sizeof *pulses);
    return TEC_OK;
}

static tec_status get_pulses(void *context, int pulses[TEC_AXES], tec_error *err) {
    maestro *self = context;
    return send_batch(self, self->empty, pulses, err);
}

/* The speed goes with every target, because a Maestro that has restarted has no limit. */
static tec_status aim(maestro *self, const int targets[TEC_AXES], tec_error *err) {
    tec_maestro_batch batch = self->empty;
    for (int axis = 0; axis < TEC_AXES; axis++) {
        self->course.target[axis] = targets[axis];
        self->origin[axis] = self->course.last[axis];
        if (targets[axis] == OFF)
            continue;
        if (self->origin[axis] == OFF) {
            self->origin[axis] = self->course.last[axis] = targets[axis];
            self->changed_at = tec_now() + FIRST_MOVE_S;
        }
        tec_maestro_set(&batch, TEC_MAESTRO_SET_SPEED, self->channels[axis], self->speeds[axis]);
        tec_maestro_set(&batch, TEC_MAESTRO_SET_TARGET, self->channels[axis], targets[axis]);
    }
    self->errors = 0;
    return send_batch(self, batch, nullptr, err);
}

static tec_status follow(maestro *self, tec_error *err) {
    const tec_course before = self->course;
    if (tec_follow(&self->course, get_pulses, self, err))
        return err->status;
    if (before.known && memcmp(before.last, self->course.last, sizeof before.last) != 0)
        self->changed_at = fmax(self->changed_at, tec_now());
    return TEC_OK;
}

/* What is read here becomes the target, so no single reply is believed. Outputs that are off stay off. */
static tec_status stop(void *context, tec_error *err) {
    maestro *self = context;
    memcpy(self->course.target, self->course.last, sizeof self->course.last);
    return follow(self, err) ? err->status : aim(self, self->course.last, err);
}

static tec_status start(void *context, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    maestro *self = context;
    self->setup = setup;
    self->empty = (tec_maestro_batch){.addressed = tec_head_number(setup, "addressed"),
                                      .address = (uint8_t)tec_head_number(setup, "address"),
                                      .with_crc = tec_head_number(setup, "crc")};
    for (int axis = 0; axis < TEC_AXES; axis++) {
        const double step = 0.25 / tec_axis_number(setup, axis, "us_per_degree"), speed_unit = step / 0.01;
        self->channels[axis] = (uint8_t)tec_axis_number(setup, axis, "channel");
        self->scales[axis] = (tec_scale){MIDDLE, (int)(4 * tec_axis_number(setup, axis, "min_us")),
                                         (int)(4 * tec_axis_number(setup, axis, "max_us")), step};
        self->speeds[axis] = (int)fmin(tec_axis_speed(setup, axis) / speed_unit, TEC_MAESTRO_MAX_VALUE);
        if (self->speeds[axis] < 1)
            return tec_too_fast(axis, speed_unit, err);
    }
    tec_describe_scales(self->scales, traits);
    snprintf(traits->model, sizeof traits->model, "Maestro");
    return send_batch(self, self->empty, nullptr, err) ? err->status : stop(self, err);
}

static tec_status move(void *context, tec_pose target, tec_error *err) {
    maestro *self = context;
    int targets[TEC_AXES];
    tec_to_counts(self->scales, &self->setup->limits, target, targets);
    self->changed_at = fmax(self->changed_at, tec_now());
    return aim(self, targets, err);
}

/* Any error sends the channels home. The error bits have no checksum either, so the pulses must agree. */
static tec_status check_course(const maestro *self, int axis, tec_error *err) {
    const int pulse = self->course.last[axis], target = self->course.target[axis];
    if (tec_between(pulse, self->origin[axis], target))
        return TEC_OK;
    if (self->errors)
        return tec_device_fail(
            err, "fault", "an error (%s) sent channel %d home; check the channel numbers, crc and the cable",
            tec_name_bits(self->errors, ERROR_NAMES, ERROR_BITS).text, self->channels[axis]);
    if (pulse == OFF)
        return tec_device_fail(err, "restarted", "channel %d has gone off, as after a loss of power",
                               self->channels[axis]);
    return TEC_OK;
}

static tec_status read_pulses(void *context, tec_head_reading *reading, tec_error *err) {
    maestro *self = context;
    const int *pulses = self->course.last;
    if (follow(self, err) || check_course(self, TEC_PAN, err) || check_course(self, TEC_TILT, err))
        return err->status;
    const bool arrived = memcmp(pulses, self->course.target, sizeof self->course.target) == 0;
    const double rest_s = tec_head_number(self->setup, "lag") + (arrived ? 0 : STALLED_S);
    *reading = (tec_head_reading){tec_to_pose(self->scales, pulses), tec_now() < self->changed_at + rest_s};
    /* A limp servo could be anywhere. */
    const tec_limits *limits = &self->setup->limits;
    if (pulses[TEC_PAN] == OFF)
        reading->pose.pan = tec_clamp(0, limits->min.pan, limits->max.pan);
    if (pulses[TEC_TILT] == OFF)
        reading->pose.tilt = tec_clamp(0, limits->min.tilt, limits->max.tilt);
    return TEC_OK;
}

const tec_head_driver tec_maestro_driver = {
    .name = "maestro",
    .silence_hint =
        "from the factory it ignores USB: choose the serial mode \"USB Dual Port\" in Pololu's Maestro "
        "Control Center, use the first of its two ports, and check crc",
    .size = sizeof(maestro),
    .start = start,
    .move = move,
    .read = read_pulses,
    .stop = stop,
};
