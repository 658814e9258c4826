/* What the learner knows of the head apart from its model: where the gears are in their play, and which
 * move to try next while there is no model. */
#ifndef TEC_GEOMETRIC_MOTORS_H
#define TEC_GEOMETRIC_MOTORS_H

#include "saccade/geometric/model.h"

/** The stance after going straight on to `pose`. */
geo_stance geo_stance_after(const geo_model *model, geo_stance from, tec_pose pose);
/** Whether a pose is the stance's own, give or take an encoder's flicker. */
bool geo_is_at(geo_stance stance, tec_pose pose);
/** Lengthens a move by the play that it must first take up. */
tec_pose geo_take_up_play(const geo_model *model, geo_stance from, tec_pose goal);

/** A trial move. Each is turned from the last, so any two span the plane and three come back near the start.
 */
typedef struct {
    double heading;   /* Radians. */
    double size;      /* Reported degrees. */
    int32_t failures; /* Saccades in a row that could not be measured, modulo GEO_RETRIES. */
    int32_t blanks;   /* Those in a row that ended on a blank view, counted up to 2. */
} geo_probe;

enum { GEO_RETRIES = 6 };

geo_probe geo_probe_new(uint64_t seed);
/** Always inside the limits. `offset` is the target, as a share of half the image. */
tec_pose geo_probe_aim(const geo_probe *probe, tec_point offset, tec_pose pose, const tec_limits *limits);
/** After a move of `degrees` that shifted the view by `flow` units. */
void geo_probe_succeed(geo_probe *probe, double degrees, double flow);
void geo_probe_fail(geo_probe *probe, bool ended_blank);

#endif
