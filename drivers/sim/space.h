/* Vectors and matrices in three dimensions. */
#ifndef TEC_SIM_SPACE_H
#define TEC_SIM_SPACE_H

#include "base/base.h"

#include <math.h>

typedef struct {
    double x, y, z;
} vec3;

/** Three rows. Those of a rotation are the axes that it turns onto x, y and z. */
typedef struct {
    vec3 x, y, z;
} mat3;

#define IDENTITY ((mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

static inline vec3 xyz(double x, double y, double z) {
    return (vec3){x, y, z};
}
static inline vec3 plus(vec3 a, vec3 b) {
    return xyz(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline vec3 minus(vec3 a, vec3 b) {
    return xyz(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline vec3 times(vec3 a, double k) {
    return xyz(a.x * k, a.y * k, a.z * k);
}
/** a + k b */
static inline vec3 along(vec3 a, vec3 b, double k) {
    return plus(a, times(b, k));
}
static inline vec3 mix(vec3 a, vec3 b, double share) {
    return along(a, minus(b, a), share);
}
static inline double dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double length(vec3 a) {
    return sqrt(dot(a, a));
}
static inline vec3 unit(vec3 a) {
    return times(a, 1 / length(a));
}
static inline vec3 cross(vec3 a, vec3 b) {
    return xyz(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline bool same(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline bool same_rows(mat3 a, mat3 b) {
    return same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z);
}

/** m v */
static inline vec3 apply(mat3 m, vec3 v) {
    return xyz(dot(m.x, v), dot(m.y, v), dot(m.z, v));
}
/** m' v, which undoes a rotation. */
static inline vec3 unapply(mat3 m, vec3 v) {
    return along(along(times(m.x, v.x), m.y, v.y), m.z, v.z);
}
/** a b */
static inline mat3 compose(mat3 a, mat3 b) {
    return (mat3){unapply(b, a.x), unapply(b, a.y), unapply(b, a.z)};
}
/** a b' */
static inline mat3 relate(mat3 a, mat3 b) {
    return (mat3){apply(b, a.x), apply(b, a.y), apply(b, a.z)};
}

/** Right, up and ahead after a pan about the vertical and then a tilt about the new right. Radians. */
static inline mat3 heading(double pan, double tilt) {
    const double sp = sin(pan), cp = cos(pan), st = sin(tilt), ct = cos(tilt);
    return (mat3){{cp, 0, -sp}, {-st * sp, ct, -st * cp}, {ct * sp, st, ct * cp}};
}

/** The upright axes that look along a direction. */
static inline mat3 facing(vec3 ahead) {
    return heading(atan2(ahead.x, ahead.z), atan2(ahead.y, hypot(ahead.x, ahead.z)));
}

/** The same axes, turned counterclockwise about their z. */
static inline mat3 rolled(mat3 axes, double angle) {
    const double s = sin(angle), c = cos(angle);
    return (mat3){along(times(axes.x, c), axes.y, s), along(times(axes.y, c), axes.x, -s), axes.z};
}

#endif
