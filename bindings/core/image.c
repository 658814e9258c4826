/* tectum.core.image: `from_bytes`, and the `methods` of every image. */
#include "binding.h"

#include <string.h>

static const char *const FORMATS[] = {"gray", "rgb", nullptr};

static const char *format_of(const tec_image *image) {
    return FORMATS[image->channels == 3];
}

static const tec_image *check_self(lua_State *L) {
    return check_image(L, 1, "self (call methods with a colon)");
}

/* from_bytes(width, height, format, data) */
static int image_from_bytes(lua_State *L) {
    const int width = (int)check_integer(L, 1, "image: width", 1, TEC_MAX_SIDE);
    const int height = (int)check_integer(L, 2, "image: height", 1, TEC_MAX_SIDE);
    const int format = check_choice(L, 3, "image: format", FORMATS), channels = format ? 3 : 1;
    if (lua_type(L, 4) != LUA_TSTRING)
        raise_type(L, 4, "image: data", "a string of bytes");
    const size_t needed = (size_t)width * height * channels, given = lua_rawlen(L, 4);
    if (given != needed)
        raise_usage(L, "image: data has %zu bytes, but %dx%d %s pixels need %zu", given, width, height,
                    FORMATS[format], needed);
    memcpy(push_image(L, width, height, channels)->data, lua_tostring(L, 4), needed);
    return 1;
}

static int image_bytes(lua_State *L) {
    const tec_image *image = check_self(L);
    lua_pushlstring(L, (const char *)image->data, (size_t)image->stride * image->height);
    return 1;
}

static int push_flipped(lua_State *L, const tec_image *image, tec_flip flip) {
    tec_image *out = push_image(L, image->width, image->height, image->channels);
    tec_error err;
    check_status(L, tec_image_flip(out, image, flip, &err), &err);
    return 1;
}

static int image_crop(lua_State *L) {
    const tec_image *image = check_self(L);
    tec_image view;
    tec_error err;
    if (tec_image_view(&view, image, check_box(L, 2, "crop: box"), &err) != TEC_OK)
        raise_usage(L, "crop: %s", err.message);
    return push_flipped(L, &view, TEC_FLIP_NONE);
}

static int image_flip(lua_State *L) {
    static const char *const AXES[] = {"x", "y", "xy", nullptr};
    const tec_image *image = check_self(L);
    return push_flipped(L, image, TEC_FLIP_X + check_choice(L, 2, "flip: the axis", AXES));
}

static int image_resize(lua_State *L) {
    const tec_image *image = check_self(L);
    const int64_t width = check_integer(L, 2, "resize: width", 1, TEC_MAX_SIDE);
    const int64_t height = check_integer(L, 3, "resize: height", 1, TEC_MAX_SIDE);
    tec_error err;
    check_status(L, tec_image_resize(push_image(L, width, height, image->channels), image, &err), &err);
    return 1;
}

static int image_plane(lua_State *L) {
    static const char *const PLANES[] = {"r", "g", "b", "intensity", nullptr};
    const tec_image *image = check_self(L);
    const tec_plane plane = check_choice(L, 2, "plane: the name", PLANES);
    tec_error err;
    check_status(L, tec_image_plane(push_map(L, image->width, image->height), image, plane, &err), &err);
    return 1;
}

static int image_gray(lua_State *L) {
    const tec_image *image = check_self(L);
    tec_error err;
    check_status(L, tec_image_gray(push_image(L, image->width, image->height, 1), image, &err), &err);
    return 1;
}

static int image_tostring(lua_State *L) {
    const tec_image *image = check_self(L);
    lua_pushfstring(L, "image %dx%d %s", image->width, image->height, format_of(image));
    return 1;
}

static int image_index(lua_State *L) {
    const tec_image *image = check_self(L);
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    if (strcmp(key, "width") == 0)
        lua_pushinteger(L, image->width);
    else if (strcmp(key, "height") == 0)
        lua_pushinteger(L, image->height);
    else if (strcmp(key, "format") == 0)
        lua_pushstring(L, format_of(image));
    else
        lua_getfield(L, lua_upvalueindex(1), key);
    return 1;
}

static int is_image(lua_State *L) {
    lua_pushboolean(L, luaL_testudata(L, 1, "tectum.Image") != nullptr);
    return 1;
}

int open_image(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"from_bytes", image_from_bytes}, {"is_image", is_image}, {nullptr, nullptr}};
    static const luaL_Reg METHODS[] = {
        {"bytes", image_bytes}, {"crop", image_crop},     {"flip", image_flip}, {"gray", image_gray},
        {"plane", image_plane}, {"resize", image_resize}, {nullptr, nullptr}};
    static const luaL_Reg METAMETHODS[] = {
        {"__index", image_index}, {"__tostring", image_tostring}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    luaL_newlib(L, METHODS);
    luaL_newmetatable(L, "tectum.Image");
    lua_pushvalue(L, -2);
    luaL_setfuncs(L, METAMETHODS, 1);
    lua_pop(L, 1);
    lua_setfield(L, -2, "methods");
    return 1;
}
