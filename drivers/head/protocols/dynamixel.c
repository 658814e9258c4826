/* Two Dynamixel X servos, or MX servos with 2.0 firmware, in position mode. */
#include "head/wire/dynamixel.h"
#include "head/driver.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    DRIVE_MODE = 10,
    OPERATING_MODE = 11,
    MAX_POSITION = 48,
    MIN_POSITION = 52,
    TORQUE = 64,
    REPLY_LEVEL = 68,
    HARDWARE_ERROR = 70,
    WATCHDOG = 98,
    PROFILE = 108, /* Acceleration, velocity and the goal, four bytes each. */
    MOVING = 122,
    MOVING_STATUS = 123,
    POSITION = 132
};
enum { TIMED_PROFILES = 1 << 2, POSITION_MODE = 3, REPLY_TO_ALL = 2, PROFILE_RUNNING = 1 << 1, BAD_CRC = 3 };
enum { TURN = 4096, MIDDLE = 2048, MAX_PROFILE = 32767, STATUS_OVERHEAD = 11, AXES = 2 };
enum { MAX_NUDGE = 12 }; /* Counts that a servo may be moved on open, to bring it inside its own limits. */

constexpr double STEP_DEG = 360.0 / TURN;
constexpr double VELOCITY_DEG_S = 0.229 * 6;
constexpr double ACCELERATION_DEG_S2 = 214.577 / 10;
constexpr double HEALTH_PERIOD_S = 0.2;

typedef struct {
    uint8_t id;
    char name[16];
    int model;
    int32_t low, high, velocity, acceleration;
} servo;

typedef struct {
    tec_link *link;
    const tec_limits *limits;
    servo servos[AXES];
    double health_due;
    bool was_moving;
} bus;

/* ---- Transactions ---- */

typedef struct {
    const servo *servos;
    int count;
    size_t size; /* Of each one's data. */
    tec_dxl_status *replies;
} expectation;

static tec_reply_state take_replies(void *context, const uint8_t *bytes, size_t size, size_t *) {
    const expectation *expected = context;
    for (int i = 0; i < expected->count;) {
        size_t used;
        tec_dxl_status *reply = &expected->replies[i];
        const tec_reply_state state = tec_dxl_parse(bytes, size, &used, reply);
        if (state != TEC_REPLY_COMPLETE)
            return state;
        if (reply->error == BAD_CRC)
            return TEC_REPLY_DAMAGED;
        i += reply->id == expected->servos[i].id && (reply->size == expected->size || reply->error);
        bytes += used;
        size -= used;
    }
    return TEC_REPLY_COMPLETE;
}

static const char *refusal(int error) {
    static const char *const REASONS[] = {[2] = "unknown instruction",
                                          [4] = "value out of range",
                                          [5] = "data too short",
                                          [6] = "beyond its limits",
                                          [7] = "register locked"};
    return error < TEC_COUNT(REASONS) && REASONS[error] ? REASONS[error] : "it failed";
}

static tec_status transact(const bus *self, uint8_t instruction, const uint8_t *parameters, size_t count,
                           expectation expected, tec_error *err) {
    uint8_t packet[TEC_DXL_MAX_PACKET];
    const servo *first = expected.servos;
    const bool is_single = expected.count == 1;
    const tec_exchange exchange = {
        .who = is_single ? first->name : "the servos",
        .request = packet,
        .request_size =
            tec_dxl_pack(packet, is_single ? first->id : TEC_DXL_BROADCAST, instruction, parameters, count),
        .reply_size = expected.count * (STATUS_OVERHEAD + expected.size),
        .take = take_replies,
        .context = &expected};
    if (tec_link_ask(self->link, &exchange, err) != TEC_OK)
        return err->status;
    for (int i = 0; i < expected.count; i++)
        if (expected.replies[i].error)
            return tec_device_fail(err, "refused",
                                   "%s refused a command (%s); check it with Dynamixel Wizard",
                                   first[is_single ? 0 : i].name, refusal(expected.replies[i].error));
    return TEC_OK;
}

