/* tectum.core.learner. The scripts have checked the settings' ranges. */
#include "archive.h"
#include "binding.h"

#include <math.h>

typedef union {
    tec_calibrated_settings calibrated;
    tec_rodemann_settings rodemann;
} any_settings;

static any_settings read_calibrated(lua_State *L, int index) {
    return (any_settings){.calibrated = {
                              .fx = number_field(L, index, "fx"),
                              .fy = number_field(L, index, "fy"),
                              .cx = number_field(L, index, "cx"),
                              .cy = number_field(L, index, "cy"),
                          }};
}

static double number_or_off(lua_State *L, int index, const char *key, double off) {
    return boolean_field(L, index, key) ? number_field(L, index, key) : off;
}

static any_settings read_rodemann(lua_State *L, int index) {
    return (any_settings){.rodemann = {
                              .patch = (int32_t)integer_field(L, index, "patch", 1, TEC_MAX_SIDE),
                              .alpha = number_field(L, index, "alpha"),
                              .c_s = number_field(L, index, "c_s"),
                              .c_t = number_field(L, index, "c_t"),
                              .rival_ratio = number_field(L, index, "rival_ratio"),
                              .sigma_max = number_field(L, index, "sigma_max"),
                              .s = number_field(L, index, "s"),
                              .t = number_field(L, index, "t"),
                              .gate = number_or_off(L, index, "gate", 1),
                              .gate_level = number_field(L, index, "gate_level"),
                              .peak_radius = number_or_off(L, index, "peak_radius", 0),
                              .slope = boolean_field(L, index, "slope"),
                              .sigma_min = number_or_off(L, index, "sigma_min", 0),
                              .verify = number_or_off(L, index, "verify", 0),
                          }};
}

static any_settings read_nothing(lua_State *, int) {
    return (any_settings){};
}

static const char *const NAMES[] = {"calibrated", "geometric", "rodemann", nullptr};
static const struct {
    const tec_learner_kind *kind;
    any_settings (*read_settings)(lua_State *L, int index);
} KINDS[] = {
    {&tec_calibrated, read_calibrated}, {&tec_geometric, read_nothing}, {&tec_rodemann, read_rodemann}};

static const handle_type LEARNER;

/* Far beyond any picture or joint, and small enough that sums of products stay finite. */
static void check_magnitude(lua_State *L, const char *what, double a, double b) {
    if (fabs(a) > 1e9 || fabs(b) > 1e9)
        raise_usage(L, "%s is (%g, %g); both must be within 1e9 of zero", what, a, b);
}

static tec_point check_near_point(lua_State *L, int index, const char *what) {
    const tec_point point = check_point(L, index, what);
    check_magnitude(L, what, point.x, point.y);
    return point;
}

static tec_pose check_near_pose(lua_State *L, int index, const char *what) {
    const tec_pose pose = check_pose(L, index, what);
    check_magnitude(L, what, pose.pan, pose.tilt);
    return pose;
}

static int learner_configure(lua_State *L) {
    const any_settings settings = KINDS[check_choice(L, 2, "learner", NAMES)].read_settings(L, 3);
    tec_learner_configure(check_handle(L, 1, &LEARNER), &settings);
    return 0;
}

static int learner_aim(lua_State *L) {
    const tec_point point = check_near_point(L, 2, "aim: point");
    const tec_pose pose = check_near_pose(L, 3, "aim: pose");
    push_pose(L, tec_learner_aim(check_handle(L, 1, &LEARNER), point, pose));
    return 1;
}

/* Leaves both images on the stack, which keeps their pixels alive. */
static void check_fixation(lua_State *L, int index, const char *what, tec_image frames[2]) {
    if (!lua_istable(L, index))
        raise_type(L, index, what, "two frames { image, image }");
    for (int i = 0; i < 2; i++) {
        const char *name = lua_pushfstring(L, "%s[%d]", what, i + 1);
        lua_rawgeti(L, index, i + 1);
        frames[i] = *check_image(L, -1, name);
    }
}

