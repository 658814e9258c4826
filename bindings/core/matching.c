/* tectum.core.matching: stereo and flow between two images. */
#include "binding.h"

static int disparity(lua_State *L) {
    const tec_image *left = check_image(L, 1, "disparity: left"),
                    *right = check_image(L, 2, "disparity: right");
    const int max = (int)check_integer(L, 3, "disparity: max", 1, TEC_MAX_DISPARITY);
    tec_error err;
    check_status(L, tec_stereo_disparity(push_map(L, left->width, left->height), left, right, max, &err),
                 &err);
    return 1;
}

static int flow(lua_State *L) {
    const tec_image *first = check_image(L, 1, "flow: first"), *second = check_image(L, 2, "flow: second");
    tec_map *u = push_map(L, first->width, first->height);
    tec_map *v = push_map(L, first->width, first->height);
    tec_error err;
    check_status(L, tec_optical_flow(u, v, first, second, &err), &err);
    return 2;
}

int open_matching(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"disparity", disparity}, {"flow", flow}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
