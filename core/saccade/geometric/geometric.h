/* The geometric learner's state, shared by the files that run it, report on it and store it. */
#ifndef TEC_GEOMETRIC_H
#define TEC_GEOMETRIC_H

#include "saccade/geometric/jury.h"
#include "saccade/geometric/measure.h"
#include "saccade/geometric/motors.h"
#include "saccade/learner.h"

typedef struct {
    tec_learner base;
    double unit; /* Px. */
    geo_matcher matcher;
    geo_jury jury;
    geo_stance stance; /* After the latest saccade. Its move is 0 before the first. */
    geo_probe probe;
} geo_learner;

void geo_archive(tec_learner *learner, tec_archive *archive);

#endif
