/* tectum.core.metrics: a map against fixations. */
#include "binding.h"

/* Leaves the points' memory on the stack. */
static tec_points check_points(lua_State *L, int index, const char *what, const char *item) {
    enum { MAX_POINTS = 1 << 24 };
    if (!lua_istable(L, index))
        raise_type(L, index, what, "a list of points { x = , y = }");
    const size_t count = lua_rawlen(L, index);
    if (count > MAX_POINTS)
        raise_usage(L, "%s has %zu points, which is past the limit of %d", what, count, MAX_POINTS);
    tec_point *points = lua_newuserdata(L, count * sizeof *points);
    for (int i = 0; i < (int)count; i++) {
        lua_rawgeti(L, index, i + 1);
        points[i] = check_point(L, lua_gettop(L), item);
        lua_pop(L, 1);
    }
    return (tec_points){points, (int32_t)count};
}

/* score(map, fixations, others?, sigma) -> { auc, shuffled_auc?, nss, cc, kl, sim } */
static int score(lua_State *L) {
    const tec_map *map = check_map(L, 1, "metrics: map");
    const double sigma = check_number(L, 4, "metrics: sigma");
    const bool shuffles = !lua_isnil(L, 3);
    const tec_points fixations = check_points(L, 2, "metrics: fixations", "metrics: a fixation");
    const tec_points others =
        shuffles ? check_points(L, 3, "metrics: others", "metrics: a point of others") : (tec_points){};
    tec_metrics metrics;
    tec_error err;
    check_status(L, tec_map_metrics(&metrics, map, fixations, shuffles ? &others : nullptr, sigma, &err),
                 &err);
    lua_newtable(L);
    set_number(L, "auc", metrics.auc);
    if (shuffles)
        set_number(L, "shuffled_auc", metrics.shuffled_auc);
    set_number(L, "nss", metrics.nss);
    set_number(L, "cc", metrics.cc);
    set_number(L, "kl", metrics.kl);
    set_number(L, "sim", metrics.sim);
    return 1;
}

int open_metrics(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"score", score}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
