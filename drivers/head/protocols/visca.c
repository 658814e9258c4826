/* VISCA cameras. Their scale and speeds cannot be asked for, so they come with the settings, from the model.
 */
#include "head/wire/visca.h"
#include "head/protocols/counts.h"
#include "head/protocols/unasked.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ALL_CAMERAS = 8, SOCKETS = 2 };

static constexpr double INITIALIZATION_S = 30;
static constexpr double PAUSE_S = 0.05;
/* A camera that has stood this long, this near its target, has arrived and its completion was lost. */
static constexpr double LOST_COMPLETION_S = 0.3;
static constexpr double NEAR_DEGREES = 0.5;

typedef enum { ACCEPTANCE, CANCELLATION, POSITION, STATUS, BROADCAST } awaited;

typedef struct {
    tec_link *link;
    const tec_limits *limits;
    int camera, pan_nibbles, speeds[TEC_AXES];
    tec_scale scales[TEC_AXES];
    tec_course course;
    double changed_at;

    tec_visca_packet partial;
    awaited awaits;
    tec_visca_reply reply;
    bool powered_up;

    bool under_way; /* A move may be in a socket, */
    int socket;     /* this one if it is not 0. */
    uint8_t failure;
} visca;

/* ---- Requests and replies ---- */

static bool is_cancellation(const tec_visca_reply *reply) {
    return reply->kind == TEC_VISCA_ERROR &&
           (reply->data[0] == TEC_VISCA_CANCELLED || reply->data[0] == TEC_VISCA_NO_SOCKET);
}

static bool ends_the_move(const visca *self, const tec_visca_reply *reply) {
    return self->socket && reply->socket == self->socket &&
           (reply->kind == TEC_VISCA_COMPLETION || reply->kind == TEC_VISCA_ERROR);
}

static bool is_awaited(const visca *self, const tec_visca_reply *reply) {
    if (reply->kind == TEC_VISCA_ERROR)
        return self->awaits == CANCELLATION || !is_cancellation(reply);
    switch (self->awaits) {
    case ACCEPTANCE:
        return reply->kind == TEC_VISCA_ACK;
    case POSITION:
        return tec_visca_position(reply, (int[TEC_AXES]){}) != 0;
    case STATUS:
        return reply->kind == TEC_VISCA_ANSWER && reply->size == 2;
    case BROADCAST:
        return reply->kind == TEC_VISCA_BROADCAST;
    default:
        return false;
    }
}

static tec_reply_state take_reply(void *context, const uint8_t *bytes, size_t size, size_t *used) {
    visca *self = context;
    tec_reply_state state = TEC_REPLY_PENDING;
    for (; *used < size; ++*used) {
        tec_visca_reply reply;
        if (!tec_visca_feed(&self->partial, bytes[*used], &reply) ||
            (reply.camera != self->camera && reply.kind != TEC_VISCA_BROADCAST))
            continue;
        self->powered_up |= reply.kind == TEC_VISCA_POWERED_UP;
        if (ends_the_move(self, &reply)) {
            self->failure = is_cancellation(&reply) ? 0 : reply.data[0];
            self->under_way = false;
            self->socket = 0;
        } else if (is_awaited(self, &reply)) {
            if (reply.kind == TEC_VISCA_ACK && self->under_way)
                self->socket = reply.socket; /* At once: the completion may be among these bytes. */
            self->reply = reply;
            state = TEC_REPLY_COMPLETE;
        }
    }
    return state;
}

static tec_status exchange(visca *self, tec_visca_packet request, awaited awaits, bool once, tec_error *err) {
    char who[16];
    snprintf(who, sizeof who, "camera %d", self->camera);
    self->awaits = awaits;
    self->reply = (tec_visca_reply){};
    const tec_exchange asked = {.who = who,
                                .request = request.bytes,
                                .request_size = request.size,
                                .reply_size = sizeof request.bytes,
                                .once = once,
                                .take = take_reply,
                                .context = self};
    return tec_ask_attentively(self->link, asked, err);
}

/* For what some cameras ignore: only a lost line is a failure. */
static tec_status offer(visca *self, tec_visca_packet request, awaited awaits, tec_error *err) {
    return exchange(self, request, awaits, true, err) && !tec_unanswered(err) ? err->status : TEC_OK;
}

