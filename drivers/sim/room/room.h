/* The room is modelled in three dimensions out of simple parts. Each side of a part that faces the head
 * becomes a card, painted with its light and shadows when it is first seen. */
#ifndef TEC_ROOM_H
#define TEC_ROOM_H

#include "sim/room/material.h"
#include "sim/scene.h"

/** A point of the outline that is spun around a part's y axis. */
typedef struct {
    double radius, height;
} contour;

typedef struct {
    double left, right, bottom, top;
} extent;

typedef enum {
    BOX,     /* It may be flat. */
    ROUNDED, /* A box with rounded edges. */
    TURNED,  /* A shell around a spun outline. */
} shape;

enum { MAX_CONTOURS = 10, MAX_PARTS = 2048, MAX_CARDS = 4096, MAX_LAMPS = 8 };

typedef struct {
    shape shape;
    mat3 axes;
    vec3 center, half; /* Of the box that holds it. */
    double rounding;   /* The radius of its edges, or half the thickness of its shell. */
    contour outline[MAX_CONTOURS];
    int contours;
    material look;
    double density; /* How much light it stops, 0..1. */
    extent hole;    /* A window in a flat part, from its lower left corner. */
    const sim_mover *mover;
    bool names_mover;
    vec3 sweep; /* It moves this far either way. */
} part;

/** An eighth of the surface of a part's box. */
static inline double breadth_of(const part *box) {
    return box->half.x * box->half.y + box->half.y * box->half.z + box->half.z * box->half.x;
}

typedef struct {
    vec3 position, power;
    double radius;
} lamp;

/** The sun shines in through one window. */
typedef struct {
    vec3 toward, power;
    const part *wall;
} sunlight;

typedef struct {
    sim_scene *scene;
    sim_picture *pictures; /* One for each card. */
    double density;        /* Texels per radian. */
    part parts[MAX_PARTS];
    int count;
    lamp lamps[MAX_LAMPS];
    int lamp_count;
    sunlight sun;
    tec_random random;
} room;

/* ---- parts.c: modelling. Lengths are meters and angles degrees. ---- */

/** Where a thing is built: x to the right, y up and z away from someone who faces it. */
typedef struct {
    room *room;
    vec3 origin;
    mat3 axes;
    const sim_mover *mover;
    vec3 sweep;
} site;

/** Moves by `offset`, then turns to the right. */
site room_at(site base, vec3 offset, double turn);
/** Lifts the z axis, then rolls counterclockwise. */
site room_tipped(site base, double lift, double roll);
vec3 room_point(site base, vec3 offset);
/** Draw at most once in an expression: compilers differ in the order of arguments. */
double room_random(site base, double low, double high);
/** A material, seeded by the number of the next part. */
material room_material(site base, pattern *draw, vec3 color, vec3 accent);

part *room_box(site base, vec3 low, vec3 high, material look);
part *room_rounded(site base, vec3 low, vec3 high, double rounding, material look);
part *room_ball(site base, vec3 center, double radius, material look);
/** `outline` rises from the site's origin, and is scaled by `size`. */
part *room_turned(site base, const contour *outline, int count, double size, material look);
part *room_rod(site base, vec3 from, vec3 to, double radius, material look);
/** An upright sheet that casts no shadow, with the middle of its lower edge at the origin. */
part *room_sheet(site base, double width, double height, material look);
void room_lamp(site base, vec3 position, vec3 power, double radius);

#define TURN(base, outline, size, look) room_turned(base, outline, TEC_COUNT(outline), size, look)

/* ---- order.c ---- */

/** Lists the parts so that each comes after those it hides. The first `fixed` keep their places. */
void room_order(const room *model, int fixed, int order[MAX_PARTS]);

/* ---- blockers.c ---- */

/** The parts that may darken a sphere: for each lamp, for the sun, and for the light from all around. */
enum { SUN = MAX_LAMPS, AMBIENT, SOURCES, MAX_BLOCKERS = 256 };
typedef struct {
    const part *parts[SOURCES][MAX_BLOCKERS];
    int counts[SOURCES];
} blockers;

void room_find_blockers(blockers *found, const room *model, const part *lit, vec3 center, double radius);

/* ---- cards.c and paint.c ---- */

/** A rectangle: the points corner + u axes.x + v axes.y. Its axes.z faces the head. */
typedef struct {
    vec3 corner;
    mat3 axes;
    double width, height;
    bool level;
} face;

/** What one picture shows: a rounded part, or a piece of one face of a box. */
typedef struct {
    const room *room;
    const part *part;
    face face;
    extent piece;
    vec3 center; /* With `radius`, a sphere around it. */
    double radius;
    vec3 eye;    /* From the face's corner or the part's center, and in its axes, as is the next. */
    mat3 to_ray; /* Texel (x, y) looks along to_ray' (x, y, 1). */
} subject;

void room_add_cards(const room *model, const part *thing);
void room_paint(const sim_picture *picture);

#endif
