/* A camera on a head that pans, then tilts: from points to rays, across a move, and back. */
#ifndef TEC_GEOMETRIC_MODEL_H
#define TEC_GEOMETRIC_MODEL_H

#include "saccade/geometric/plane.h"

enum { GEO_GRID_COLUMNS = 8, GEO_GRID_ROWS = 6, GEO_NODES = GEO_GRID_COLUMNS * GEO_GRID_ROWS };

/** The parameters, in the order in which they are stored. Angles are radians. */
enum {
    GEO_FOCAL,  /* Log of the horizontal focal length, units. */
    GEO_ASPECT, /* Log of the vertical one over it. */
    GEO_CENTER_X,
    GEO_CENTER_Y,
    GEO_RADIAL_2, /* The ray through (x, y), at r focal lengths from the center, is (x, y, 1 + a r^2 + b r^4).
                   */
    GEO_RADIAL_4,
    GEO_ROLL,        /* About the optical axis, clockwise as seen from behind. */
    GEO_YAW,         /* Of the optical axis to the right, out of the plane in which the head tilts. */
    GEO_SKEW,        /* By which the tilt axis dips to the right, and so is not square to the pan axis. */
    GEO_TILT_OFFSET, /* Of the optical axis when the head reports 0. */
    GEO_PAN_GAIN,    /* Log of true degrees per reported degree. */
    GEO_TILT_GAIN,
    GEO_PAN_BACKLASH, /* The whole play, in reported degrees. */
    GEO_TILT_BACKLASH,
    GEO_LEVER_X, /* From the axes to the optical center (right, up, forward), over the scene's distance. */
    GEO_LEVER_Y,
    GEO_LEVER_Z,
    GEO_GRID, /* x offsets of the nodes in reading order, then y offsets: what no plain lens explains. */
    GEO_PARAMETERS = GEO_GRID + 2 * GEO_NODES
};

typedef struct {
    tec_point half;   /* Half the image's size. */
    int32_t mirrored; /* 1 if the image is flipped left to right, else 0. */
    double values[GEO_PARAMETERS];
} geo_model;

/** A reported pose and how the head came to it, which decides where each gear is in its play. */
typedef struct {
    tec_pose pose;
    tec_pose move; /* The latest. */
    tec_pose side; /* Before that move: 1 if the gear was pressing right or up, -1 if the other way, 0 if
                      unknown. */
} geo_stance;

typedef struct {
    double x, y, z; /* Right, up, forward. */
} geo_ray;

typedef struct {
    geo_ray x, y, z; /* Rows. */
} geo_rotation;

/** The plain part of the optics, between straightened points and rays in the camera's axes. */
typedef struct {
    tec_point center, focal; /* A focal length is negative where the image runs against the ray. */
    double radial_2, radial_4;
    double farthest; /* The r^2 beyond which the distortion stays as it is. */
} geo_lens;

/** What a move does to the rays of a scene at its typical distance. */
typedef struct {
    geo_lens lens;
    geo_rotation turn;
    geo_ray shift;
} geo_motion;

/** How much each node of the grid counts at a point. */
void geo_grid_weights(const geo_model *model, tec_point point, double weights[GEO_NODES]);
/** Where the plain lens would have put a point. */
tec_point geo_straighten(const geo_model *model, tec_point point);

geo_lens geo_lens_of(const geo_model *model);
/** Of length 1. */
geo_ray geo_ray_of(const geo_lens *lens, tec_point straight);

/** The sides of the gears after the stance's move. */
tec_pose geo_sides_of(const geo_model *model, geo_stance stance);

geo_motion geo_motion_of(const geo_model *model, geo_stance from, geo_stance to);
/** Where a ray's end is seen after the move, as a straightened point; NaN far outside the view. */
tec_point geo_follow(const geo_motion *motion, geo_ray ray);
/** The same from a point of one image to a point of the next. */
tec_point geo_transfer(const geo_model *model, const geo_motion *motion, tec_point point);

/** The pose that centers a point, if the gears stay where they are in their play. */
tec_pose geo_aim(const geo_model *model, tec_point point, geo_stance from);

#endif
