/* What the learner knows of the head apart from its model: where the gears are in their play, and which
 * move to try next while there is no model. */
#ifndef TEC_GEOMETRIC_MOTORS_H
#define TEC_GEOMETRIC_MOTORS_H

#include "saccade/geometric/model.h"

/** Where the gears are at `pose`, if the head went straight there. `play` is the backlash. */
geo_stance geo_stance_after(geo_stance from, tec_pose pose, tec_pose play);
/** Whether a pose is the stance's own, give or take an encoder's flicker. */
bool geo_is_at(geo_stance stance, tec_pose pose);
/** Lengthens a move by the play that it must first take up. */
tec_pose geo_take_up_play(geo_stance from, tec_pose goal, tec_pose play);

/** A trial move. Each is turned from the last, so any two span the plane and three come back near the start.
 */
typedef struct {
    double heading;   /* Radians. */
    double size;      /* Reported degrees. */
    int32_t failures; /* Saccades in a row that could not be measured, modulo GEO_RETRIES. */
} geo_probe;

enum { GEO_RETRIES = 12 };

geo_probe geo_probe_new(uint64_t seed);
/** Always inside the limits. `offset` is the target, as a share of half the image. */
tec_pose geo_probe_aim(const geo_probe *probe, tec_point offset, tec_pose pose, const tec_limits *limits);
/** After a move of `degrees` that shifted the view by `flow` units, or NaN if that is unknown. */
void geo_probe_advance(geo_probe *probe, double degrees, double flow);

#endif
