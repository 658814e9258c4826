/* The geometric learner's state, shared by the files that run it, report on it and store it. */
#ifndef TEC_GEOMETRIC_H
#define TEC_GEOMETRIC_H

#include "saccade/geometric/estimate.h"
#include "saccade/geometric/measure.h"
#include "saccade/geometric/motors.h"
#include "saccade/learner.h"

enum { GEO_HISTORY = 15 };

typedef struct {
    tec_learner base;
    double unit; /* Px. */
    geo_matcher matcher;
    geo_workspace workspace;

    geo_estimate trusted;       /* What aim uses. */
    geo_estimate challenger;    /* Fitted to the saccades that the trusted model cannot explain. */
    double evidence;            /* For the challenger, from saccades that it had not seen: a log of odds. */
    tec_point last_miss;        /* The trusted model's, at the challenger's latest saccade. */
    int32_t calm;               /* Saccades in a row that the trusted model explained, counted up to 3. */
    double misses[GEO_HISTORY]; /* The trusted model's latest, newest last. */
    int32_t miss_count;
    geo_stance stance; /* After the latest saccade; both sides are 0 before the first. */
    geo_probe probe;
} geo_learner;

/** The median of the latest misses, in units. */
double geo_usual_miss(const geo_learner *self);

void geo_archive(tec_learner *learner, tec_archive *archive);

#endif
