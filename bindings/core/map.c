/* tectum.core.map: `zeros`, and the `methods` and operators of every map. */
#include "binding.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static tec_map *check_self(lua_State *L) {
    return check_map(L, 1, "self (call methods with a colon)");
}

static tec_map *push_map_like(lua_State *L, const tec_map *map) {
    return push_map(L, map->width, map->height);
}

static int map_zeros(lua_State *L) {
    const int64_t width = check_integer(L, 1, "map: width", 1, TEC_MAX_SIDE);
    tec_map *map = push_map(L, width, check_integer(L, 2, "map: height", 1, TEC_MAX_SIDE));
    memset(map->data, 0, sizeof(float) * map->stride * map->height);
    return 1;
}

/* ---- Pixels ---- */

static double check_coordinate(lua_State *L, int index, const char *what, int size) {
    const double value = check_number(L, index, what);
    if (value < 0 || value > size - 1)
        raise_type(L, index, what, lua_pushfstring(L, "from 0 to %d", size - 1));
    return value;
}

static int map_get(lua_State *L) {
    const tec_map *map = check_self(L);
    const double x = check_coordinate(L, 2, "get: x", map->width);
    const double y = check_coordinate(L, 3, "get: y", map->height);
    lua_pushnumber(L, tec_map_sample(map, (tec_point){x, y}));
    return 1;
}

static int map_set(lua_State *L) {
    const tec_map *map = check_self(L);
    const int x = (int)check_integer(L, 2, "set: x", 0, map->width - 1);
    const int y = (int)check_integer(L, 3, "set: y", 0, map->height - 1);
    if (lua_type(L, 4) != LUA_TNUMBER)
        raise_type(L, 4, "set: the value", "a number");
    tec_map_row(map, y)[x] = (float)lua_tonumber(L, 4);
    return 0;
}

/* ---- New maps ---- */

static tec_operand check_operand(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) == LUA_TNUMBER)
        return (tec_operand){.number = (float)lua_tonumber(L, index)};
    const tec_map *map = luaL_testudata(L, index, "tectum.Map");
    if (!map)
        raise_type(L, index, lua_pushfstring(L, "%s: the operand", name), "a map or a number");
    return (tec_operand){.map = map};
}

static int combine(lua_State *L, tec_operation operation, const char *name) {
    lua_settop(L, 2);
    const tec_operand a = check_operand(L, 1, name), b = check_operand(L, 2, name);
    tec_map *out = push_map_like(L, b.map && !a.map ? b.map : check_self(L));
    tec_error err;
    if (tec_map_combine(out, a, operation, b, &err) != TEC_OK)
        raise_usage(L, "%s: %s", name, err.message);
    return 1;
}

static int map_add(lua_State *L) {
    return combine(L, TEC_ADD, "a + b");
}
static int map_subtract(lua_State *L) {
    return combine(L, TEC_SUBTRACT, "a - b");
}
static int map_multiply(lua_State *L) {
    return combine(L, TEC_MULTIPLY, "a * b");
}
static int map_divide(lua_State *L) {
    return combine(L, TEC_DIVIDE, "a / b");
}
static int map_min(lua_State *L) {
    return combine(L, TEC_MINIMUM, "a:min(b)");
}
static int map_max(lua_State *L) {
    return combine(L, TEC_MAXIMUM, "a:max(b)");
}
static int map_above(lua_State *L) {
    return combine(L, TEC_ABOVE, "a:above(b)");
}

static int map_negate(lua_State *L) {
    lua_settop(L, 1);
    lua_pushnumber(L, -1);
    return map_multiply(L);
}

static int map_abs(lua_State *L) {
    const tec_map *map = check_self(L);
    tec_error err;
    check_status(L, tec_map_abs(push_map_like(L, map), map, &err), &err);
    return 1;
}

static int map_blur(lua_State *L) {
    const tec_map *map = check_self(L);
    const double sigma = check_number(L, 2, "blur: sigma");
    tec_error err;
    check_status(L, tec_map_blur(push_map_like(L, map), map, sigma, &err), &err);
    return 1;
}

static int resize_with(lua_State *L, tec_status (*resize)(tec_map *, const tec_map *, tec_error *)) {
    const tec_map *map = check_self(L);
    const int64_t width = check_integer(L, 2, "resize: width", 1, TEC_MAX_SIDE);
    const int64_t height = check_integer(L, 3, "resize: height", 1, TEC_MAX_SIDE);
    tec_error err;
    check_status(L, resize(push_map(L, width, height), map, &err), &err);
    return 1;
}

