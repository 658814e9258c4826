/* tectum.core.bootstrap: the resampling behind a summary's intervals, which is too many draws for Lua. */
#include "binding.h"

#include <stdlib.h>

enum { MAX_RESAMPLES = 100000 };

typedef struct {
    double sum, count;
} trial_total;

static double check_item(lua_State *L, int index, int position, const char *what) {
    if (!lua_istable(L, index))
        raise_type(L, index, what, "in a list");
    lua_rawgeti(L, index, position);
    const double value = check_number(L, -1, what);
    lua_pop(L, 1);
    return value;
}

static double resampled_mean(const trial_total *trials, int count, tec_random *random) {
    trial_total all = {0, 0};
    for (int i = 0; i < count; i++) {
        const trial_total drawn = trials[(int)tec_random_uniform(random, 0, count)];
        all.sum += drawn.sum;
        all.count += drawn.count;
    }
    return all.sum / all.count;
}

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* means(sums, counts, resamples, cut, seed): the lowest and highest mean, once `cut` are dropped at each end.
 */
static int means(lua_State *L) {
    const int count = lua_istable(L, 1) ? (int)lua_rawlen(L, 1) : 0;
    const int resamples = (int)check_integer(L, 3, "bootstrap: resamples", 1, MAX_RESAMPLES);
    const int cut = (int)check_integer(L, 4, "bootstrap: the cut", 0, resamples / 2);
    tec_random random = tec_random_seeded(check_integer(L, 5, "seed", -(1LL << 53), 1LL << 53), 0);
    trial_total *trials = lua_newuserdata(L, sizeof *trials * count);
    for (int i = 0; i < count; i++)
        trials[i] = (trial_total){check_item(L, 1, i + 1, "each sum"), check_item(L, 2, i + 1, "each count")};
    double *drawn = lua_newuserdata(L, sizeof *drawn * resamples);
    for (int i = 0; i < resamples; i++)
        drawn[i] = resampled_mean(trials, count, &random);
    qsort(drawn, resamples, sizeof *drawn, ascending);
    lua_pushnumber(L, drawn[cut]);
    lua_pushnumber(L, drawn[resamples - 1 - cut]);
    return 2;
}

int open_bootstrap(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"means", means}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
