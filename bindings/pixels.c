/* Images and maps as userdata. Each starts with its C struct, so the FFI can view it without a copy. */
#include "binding.h"

enum { ALIGNMENT = 64 };

/* Their metatables are filled by the modules that give them methods. */
static void *push_pixels(lua_State *L, const char *type, size_t header, size_t bytes, void **pixels) {
    pace_collector(L, bytes);
    char *block = lua_newuserdata(L, header + ALIGNMENT + bytes);
    luaL_newmetatable(L, type);
    lua_setmetatable(L, -2);
    *pixels = block + header + ALIGNMENT - (uintptr_t)(block + header) % ALIGNMENT;
    return block;
}

tec_image *push_image(lua_State *L, int64_t width, int64_t height, int channels) {
    tec_error err;
    check_status(L, tec_check_size(width, height, &err), &err);
    void *pixels;
    tec_image *image = push_pixels(L, "tectum.Image", sizeof *image, width * height * channels, &pixels);
    *image = (tec_image){pixels, (int)width, (int)height, (int)width * channels, channels};
    return image;
}

tec_map *push_map(lua_State *L, int64_t width, int64_t height) {
    tec_error err;
    check_status(L, tec_check_size(width, height, &err), &err);
    void *pixels;
    tec_map *map = push_pixels(L, "tectum.Map", sizeof *map, width * height * sizeof(float), &pixels);
    *map = (tec_map){pixels, (int)width, (int)height, (int)width};
    return map;
}

tec_image *check_image(lua_State *L, int index, const char *what) {
    tec_image *image = luaL_testudata(L, index, "tectum.Image");
    if (!image)
        raise_type(L, index, what, "an image");
    return image;
}

tec_map *check_map(lua_State *L, int index, const char *what) {
    tec_map *map = luaL_testudata(L, index, "tectum.Map");
    if (!map)
        raise_type(L, index, what, "a map");
    return map;
}

static int32_t check_box_field(lua_State *L, int index, const char *what, const char *key, int low) {
    lua_getfield(L, index, key);
    const char *name = lua_pushfstring(L, "%s.%s", what, key);
    const int64_t value = check_integer(L, -2, name, low, TEC_MAX_SIDE);
    lua_pop(L, 2);
    return (int32_t)value;
}

tec_box check_box(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index))
        raise_type(L, index, what, "a box { x = , y = , width = , height = }");
    tec_box box;
    box.x = check_box_field(L, index, what, "x", -TEC_MAX_SIDE);
    box.y = check_box_field(L, index, what, "y", -TEC_MAX_SIDE);
    box.width = check_box_field(L, index, what, "width", 1);
    box.height = check_box_field(L, index, what, "height", 1);
    return box;
}
