/* FLIR and Directed Perception pan-tilt units. Nothing here is written to their EEPROM. */
#include "head/wire/ptu.h"
#include "head/protocols/counts.h"
#include "head/protocols/unasked.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static constexpr double CALIBRATION_S = 30;
static constexpr double QUIET_S = 0.05;
static const char *const AXIS[] = {"P", "T"};

typedef struct {
    tec_link *link;
    const tec_limits *limits;
    tec_ptu_parser parser;
    tec_ptu_reply reply;
    bool wants_value, is_terse, has_target;
    tec_scale scales[TEC_AXES];
    tec_course course;
} ptu;

static tec_reply_state take_reply(void *context, const uint8_t *bytes, size_t size, size_t *used) {
    ptu *self = context;
    tec_reply_state state = TEC_REPLY_PENDING;
    for (; *used < size; ++*used) {
        tec_ptu_reply reply;
        if (tec_ptu_feed(&self->parser, bytes[*used], &reply) &&
            (reply.refused || reply.has_value || !self->wants_value)) {
            self->reply = reply;
            state = TEC_REPLY_COMPLETE;
        }
    }
    return state;
}

/* A refusal is tried once more, as the line may have damaged the command. */
static tec_status ask(ptu *self, tec_ptu_command command, bool wants_value, tec_error *err) {
    self->wants_value = wants_value;
    const int size = (int)strlen(command.text);
    const tec_exchange exchange = {.who = "the unit",
                                   .request = command.text,
                                   .request_size = size,
                                   .reply_size = 64,
                                   .take = take_reply,
                                   .context = self};
    if (tec_ask_attentively(self->link, exchange, err) ||
        (self->reply.refused && tec_ask_attentively(self->link, exchange, err)))
        return err->status;
    if (self->reply.refused)
        return tec_device_fail(err, "refused", "it answered %.*s with '%s'", size - 1, command.text,
                               self->reply.text);
    return TEC_OK;
}

static tec_status tell(ptu *self, const char *letters, tec_error *err) {
    return ask(self, tec_ptu_plain("", letters), false, err);
}

static tec_status set(ptu *self, int axis, const char *letter, int value, tec_error *err) {
    return ask(self, tec_ptu_with_value(AXIS[axis], letter, value), false, err);
}

/* There is no checksum, so a constant is believed when the same answer has come twice. */
static tec_status get_constant(ptu *self, int axis, const char *letter, double *value, tec_error *err) {
    double answers[2 * TEC_LINK_ATTEMPTS];
    for (int i = 0; i < TEC_COUNT(answers); i++) {
        if (ask(self, tec_ptu_plain(AXIS[axis], letter), true, err))
            return err->status;
        *value = answers[i] = self->reply.value;
        for (int earlier = 0; earlier < i; earlier++)
            if (answers[earlier] == *value)
                return TEC_OK;
    }
    return tec_device_fail(err, "garbled", "it never gave the same answer to %s%s twice; check the cable",
                           AXIS[axis], letter);
}

static tec_status get_positions(void *context, int counts[TEC_AXES], tec_error *err) {
    ptu *self = context;
    for (int axis = 0; axis < TEC_AXES; axis++) {
        if (ask(self, tec_ptu_plain(AXIS[axis], "P"), true, err))
            return err->status;
        counts[axis] = (int)self->reply.value;
    }
    return TEC_OK;
}

static bool is_verbose(const tec_ptu_reply *reply) {
    return strcasestr(reply->text, "position") != nullptr;
}

static bool has_spoken_unasked(const ptu *self) {
    return self->parser.saw_banner || self->parser.hit_pan_limit || self->parser.hit_tilt_limit;
}

/* ---- Start-up ---- */

/* A space ends any half-typed command. A unit that has just got power answers only once it has calibrated. */
static tec_status wake(ptu *self, tec_error *err) {
    const double deadline = tec_now() + CALIBRATION_S;
    while (true) {
        if (tec_link_write(self->link, " ", 1, err) ||
            tec_overhear(self->link, QUIET_S, take_reply, self, err))
            return err->status;
        if (tell(self, "ED", err) == TEC_OK)
            return has_spoken_unasked(self) ? tec_link_drain(self->link, 4 * QUIET_S, err) : TEC_OK;
        if (!tec_unanswered(err) || !has_spoken_unasked(self) || tec_now() > deadline)
            return err->status;
    }
}

static tec_reply_state take_star(void *, const uint8_t *bytes, size_t size, size_t *) {
    return memchr(bytes, '*', size) ? TEC_REPLY_COMPLETE : TEC_REPLY_PENDING;
}

static tec_status calibrate(ptu *self, tec_error *err) {
    const tec_exchange exchange = {.who = "the unit, in its reset,",
                                   .request = "R ",
                                   .request_size = 2,
                                   .extra_s = CALIBRATION_S,
                                   .once = true,
                                   .take = take_star};
    return tec_link_ask(self->link, &exchange, err);
}

