/* The `tectum` program: a Lua interpreter with the library built in. The commands are in tectum.cli. */
#include "binding.h"

#include <lualib.h>
#include <stdio.h>

static int run_command(lua_State *L) {
    char **argv = lua_touserdata(L, 1);
    luaL_openlibs(L);
    preload_modules(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "tectum.cli");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "main");
    lua_newtable(L);
    for (int i = 0; argv[i]; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int argc, char **argv) {
    (void)argc;
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("tectum: not enough memory to start Lua\n", stderr);
        return 1;
    }
    lua_pushcfunction(L, run_command);
    lua_pushlightuserdata(L, argv);
    int status = 1;
    if (lua_pcall(L, 1, 1, 0) == 0)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "tectum: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "failed to start");
    lua_close(L);
    return status;
}
