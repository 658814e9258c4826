/* The simulated camera. It shares no geometry with the core, so that it can judge the learners.
 *
 * The world is in meters: x right, y up and z ahead of a head at pose (0, 0), whose axes cross at the origin.
 * The left eye sits on the axes. What a camera sees depends only on the shot, apart from the noise. */
#ifndef TEC_SIM_H
#define TEC_SIM_H

#include "tectum.h"

/* ---- Scenes. `detail` is the finest that will be looked at, in pixels per radian. ---- */

typedef struct sim_scene sim_scene;

/** A photograph at infinity. One of 2:1 is equirectangular, with its center straight ahead. Any other keeps
 *  its proportions, covers the default head's range, and is mirrored beyond its edges. */
tec_status sim_scene_photograph(sim_scene **scene, const tec_image *photograph, double detail,
                                tec_error *err);
/** The built-in room. */
tec_status sim_scene_room(sim_scene **scene, double detail, tec_error *err);
/** The scene lives on while a camera uses it. */
void sim_scene_release(sim_scene *scene);

/* ---- Cameras ---- */

typedef struct {
    int width, height;
    double focal;    /* px */
    double baseline; /* m from the left eye to the right one; 0 for one eye. */
    uint64_t seed;
} sim_optics;

#define SIM_MAX_CROWD 0.95

/** The state of the world and of the head during one exposure. */
typedef struct {
    tec_pose pose;
    double time;
    bool residents; /* Whether the scene's own movers are there. */
    double crowd;   /* The mean share of any view that drifting discs cover, 0..SIM_MAX_CROWD. */
} sim_shot;

typedef struct sim_camera sim_camera;
typedef enum { SIM_LEFT, SIM_RIGHT } sim_side;

tec_status sim_camera_new(sim_camera **camera, sim_scene *scene, const sim_optics *optics, tec_error *err);
void sim_camera_free(sim_camera *camera);
const sim_optics *sim_camera_optics(const sim_camera *camera);

/** Fills `image`, RGB and of the camera's size, adding Gaussian noise of `noise` gray levels to each sample.
 */
void sim_camera_expose(sim_camera *camera, sim_side side, const sim_shot *shot, double noise,
                       tec_image *image);

/* ---- Ground truth, for the left eye. Points may lie outside the image. ---- */

/** Where the surface seen at `point` in one shot, held still, lies in another. */
tec_point sim_transfer(const sim_camera *camera, tec_point point, const sim_shot *from, const sim_shot *to);
/** Meters along the optical axis to the surface seen at `point`; infinite on a photograph. */
double sim_depth(const sim_camera *camera, tec_point point, const sim_shot *shot);
/** How many px from the fovea a far point lands when the head turns. */
double sim_miss(const sim_camera *camera, tec_point point, tec_pose from, tec_pose to);

typedef struct {
    const char *name;
    tec_box box; /* Clipped to the image. */
} sim_object;

/** Finds the next mover in view, hidden or not. Start `cursor` at 0. */
bool sim_next_object(const sim_camera *camera, const sim_shot *shot, int *cursor, sim_object *object);

#endif
