/* tectum.core.stillness */
#include "binding.h"

static const handle_type STILLNESS;

static int stillness_new(lua_State *L) {
    const int width = (int)check_integer(L, 1, "width", 1, TEC_MAX_SIDE);
    const int height = (int)check_integer(L, 2, "height", 1, TEC_MAX_SIDE);
    tec_error err;
    check_status(L, tec_stillness_new((tec_stillness **)push_handle(L, &STILLNESS), width, height, &err),
                 &err);
    return 1;
}

/* push(image, at_rest) -> the share of the texture that stayed put, or nothing if there is no texture */
static int stillness_push(lua_State *L) {
    tec_stillness *stillness = check_handle(L, 1, &STILLNESS);
    const tec_image *image = check_image(L, 2, "the frame");
    double share;
    tec_error err;
    check_status(L, tec_stillness_push(stillness, &share, image, lua_toboolean(L, 3), &err), &err);
    lua_pushnumber(L, share);
    return share >= 0;
}

static void destroy(void *stillness) {
    tec_stillness_free(stillness);
}

static const luaL_Reg METHODS[] = {{"push", stillness_push}, {nullptr, nullptr}};
static const handle_type STILLNESS = {"tectum.Stillness", METHODS, destroy};

int open_stillness(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", stillness_new}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
