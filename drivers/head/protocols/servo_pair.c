#include "head/protocols/servo_pair.h"

#include <math.h>
#include <stdio.h>

typedef struct tec_servo servo;

static tec_bit_names name_errors(const tec_servo_family *family, unsigned bits) {
    return tec_name_bits(bits, family->error_names, TEC_COUNT(family->error_names));
}

static tec_status check_health(const tec_servo_family *family, const servo *s, tec_error *err) {
    const unsigned faults = s->port.errors & family->fault_bits;
    if (faults || (family->is_shut_down && family->is_shut_down(s->registers)))
        return tec_device_fail(
            err, "fault", "servo %d reports %s; check its load and supply, then switch it off and on",
            s->port.id, faults ? name_errors(family, faults).text : "a shutdown after an alarm");
    return TEC_OK;
}

static tec_status look(const tec_servo_family *family, servo *s, int *position, tec_error *err) {
    if (tec_servo_read(&s->port, family->torque, family->moving, s->registers, err))
        return err->status;
    *position = family->word(s->registers + family->position);
    return TEC_OK;
}

static tec_status command(const tec_servo_family *family, servo *s, tec_servo_packet request,
                          tec_error *err) {
    if (tec_servo_write(&s->port, request, err))
        return err->status;
    if (s->port.errors & family->refusal_bits)
        return tec_device_fail(err, "refused", "servo %d rejected a write to register %d: %s", s->port.id,
                               request.data[0],
                               name_errors(family, s->port.errors & family->refusal_bits).text);
    return TEC_OK;
}

/* The goal comes first, so that torque finds no stale one to chase. The speed is never 0, which is flat out.
 */
static tec_status go(const tec_servo_family *family, servo *s, int goal, tec_error *err) {
    if (command(family, s, family->move(s->port.id, goal, s->speed), err))
        return err->status;
    const tec_servo_packet torque_on = {s->port.id, TEC_SERVO_WRITE, 2, {family->torque, 1}};
    if (!s->holding && command(family, s, torque_on, err))
        return err->status;
    s->holding = true;
    return TEC_OK;
}

static tec_status identify(const tec_servo_family *family, servo *s, tec_servo_kind *kind, tec_error *err) {
    if (tec_servo_read(&s->port, 0, family->last_setting, s->registers, err) == TEC_OK)
        return family->identify(s->port.id, s->registers, kind, err);
    if (tec_caused_by(err, "silent") && tec_servo_answers_ping(&s->port))
        return tec_device_fail(err, "unsupported",
                               "servo %d answers pings but not reads; raise its status return level",
                               s->port.id);
    return err->status;
}

static tec_status prepare(tec_servo_pair *self, int axis, const tec_head_setup *setup, tec_servo_kind *kind,
                          tec_error *err) {
    servo *s = &self->servos[axis];
    s->port = (tec_servo_port){.link = setup->link,
                               .id = (uint8_t)tec_axis_number(setup, axis, "id"),
                               .resend_bits = self->family->resend_bits};
    if (identify(self->family, s, kind, err))
        return err->status;
    if (kind->scale.min >= kind->scale.max)
        return tec_device_fail(
            err, "unsupported",
            "servo %d has the angle limits %d and %d, which make it a wheel or multi-turn; give "
            "it a range with its maker's tool",
            s->port.id, kind->scale.min, kind->scale.max);
    s->port.answers_writes = kind->answers_writes;
    s->speed = (int)fmin(tec_axis_speed(setup, axis) / kind->speed_unit, kind->top_speed);
    self->scales[axis] = kind->scale;
    return s->speed < 1 ? tec_too_fast(axis, kind->speed_unit, err) : TEC_OK;
}

/* A servo that stands outside its own limits is left as it is: it would clip the goal, and jump there. */
static tec_status hold(tec_servo_pair *self, int axis, int position, tec_error *err) {
    servo *s = &self->servos[axis];
    const int goal = tec_within_travel(&self->scales[axis], position);
    return goal == position || s->holding ? go(self->family, s, goal, err) : TEC_OK;
}

tec_status tec_servo_pair_start(tec_servo_pair *self, const tec_servo_family *family,
                                const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    self->family = family;
    self->limits = &setup->limits;
    tec_servo_kind kinds[TEC_AXES] = {};
    for (int axis = 0; axis < TEC_AXES; axis++)
        if (prepare(self, axis, setup, &kinds[axis], err))
            return err->status;
    for (int axis = 0, position = 0; axis < TEC_AXES; axis++) {
        servo *s = &self->servos[axis];
        if (look(family, s, &position, err) || check_health(family, s, err) ||
            hold(self, axis, position, err))
            return err->status;
    }
    tec_describe_scales(self->scales, traits);
    snprintf(traits->model, sizeof traits->model, "%s, %s", kinds[TEC_PAN].model, kinds[TEC_TILT].model);
    return TEC_OK;
}

tec_status tec_servo_pair_move(void *context, tec_pose target, tec_error *err) {
    tec_servo_pair *self = context;
    int goals[TEC_AXES];
    tec_to_counts(self->scales, self->limits, target, goals);
    for (int axis = 0; axis < TEC_AXES; axis++) {
        servo *s = &self->servos[axis];
        if (go(self->family, s, goals[axis], err) || check_health(self->family, s, err))
            return err->status;
    }
    return TEC_OK;
}

tec_status tec_servo_pair_read(void *context, tec_head_reading *reading, tec_error *err) {
    tec_servo_pair *self = context;
    const tec_servo_family *family = self->family;
    int positions[TEC_AXES] = {};
    bool moving = false;
    for (int axis = 0; axis < TEC_AXES; axis++) {
        servo *s = &self->servos[axis];
        if (look(family, s, &positions[axis], err) || check_health(family, s, err))
            return err->status;
        if (s->holding && !s->registers[family->torque])
            return tec_device_fail(err, "restarted", "servo %d has let go, as after a loss of power",
                                   s->port.id);
        moving |= s->registers[family->moving] != 0;
    }
    *reading = (tec_head_reading){tec_to_pose(self->scales, positions), moving};
    return TEC_OK;
}

/* There is no stop command. One servo that fails must not leave the other running. */
tec_status tec_servo_pair_stop(void *context, tec_error *err) {
    tec_servo_pair *self = context;
    tec_status status = TEC_OK;
    for (int axis = 0, position = 0; axis < TEC_AXES; axis++)
        if (look(self->family, &self->servos[axis], &position, err) || hold(self, axis, position, err))
            status = err->status;
    return status;
}
