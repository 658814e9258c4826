/* tectum.core.base64 */
#include "binding.h"

#include <nettle/base64.h>

/* encode(bytes): text. */
static int encode(lua_State *L) {
    if (lua_type(L, 1) != LUA_TSTRING)
        raise_type(L, 1, "base64: the bytes", "a string");
    const size_t size = lua_rawlen(L, 1), length = BASE64_ENCODE_RAW_LENGTH(size);
    char *text = lua_newuserdata(L, length);
    base64_encode_raw(text, size, (const uint8_t *)lua_tostring(L, 1));
    lua_pushlstring(L, text, length);
    return 1;
}

int open_base64(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"encode", encode}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