static tec_status read_one(const bus *self, const servo *one, uint8_t address, uint8_t size,
                           tec_dxl_status *reply, tec_error *err) {
    return transact(self, TEC_DXL_READ, (uint8_t[]){address, 0, size, 0}, 4,
                    (expectation){one, 1, size, reply}, err);
}

static tec_status read_both(const bus *self, uint8_t address, uint8_t size, tec_dxl_status replies[AXES],
                            tec_error *err) {
    const uint8_t parameters[] = {address, 0, size, 0, self->servos[0].id, self->servos[1].id};
    const tec_status status = transact(self, TEC_DXL_SYNC_READ, parameters, sizeof parameters,
                                       (expectation){self->servos, AXES, size, replies}, err);
    if (status == TEC_OK || !tec_caused_by(err, "garbled"))
        return status;
    /* One may be missing; asking in turn tells which. */
    if (read_one(self, &self->servos[0], address, size, &replies[0], err) ||
        read_one(self, &self->servos[1], address, size, &replies[1], err))
        return err->status;
    return TEC_OK;
}

/* Each write is acknowledged. A sync write is not, so a refused goal would go unseen. */
static tec_status write_one(const bus *self, const servo *one, const uint8_t *parameters, size_t count,
                            tec_error *err) {
    return transact(self, TEC_DXL_WRITE, parameters, count, (expectation){one, 1, 0, &(tec_dxl_status){}},
                    err);
}

static tec_status write_byte(const bus *self, const servo *one, uint8_t address, uint8_t value,
                             tec_error *err) {
    return write_one(self, one, (uint8_t[]){address, 0, value}, 3, err);
}

/* The profile goes with every goal, so that a servo which has lost power unnoticed never runs flat out. */
static tec_status write_goal(const bus *self, const servo *one, double count, tec_error *err) {
    const uint32_t values[] = {one->acceleration, one->velocity,
                               lround(tec_clamp(count, one->low, one->high))};
    uint8_t parameters[2 + sizeof values] = {PROFILE};
    for (int i = 0; i < 4 * TEC_COUNT(values); i++)
        parameters[2 + i] = values[i / 4] >> 8 * (i % 4) & 0xFF;
    return write_one(self, one, parameters, sizeof parameters, err);
}

/* With its torque off a servo counts whole turns too. */
static tec_status read_within_turn(const bus *self, const servo *one, int32_t *count, tec_error *err) {
    tec_dxl_status reply = {};
    const tec_status status = read_one(self, one, POSITION, 4, &reply, err);
    *count = tec_dxl_number(reply.data) & (TURN - 1);
    return status;
}

static tec_status hold(const bus *self, const servo *one, tec_error *err) {
    tec_dxl_status reply;
    if (read_one(self, one, POSITION, 4, &reply, err) != TEC_OK)
        return err->status;
    return write_goal(self, one, tec_dxl_number(reply.data), err);
}

/* ---- Health ---- */

static tec_status shut_down(const servo *one, unsigned errors, tec_error *err) {
    const char *cause = errors & 1 << 5   ? "overload"
                        : errors & 1 << 2 ? "overheating"
                        : errors & 1 << 3 ? "an encoder fault"
                        : errors & 1 << 4 ? "an electrical fault"
                                          : "its supply voltage";
    return tec_device_fail(err, "fault",
                           "%s has shut down because of %s; mend that, then switch it off and on", one->name,
                           cause);
}

/* A shutdown or a dip in the supply turns the torque off, and the servo goes on answering. */
static tec_status check_health(bus *self, tec_error *err) {
    tec_dxl_status replies[AXES];
    if (tec_now() < self->health_due)
        return TEC_OK;
    if (read_both(self, TORQUE, HARDWARE_ERROR - TORQUE + 1, replies, err) != TEC_OK)
        return err->status;
    for (int i = 0; i < AXES; i++) {
        const uint8_t torque = replies[i].data[0], errors = replies[i].data[HARDWARE_ERROR - TORQUE];
        if (!torque && errors)
            return shut_down(&self->servos[i], errors, err);
        if (!torque)
            return tec_device_fail(err, "restarted", "%s has lost its torque; check its supply",
                                   self->servos[i].name);
    }
    self->health_due = tec_now() + HEALTH_PERIOD_S;
    return TEC_OK;
}

