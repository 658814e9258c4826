/* What one saccade says about a model: how far the model missed, and the normal equations of its matches. */
#ifndef TEC_GEOMETRIC_EQUATIONS_H
#define TEC_GEOMETRIC_EQUATIONS_H

#include "saccade/geometric/model.h"

/** A measured saccade. */
typedef struct {
    geo_stance from, to;

    int32_t count;
    geo_match matches[GEO_MAX_MATCHES];
} geo_record;

/** The mean displacement of its matches. */
tec_point geo_flow(const geo_record *record);

typedef struct {
    double size;      /* The median distance of the matches from their predictions. */
    tec_point offset; /* The median on each axis. */
} geo_miss;

geo_miss geo_miss_of(const geo_model *model, const geo_record *record);

/** A row of the equations has a column for each parameter, then these. */
enum {
    GEO_CONSTANT = GEO_PARAMETERS,
    GEO_PAN_SLIP,
    GEO_TILT_SLIP,
    GEO_COLUMNS = (GEO_TILT_SLIP + 8) / 8 * 8
};

/** The lower triangle of Q, where v'Qv is the squared error of the parameters v followed by a 1. */
typedef struct {
    double rows[GEO_COLUMNS][GEO_COLUMNS];
} geo_cost;

/** Scratch: two rows for each match, and two that hold the slip near zero. */
typedef struct {
    double rows[2 * GEO_MAX_MATCHES + 2][GEO_COLUMNS];
} geo_equations;

/** Adds the record's cost, linearized at the model, with robust weights and with the slip eliminated.
 * `slip` is how far, in units, the head may have ended from where it says. */
void geo_add_cost(geo_cost *cost, geo_equations *scratch, const geo_model *model, const geo_record *record,
                  double slip);

#endif
