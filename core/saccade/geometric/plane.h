/* Points of the image plane, and a little linear algebra.
 *
 * Throughout this folder points are in units, measured from the fovea with x right and y down. A unit is the
 * pixel of a picture of 320x240's area, so no threshold depends on the camera's resolution. */
#ifndef TEC_GEOMETRIC_PLANE_H
#define TEC_GEOMETRIC_PLANE_H

#include "base/base.h"

#include <math.h>

static inline double geo_pixels_per_unit(int width, int height) {
    return sqrt((double)width * height / (320 * 240));
}

static inline tec_point geo_plus(tec_point a, tec_point b) {
    return (tec_point){a.x + b.x, a.y + b.y};
}
static inline tec_point geo_minus(tec_point a, tec_point b) {
    return (tec_point){a.x - b.x, a.y - b.y};
}
static inline tec_point geo_times(tec_point a, double factor) {
    return (tec_point){a.x * factor, a.y * factor};
}
static inline double geo_dot(tec_point a, tec_point b) {
    return a.x * b.x + a.y * b.y;
}
static inline double geo_cross(tec_point a, tec_point b) {
    return a.x * b.y - a.y * b.x;
}
static inline double geo_square(double value) {
    return value * value;
}
static inline double geo_length(tec_point a) {
    return sqrt(geo_dot(a, a));
}
static inline double geo_distance(tec_point a, tec_point b) {
    return geo_length(geo_minus(a, b));
}

/** A symmetric 2x2 matrix, such as a covariance. */
typedef struct {
    double xx, xy, yy;
} geo_tensor;

/** tensor + weight v v' */
static inline geo_tensor geo_add_outer(geo_tensor tensor, tec_point v, double weight) {
    return (geo_tensor){tensor.xx + weight * v.x * v.x, tensor.xy + weight * v.x * v.y,
                        tensor.yy + weight * v.y * v.y};
}
static inline tec_point geo_multiply(geo_tensor tensor, tec_point v) {
    return (tec_point){tensor.xx * v.x + tensor.xy * v.y, tensor.xy * v.x + tensor.yy * v.y};
}
/** The solution of tensor x = v. */
static inline tec_point geo_divide(tec_point v, geo_tensor tensor) {
    const double determinant = tensor.xx * tensor.yy - tensor.xy * tensor.xy;
    return (tec_point){(tensor.yy * v.x - tensor.xy * v.y) / determinant,
                       (tensor.xx * v.y - tensor.xy * v.x) / determinant};
}
/** The smaller eigenvalue. */
static inline double geo_weakest(geo_tensor tensor) {
    return (tensor.xx + tensor.yy) / 2 - geo_length((tec_point){(tensor.xx - tensor.yy) / 2, tensor.xy});
}

/** One thing seen in two views. */
typedef struct {
    tec_point from, to;
    geo_tensor spread; /* The covariance of `to`. */
} geo_match;

enum { GEO_MAX_MATCHES = 48 };

/** Sorts `values`, of which there is at least one, and returns their median. */
double geo_median(double *values, int count);

/** Solves A x = b in place of b, by Cholesky's method in place of A's lower triangle. False unless A is
 *  positive definite and x is finite. */
bool geo_solve(double *a, int stride, double *b, int n);

#endif
