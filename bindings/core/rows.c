/* tectum.core.rows: the rows of a map as tables indexed from 0, for `apply` without the FFI. */
#include "binding.h"

/* Stands in an output row for a pixel that has not been written. */
static const char UNWRITTEN;

static void mark_unwritten(lua_State *L, int table, int x) {
    lua_pushlightuserdata(L, (void *)&UNWRITTEN);
    lua_rawseti(L, table, x);
}

/* The arguments of `read` and `write` are (row, map, y). */
static float *check_row(lua_State *L, int *width) {
    luaL_checktype(L, 1, LUA_TTABLE);
    const tec_map *map = check_map(L, 2, "the map");
    *width = map->width;
    return tec_map_row(map, (int)check_integer(L, 3, "y", 0, map->height - 1));
}

/* new(width): a row with nothing written. */
static int rows_new(lua_State *L) {
    const int width = (int)check_integer(L, 1, "width", 1, TEC_MAX_SIDE);
    lua_createtable(L, width, 1);
    for (int x = 0; x < width; x++)
        mark_unwritten(L, lua_gettop(L), x);
    return 1;
}

static int rows_read(lua_State *L) {
    int width;
    const float *pixels = check_row(L, &width);
    for (int x = 0; x < width; x++) {
        lua_pushnumber(L, pixels[x]);
        lua_rawseti(L, 1, x);
    }
    return 0;
}

/* Moves what was written to the map. Stops at a value that is no number, and returns its index. */
static int rows_write(lua_State *L) {
    int width;
    float *pixels = check_row(L, &width);
    for (int x = 0; x < width; x++) {
        lua_rawgeti(L, 1, x);
        if (lua_type(L, -1) == LUA_TNUMBER) {
            pixels[x] = (float)lua_tonumber(L, -1);
        } else if (lua_touserdata(L, -1) != &UNWRITTEN) {
            lua_pushinteger(L, x);
            return 1;
        }
        lua_pop(L, 1);
        mark_unwritten(L, 1, x);
    }
    return 0;
}

int open_rows(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"new", rows_new}, {"read", rows_read}, {"write", rows_write}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