/* ---- Start-up ---- */

/* The XL-320 and the PRO and P series have other registers. */
static bool has_x_registers(int model) {
    return model == 30 || model == 311 || model == 321 || (model >= 1000 && model < 1400);
}

static tec_status identify(const bus *self, servo *one, tec_error *err) {
    tec_dxl_status reply;
    if (transact(self, TEC_DXL_PING, nullptr, 0, (expectation){one, 1, 3, &reply}, err) != TEC_OK)
        return err->status;
    one->model = reply.data[0] | reply.data[1] << 8;
    if (!has_x_registers(one->model))
        return tec_device_fail(err, "unsupported",
                               "%s is model %d; only the X series and MX (2.0) are supported", one->name,
                               one->model);
    uint8_t packet[TEC_DXL_MAX_PACKET]; /* Never answered, so it serves whatever the reply level was. */
    const uint8_t level[] = {REPLY_LEVEL, 0, 1, 0, one->id, REPLY_TO_ALL};
    return tec_link_write(self->link, packet,
                          tec_dxl_pack(packet, TEC_DXL_BROADCAST, TEC_DXL_SYNC_WRITE, level, sizeof level),
                          err);
}

static tec_status inspect(const bus *self, servo *one, tec_error *err) {
    tec_dxl_status modes, limits;
    if (read_one(self, one, DRIVE_MODE, 2, &modes, err) || read_one(self, one, MAX_POSITION, 8, &limits, err))
        return err->status;
    if (modes.data[OPERATING_MODE - DRIVE_MODE] != POSITION_MODE)
        return tec_device_fail(err, "unsupported",
                               "%s is in operating mode %d; set it to 3 (position) with Dynamixel Wizard",
                               one->name, modes.data[OPERATING_MODE - DRIVE_MODE]);
    if (modes.data[0] & TIMED_PROFILES)
        return tec_device_fail(
            err, "unsupported",
            "%s has a time-based profile, which limits no speed; choose the velocity-based "
            "drive mode with Dynamixel Wizard",
            one->name);
    one->high = tec_dxl_number(limits.data);
    one->low = tec_dxl_number(limits.data + MIN_POSITION - MAX_POSITION);
    return TEC_OK;
}

static double degrees_of(double count) {
    return (count - MIDDLE) * STEP_DEG;
}

/* The goal is the present position before the torque comes on, and again after, when the count has folded. */
static tec_status engage(const bus *self, const servo *one, tec_error *err) {
    tec_dxl_status state;
    int32_t count;
    if (read_one(self, one, TORQUE, HARDWARE_ERROR - TORQUE + 1, &state, err) ||
        read_within_turn(self, one, &count, err))
        return err->status;
    if (!state.data[0] &&
        state.data[HARDWARE_ERROR - TORQUE] > 1) /* Bit 0, the voltage, is only a warning. */
        return shut_down(one, state.data[HARDWARE_ERROR - TORQUE], err);
    if (count + MAX_NUDGE < one->low || count - MAX_NUDGE > one->high)
        return tec_device_fail(err, "refused",
                               "%s is at %.1f degrees, outside its own position limits of %.1f to %.1f, and "
                               "would jump; turn it inside them by hand",
                               one->name, degrees_of(count), degrees_of(one->low), degrees_of(one->high));
    if (write_byte(self, one, WATCHDOG, 0, err) || write_goal(self, one, count, err) ||
        write_byte(self, one, TORQUE, 1, err) || hold(self, one, err))
        return err->status;
    return TEC_OK;
}

