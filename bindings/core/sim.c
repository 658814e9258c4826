/* tectum.core.sim: scenes, and the cameras that look at them. */
#include "sim/sim.h"

#include "binding.h"

#include <math.h>

#define MAX_SEED ((int64_t)1 << 53)
#define MAX_COORDINATE 1e9

static void release_scene(void *scene) {
    sim_scene_release(scene);
}

static void free_camera(void *camera) {
    sim_camera_free(camera);
}

static const handle_type SCENE = {"tectum.SimScene", (const luaL_Reg[]){{NULL, NULL}}, release_scene};
static const handle_type CAMERA;

static double bounded_field(lua_State *L, int index, const char *key, double low, double high) {
    const double value = number_field(L, index, key);
    if (value < low || value > high)
        raise_usage(L, "sim: %s must be from %g to %g, not %g", key, low, high, value);
    return value;
}

static double focal_field(lua_State *L, int index) {
    return bounded_field(L, index, "focal", 1, 1e6);
}

/* { pan, tilt, time, residents, crowd } */
static sim_shot check_shot(lua_State *L, int index) {
    return (sim_shot){check_pose(L, index, "sim: the shot"), bounded_field(L, index, "time", 0, 1e12),
                      boolean_field(L, index, "residents"),
                      bounded_field(L, index, "crowd", 0, SIM_MAX_CROWD)};
}

static tec_point check_pixel(lua_State *L, int index, const char *what) {
    const tec_point point = check_point(L, index, what);
    if (fmax(fabs(point.x), fabs(point.y)) > MAX_COORDINATE)
        raise_usage(L, "%s (%g, %g) must be within %g px of the image", what, point.x, point.y,
                    MAX_COORDINATE);
    return point;
}

/* camera:expose(shot, noise): the left image, and the right one if there are two eyes. */
static int expose(lua_State *L) {
    const sim_optics optics = *sim_camera_optics(check_handle(L, 1, &CAMERA));
    const sim_shot shot = check_shot(L, 2);
    const double noise = check_number(L, 3, "sim: noise");
    const int eyes = optics.baseline > 0 ? 2 : 1;
    for (int side = 0; side < eyes; side++) {
        tec_image *image = push_image(L, optics.width, optics.height, 3);
        sim_camera_expose(check_handle(L, 1, &CAMERA), side, &shot, noise, image);
    }
    return eyes;
}

/* camera:transfer(point, from_shot, to_shot) */
static int transfer(lua_State *L) {
    const tec_point point = check_pixel(L, 2, "transfer: point");
    const sim_shot from = check_shot(L, 3), to = check_shot(L, 4);
    push_point(L, sim_transfer(check_handle(L, 1, &CAMERA), point, &from, &to));
    return 1;
}

/* camera:depth(point, shot) */
static int depth(lua_State *L) {
    const tec_point point = check_pixel(L, 2, "depth: point");
    const sim_shot shot = check_shot(L, 3);
    lua_pushnumber(L, sim_depth(check_handle(L, 1, &CAMERA), point, &shot));
    return 1;
}

/* camera:miss(point, from_pose, to_pose) */
static int miss(lua_State *L) {
    const tec_point point = check_pixel(L, 2, "miss: point");
    const tec_pose from = check_pose(L, 3, "miss: from"), to = check_pose(L, 4, "miss: to");
    lua_pushnumber(L, sim_miss(check_handle(L, 1, &CAMERA), point, from, to));
    return 1;
}

static void push_object(lua_State *L, const sim_object *object) {
    lua_createtable(L, 0, 2);
    set_text(L, "name", object->name);
    lua_createtable(L, 0, 4);
    set_integer(L, "x", object->box.x);
    set_integer(L, "y", object->box.y);
    set_integer(L, "width", object->box.width);
    set_integer(L, "height", object->box.height);
    lua_setfield(L, -2, "box");
}

/* camera:objects(shot) */
static int objects(lua_State *L) {
    const sim_shot shot = check_shot(L, 2);
    lua_newtable(L);
    sim_object object;
    for (int cursor = 0, n = 1; sim_next_object(check_handle(L, 1, &CAMERA), &shot, &cursor, &object); n++) {
        push_object(L, &object);
        lua_rawseti(L, -2, n);
    }
    return 1;
}

static const luaL_Reg METHODS[] = {{"expose", expose}, {"transfer", transfer}, {"depth", depth},
                                   {"miss", miss},     {"objects", objects},   {NULL, NULL}};
static const handle_type CAMERA = {"tectum.SimCamera", METHODS, free_camera};

/* scene({ focal }, photograph?): the room, if there is no photograph. */
static int new_scene(lua_State *L) {
    const double detail = focal_field(L, 1);
    const tec_image *photograph = lua_isnoneornil(L, 2) ? NULL : check_image(L, 2, "sim: scene");
    sim_scene **scene = (sim_scene **)push_handle(L, &SCENE);
    tec_error err;
    check_status(L,
                 photograph ? sim_scene_photograph(scene, photograph, detail, &err)
                            : sim_scene_room(scene, detail, &err),
                 &err);
    account_memory(L, (size_t)fmin(80 * detail * detail, 1e8)); /* Four bytes a texel, all around. */
    return 1;
}

/* camera({ width, height, focal, baseline, seed }, scene) */
static int new_camera(lua_State *L) {
    const sim_optics optics = {(int)integer_field(L, 1, "width", 1, TEC_MAX_SIDE),
                               (int)integer_field(L, 1, "height", 1, TEC_MAX_SIDE), focal_field(L, 1),
                               bounded_field(L, 1, "baseline", 0, 1),
                               integer_field(L, 1, "seed", -MAX_SEED, MAX_SEED)};
    tec_error err;
    check_status(L, tec_check_size(optics.width, optics.height, &err), &err);
    account_memory(L, (size_t)32 * optics.width * optics.height);
    sim_camera **camera = (sim_camera **)push_handle(L, &CAMERA);
    check_status(L, sim_camera_new(camera, check_handle(L, 2, &SCENE), &optics, &err), &err);
    return 1;
}

int open_sim(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"scene", new_scene}, {"camera", new_camera}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    set_number(L, "max_crowd", SIM_MAX_CROWD);
    return 1;
}
