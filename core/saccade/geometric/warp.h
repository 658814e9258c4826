/* Where the points of one view lie in the next, and the consensus of matches that corrects such a guess. */
#ifndef TEC_GEOMETRIC_WARP_H
#define TEC_GEOMETRIC_WARP_H

#include "saccade/geometric/model.h"

typedef struct {
    double rows[3][3];
} geo_homography;

#define GEO_IDENTITY ((geo_homography){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

/** What a model predicts, if there is one, and then a homography. */
typedef struct {
    const geo_model *model;
    geo_motion motion;
    geo_homography correction;
} geo_warp;

/** NaN for a point that the move takes far out of view. */
tec_point geo_warp_point(const geo_warp *warp, tec_point point);

enum { GEO_MAX_CANDIDATES = 2 * GEO_MAX_MATCHES };

/** Finds the largest group of candidates that one homography explains to within `tolerance` units, and adds
 *  that homography to the warp. Only corrections that turn by under 25 degrees from `turn` are considered.
 *  Moves the group to the front, and returns its size. */
int geo_find_consensus(geo_warp *warp, geo_match *candidates, int count, double tolerance, double turn);

#endif