static servo describe_servo(double id, double speed, double acceleration) {
    servo one = {.id = (uint8_t)id, /* A profile of 0 would mean no limit. */
                 .velocity = (int32_t)tec_clamp(speed / VELOCITY_DEG_S, 1, MAX_PROFILE),
                 .acceleration = (int32_t)tec_clamp(acceleration / ACCELERATION_DEG_S2, 1, MAX_PROFILE)};
    snprintf(one.name, sizeof one.name, "servo %d", one.id);
    return one;
}

static tec_status start(void *state, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    bus *self = state;
    servo *pan = &self->servos[0], *tilt = &self->servos[1];
    self->link = setup->link;
    self->limits = &setup->limits;
    *pan = describe_servo(tec_head_number(setup, "pan.id"), setup->speed.pan,
                          tec_head_number(setup, "pan.acceleration"));
    *tilt = describe_servo(tec_head_number(setup, "tilt.id"), setup->speed.tilt,
                           tec_head_number(setup, "tilt.acceleration"));
    if (identify(self, pan, err) || identify(self, tilt, err) || inspect(self, pan, err) ||
        inspect(self, tilt, err) || engage(self, pan, err) || engage(self, tilt, err))
        return err->status;
    *traits = (tec_head_traits){.travel = {{degrees_of(pan->low), degrees_of(tilt->low)},
                                           {degrees_of(pan->high), degrees_of(tilt->high)}},
                                .step = {STEP_DEG, STEP_DEG}};
    snprintf(traits->model, sizeof traits->model, "models %d and %d", pan->model, tilt->model);
    return TEC_OK;
}

/* ---- Running ---- */

/* The nearest count that is inside the limits. */
static double count_of(double angle, double low, double high) {
    return MIDDLE + tec_clamp(round(angle / STEP_DEG), ceil(low / STEP_DEG), floor(high / STEP_DEG));
}

static tec_status move(void *state, tec_pose target, tec_error *err) {
    bus *self = state;
    const tec_limits *limits = self->limits;
    self->was_moving = true;
    if (check_health(self, err) ||
        write_goal(self, &self->servos[0], count_of(target.pan, limits->min.pan, limits->max.pan), err) ||
        write_goal(self, &self->servos[1], count_of(target.tilt, limits->min.tilt, limits->max.tilt), err))
        return err->status;
    return TEC_OK;
}

static tec_status read_state(void *state, tec_head_reading *reading, tec_error *err) {
    bus *self = state;
    tec_dxl_status replies[AXES];
    if (check_health(self, err) || read_both(self, MOVING, POSITION + 4 - MOVING, replies, err))
        return err->status;
    const uint8_t *pan = replies[0].data, *tilt = replies[1].data;
    reading->pose.pan = degrees_of(tec_dxl_number(pan + POSITION - MOVING));
    reading->pose.tilt = degrees_of(tec_dxl_number(tilt + POSITION - MOVING));
    reading->moving =
        pan[0] || tilt[0] || ((pan[MOVING_STATUS - MOVING] | tilt[MOVING_STATUS - MOVING]) & PROFILE_RUNNING);
    const bool has_stopped = self->was_moving && !reading->moving;
    self->was_moving = reading->moving;
    if (!has_stopped)
        return TEC_OK;
    self->health_due = 0; /* Servos that have lost their torque stop too, and must not pass for arrived. */
    return check_health(self, err);
}

/* There is no stop instruction. Each axis is held even if the other has failed. */
static tec_status stop(void *state, tec_error *err) {
    const bus *self = state;
    const tec_status first = hold(self, &self->servos[0], err);
    if (hold(self, &self->servos[1], err) || first)
        return err->status;
    return TEC_OK;
}

const tec_head_driver tec_dynamixel_driver = {
    .name = "dynamixel",
    .silence_hint = "check the power, the ids and the baud rate",
    .size = sizeof(bus),
    .start = start,
    .move = move,
    .read = read_state,
    .stop = stop,
};
