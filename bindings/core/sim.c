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

static const handle_type SCENE = {"tectum.SimScene", (const luaL_Reg[]){{nullptr, nullptr}}, release_scene};
static const handle_type CAMERA;

static double bounded_field(lua_State *L, int index, const char *key, double low, double high) {
    const double value = number_field(L, index, key);
    if (value < low || value > high)
        raise_usage(L, "sim: %s must be from %g to %g, not %g", key, low, high, value);
    return value;
}

static double focal_field(lua_State *L, int index) {
    return bounded_field(L, index, "focal", 0.5, 1e6);
}

/* Pushes a field of a table, and returns its index. */
static int table_field(lua_State *L, int index, const char *key) {
    if (!lua_istable(L, index))
        raise_type(L, index, "sim: the argument", "a table");
    luaL_checkstack(L, LUA_MINSTACK, nullptr);
    lua_getfield(L, index, key);
    return lua_gettop(L);
}

static tec_point check_pixel(lua_State *L, int index, const char *what) {
    const tec_point point = check_point(L, index, what);
    if (fmax(fabs(point.x), fabs(point.y)) > MAX_COORDINATE)
        raise_usage(L, "%s (%g, %g) must be within %g px of the image", what, point.x, point.y,
                    MAX_COORDINATE);
    return point;
}

static tec_pose check_angles(lua_State *L, int index, const char *what) {
    const tec_pose pose = check_pose(L, index, what);
    if (fmax(fabs(pose.pan), fabs(pose.tilt)) > MAX_COORDINATE)
        raise_usage(L, "%s (%g, %g) must be within %g degrees of 0", what, pose.pan, pose.tilt,
                    MAX_COORDINATE);
    return pose;
}

static sim_lens check_lens(lua_State *L, int index) {
    const int center = table_field(L, index, "center");
    return (sim_lens){
        .focal = focal_field(L, index),
        .aspect = bounded_field(L, index, "aspect", 0.5, 2),
        .center = {bounded_field(L, center, "x", -1e4, 1e4), bounded_field(L, center, "y", -1e4, 1e4)},
        .distortion = bounded_field(L, index, "distortion", -1, 1),
        .waviness = bounded_field(L, index, "waviness", 0, 20),
        .roll = bounded_field(L, index, "roll", -360, 360),
        .mirror = boolean_field(L, index, "mirror"),
        .offset = bounded_field(L, index, "offset", 0, 0.2)};
}

static sim_world check_world(lua_State *L, int index) {
    return (sim_world){.time = bounded_field(L, index, "time", 0, 1e12),
                       .residents = boolean_field(L, index, "residents"),
                       .crowd = bounded_field(L, index, "crowd", 0, SIM_MAX_CROWD),
                       .coherent = boolean_field(L, index, "coherent"),
                       .target = check_angles(L, table_field(L, index, "target"), "sim: the target")};
}

static sim_shot check_shot(lua_State *L, int index) {
    return (sim_shot){.lens = check_lens(L, table_field(L, index, "lens")),
                      .pose = check_angles(L, table_field(L, index, "pose"), "sim: the head's pose"),
                      .baseline = bounded_field(L, index, "baseline", 0, 1),
                      .world = check_world(L, table_field(L, index, "world"))};
}

/* { first, last } */
static void check_sweep(lua_State *L, int index, tec_pose poses[2]) {
    poses[0] = check_angles(L, table_field(L, index, "first"), "sim: the head's pose");
    poses[1] = check_angles(L, table_field(L, index, "last"), "sim: the head's pose");
}

/* camera:expose(shot, { brightness, noise, exposure, shutter }) */
static int expose(lua_State *L) {
    const sim_build build = *sim_camera_build(check_handle(L, 1, &CAMERA));
    const sim_shot shot = check_shot(L, 2);
    sim_sensor sensor = {.brightness = bounded_field(L, 3, "brightness", 0, 255),
                         .noise = bounded_field(L, 3, "noise", 0, 255)};
    check_sweep(L, table_field(L, 3, "exposure"), sensor.exposure);
    check_sweep(L, table_field(L, 3, "shutter"), sensor.shutter);
    tec_image *image = push_image(L, build.width, build.height, 3);
    sim_camera_expose(check_handle(L, 1, &CAMERA), &shot, &sensor, image);
    return 1;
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

/* camera:miss(point, from_pose, to_pose, lens, gain, offset): a real angle is gain * reported + offset. */
static int miss(lua_State *L) {
    const tec_point point = check_pixel(L, 2, "miss: point");
    const tec_pose gain = check_angles(L, 6, "miss: gain"), offset = check_angles(L, 7, "miss: offset");
    tec_pose poses[] = {check_angles(L, 3, "miss: from"), check_angles(L, 4, "miss: to")};
    for (int i = 0; i < 2; i++)
        poses[i] = (tec_pose){gain.pan * poses[i].pan + offset.pan, gain.tilt * poses[i].tilt + offset.tilt};
    const sim_lens lens = check_lens(L, 5);
    lua_pushnumber(L, sim_miss(check_handle(L, 1, &CAMERA), &lens, point, poses[0], poses[1]));
    return 1;
}

static void push_object(lua_State *L, const sim_object *object) {
    push_point(L, object->center);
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
                                   {"miss", miss},     {"objects", objects},   {nullptr, nullptr}};
static const handle_type CAMERA = {"tectum.SimCamera", METHODS, free_camera};

/* scene({ focal }, photograph?): the room, if there is no photograph. */
static int new_scene(lua_State *L) {
    const double detail = focal_field(L, 1);
    const tec_image *photograph = lua_isnoneornil(L, 2) ? nullptr : check_image(L, 2, "sim: scene");
    sim_scene **scene = (sim_scene **)push_handle(L, &SCENE);
    tec_error err;
    check_status(L,
                 photograph ? sim_scene_photograph(scene, photograph, detail, &err)
                            : sim_scene_room(scene, detail, &err),
                 &err);
    account_memory(L, (size_t)fmin(80 * detail * detail, 1e8)); /* Four bytes a texel, all around. */
    return 1;
}

/* camera({ width, height, focal, target_size, seed }, scene) */
static int new_camera(lua_State *L) {
    const sim_build build = {(int)integer_field(L, 1, "width", 1, TEC_MAX_SIDE),
                             (int)integer_field(L, 1, "height", 1, TEC_MAX_SIDE), focal_field(L, 1),
                             bounded_field(L, 1, "target_size", 0, 90),
                             integer_field(L, 1, "seed", -MAX_SEED, MAX_SEED)};
    tec_error err;
    check_status(L, tec_check_size(build.width, build.height, &err), &err);
    account_memory(L, (size_t)40 * build.width * build.height);
    sim_camera **camera = (sim_camera **)push_handle(L, &CAMERA);
    check_status(L, sim_camera_new(camera, check_handle(L, 2, &SCENE), &build, &err), &err);
    return 1;
}

int open_sim(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"scene", new_scene}, {"camera", new_camera}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    set_number(L, "max_crowd", SIM_MAX_CROWD);
    return 1;
}
