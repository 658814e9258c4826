/* Decides which model a measured saccade belongs to, and which model aims.
 *
 * A saccade that the trusted model explains refines it. One that it cannot explain never touches it. Two
 * rivals may replace it, but only after predicting saccades that they had not seen far better than it did:
 * a scout with a short memory, which follows small changes, and a challenger that starts from nothing. */
#ifndef TEC_GEOMETRIC_JURY_H
#define TEC_GEOMETRIC_JURY_H

#include "saccade/geometric/estimate.h"

enum { GEO_HISTORY = 15 };

typedef struct {
    geo_estimate trusted, scout, challenger;
    double lead, evidence;      /* For the scout and for the challenger: logs of odds. */
    int32_t calm;               /* Saccades in a row that the trusted model explained, counted up to 3. */
    tec_point last_miss;        /* The trusted model's latest offset. */
    double misses[GEO_HISTORY]; /* The latest that were put down to noise, newest last. */
    int32_t miss_count;
    geo_workspace workspace;
} geo_jury;

/** The median of the latest misses, in units. */
double geo_usual_miss(const geo_jury *jury);

/** Whether the estimate has a model, and noise accounts for how far that misses the record. */
bool geo_explains(const geo_jury *jury, const geo_estimate *estimate, const geo_record *record);

/** Learns from a record. False if it was a surprise that left the trusted model as it was. */
bool geo_jury_hear(geo_jury *jury, const geo_record *record, const tec_limits *limits);

#endif
