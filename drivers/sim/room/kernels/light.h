/* Lamps, sun and ambient light, with soft shadows worked out from the box around each part. */
#ifndef TEC_ROOM_LIGHT_H
#define TEC_ROOM_LIGHT_H

#include "base/isa.h"
#include "sim/room/room.h"

#define AMBIENT_REACH 0.7 /* m */
#define SUN_DISTANCE 12   /* The sun is a lamp this far away, */
#define SUN_RADIUS 0.2    /* and this large. */

/** A place on a surface. */
typedef struct {
    vec3 point, normal;
} probe;

typedef struct {
    /** The linear light that falls on each of some places. */
    void (*shine)(vec3 *light, const room *model, const blockers *near, const probe *probes, int count);
} room_light_kernels;

TEC_DECLARE_KERNELS(room_light_kernels);

#endif