static int map_resize(lua_State *L) {
    return resize_with(L, tec_map_resize);
}
static int map_smooth_resize(lua_State *L) {
    return resize_with(L, tec_map_smooth_resize);
}

static int map_crop(lua_State *L) {
    const tec_map *map = check_self(L);
    tec_map view;
    tec_error err;
    if (tec_map_view(&view, map, check_box(L, 2, "crop: box"), &err) != TEC_OK)
        raise_usage(L, "crop: %s", err.message);
    check_status(L, tec_map_copy(push_map_like(L, &view), &view, &err), &err);
    return 1;
}

/* to_image(map, low, high) */
static int map_to_image(lua_State *L) {
    const tec_map *map = check_self(L);
    const double low = check_number(L, 2, "low"), high = check_number(L, 3, "high");
    tec_error err;
    check_status(L, tec_map_to_image(push_image(L, map->width, map->height, 1), map, low, high, &err), &err);
    return 1;
}

/* ---- Numbers ---- */

static int map_sum(lua_State *L) {
    lua_pushnumber(L, tec_map_sum(check_self(L)));
    return 1;
}

static int map_mean(lua_State *L) {
    const tec_map *map = check_self(L);
    lua_pushnumber(L, tec_map_sum(map) / ((double)map->width * map->height));
    return 1;
}

static int map_range(lua_State *L) {
    const tec_range range = tec_map_range(check_self(L));
    lua_pushnumber(L, range.low);
    lua_pushnumber(L, range.high);
    return 2;
}

/* Whole coordinates are integers, so that they print alike on both Luas. */
static void set_coordinate(lua_State *L, const char *key, double value) {
    if (value == floor(value))
        set_integer(L, key, (int64_t)value);
    else
        set_number(L, key, value);
}

static int map_peak(lua_State *L) {
    tec_point place;
    float value;
    if (!tec_map_peak(check_self(L), &place, &value)) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 3);
    set_coordinate(L, "x", place.x);
    set_coordinate(L, "y", place.y);
    set_number(L, "value", value);
    return 1;
}

/* ---- The type ---- */

static int map_tostring(lua_State *L) {
    const tec_map *map = check_self(L);
    const tec_range range = tec_map_range(map);
    char text[80];
    snprintf(text, sizeof text, "map %dx%d, %.4g to %.4g", map->width, map->height, range.low + 0.0,
             range.high + 0.0); /* Adding 0 turns -0 into 0. */
    lua_pushstring(L, text);
    return 1;
}

static int map_index(lua_State *L) {
    const tec_map *map = check_self(L);
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    if (strcmp(key, "width") == 0)
        lua_pushinteger(L, map->width);
    else if (strcmp(key, "height") == 0)
        lua_pushinteger(L, map->height);
    else
        lua_getfield(L, lua_upvalueindex(1), key);
    return 1;
}

static int is_map(lua_State *L) {
    lua_pushboolean(L, luaL_testudata(L, 1, "tectum.Map") != nullptr);
    return 1;
}

int open_map(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"zeros", map_zeros},
                                         {"to_image", map_to_image},
                                         {"smooth_resize", map_smooth_resize},
                                         {"is_map", is_map},
                                         {nullptr, nullptr}};
    static const luaL_Reg METHODS[] = {{"get", map_get},   {"set", map_set},       {"min", map_min},
                                       {"max", map_max},   {"above", map_above},   {"abs", map_abs},
                                       {"blur", map_blur}, {"resize", map_resize}, {"crop", map_crop},
                                       {"sum", map_sum},   {"mean", map_mean},     {"range", map_range},
                                       {"peak", map_peak}, {nullptr, nullptr}};
    static const luaL_Reg METAMETHODS[] = {
        {"__add", map_add},    {"__sub", map_subtract}, {"__mul", map_multiply},      {"__div", map_divide},
        {"__unm", map_negate}, {"__index", map_index},  {"__tostring", map_tostring}, {nullptr, nullptr}};
    recycle_large_blocks(L);
    luaL_newlib(L, FUNCTIONS);
    luaL_newlib(L, METHODS);
    luaL_newmetatable(L, "tectum.Map");
    lua_pushvalue(L, -2);
    luaL_setfuncs(L, METAMETHODS, 1);
    lua_pop(L, 1);
    lua_setfield(L, -2, "methods");
    return 1;
}
