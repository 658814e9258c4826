/* What a scene is made of: flat pictures with transparency, in front of a panorama. */
#ifndef TEC_SIM_SCENE_H
#define TEC_SIM_SCENE_H

#include "sim/sim.h"
#include "sim/space.h"

enum { SIM_SIDES = 8 };

/** Texels are r | g << 8 | b << 16 | opacity << 24, with the colors multiplied by the opacity.
 *  A card's picture has a transparent rim, two texels wide at the right and the bottom, and is painted when
 * it is first seen. */
typedef struct sim_picture {
    uint32_t *texels;
    int width, height;
    void (*paint)(const struct sim_picture *picture); /* nullptr once painted. */
    const void *subject;
    int margins[SIM_SIDES]; /* How far in from each side it is blank; 0 until it is painted. */
} sim_picture;

/** A point p of a mover at home goes to turn' p + shift. */
typedef struct {
    mat3 turn;
    vec3 shift;
} sim_placement;

typedef struct sim_mover {
    const char *name;
    vec3 center; /* Of the sphere that holds it, at home. */
    double radius;
    sim_placement (*place)(const struct sim_mover *mover, const sim_world *world);
    const void *route;
} sim_mover;

/** A picture on the plane of the points p with plane . p = 1. Point p shows texel (u / w, v / w), where
 *  (u, v, w) = to_texel p: the picture is the view from the origin, so it is evenly sharp at any slant. */
typedef struct {
    sim_picture *picture;
    mat3 to_texel;
    vec3 plane;
    const sim_mover *mover; /* nullptr if it stays put. */
    bool names_mover;       /* Set on one card of each mover that is reported. */
} sim_card;

struct sim_scene {
    tec_arena arena;
    int users;
    sim_picture panorama; /* Equirectangular, inside a rim of one texel that continues it. May be empty. */
    sim_card *cards;      /* Later ones cover earlier ones. */
    int count;
};

/** An empty scene with one user, or nullptr. */
sim_scene *sim_scene_new();
/** Hands `scene` over, unless it or one of its allocations failed. */
tec_status sim_scene_finish(sim_scene **out, sim_scene *scene, tec_error *err);

/** The to_texel of a picture taken along `axes`, with `density` texels per radian at texel `center`. */
static inline mat3 sim_projection(mat3 axes, double density, tec_point center) {
    return (mat3){along(times(axes.x, density), axes.z, center.x),
                  along(times(axes.y, -density), axes.z, center.y), axes.z};
}

/** Axes that look anywhere, any way up, with equal chance. */
static inline mat3 sim_random_axes(tec_random *random) {
    const double pan = tec_random_uniform(random, -TEC_PI, TEC_PI);
    const double tilt = asin(tec_random_uniform(random, -1, 1));
    return rolled(heading(pan, tilt), tec_random_uniform(random, -TEC_PI, TEC_PI));
}

/** A texel from a color and an opacity in 0..1. */
static inline uint32_t sim_texel(vec3 color, double opacity) {
    const double scale = 255 * tec_clamp(opacity, 0, 1);
    return (uint32_t)(tec_clamp(color.x, 0, 1) * scale + 0.5) |
           (uint32_t)(tec_clamp(color.y, 0, 1) * scale + 0.5) << 8 |
           (uint32_t)(tec_clamp(color.z, 0, 1) * scale + 0.5) << 16 | (uint32_t)(scale + 0.5) << 24;
}

/** The sides of an octagon: left, right, top, bottom, then the corners. */
static const float SIM_INWARD_U[SIM_SIDES] = {1, -1, 0, 0, 1, -1, 1, -1};
static const float SIM_INWARD_V[SIM_SIDES] = {0, 0, 1, -1, 1, 1, -1, -1};

/** A picture shows only where SIM_INWARD_U[side] u + SIM_INWARD_V[side] v exceeds this, for every side. */
static inline int sim_side_start(const sim_picture *picture, int side) {
    return picture->margins[side] - (SIM_INWARD_U[side] < 0) * (picture->width - 1) -
           (SIM_INWARD_V[side] < 0) * (picture->height - 1);
}

/** Paints a picture, unless that is done. */
const sim_picture *sim_painted(sim_picture *picture);

/* ---- The crowd: textured discs that drift along great circles, in front of any scene. ---- */

/** Enough cards for SIM_MAX_CROWD, owned by `arena`. */
sim_card *sim_crowd_new(tec_arena *arena, double detail, uint64_t seed);
/** How many of them cover that share of the sphere. */
int sim_crowd_size(double share);
/** A vivid disc, `size` degrees wide, that is wherever the world puts its target. */
sim_card sim_target_new(tec_arena *arena, double detail, double size);

/* ---- Relief: the depth that a photograph is given. Its picture lies on panels in front of a dome. ---- */

enum { SIM_PANELS = 96 };
#define SIM_DOME_RADIUS 3.0 /* m */

/** Cards without pictures: a panel is where u / w and v / w are between 0 and 1. */
void sim_relief_fill(sim_card panels[SIM_PANELS], uint64_t seed);

static inline bool sim_is_on_panel(vec3 texel) {
    return texel.x > 0 && texel.x < texel.z && texel.y > 0 && texel.y < texel.z;
}

/** The harmonic mean of the distance from the origin, over what the default camera and head see. */
double sim_relief_distance(const sim_card panels[SIM_PANELS]);

#endif
