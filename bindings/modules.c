/* The entry points: `require "tectum"` from a stock interpreter, and the modules behind it. */
#include "modules.h"

#include <string.h>

static int run_script(lua_State *L) {
    const built_in_module *module = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbuffer(L, module->source, strlen(module->source), module->chunk_name) != 0)
        return lua_error(L);
    lua_call(L, 0, 1);
    return 1;
}

void preload_modules(lua_State *L) {
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    for (const built_in_module *module = BUILT_IN_MODULES; module->name; module++) {
        lua_pushlightuserdata(L, (void *)module);
        lua_pushcclosure(L, module->open ? module->open : run_script, 1);
        lua_setfield(L, -2, module->name);
    }
    lua_pop(L, 2);
}

static int open_module(lua_State *L, const char *name) {
    preload_modules(L);
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    lua_getfield(L, -1, name);
    lua_call(L, 0, 1);
    return 1;
}

__attribute__((visibility("default"))) int luaopen_tectum(lua_State *L) { return open_module(L, "tectum"); }
__attribute__((visibility("default"))) int luaopen_tectum_ffi(lua_State *L) { return open_module(L, "tectum.ffi"); }
