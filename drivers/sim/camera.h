/* The inside of a camera, shared by its optics, its renderer and its ground truth. */
#ifndef TEC_SIM_CAMERA_H
#define TEC_SIM_CAMERA_H

#include "sim/culling.h"
#include "sim/kernels/cast.h"
#include "sim/kernels/film.h"

/** Where an eye is, and its right, up and ahead. */
typedef struct {
    vec3 position;
    mat3 axes;
} sim_viewpoint;

/** The rays of every pixel, with bounds on those of the view, of each row and column of tiles, of each tile
 * and of its blocks. */
typedef struct {
    sim_rays *rays;
    sim_bundle whole, *rows, *columns, *bundles;
    sim_beams *beams;
} sim_fan;

/** Where an eye sees a card. */
typedef struct {
    mat3 to_texel;
    sim_bundle rays;
} sim_showing;

/** An eye keeps its last view, and redraws only the tiles in which something changed. */
typedef struct {
    sim_viewpoint viewpoint;
    bool reusable; /* Whether the blocks were drawn along the lens's present rays. */
    sim_block *blocks;
    int cards;     /* How many, from the first, may be in view. */
    bool *in_view; /* For each card. */
    sim_showing *showings;
} sim_eye;

struct sim_camera {
    tec_arena arena;
    sim_build build;
    sim_scene *scene;
    sim_card *cards; /* The scene's, the target, then the crowd's. */
    sim_cone *cones;
    int count;
    sim_card panels[SIM_PANELS];
    double typical_distance; /* m */
    double head_start;       /* Seconds that the movers have had at time 0. */

    int columns, rows; /* Of tiles. */
    sim_lens lens;
    sim_fan straight, skewed;        /* The rays of that lens, and what a rolling shutter makes of them. */
    tec_pose sweep[3];               /* Those of the first, the middle and the last row of `skewed`. */
    const sim_fan *fan;              /* The one that is being drawn. */
    sim_block_set *open;             /* For each tile: the blocks that are being drawn. */
    sim_bundle open_rays;            /* Holds them all. */
    int *found_tiles, *found_blocks; /* Room for lists. */
    sim_eye eyes[2];

    tec_image films[2]; /* The image before the sensor. */
    uint8_t *shifted_rows[2];
    float *noise;
    tec_random random;
};

/* ---- optics.c ---- */

/** The lens: the ray (x, y, 1) that a pixel sees. */
vec3 sim_ray_of(const sim_build *build, const sim_lens *lens, tec_point pixel);
/** Its inverse. What lies beside or behind the camera lands far outside the image, on its own side. */
tec_point sim_pixel_of(const sim_build *build, const sim_lens *lens, vec3 ray);
/** The mount: where the head, at any pose, puts the eye of a shot. */
sim_viewpoint sim_viewpoint_of(const sim_shot *shot, tec_pose pose);

static inline tec_point sim_fovea(const sim_build *build) {
    return (tec_point){(build->width - 1) / 2.0, (build->height - 1) / 2.0};
}
static inline bool sim_same_pose(tec_pose a, tec_pose b) {
    return a.pan == b.pan && a.tilt == b.tilt;
}
static inline bool sim_is_target(const sim_camera *camera, int index) {
    return index == camera->scene->count;
}
static inline bool sim_has_relief(const sim_camera *camera, const sim_shot *shot) {
    return camera->scene->panorama.texels && shot->lens.offset > 0;
}

/** How many of the camera's cards, from the first, may be in the world. */
int sim_cards_in(const sim_camera *camera, const sim_world *world);
/** Whether card `index` is there. */
bool sim_is_present(const sim_camera *camera, int index, const sim_world *world);
/** The viewpoint from which a mover at home looks as it does from `eye`. */
sim_viewpoint sim_follow(const sim_camera *camera, const sim_mover *mover, sim_viewpoint eye,
                         const sim_world *world);
sim_sight sim_sight_of(const sim_camera *camera, const sim_card *card, sim_viewpoint eye,
                       const sim_world *world);

/* ---- rays.c ---- */

/** Chooses the camera's fan for a shot, and brings it up to date. */
void sim_cast_rays(sim_camera *camera, const sim_shot *shot, const tec_pose shutter[2]);

/* ---- view.c ---- */

/** Brings the blocks of an eye up to date. */
void sim_render(sim_camera *camera, sim_eye *eye, const sim_shot *shot);

/* ---- blur.c ---- */

/** How far, and which way, the middle of the image travels during the exposure. In px. */
tec_point sim_streak(const sim_camera *camera, const sim_shot *shot, const tec_pose exposure[2]);
/** Whether a streak is long enough to change the picture. */
bool sim_blurs(tec_point streak);
/** Spreads each pixel of the first film evenly along the streak. Returns the film that holds the result. */
const tec_image *sim_blur(sim_camera *camera, tec_point streak);

#endif
