/* tectum.core.image */
#include "binding.h"

#include <string.h>

static int image_new(lua_State *L) {
    static const char *const FORMATS[] = {"gray", "rgb", NULL};
    const int channels = choice_field(L, 1, "format", FORMATS) ? 3 : 1;
    const int64_t width = integer_field(L, 1, "width", 1, TEC_MAX_SIDE);
    const int64_t height = integer_field(L, 1, "height", 1, TEC_MAX_SIDE);
    lua_getfield(L, 1, "data");
    size_t bytes;
    const char *data = lua_tolstring(L, -1, &bytes);
    if (!data || bytes != (size_t)(width * height * channels))
        raise_usage(L, "image: data has the wrong length");
    memcpy(push_image(L, width, height, channels)->data, data, bytes);
    return 1;
}

static int image_bytes(lua_State *L) {
    const tec_image *image = check_image(L, 1, "self");
    lua_pushlstring(L, (const char *)image->data, (size_t)image->stride * image->height);
    return 1;
}

static int image_index(lua_State *L) {
    const tec_image *image = check_image(L, 1, "self");
    const char *key = check_text(L, 2, "key");
    if (strcmp(key, "width") == 0)
        lua_pushinteger(L, image->width);
    else if (strcmp(key, "height") == 0)
        lua_pushinteger(L, image->height);
    else if (strcmp(key, "format") == 0)
        lua_pushstring(L, image->channels == 3 ? "rgb" : "gray");
    else
        lua_getfield(L, lua_upvalueindex(1), key);
    return 1;
}

int open_image(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", image_new}, {"bytes", image_bytes}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    luaL_newmetatable(L, "tectum.Image");
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, image_index, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    return 1;
}
