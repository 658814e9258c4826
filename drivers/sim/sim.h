/* The simulated camera. It shares no geometry with the core, so that it can judge the learners.
 *
 * The world is in meters: x right, y up and z ahead of a head at pose (0, 0), whose axes cross at the origin.
 * What a camera sees depends only on the shot, apart from the noise. */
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

/** What stays the same through a camera's life. */
typedef struct {
    int width, height;
    double detail;
    double target_size; /* Degrees; 0 for no target. */
    uint64_t seed;
} sim_build;

/** A ray (x, y, 1) at r from the axis is seen at center + focal (1 + distortion r^2) (x, -aspect y),
 *  displaced by the waves. */
typedef struct {
    double focal, aspect;
    tec_point center;
    double distortion;
    double waviness; /* Root mean square, px. */

    double roll; /* Degrees, counterclockwise. */
    bool mirror;
    double offset; /* m from the head's axes to the left eye. */
} sim_lens;

#define SIM_MAX_CROWD 0.95

typedef struct {
    double time;
    bool residents;  /* Whether the scene's own movers are there. */
    double crowd;    /* The mean share of any view that drifting discs cover, 0..SIM_MAX_CROWD. */
    bool coherent;   /* Whether they drift as one. */
    tec_pose target; /* Its direction from the origin. */
} sim_world;

/** One eye and the world, in the middle of an exposure. */
typedef struct {
    sim_lens lens;
    tec_pose pose;
    double baseline; /* m to the image's right of the left eye; 0 for that eye itself. */
    sim_world world;
} sim_shot;

typedef struct {
    double brightness;
    double noise;         /* Gaussian, in gray levels, on each sample. */
    tec_pose exposure[2]; /* As the middle row's exposure starts and ends. */
    tec_pose shutter[2];  /* In the middle of the first row's exposure, and of the last row's. */
} sim_sensor;

typedef struct sim_camera sim_camera;

tec_status sim_camera_new(sim_camera **camera, sim_scene *scene, const sim_build *build, tec_error *err);
void sim_camera_free(sim_camera *camera);
const sim_build *sim_camera_build(const sim_camera *camera);

/** Fills `image`, which is RGB and of the camera's size. */
void sim_camera_expose(sim_camera *camera, const sim_shot *shot, const sim_sensor *sensor, tec_image *image);

/* ---- Ground truth. Points may lie outside the image. ---- */

/** Where the surface seen at `point` in one shot, held still, lies in another. */
tec_point sim_transfer(const sim_camera *camera, tec_point point, const sim_shot *from, const sim_shot *to);
/** Meters along the optical axis to the surface seen at `point`; infinite on a photograph, without an offset.
 */
double sim_depth(const sim_camera *camera, tec_point point, const sim_shot *shot);
/** How many px from the fovea a point at the scene's typical distance lands when the head turns. */
double sim_miss(const sim_camera *camera, const sim_lens *lens, tec_point point, tec_pose from, tec_pose to);

typedef struct {
    const char *name;
    tec_point center;
    tec_box box; /* Clipped to the image. */
} sim_object;

/** Finds the next mover in view, hidden or not, or the target wherever it is. Start `cursor` at 0. */
bool sim_next_object(const sim_camera *camera, const sim_shot *shot, int *cursor, sim_object *object);

#endif
