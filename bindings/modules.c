/* How `require` reaches the modules built into the binary. */
#include "modules.h"

#include <string.h>

static int run_script(lua_State *L) {
    const built_in_module *module = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbuffer(L, module->source, strlen(module->source), module->chunk_name) != 0)
        return lua_error(L);
    lua_call(L, 0, 1);
    return 1;
}

static void push_loader(lua_State *L, const built_in_module *module) {
    lua_pushlightuserdata(L, (void *)module);
    lua_pushcclosure(L, module->open ? module->open : run_script, 1);
}

void preload_modules(lua_State *L) {
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    for (const built_in_module *module = BUILT_IN_MODULES; module->name; module++) {
        push_loader(L, module);
        lua_setfield(L, -2, module->name);
    }
    lua_pop(L, 2);
}

int open_built_in(lua_State *L, const built_in_module *module) {
    if (strcmp(module->name, "tectum") == 0) /* Its parts load later, when package.cpath may have changed. */
        preload_modules(L);
    push_loader(L, module);
    lua_call(L, 0, 1);
    return 1;
}
