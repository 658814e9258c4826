/* A pan-tilt webcam, through V4L2's controls.
 *
 * It cannot be stopped or slowed, and most report the goal in place of their position. So a move is taken to
 * go at the set speed, and the camera is believed only once that time is over. */
#include "base/clock.h"
#include "head/driver.h"
#include "v4l2/device.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/file.h>

constexpr double UNITS = 3600;    /* A degree. */
constexpr double SPACING_S = 0.1; /* Between requests: a flood of them makes these cameras lag or hang. */

typedef struct {
    const tec_head_setup *setup;
    tec_v4l2 device;
    struct v4l2_queryctrl pan, tilt;
    tec_pose from, goal; /* Of the last move that was sent. */
    tec_pose wanted;     /* Differs from the goal while a move is held back. */
    tec_pose reported;
    double sent_s, asked_s;
} uvc;

/* Both axes are one USB control, so setting one alone would send the other's stale value too. */
static tec_status transfer(uvc *self, unsigned long request, tec_pose *pose, tec_error *err) {
    struct v4l2_ext_control both[] = {{.id = self->pan.id, .value = (int32_t)lround(pose->pan * UNITS)},
                                      {.id = self->tilt.id, .value = (int32_t)lround(pose->tilt * UNITS)}};
    struct v4l2_ext_controls list = {.which = V4L2_CTRL_WHICH_CUR_VAL, .count = 2, .controls = both};
    int code = EIO;
    for (int i = 0; i < TEC_LINK_ATTEMPTS && (code == EIO || code == EPIPE || code == EPROTO); i++)
        code = tec_v4l2_ask(&self->device, request, &list);
    if (code != 0)
        return tec_v4l2_fail(err, code, request == VIDIOC_S_EXT_CTRLS ? "move it" : "read its position");
    *pose = (tec_pose){both[0].value / UNITS, both[1].value / UNITS};
    return TEC_OK;
}

static tec_status find_controls(uvc *self, tec_error *err) {
    if (tec_v4l2_control(&self->device, V4L2_CID_PAN_ABSOLUTE, &self->pan) &&
        tec_v4l2_control(&self->device, V4L2_CID_TILT_ABSOLUTE, &self->tilt))
        return TEC_OK;
    const bool relative = tec_v4l2_control(&self->device, V4L2_CID_PAN_SPEED, &self->pan) ||
                          tec_v4l2_control(&self->device, V4L2_CID_PAN_RELATIVE, &self->pan);
    return tec_device_fail(err, "unsupported",
                           "'%.32s' has no absolute pan and tilt controls%s; use it as a camera only",
                           (const char *)self->device.about.card,
                           relative ? ", only relative ones, which cannot be kept within limits" : "");
}

static tec_status start(void *state, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    uvc *self = state;
    self->setup = setup;
    if (tec_v4l2_open(&self->device, tec_head_text(setup, "device"), err) != TEC_OK)
        return err->status;
    if (flock(self->device.descriptor, LOCK_EX | LOCK_NB) != 0)
        return tec_device_fail(err, "busy", "another head has it open; close that one first");
    if (find_controls(self, err) != TEC_OK ||
        transfer(self, VIDIOC_G_EXT_CTRLS, &self->reported, err) != TEC_OK)
        return err->status;
    self->from = self->goal = self->wanted = self->reported;
    self->sent_s = -INFINITY;
    traits->travel = (tec_limits){{self->pan.minimum / UNITS, self->tilt.minimum / UNITS},
                                  {self->pan.maximum / UNITS, self->tilt.maximum / UNITS}};
    traits->step = (tec_pose){tec_max(self->pan.step, 1) / UNITS, tec_max(self->tilt.step, 1) / UNITS};
    snprintf(traits->model, sizeof traits->model, "%.32s", (const char *)self->device.about.card);
    return TEC_OK;
}

static double toward(double from, double to, double reach) {
    return tec_clamp(to, from - reach, from + reach);
}

static tec_pose estimate(const uvc *self, double time_s) {
    const double elapsed_s = fmax(0, time_s - self->sent_s);
    return (tec_pose){toward(self->from.pan, self->goal.pan, self->setup->speed.pan * elapsed_s),
                      toward(self->from.tilt, self->goal.tilt, self->setup->speed.tilt * elapsed_s)};
}

static bool same(tec_pose a, tec_pose b) {
    return a.pan == b.pan && a.tilt == b.tilt;
}

static tec_status send_when_due(uvc *self, tec_error *err) {
    const double now = tec_now();
    if (same(self->wanted, self->goal) || now < self->sent_s + SPACING_S)
        return TEC_OK;
    if (transfer(self, VIDIOC_S_EXT_CTRLS, &(tec_pose){self->wanted.pan, self->wanted.tilt}, err) != TEC_OK)
        return err->status;
    self->from = estimate(self, now);
    self->goal = self->reported = self->wanted;
    self->sent_s = now;
    return TEC_OK;
}

/* The camera would round to its step by itself, and perhaps past a limit. */
static double nearest_inside(const struct v4l2_queryctrl *axis, double angle, double low, double high) {
    const double nearest = tec_v4l2_nearest(axis, angle * UNITS), step = axis->step, slack = 0.5;
    const double inward = nearest > high * UNITS + slack ? -step : nearest < low * UNITS - slack ? step : 0;
    return tec_v4l2_nearest(axis, nearest + inward) / UNITS;
}

static tec_status move(void *state, tec_pose target, tec_error *err) {
    uvc *self = state;
    const tec_limits limits = self->setup->limits;
    self->wanted = (tec_pose){nearest_inside(&self->pan, target.pan, limits.min.pan, limits.max.pan),
                              nearest_inside(&self->tilt, target.tilt, limits.min.tilt, limits.max.tilt)};
    return send_when_due(self, err);
}

static tec_status read_pose(void *state, tec_head_reading *reading, tec_error *err) {
    uvc *self = state;
    if (send_when_due(self, err) != TEC_OK)
        return err->status;
    const double now = tec_now(), settling_from = now - tec_head_number(self->setup, "settle");
    reading->moving = !same(self->wanted, self->goal) || !same(estimate(self, settling_from), self->goal);
    if (!reading->moving && now >= self->asked_s + SPACING_S) {
        self->asked_s = now;
        if (transfer(self, VIDIOC_G_EXT_CTRLS, &self->reported, err) != TEC_OK)
            return err->status;
        self->from = self->goal = self->wanted = self->reported; /* Someone else may have turned it. */
    }
    reading->pose = reading->moving ? estimate(self, now) : self->reported;
    return TEC_OK;
}

/* The move that was sent runs to its end, which is within the limits. */
static tec_status stop(void *state, tec_error *) {
    uvc *self = state;
    self->wanted = self->goal;
    return TEC_OK;
}

static void finish(void *state) {
    tec_v4l2_close(&((uvc *)state)->device);
}

const tec_head_driver tec_uvc_driver = {
    .name = "uvc",
    .unlinked = true,
    .size = sizeof(uvc),
    .start = start,
    .move = move,
    .read = read_pose,
    .stop = stop,
    .finish = finish,
};
