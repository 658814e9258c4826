/* Matches the views before and after a saccade: near a model's prediction, or anywhere. */
#ifndef TEC_GEOMETRIC_MEASURE_H
#define TEC_GEOMETRIC_MEASURE_H

#include "saccade/geometric/view.h"
#include "saccade/geometric/warp.h"

typedef struct {
    tec_map gray;
    geo_view before, after;
    geo_picture coarse_before, coarse_after;
    tec_map scores, norms; /* For each place of a patch in the coarse picture. */
} geo_matcher;

/** Matches that agree with each other. There are none if too few did. */
typedef struct {
    geo_match matches[GEO_MAX_MATCHES];
    int count, tried;
    geo_warp warp; /* Fitted to them. */
} geo_measurement;

/** Check the arena before using it. */
geo_matcher geo_matcher_new(tec_arena *arena, int width, int height, tec_point half);
void geo_matcher_load(geo_matcher *matcher, const tec_saccade *saccade);

geo_measurement geo_measure_near(geo_matcher *matcher, const geo_model *model, geo_stance from,
                                 geo_stance to);
geo_measurement geo_measure_anywhere(geo_matcher *matcher);

/** Whether most features were found, so that a wider search could do no better. */
static inline bool geo_is_convincing(const geo_measurement *measurement) {
    return measurement->count >= 10 && measurement->count >= 0.6 * measurement->tried;
}

/** Whether the later view has too little in it to be a good start. */
bool geo_matcher_ends_blank(const geo_matcher *matcher);
/** Why the views gave no measurement. */
const char *geo_matcher_excuse(const geo_matcher *matcher);

#endif
