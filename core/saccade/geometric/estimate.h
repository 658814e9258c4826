/* A model, and the evidence that it rests on.
 *
 * A young estimate keeps its saccades, and fits them all again with each new one. From then on it keeps only
 * their summed cost, which fades: a Kalman filter in information form, of constant size and time. */
#ifndef TEC_GEOMETRIC_ESTIMATE_H
#define TEC_GEOMETRIC_ESTIMATE_H

#include "saccade/geometric/equations.h"

enum { GEO_YOUTH = 10, GEO_OLDEST = 1000 };

typedef struct {
    geo_model model;
    int32_t
        age; /* Saccades that the model was fitted to, counted up to GEO_OLDEST; 0 if there is no model. */
    int32_t count; /* Of the records. */
    geo_record records[GEO_YOUTH];
    geo_cost memory; /* Of the saccades that are no longer kept. */
} geo_estimate;

static inline bool geo_has_model(const geo_estimate *estimate) {
    return estimate->age > 0;
}

typedef struct {
    geo_equations equations;
    geo_cost cost;
} geo_workspace;

/** How fast the rig is thought to change. */
typedef enum { GEO_STEADY, GEO_NIMBLE, GEO_PACES } geo_pace;

/** What is known of a parameter before any saccade. */
typedef struct {
    const char *name;
    double low, high;
    double usual, spread;    /* Its mean and standard deviation among rigs. */
    double drift[GEO_PACES]; /* How far it may wander in one saccade. */
} geo_prior;

/** For parameters from GEO_GRID on, that of the grid. */
const geo_prior *geo_prior_of(int parameter);

void geo_estimate_clear(geo_estimate *estimate);
/** Keeps a record without fitting it, in place of the oldest if there is no room. */
void geo_estimate_keep(geo_estimate *estimate, const geo_record *record);
void geo_estimate_drop_oldest(geo_estimate *estimate);
/** Fits a model to the records from nothing. There is none unless they moved each joint that can move. */
void geo_estimate_start(geo_estimate *estimate, geo_workspace *workspace, const tec_limits *limits);
/** Improves an existing model. `slip` is the usual one, in units; a young estimate finds its own. */
void geo_estimate_learn(geo_estimate *estimate, geo_workspace *workspace, const geo_record *record,
                        geo_pace pace, double slip);

#endif
