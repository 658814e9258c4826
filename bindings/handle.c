/* Userdata that own a C object, and the driver libraries that some of them come from. */
#include "binding.h"

#include <dlfcn.h>
#include <string.h>

static int handle_close(lua_State *L) {
    const handle_type *type = lua_touserdata(L, lua_upvalueindex(1));
    void **object = luaL_testudata(L, 1, type->name);
    if (!object)
        raise_type(L, 1, "self", type->name);
    if (*object)
        type->destroy(*object);
    *object = nullptr;
    return 0;
}

void **push_handle(lua_State *L, const handle_type *type) {
    void **object = lua_newuserdata(L, sizeof *object);
    *object = nullptr;
    if (luaL_newmetatable(L, type->name)) {
        lua_newtable(L);
        lua_pushlightuserdata(L, (void *)type);
        lua_pushcclosure(L, handle_close, 1);
        lua_pushvalue(L, -1);
        lua_setfield(L, -4, "__gc");
        lua_setfield(L, -2, "close");
        luaL_setfuncs(L, type->methods, 0);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    return object;
}

void *check_handle(lua_State *L, int index, const handle_type *type) {
    void **object = luaL_testudata(L, index, type->name);
    if (!object)
        raise_type(L, index, "the object", type->name);
    if (!*object)
        raise_usage(L, "this %s is closed", type->name);
    return *object;
}

void account_memory(lua_State *L, size_t bytes) {
    if (bytes >= 1024 && lua_gc(L, LUA_GCISRUNNING, 0))
        lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024));
}

/* Drivers lie beside libtectum, wherever that is. They stay loaded: handles may outlive the Lua state's
 * modules. */
const void *load_driver(lua_State *L, const char *name, const char *symbol) {
    Dl_info core;
    dladdr(tec_isa_name(), &core);
    lua_pushlstring(L, core.dli_fname, strrchr(core.dli_fname, '/') - core.dli_fname);
    void *library = dlopen(lua_pushfstring(L, "%s/tectum/%s.so", lua_tostring(L, -1), name), RTLD_NOW);
    lua_pop(L, 2);
    const void *address = library ? dlsym(library, symbol) : nullptr;
    if (!address) {
        tec_error err;
        tec_fail(&err, TEC_EIO, "cannot load the %s driver: %s", name, dlerror());
        raise_error(L, &err);
    }
    return address;
}
