#include "saccade/geometric/motors.h"

static const double FLICKER = 0.1;     /* Degrees. */
static const double LEAST_PLAY = 0.02; /* Degrees. */
static const double FIRST_SIZE = 6;    /* Degrees. */
static const double BEST_FLOW = 85;    /* Units: long, yet with most of the view in common. */
static const double GOLDEN_ANGLE = 2.39996322972865332;
/* After failures the view may be blank, which takes a long move to leave, or narrow, which takes a short one.
 */
static const double RETRIES[GEO_RETRIES] = {1, 1, 0.5, 3, 1, 0.15, 4, 1, 0.4, 6, 1, 0.05};

static double side_after(double side, double move, double play) {
    return tec_clamp(side + 2 * move / fmax(play, LEAST_PLAY), -1, 1);
}

geo_stance geo_stance_after(geo_stance from, tec_pose pose, tec_pose play) {
    return (geo_stance){pose,
                        {side_after(from.side.pan, pose.pan - from.pose.pan, play.pan),
                         side_after(from.side.tilt, pose.tilt - from.pose.tilt, play.tilt)}};
}

bool geo_is_at(geo_stance stance, tec_pose pose) {
    return fabs(pose.pan - stance.pose.pan) <= FLICKER && fabs(pose.tilt - stance.pose.tilt) <= FLICKER;
}

/* A move much shorter than the play is not worth crossing it for, and aim stays continuous. */
static double slack(double side, double move, double play) {
    const double whole = ((move > 0 ? 1 : -1) - side) * fmax(play, 0) / 2;
    return tec_clamp(whole, -4 * fabs(move), 4 * fabs(move));
}

tec_pose geo_take_up_play(geo_stance from, tec_pose goal, tec_pose play) {
    return (tec_pose){goal.pan + slack(from.side.pan, goal.pan - from.pose.pan, play.pan),
                      goal.tilt + slack(from.side.tilt, goal.tilt - from.pose.tilt, play.tilt)};
}

geo_probe geo_probe_new(uint64_t seed) {
    tec_random random = tec_random_seeded(seed, 3);
    return (geo_probe){.heading = tec_random_uniform(&random, -TEC_PI, TEC_PI), .size = FIRST_SIZE};
}

/* Goes the other way if that leaves more room. The target adds a little, so that aim can be inverted. */
static double probe_joint(double at, double move, double nudge, double min, double max) {
    const double margin = fmin(fabs(nudge), (max - min) / 8);
    const double ahead = tec_clamp(at + move, min, max), back = tec_clamp(at - move, min, max);
    const double goal = fabs(ahead - at) >= 0.7 * fabs(back - at) ? ahead : back;
    return tec_clamp(goal + copysign(margin, nudge), min, max);
}

tec_pose geo_probe_aim(const geo_probe *probe, tec_point offset, tec_pose pose, const tec_limits *limits) {
    const double size = probe->size * RETRIES[probe->failures];
    const tec_point nudge = geo_times((tec_point){atan(offset.x), -atan(offset.y)}, size / 10);
    return (tec_pose){
        probe_joint(pose.pan, size * cos(probe->heading), nudge.x, limits->min.pan, limits->max.pan),
        probe_joint(pose.tilt, size * sin(probe->heading), nudge.y, limits->min.tilt, limits->max.tilt)};
}

void geo_probe_advance(geo_probe *probe, double degrees, double flow) {
    probe->heading = remainder(probe->heading + GOLDEN_ANGLE, 2 * TEC_PI);
    probe->failures = isnan(flow) ? (probe->failures + 1) % GEO_RETRIES : 0;
    if (!isnan(flow))
        probe->size = tec_clamp(fmin(degrees * BEST_FLOW / flow, 2.5 * probe->size), 0.1, 25);
}
