#include "saccade/geometric/motors.h"

static constexpr double FLICKER = 0.1; /* Degrees. */
/* Degrees. */
static constexpr double FIRST_SIZE = 6;
static constexpr double SMALLEST_SIZE = 0.1;
static constexpr double LARGEST_SIZE = 25;
static constexpr double BEST_FLOW = 85; /* Units: long, yet with most of the view in common. */
static constexpr double GOLDEN_ANGLE = 2.39996322972865332;
/* Views that will not match may be narrow, and need a shorter move to overlap. */
static const double RETRIES[GEO_RETRIES] = {1, 0.8, 0.4, 1.5, 0.15, 0.05};

/* ---- Backlash ---- */

geo_stance geo_stance_after(const geo_model *model, geo_stance from, tec_pose pose) {
    const tec_pose move = {pose.pan - from.pose.pan, pose.tilt - from.pose.tilt};
    return move.pan == 0 && move.tilt == 0 ? from : (geo_stance){pose, move, geo_sides_of(model, from)};
}

bool geo_is_at(geo_stance stance, tec_pose pose) {
    return fabs(pose.pan - stance.pose.pan) <= FLICKER && fabs(pose.tilt - stance.pose.tilt) <= FLICKER;
}

/* A move much shorter than the play is not worth crossing it for, and aim stays continuous. */
static double slack(double side, double move, double play) {
    const double whole = ((move > 0 ? 1 : -1) - side) * fmax(play, 0) / 2;
    return tec_clamp(whole, -8 * fabs(move), 8 * fabs(move));
}

tec_pose geo_take_up_play(const geo_model *model, geo_stance from, tec_pose goal) {
    const tec_pose side = geo_sides_of(model, from);
    return (tec_pose){goal.pan + slack(side.pan, goal.pan - from.pose.pan, model->values[GEO_PAN_BACKLASH]),
                      goal.tilt +
                          slack(side.tilt, goal.tilt - from.pose.tilt, model->values[GEO_TILT_BACKLASH])};
}

/* ---- Probes ---- */

geo_probe geo_probe_new(uint64_t seed) {
    tec_random random = tec_random_seeded(seed, 3);
    return (geo_probe){.heading = tec_random_uniform(&random, -TEC_PI, TEC_PI), .size = FIRST_SIZE};
}

/* Every probe moves both joints, so that it crosses their play. */
static double share_of(double cosine) {
    return copysign(fmax(fabs(cosine), 0.35), cosine);
}

/* Goes the other way if that leaves more room. The target adds a little, so that aim can be inverted. */
static double probe_joint(double at, double move, double nudge, double min, double max) {
    const double margin = (max - min) / 20;
    const double ahead = tec_clamp(at + move, min + margin, max - margin);
    const double back = tec_clamp(at - move, min + margin, max - margin);
    const double goal = (ahead - at) / move >= 0.7 * (at - back) / move ? ahead : back;
    return tec_clamp(goal + nudge * fmin(margin, fabs(move) / 8), min, max);
}

tec_pose geo_probe_aim(const geo_probe *probe, tec_point offset, tec_pose pose, const tec_limits *limits) {
    const double size = probe->blanks > 1 ? LARGEST_SIZE : probe->size * RETRIES[probe->failures];
    return (tec_pose){probe_joint(pose.pan, size * share_of(cos(probe->heading)), tanh(offset.x),
                                  limits->min.pan, limits->max.pan),
                      probe_joint(pose.tilt, size * share_of(sin(probe->heading)), -tanh(offset.y),
                                  limits->min.tilt, limits->max.tilt)};
}

static void turn(geo_probe *probe, double angle) {
    probe->heading = remainder(probe->heading + angle, 2 * TEC_PI);
}

void geo_probe_succeed(geo_probe *probe, double degrees, double flow) {
    turn(probe, GOLDEN_ANGLE);
    probe->failures = probe->blanks = 0;
    probe->size = tec_clamp(fmin(degrees * BEST_FLOW / flow, 2.5 * probe->size), SMALLEST_SIZE, LARGEST_SIZE);
}

/* From a first blank view it turns back. After a second it roams, in long moves along a wide curve. */
void geo_probe_fail(geo_probe *probe, bool ended_blank) {
    const bool arrived = probe->blanks > 0;
    probe->blanks = ended_blank ? tec_min(probe->blanks + 1, 2) : 0;
    turn(probe, probe->blanks > 1 ? GOLDEN_ANGLE / 3 : GOLDEN_ANGLE);
    probe->failures = ended_blank || arrived ? 0 : (probe->failures + 1) % GEO_RETRIES;
}
