/* Holds exposure, focus and white balance still, and puts them back: they outlive the process. */
#include "camera/source.h"

constexpr double ADAPTING_S = 0.8; /* For the automatic modes, which only run while the camera streams. */

const lockable LOCKABLES[TEC_LOCKS] = {
    [TEC_EXPOSURE] = {"exposure", V4L2_CID_EXPOSURE_AUTO, V4L2_CID_EXPOSURE_ABSOLUTE, V4L2_EXPOSURE_MANUAL,
                      1e-4},
    [TEC_FOCUS] = {"focus", V4L2_CID_FOCUS_AUTO, V4L2_CID_FOCUS_ABSOLUTE, 0, 1},
    [TEC_WHITE_BALANCE] = {"white_balance", V4L2_CID_AUTO_WHITE_BALANCE, V4L2_CID_WHITE_BALANCE_TEMPERATURE,
                           0, 1},
};

static bool get(const lock_job *job, uint32_t id, int32_t *value) {
    struct v4l2_control control = {.id = id};
    const bool found = tec_v4l2_ask(job->device, VIDIOC_G_CTRL, &control) == 0;
    *value = control.value;
    return found;
}

static bool set(const lock_job *job, uint32_t id, int32_t value) {
    return !job->log->undone &&
           tec_v4l2_ask(job->device, VIDIOC_S_CTRL, &(struct v4l2_control){id, value}) == 0;
}

/* The old value is logged first, so that a signal at any moment finds it. */
static bool change(const lock_job *job, uint32_t id, int32_t value) {
    int32_t before;
    if (!get(job, id, &before))
        return false;
    job->log->before[job->log->count] = (struct v4l2_control){id, before};
    job->log->count++;
    return set(job, id, value);
}

/* Backwards, because a value can be set only while its mode is manual. */
void restore_controls(const tec_v4l2 *device, const control_log *log) {
    for (int i = log->count - 1; i >= 0; i--) {
        struct v4l2_control control = log->before[i];
        tec_v4l2_ask(device, VIDIOC_S_CTRL, &control);
    }
}

static bool must_adapt(const lock_job *job, const tec_lock_setting locks[TEC_LOCKS], tec_lock which) {
    int32_t mode;
    return locks[which].how == TEC_LOCK_AS_FOUND && get(job, LOCKABLES[which].mode_id, &mode) &&
           mode != LOCKABLES[which].manual;
}

/* A camera may have the mode without the value, or the value without the mode. */
static tec_lock_setting lock(const lock_job *job, const lockable *what, tec_lock_setting wanted) {
    struct v4l2_queryctrl range;
    int32_t found = 0, mode;
    const bool has_value =
        tec_v4l2_control(job->device, what->value_id, &range) && get(job, what->value_id, &found);
    const bool has_mode = get(job, what->mode_id, &mode);
    if (!has_value && (!has_mode || wanted.how == TEC_LOCK_AT_VALUE))
        return (tec_lock_setting){.how = TEC_LEAVE};
    if (has_mode && !change(job, what->mode_id, what->manual))
        return (tec_lock_setting){.how = TEC_LEAVE};
    if (!has_value)
        return wanted;
    const int32_t value =
        tec_v4l2_nearest(&range, wanted.how == TEC_LOCK_AT_VALUE ? wanted.value / what->unit : found);
    return (tec_lock_setting){change(job, what->value_id, value) ? TEC_LOCK_AT_VALUE : TEC_LEAVE,
                              value * what->unit};
}

/* The exposure that a camera reports in automatic mode may be a mere default. So this looks for the one that
 * is as bright as the automatic picture was, by halving the range in ratio, and keeps the best that it tried.
 */
static tec_status match_brightness(const lock_job *job, tec_lock_setting *exposure, double wanted,
                                   tec_error *err) {
    enum { MAX_STEPS = 8 };
    const lockable *what = &LOCKABLES[TEC_EXPOSURE];
    const double close_enough = fmax(2, 0.08 * wanted);
    struct v4l2_queryctrl range;
    tec_v4l2_control(job->device, what->value_id, &range);
    double low = fmax(range.minimum, 1), high = fmin(range.maximum, job->period_s / what->unit);
    double least_error = INFINITY;
    int32_t value = (int32_t)lround(exposure->value / what->unit), best = value;
    for (int step = 0; step < MAX_STEPS && least_error > close_enough; step++) {
        double seen;
        set(job, what->value_id, value);
        if (job->measure(job->meter, CONTROL_LAG_FRAMES * job->period_s, &seen, err) != TEC_OK)
            return err->status;
        if (fabs(seen - wanted) < least_error) {
            least_error = fabs(seen - wanted);
            best = value;
        }
        if (seen < wanted)
            low = fmin(value, high);
        else
            high = fmin(value, high);
        value = tec_v4l2_nearest(&range, sqrt(low * high));
    }
    set(job, what->value_id, best);
    exposure->value = best * what->unit;
    return TEC_OK;
}

tec_status lock_controls(const lock_job *job, tec_lock_setting locks[TEC_LOCKS], tec_error *err) {
    if (locks[TEC_EXPOSURE].how != TEC_LEAVE) /* Or the frame rate falls in dim light. */
        change(job, V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0);
    const bool matches = must_adapt(job, locks, TEC_EXPOSURE);
    double brightness = 0;
    if (matches || must_adapt(job, locks, TEC_FOCUS) || must_adapt(job, locks, TEC_WHITE_BALANCE))
        if (job->measure(job->meter, ADAPTING_S, &brightness, err) != TEC_OK)
            return err->status;
    for (int i = 0; i < TEC_LOCKS; i++)
        if (locks[i].how != TEC_LEAVE)
            locks[i] = lock(job, &LOCKABLES[i], locks[i]);
    if (matches && locks[TEC_EXPOSURE].how == TEC_LOCK_AT_VALUE)
        return match_brightness(job, &locks[TEC_EXPOSURE], brightness, err);
    return TEC_OK;
}
