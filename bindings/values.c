/* Errors, and plain values on their way between Lua and C. */
#include "binding.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void push_errors_function(lua_State *L, const char *name) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "tectum.errors");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

void raise_error(lua_State *L, const tec_error *err) {
    static const char *const KINDS[] = {[TEC_EINVAL] = "usage",
                                        [TEC_ENOMEM] = "io",
                                        [TEC_EIO] = "io",
                                        [TEC_EDEVICE] = "device",
                                        [TEC_ETIMEOUT] = "timeout"};
    push_errors_function(L, "new");
    lua_pushstring(L, KINDS[err->status]);
    lua_pushstring(L, err->message);
    lua_pushstring(L, err->cause);
    lua_call(L, 3, 1);
    lua_error(L);
    unreachable();
}

void raise_usage(lua_State *L, const char *format, ...) {
    tec_error err = {.status = TEC_EINVAL};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err.message, sizeof err.message, format, arguments);
    va_end(arguments);
    raise_error(L, &err);
}

void check_status(lua_State *L, tec_status status, const tec_error *err) {
    if (status != TEC_OK)
        raise_error(L, err);
}

void raise_type(lua_State *L, int index, const char *what, const char *expected) {
    if (lua_isnone(L, index))
        lua_pushnil(L);
    else
        lua_pushvalue(L, index);
    push_errors_function(L, "describe");
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    raise_usage(L, "%s must be %s, not %s", what, expected, lua_tostring(L, -1));
}

double check_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER || !isfinite(lua_tonumber(L, index)))
        raise_type(L, index, what, "a finite number");
    return lua_tonumber(L, index);
}

int64_t check_integer(lua_State *L, int index, const char *what, int64_t low, int64_t high) {
    const double value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    if (!(value >= (double)low && value <= (double)high && value < 0x1p63 && value == floor(value))) {
        char expected[80];
        snprintf(expected, sizeof expected, "a whole number from %lld to %lld", (long long)low,
                 (long long)high);
        raise_type(L, index, what, expected);
    }
    return (int64_t)value;
}

const char *check_text(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING || strlen(lua_tostring(L, index)) != lua_rawlen(L, index))
        raise_type(L, index, what, "text");
    return lua_tostring(L, index);
}

int check_choice(lua_State *L, int index, const char *what, const char *const names[]) {
    char expected[256] = "one of";
    for (int i = 0; names[i]; i++) {
        if (lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), names[i]) == 0)
            return i;
        const size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s '%s'", i ? "," : "", names[i]);
    }
    raise_type(L, index, what, expected);
}

static void push_field(lua_State *L, int index, const char *key) {
    if (!lua_istable(L, index))
        raise_type(L, index, "the argument", "a table");
    lua_getfield(L, index, key);
}

double number_field(lua_State *L, int index, const char *key) {
    push_field(L, index, key);
    const double value = check_number(L, -1, key);
    lua_pop(L, 1);
    return value;
}

int64_t integer_field(lua_State *L, int index, const char *key, int64_t low, int64_t high) {
    push_field(L, index, key);
    const int64_t value = check_integer(L, -1, key, low, high);
    lua_pop(L, 1);
    return value;
}

bool boolean_field(lua_State *L, int index, const char *key) {
    push_field(L, index, key);
    const bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

int choice_field(lua_State *L, int index, const char *key, const char *const names[]) {
    push_field(L, index, key);
    const int value = check_choice(L, -1, key, names);
    lua_pop(L, 1);
    return value;
}

void set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

void set_integer(lua_State *L, const char *key, int64_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, key);
}

void set_boolean(lua_State *L, const char *key, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

void set_text(lua_State *L, const char *key, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

/* Field `key` of a table such as a point; errors read "<what>.<key> must be ...". */
static double check_component(lua_State *L, int index, const char *what, const char *shape, const char *key) {
    if (!lua_istable(L, index))
        raise_type(L, index, what, shape);
    lua_getfield(L, index, key);
    const double value = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    if (!isfinite(value)) {
        const char *name = lua_pushfstring(L, "%s.%s", what, key);
        raise_type(L, -2, name, "a finite number");
    }
    lua_pop(L, 1);
    return value;
}

tec_point check_point(lua_State *L, int index, const char *what) {
    const char *shape = "a point { x = , y = }";
    const double x = check_component(L, index, what, shape, "x");
    return (tec_point){x, check_component(L, index, what, shape, "y")};
}

tec_pose check_pose(lua_State *L, int index, const char *what) {
    const char *shape = "a pose { pan = , tilt = }";
    const double pan = check_component(L, index, what, shape, "pan");
    return (tec_pose){pan, check_component(L, index, what, shape, "tilt")};
}

static void check_range(lua_State *L, int index, const char *what, const char *axis, double *min,
                        double *max) {
    const char *shape = "{ pan = { min = , max = }, tilt = { min = , max = } }";
    if (!lua_istable(L, index))
        raise_type(L, index, what, shape);
    lua_getfield(L, index, axis);
    *min = check_component(L, -1, what, shape, "min");
    *max = check_component(L, -1, what, shape, "max");
    lua_pop(L, 1);
    if (*min > *max)
        raise_usage(L, "%s: %s.min (%g) is above %s.max (%g)", what, axis, *min, axis, *max);
}

tec_limits check_limits(lua_State *L, int index, const char *what) {
    tec_limits limits;
    check_range(L, index, what, "pan", &limits.min.pan, &limits.max.pan);
    check_range(L, index, what, "tilt", &limits.min.tilt, &limits.max.tilt);
    return limits;
}

void push_point(lua_State *L, tec_point point) {
    lua_createtable(L, 0, 2);
    set_number(L, "x", point.x);
    set_number(L, "y", point.y);
}

void push_pose(lua_State *L, tec_pose pose) {
    lua_createtable(L, 0, 2);
    set_number(L, "pan", pose.pan);
    set_number(L, "tilt", pose.tilt);
}
