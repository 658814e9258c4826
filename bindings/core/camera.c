/* tectum.core.camera: live cameras. The driver loads at the first call.
 * A camera's failure is returned as nil, message, cause, so that the caller can name the camera. */
#include "camera/camera.h"
#include "binding.h"
#include "head/guard.h"

#include <stdlib.h>

static const char *const LOCK_NAMES[TEC_LOCKS] = {"exposure", "focus", "white_balance"};

/* Shared by all Lua states: a handle's destructor has none to ask. */
static const tec_camera_driver *_Atomic driver;

static const tec_camera_driver *load_cameras(lua_State *L) {
    if (!driver)
        driver = load_driver(L, "camera", "tec_cameras");
    return driver;
}

static int push_failure(lua_State *L, const tec_error *err) {
    lua_pushnil(L);
    lua_pushstring(L, err->message);
    lua_pushstring(L, err->cause);
    return 3;
}

static void push_mode(lua_State *L, const tec_camera_mode *mode) {
    lua_newtable(L);
    set_text(L, "format", mode->format);
    set_integer(L, "width", mode->width);
    set_integer(L, "height", mode->height);
    if (mode->fps > 0)
        set_number(L, "fps", mode->fps);
}

/* survey(device): { name, driver, bus, captures, modes = { { format, code, usable, width, height, fps? } },
 * controls = { [name] = { min, max, step } } } */
static int survey(lua_State *L) {
    const char *device = check_text(L, 1, "the device");
    tec_camera_survey *found = lua_newuserdata(L, sizeof *found);
    tec_error err;
    if (load_cameras(L)->survey(found, device, &err) != TEC_OK)
        return push_failure(L, &err);
    lua_newtable(L);
    set_text(L, "name", found->name);
    set_text(L, "driver", found->driver);
    set_text(L, "bus", found->bus);
    set_boolean(L, "captures", found->captures);
    lua_newtable(L);
    for (int i = 0; i < found->mode_count; i++) {
        push_mode(L, &found->modes[i]);
        set_integer(L, "code", found->modes[i].code);
        set_boolean(L, "usable", found->modes[i].usable);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "modes");
    lua_newtable(L);
    for (int i = 0; i < found->control_count; i++) {
        lua_newtable(L);
        set_number(L, "min", found->controls[i].min);
        set_number(L, "max", found->controls[i].max);
        set_number(L, "step", found->controls[i].step);
        lua_setfield(L, -2, found->controls[i].name);
    }
    lua_setfield(L, -2, "controls");
    return 1;
}

/* ---- An open camera ---- */

/* The guard puts the controls back on a signal and at exit, when no finalizer may get to run. */
typedef struct {
    tec_ward ward;
    tec_camera *camera;
} guarded;

static void restore_controls(tec_ward *ward) {
    driver->restore(((guarded *)ward)->camera);
}

static void destroy_camera(void *object) {
    guarded *self = object;
    if (self->camera) {
        driver->restore(self->camera); /* While it is still guarded. */
        tec_guard_remove(&self->ward);
        driver->close(self->camera);
    }
    free(self);
}

static int camera_wait(lua_State *L);
static int camera_take(lua_State *L);
static int camera_status(lua_State *L);
static const luaL_Reg METHODS[] = {
    {"wait", camera_wait}, {"take", camera_take}, {"status", camera_status}, {nullptr, nullptr}};
static const handle_type CAMERA = {"tectum.LiveCamera", METHODS, destroy_camera};

static tec_camera *check_camera(lua_State *L) {
    return ((guarded *)check_handle(L, 1, &CAMERA))->camera;
}

/* Pushes a handle without a camera. */
static guarded *push_camera(lua_State *L) {
    void **handle = push_handle(L, &CAMERA);
    guarded *self = *handle = calloc(1, sizeof *self);
    if (!self)
        raise_error(L, &(tec_error){.status = TEC_ENOMEM, .message = "camera: not enough memory"});
    self->ward.halt = restore_controls;
    return self;
}

/* camera:wait(seconds): "not yet", "frame" or "ended". */
static int camera_wait(lua_State *L) {
    static const char *const STATES[] = {
        [TEC_NO_FRAME_YET] = "not yet", [TEC_FRAME_WAITING] = "frame", [TEC_CAMERA_ENDED] = "ended"};
    tec_camera *camera = check_camera(L);
    tec_error err;
    const tec_camera_state state = driver->wait(camera, tec_clamp(check_number(L, 2, "wait"), 0, 1), &err);
    if (state == TEC_CAMERA_FAILED)
        return push_failure(L, &err);
    lua_pushstring(L, STATES[state]);
    return 1;
}

