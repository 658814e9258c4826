/* The learner that does not learn: inverse kinematics for a known pinhole camera. */
#include "saccade/learner.h"

#include <math.h>

typedef struct {
    tec_learner base;
    tec_calibrated_settings camera;
} calibrated;

typedef struct {
    double right, up, forward;
} ray;

static void configure(tec_learner *learner, const void *settings) {
    ((calibrated *)learner)->camera = *(const tec_calibrated_settings *)settings;
}

static ray ray_through(const tec_calibrated_settings *camera, tec_point point) {
    const double right = (point.x - camera->cx) / camera->fx, up = (camera->cy - point.y) / camera->fy;
    const double length = hypot(hypot(right, up), 1);
    return (ray){right / length, up / length, 1 / length};
}

static ray tilted(ray r, double angle) {
    return (ray){r.right, r.up * cos(angle) + r.forward * sin(angle),
                 r.forward * cos(angle) - r.up * sin(angle)};
}

/* Panning keeps a ray's height, so the tilt is the one that lifts the fovea's ray to the target's. A fovea
 * off the optical axis cannot reach the poles, and comes as near as it can. */
static tec_pose aim(const tec_learner *learner, tec_point point, tec_pose pose) {
    const tec_calibrated_settings *camera = &((const calibrated *)learner)->camera;
    const ray target = tilted(ray_through(camera, point), tec_radians(pose.tilt));
    const ray fovea = ray_through(camera, tec_fovea(learner));
    const double tilt =
        asin(tec_clamp(target.up / hypot(fovea.up, fovea.forward), -1, 1)) - atan2(fovea.up, fovea.forward);
    const double pan = atan2(target.right, target.forward) - atan2(fovea.right, tilted(fovea, tilt).forward);
    return (tec_pose){pose.pan + tec_degrees(pan), tec_degrees(tilt)};
}

static tec_status observe(tec_learner *, const tec_saccade *, bool, tec_lesson *lesson, tec_error *) {
    lesson->reason = "fixed";
    return TEC_OK;
}

const tec_learner_kind tec_calibrated = {
    .size = sizeof(calibrated), .configure = configure, .aim = aim, .observe = observe};