static tec_status set_speed(ptu *self, int axis, double speed, tec_error *err) {
    const double step = fabs(self->scales[axis].step);
    double slowest = 0, fastest = 0;
    if (get_constant(self, axis, "L", &slowest, err) || get_constant(self, axis, "U", &fastest, err))
        return err->status;
    slowest = fmax(slowest, 1);
    if (speed / step < slowest)
        return tec_too_fast(axis, slowest * step, err);
    return set(self, axis, "S", (int)fmin(speed / step, fastest), err);
}

static tec_status measure_axis(ptu *self, int axis, tec_error *err) {
    double arc_seconds = 0, min = 0, max = 0;
    if (get_constant(self, axis, "R", &arc_seconds, err) || get_constant(self, axis, "N", &min, err) ||
        get_constant(self, axis, "X", &max, err))
        return err->status;
    if (arc_seconds < 0.01)
        return tec_device_fail(err, "unsupported", "it reports no size for a %s step; is it a PTU?",
                               tec_axis_name(axis));
    if ((int)min >= (int)max)
        return tec_device_fail(
            err, "unsupported",
            "its %s limits read %.0f and %.0f, so it has not calibrated itself; clear its whole "
            "travel, and open it with reset = true",
            tec_axis_name(axis), min, max);
    const double step = arc_seconds / 3600;
    self->scales[axis] =
        (tec_scale){.min = (int)min, .max = (int)max, .step = axis == TEC_PAN ? -step : step};
    return TEC_OK;
}

/* A unit left in slaved mode may hold targets, which it would chase as soon as it is told to run at once. */
static tec_status forget_targets(ptu *self, tec_error *err) {
    if (tec_follow(&self->course, get_positions, self, err))
        return err->status;
    self->is_terse = !is_verbose(&self->reply);
    for (int axis = 0; axis < TEC_AXES; axis++) {
        const int here = self->course.last[axis];
        tec_status status = ask(self, tec_ptu_plain(AXIS[axis], "O"), true, err);
        if (status == TEC_OK && self->reply.value != here)
            status = set(self, axis, "P", here, err);
        if (status && !tec_caused_by(err, "refused"))
            return status;
    }
    return TEC_OK;
}

static tec_status start(void *context, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    ptu *self = context;
    self->link = setup->link;
    self->limits = &setup->limits;
    if (wake(self, err) || tell(self, "FT", err) || tell(self, "H", err) || tell(self, "CI", err) ||
        forget_targets(self, err) || tell(self, "I", err) || tell(self, "LE", err))
        return err->status;
    if (tec_head_number(setup, "reset") && !setup->stopping && calibrate(self, err))
        return err->status;
    for (int axis = 0; axis < TEC_AXES; axis++)
        if (measure_axis(self, axis, err) || set_speed(self, axis, tec_axis_speed(setup, axis), err))
            return err->status;
    self->parser = (tec_ptu_parser){};
    tec_describe_scales(self->scales, traits);
    snprintf(traits->model, sizeof traits->model, "PTU");
    return TEC_OK;
}

/* ---- Running ---- */

/* Overrides `status` if the unit has shown that its positions or its settings are lost. */
static tec_status unless_upset(const ptu *self, tec_status status, tec_error *err) {
    if (self->parser.saw_banner || (self->is_terse && !self->reply.refused && is_verbose(&self->reply)))
        return tec_device_fail(err, "restarted", "it lost power, and with it its settings");
    if (has_spoken_unasked(self))
        return tec_device_fail(
            err, "fault",
            "it hit its %s limit sensor, so it has lost steps; lower the speed or the load, and "
            "switch it off and on, or open it with reset = true",
            tec_axis_name(self->parser.hit_pan_limit ? TEC_PAN : TEC_TILT));
    return status;
}

static tec_status read_position(void *context, tec_head_reading *reading, tec_error *err) {
    ptu *self = context;
    const tec_course *course = &self->course;
    if (unless_upset(self, tec_follow(&self->course, get_positions, self, err), err))
        return err->status;
    const bool is_on_target = memcmp(course->last, course->target, sizeof course->last) == 0;
    *reading = (tec_head_reading){tec_to_pose(self->scales, course->last), self->has_target && !is_on_target};
    return TEC_OK;
}

static tec_status move(void *context, tec_pose target, tec_error *err) {
    ptu *self = context;
    if (unless_upset(self, tec_overhear(self->link, 0, take_reply, self, err), err))
        return err->status;
    tec_to_counts(self->scales, self->limits, target, self->course.target);
    self->has_target = true;
    for (int axis = 0; axis < TEC_AXES; axis++)
        if (unless_upset(self, set(self, axis, "P", self->course.target[axis], err), err))
            return err->status;
    return TEC_OK;
}

static tec_status stop(void *context, tec_error *err) {
    ptu *self = context;
    self->has_target = false;
    memcpy(self->course.target, self->course.last, sizeof self->course.last);
    return tell(self, "H", err);
}

const tec_head_driver tec_ptu_driver = {
    .name = "ptu",
    .silence_hint =
        "check its power, its baud rate (9600 from the factory) and that the cable is not a null modem; "
        "after power-up, wait until it has calibrated",
    .size = sizeof(ptu),
    .start = start,
    .move = move,
    .read = read_position,
    .stop = stop,
};