/* (self, point or nil, from, to, before, after, learn) */
static int learner_observe(lua_State *L) {
    lua_settop(L, 7);
    tec_saccade saccade = {.has_point = !lua_isnil(L, 2)};
    if (saccade.has_point)
        saccade.point = check_near_point(L, 2, "observe: point");
    saccade.from = check_near_pose(L, 3, "observe: from");
    saccade.to = check_near_pose(L, 4, "observe: to");
    check_fixation(L, 5, "observe: before", saccade.before);
    check_fixation(L, 6, "observe: after", saccade.after);
    tec_lesson lesson;
    tec_error err;
    check_status(
        L, tec_learner_observe(check_handle(L, 1, &LEARNER), &saccade, lua_toboolean(L, 7), &lesson, &err),
        &err);
    lua_createtable(L, 0, 4);
    set_boolean(L, "learned", lesson.learned);
    set_number(L, "confidence", lesson.confidence);
    if (lesson.reason)
        set_text(L, "reason", lesson.reason);
    if (!isnan(lesson.error))
        set_number(L, "error", lesson.error);
    return 1;
}

/* (self, width, height) */
static int learner_map(lua_State *L) {
    const int64_t width = check_integer(L, 2, "map: width", 1, TEC_MAX_SIDE);
    const int64_t height = check_integer(L, 3, "map: height", 1, TEC_MAX_SIDE);
    tec_map *pan = push_map(L, width, height), *tilt = push_map(L, width, height);
    tec_learner_map(check_handle(L, 1, &LEARNER), pan, tilt);
    return 2;
}

static int learner_report(lua_State *L) {
    tec_calibration found;
    const bool calibrated = tec_learner_report(check_handle(L, 1, &LEARNER), &found);
    lua_newtable(L);
    set_boolean(L, "calibrated", calibrated);
    if (!calibrated)
        return 1;
    set_number(L, "fov", found.fov);
    set_number(L, "fx", found.fx), set_number(L, "fy", found.fy);
    set_number(L, "cx", found.cx), set_number(L, "cy", found.cy);
    set_number(L, "k1", found.k1), set_number(L, "k2", found.k2);
    set_number(L, "roll", found.roll), set_boolean(L, "mirrored", found.mirrored);
    set_number(L, "tilt_offset", found.tilt_offset), set_number(L, "residual", found.residual);
    push_pose(L, found.gain), lua_setfield(L, -2, "gain");
    push_pose(L, found.backlash), lua_setfield(L, -2, "backlash");
    return 1;
}

static int learner_state(lua_State *L) {
    push_state(L, check_handle(L, 1, &LEARNER));
    return 1;
}

/* (self, state). After an error the learner is half restored, so the scripts pass a new one. */
static int learner_restore(lua_State *L) {
    restore_state(L, 2, check_handle(L, 1, &LEARNER));
    return 0;
}

static void destroy(void *object) {
    tec_learner_free(object);
}

static const luaL_Reg METHODS[] = {{"configure", learner_configure}, {"aim", learner_aim},
                                   {"observe", learner_observe},     {"map", learner_map},
                                   {"report", learner_report},       {"state", learner_state},
                                   {"restore", learner_restore},     {nullptr, nullptr}};
static const handle_type LEARNER = {"tectum.Learner", METHODS, destroy};

/* (name, settings) */
static int learner_new(lua_State *L) {
    const int kind = check_choice(L, 1, "learner", NAMES);
    const any_settings settings = KINDS[kind].read_settings(L, 2);
    tec_learner_setup setup = {.width = (int32_t)integer_field(L, 2, "width", 1, TEC_MAX_SIDE),
                               .height = (int32_t)integer_field(L, 2, "height", 1, TEC_MAX_SIDE),
                               .seed = (uint64_t)integer_field(L, 2, "seed", -(1LL << 53), 1LL << 53)};
    lua_getfield(L, 2, "limits");
    setup.limits = check_limits(L, lua_gettop(L), "learner: limits");
    tec_error err;
    tec_learner **learner = (tec_learner **)push_handle(L, &LEARNER);
    check_status(L, tec_learner_new(learner, KINDS[kind].kind, &setup, &settings, &err), &err);
    account_memory(L, 4 * sizeof(float) * setup.width * setup.height);
    return 1;
}

int open_learner(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", learner_new}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