/* camera:take(): the newest frame, or nothing. */
static int camera_take(lua_State *L) {
    tec_camera *camera = check_camera(L);
    tec_camera_frame frame;
    if (!driver->take(camera, &frame))
        return 0;
    lua_createtable(L, 0, 4);
    set_number(L, "time", frame.time_s);
    set_integer(L, "index", frame.index);
    tec_image *image = push_image(L, frame.image.width, frame.image.height, frame.image.channels);
    check_camera(L); /* Allocating runs finalizers, and one of those may have closed the camera. */
    tec_error err;
    check_status(L, tec_image_flip(image, &frame.image, TEC_FLIP_NONE, &err), &err);
    lua_setfield(L, -2, "image");
    return 1;
}

/* camera:status(): the counts, `live`, `mode`, and each lock as its value, true or false. */
static int camera_status(lua_State *L) {
    tec_camera *camera = check_camera(L);
    const tec_camera_status status = driver->status(camera);
    lua_newtable(L);
    set_integer(L, "frames", status.frames);
    set_integer(L, "dropped", status.dropped);
    set_integer(L, "damaged", status.damaged);
    set_integer(L, "reconnects", status.reconnects);
    set_boolean(L, "live", status.traits.live);
    for (int i = 0; i < TEC_LOCKS; i++)
        if (status.traits.locks[i].how == TEC_LOCK_AT_VALUE)
            set_number(L, LOCK_NAMES[i], status.traits.locks[i].value);
        else
            set_boolean(L, LOCK_NAMES[i], status.traits.locks[i].how == TEC_LOCK_AS_FOUND);
    push_mode(L, &status.traits.mode);
    if (status.traits.stride > 0)
        set_integer(L, "stride", status.traits.stride);
    lua_setfield(L, -2, "mode");
    return 1;
}

/* ---- Opening ---- */

/* 0 for nil or false. */
static double optional_number(lua_State *L, int index, const char *key) {
    return boolean_field(L, index, key) ? number_field(L, index, key) : 0;
}

static tec_camera_patience check_patience(lua_State *L, int index) {
    return (tec_camera_patience){number_field(L, index, "timeout"), optional_number(L, index, "reconnect")};
}

static tec_lock_setting check_lock(lua_State *L, int index, const char *key) {
    lua_getfield(L, index, key);
    const bool has_value = lua_type(L, -1) == LUA_TNUMBER, locked = lua_toboolean(L, -1);
    lua_pop(L, 1);
    if (has_value)
        return (tec_lock_setting){TEC_LOCK_AT_VALUE, number_field(L, index, key)};
    return (tec_lock_setting){.how = locked ? TEC_LOCK_AS_FOUND : TEC_LEAVE};
}

/* v4l2(device, { code, width, height, fps }, settings) */
static int open_v4l2(lua_State *L) {
    tec_v4l2_settings settings = {.device = check_text(L, 1, "the device"),
                                  .mode = {.code = (uint32_t)integer_field(L, 2, "code", 0, UINT32_MAX),
                                           .width = (int32_t)integer_field(L, 2, "width", 1, TEC_MAX_SIDE),
                                           .height = (int32_t)integer_field(L, 2, "height", 1, TEC_MAX_SIDE),
                                           .fps = tec_clamp(number_field(L, 2, "fps"), 0.01, 10000)}};
    const tec_camera_patience patience = check_patience(L, 3);
    for (int i = 0; i < TEC_LOCKS; i++)
        settings.locks[i] = check_lock(L, 3, LOCK_NAMES[i]);
    guarded *self = push_camera(L);
    tec_error err;
    check_status(L, load_cameras(L)->open_v4l2(&self->camera, &settings, patience, &err), &err);
    check_status(L, tec_guard_add(&self->ward, &err), &err);
    return 1;
}

/* stream(url, settings, live?) */
static int open_stream(lua_State *L) {
    static const char *const TRANSPORTS[] = {"tcp", "udp", nullptr};
    tec_stream_settings settings = {.url = check_text(L, 1, "the url"),
                                    .fps = optional_number(L, 2, "fps"),
                                    .over_udp = choice_field(L, 2, "transport", TRANSPORTS) == 1,
                                    .verify = boolean_field(L, 2, "verify")};
    if (!lua_isnoneornil(L, 3))
        settings.pace = lua_toboolean(L, 3) ? TEC_LIVE : TEC_RECORDED;
    const tec_camera_patience patience = check_patience(L, 2);
    guarded *self = push_camera(L);
    tec_error err;
    check_status(L, load_cameras(L)->open_stream(&self->camera, &settings, patience, &err), &err);
    return 1;
}

int open_camera(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"survey", survey}, {"v4l2", open_v4l2}, {"stream", open_stream}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