static tec_status refusal(const visca *self, const char *what, uint8_t code, tec_error *err) {
    const char *why = code == TEC_VISCA_SOCKETS_BUSY ? "it is busy; does something else control it?"
                      : code == TEC_VISCA_NOT_NOW ? "not now; is it in standby, showing its menu, or blocked?"
                                                  : "it is not valid; check model and flipped";
    return tec_device_fail(err, "refused", "camera %d answered %s with error %02X: %s", self->camera, what,
                           code, why);
}

/* A refusal is tried again: the camera may have been busy, and the request has no checksum. */
static tec_status ask(visca *self, const char *what, tec_visca_packet request, awaited awaits,
                      tec_error *err) {
    for (int attempt = 1;; attempt++) {
        if (exchange(self, request, awaits, false, err))
            return err->status;
        if (self->reply.kind != TEC_VISCA_ERROR)
            return TEC_OK;
        if (attempt == TEC_LINK_ATTEMPTS)
            return refusal(self, what, self->reply.data[0], err);
        if (tec_overhear(self->link, PAUSE_S, take_reply, self, err))
            return err->status;
    }
}

/* A 5-nibble position that has lost a byte looks like a 4-nibble one, so a wrong width is asked for again. */
static tec_status get_position(void *context, int counts[TEC_AXES], tec_error *err) {
    visca *self = context;
    int nibbles = 0;
    for (int attempt = 0; attempt < TEC_LINK_ATTEMPTS; attempt++) {
        if (ask(self, "the position inquiry", TEC_VISCA(self->camera, 0x09, 0x06, 0x12), POSITION, err))
            return err->status;
        nibbles = tec_visca_position(&self->reply, counts);
        if (nibbles == self->pan_nibbles)
            return TEC_OK;
    }
    return tec_device_fail(err, "unsupported",
                           "camera %d gives pan in %d nibbles, but its model has %d; check model",
                           self->camera, nibbles, self->pan_nibbles);
}

/* ---- Moves ---- */

/* Both sockets, because a move that was sent again after a lost ACK is in both. */
static tec_status cancel(visca *self, bool *confirmed, tec_error *err) {
    self->socket = 0;
    *confirmed = false;
    for (int socket = 1; socket <= SOCKETS; socket++) {
        if (offer(self, TEC_VISCA(self->camera, 0x20 + socket), CANCELLATION, err))
            return err->status;
        *confirmed |= is_cancellation(&self->reply) && self->reply.data[0] == TEC_VISCA_CANCELLED;
    }
    self->under_way = false;
    return TEC_OK;
}

/* Speed 0 is not valid here: some cameras would refuse it, and keep moving. */
static tec_status halt(visca *self, tec_error *err) {
    const tec_visca_packet request =
        TEC_VISCA(self->camera, 0x01, 0x06, 0x01, self->speeds[TEC_PAN], self->speeds[TEC_TILT], 0x03, 0x03);
    return ask(self, "the stop", request, ACCEPTANCE, err);
}

static tec_status head_for(visca *self, const int counts[TEC_AXES], tec_error *err) {
    memcpy(self->course.target, counts, sizeof self->course.target);
    self->under_way = true;
    self->failure = 0;
    self->changed_at = tec_now();
    return ask(self, "a move", tec_visca_move(self->camera, self->pan_nibbles, self->speeds, counts),
               ACCEPTANCE, err);
}

static bool is_near_target(const visca *self) {
    const tec_pose here = tec_to_pose(self->scales, self->course.last);
    const tec_pose target = tec_to_pose(self->scales, self->course.target);
    return fabs(here.pan - target.pan) <= NEAR_DEGREES && fabs(here.tilt - target.tilt) <= NEAR_DEGREES;
}

/* Overrides `status` if the camera has said that it has just got power. */
static tec_status unless_restarted(const visca *self, tec_status status, tec_error *err) {
    return self->powered_up ? tec_device_fail(err, "restarted", "camera %d lost power", self->camera)
                            : status;
}

static tec_status move(void *context, tec_pose target, tec_error *err) {
    visca *self = context;
    int counts[TEC_AXES];
    tec_to_counts(self->scales, self->limits, target, counts);
    if (unless_restarted(self, tec_overhear(self->link, 0, take_reply, self, err), err) ||
        (self->under_way && cancel(self, &(bool){}, err)))
        return err->status;
    return unless_restarted(self, head_for(self, counts, err), err);
}

