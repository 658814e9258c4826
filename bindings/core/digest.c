/* tectum.core.digest: SHA-256 in hexadecimal. */
#include "digest/digest.h"
#include "binding.h"

static int of_text(lua_State *L) {
    if (lua_type(L, 1) != LUA_TSTRING)
        raise_type(L, 1, "digest: the text", "a string");
    const tec_digest digest = tec_digest_bytes(lua_tostring(L, 1), lua_rawlen(L, 1));
    lua_pushstring(L, digest.hex);
    return 1;
}

static int of_file(lua_State *L) {
    tec_digest digest;
    tec_error err;
    check_status(L, tec_digest_file(&digest, check_text(L, 1, "digest: the path"), &err), &err);
    lua_pushstring(L, digest.hex);
    return 1;
}

int open_digest(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"of_text", of_text}, {"of_file", of_file}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
