/* tectum.core.map */
#include "binding.h"

#include <string.h>

static int map_new(lua_State *L) {
    const int64_t width = check_integer(L, 1, "map: width", 1, TEC_MAX_SIDE);
    tec_map *map = push_map(L, width, check_integer(L, 2, "map: height", 1, TEC_MAX_SIDE));
    memset(map->data, 0, sizeof(float) * map->stride * map->height);
    return 1;
}

static float *check_pixel(lua_State *L) {
    const tec_map *map = check_map(L, 1, "self");
    return tec_map_row(map, (int)check_integer(L, 3, "y", 0, map->height - 1)) +
           check_integer(L, 2, "x", 0, map->width - 1);
}

static int map_get(lua_State *L) {
    lua_pushnumber(L, *check_pixel(L));
    return 1;
}

static int map_set(lua_State *L) {
    *check_pixel(L) = (float)check_number(L, 4, "value");
    return 0;
}

static int map_index(lua_State *L) {
    const tec_map *map = check_map(L, 1, "self");
    const char *key = check_text(L, 2, "key");
    if (strcmp(key, "width") == 0)
        lua_pushinteger(L, map->width);
    else if (strcmp(key, "height") == 0)
        lua_pushinteger(L, map->height);
    else
        lua_getfield(L, lua_upvalueindex(1), key);
    return 1;
}

int open_map(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", map_new}, {"get", map_get}, {"set", map_set}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    luaL_newmetatable(L, "tectum.Map");
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, map_index, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    return 1;
}