static tec_status read_position(void *context, tec_head_reading *reading, tec_error *err) {
    visca *self = context;
    const tec_course before = self->course;
    if (unless_restarted(self, tec_follow(&self->course, get_position, self, err), err))
        return err->status;
    if (self->failure) {
        const uint8_t code = self->failure;
        self->failure = 0;
        return refusal(self, "a move that it had begun", code, err);
    }
    if (memcmp(before.last, self->course.last, sizeof before.last) != 0)
        self->changed_at = tec_now();
    const bool has_arrived = is_near_target(self) && tec_now() > self->changed_at + LOST_COMPLETION_S;
    *reading =
        (tec_head_reading){tec_to_pose(self->scales, self->course.last), self->under_way && !has_arrived};
    return TEC_OK;
}

/* Cameras differ in what ends an absolute move: cancelling it, a stop, or only another move. */
static tec_status stop(void *context, tec_error *err) {
    visca *self = context;
    tec_course *course = &self->course;
    bool cancelled = false;
    if ((self->under_way && cancel(self, &cancelled, err)) || halt(self, err))
        return err->status;
    const bool may_be_moving = !cancelled && !is_near_target(self);
    /* What is read next may become the target, so no single reply is believed. */
    memcpy(course->target, course->last, sizeof course->last);
    if (!may_be_moving)
        return TEC_OK;
    if (tec_follow(course, get_position, self, err))
        return err->status;
    int here[TEC_AXES];
    for (int axis = 0; axis < TEC_AXES; axis++)
        here[axis] = tec_within_travel(&self->scales[axis], course->last[axis]);
    return head_for(self, here, err);
}

/* ---- Start-up ---- */

/* After power-up a camera sweeps its travel, and refuses to move until it is done. */
static tec_status await_initialization(visca *self, tec_error *err) {
    for (const double deadline = tec_now() + INITIALIZATION_S; tec_now() < deadline;) {
        if (offer(self, TEC_VISCA(self->camera, 0x09, 0x06, 0x10), STATUS, err))
            return err->status;
        const bool is_initializing =
            self->reply.kind == TEC_VISCA_ANSWER && (self->reply.data[0] >> 4 & 3) == 1;
        if (!is_initializing)
            break;
        if (tec_overhear(self->link, PAUSE_S, take_reply, self, err))
            return err->status;
    }
    return TEC_OK;
}

static tec_status start(void *context, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    visca *self = context;
    self->link = setup->link;
    self->limits = &setup->limits;
    self->camera = (int)tec_head_number(setup, "address");
    self->pan_nibbles = (int)tec_head_number(setup, "pan_nibbles");
    for (int axis = 0; axis < TEC_AXES; axis++) {
        self->speeds[axis] = (int)tec_axis_number(setup, axis, "speed_code");
        self->scales[axis] = (tec_scale){.min = (int)tec_axis_number(setup, axis, "min_count"),
                                         .max = (int)tec_axis_number(setup, axis, "max_count"),
                                         .step = 1 / tec_axis_number(setup, axis, "counts_per_degree")};
    }
    /* Numbers the cameras on the line, and empties their sockets. Those on a network ignore both. */
    if (offer(self, TEC_VISCA(ALL_CAMERAS, 0x30, 0x01), BROADCAST, err) ||
        offer(self, TEC_VISCA(ALL_CAMERAS, 0x01, 0x00, 0x01), BROADCAST, err) ||
        await_initialization(self, err) || halt(self, err) ||
        tec_follow(&self->course, get_position, self, err))
        return err->status;
    self->powered_up = false;
    tec_describe_scales(self->scales, traits);
    snprintf(traits->model, sizeof traits->model, "%s", tec_head_text(setup, "model"));
    return TEC_OK;
}

const tec_head_driver tec_visca_driver = {
    .name = "visca",
    .silence_hint =
        "check its power, address and baud rate (9600, or 38400 by a switch), and that the cable goes to "
        "VISCA IN",
    .size = sizeof(visca),
    .start = start,
    .move = move,
    .read = read_position,
    .stop = stop,
};
