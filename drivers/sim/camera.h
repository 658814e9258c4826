/* The inside of a camera, shared by its optics, its renderer and its ground truth. */
#ifndef TEC_SIM_CAMERA_H
#define TEC_SIM_CAMERA_H

#include "sim/kernels/draw.h"

/** Where an eye is, and its right, up and ahead. */
typedef struct {
    vec3 position;
    mat3 axes;
} sim_viewpoint;

/** A card as an eye sees it, in terms of the eye's own rays. */
typedef struct {
    mat3 to_texel;
    vec3 nearness; /* Ray r meets the card at r / (nearness . r). */
} sim_sight;

/** Bounds on the x and y of some rays (x, y, 1). */
typedef struct {
    double left, right, bottom, top;
} sim_bundle;

/** An eye keeps its last view, and redraws only the tiles in which something changed. */
typedef struct {
    sim_viewpoint viewpoint;
    sim_tile *tiles;
    mat3 *to_texel; /* For each card. */
    bool *in_view;
} sim_eye;

struct sim_camera {
    tec_arena arena;
    sim_optics optics;
    sim_scene *scene;
    sim_card *cards; /* The scene's, then the crowd's. */
    int count;
    double head_start; /* Seconds that the movers have had at time 0. */

    int columns, rows; /* Of tiles. */
    sim_rays *rays;
    sim_bundle whole, *strips, *bundles; /* The rays of the view, of each row of tiles and of each tile. */
    bool *unfinished;                    /* The tiles that are being drawn. */
    int *unfinished_in_row;
    int *found; /* Room for a list of tiles. */
    sim_eye eyes[2];

    float *noise;
    tec_random random;
};

/* ---- optics.c ---- */

/** The lens: the ray (x, y, 1) that a pixel sees. */
vec3 sim_ray_of(const sim_optics *optics, tec_point pixel);
/** Its inverse. What lies beside or behind the camera lands far outside the image, on its own side. */
tec_point sim_pixel_of(const sim_optics *optics, vec3 ray);
/** The mount: where the head puts an eye. */
sim_viewpoint sim_viewpoint_of(const sim_optics *optics, sim_side side, tec_pose pose);

/** How many of the camera's cards, from the first, may take part in a shot. */
int sim_cards_in(const sim_camera *camera, const sim_shot *shot);
/** Whether card `index` is there in this shot. */
bool sim_is_present(const sim_camera *camera, int index, const sim_shot *shot);
/** The viewpoint from which a mover at home looks as it does from `eye` at `time`. */
sim_viewpoint sim_follow(const sim_camera *camera, const sim_mover *mover, sim_viewpoint eye, double time);
sim_sight sim_sight_of(const sim_camera *camera, const sim_card *card, sim_viewpoint eye, double time);

/* ---- view.c ---- */

/** Fills the camera's rays and their bundles from its lens. */
void sim_cast_rays(sim_camera *camera);
/** Brings the tiles of an eye up to date. */
void sim_render(sim_camera *camera, sim_side side, const sim_shot *shot);

#endif
