/* tectum.core.base: what the two Luas would otherwise do differently. */
#include "binding.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define VERSION "0.1.0"
#define MAX_EXACT ((int64_t)1 << 53)

/* printf writes the locale's decimal mark, which a script may have changed. */
static void push_with_decimal_point(lua_State *L, char *text) {
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    lua_pushstring(L, text);
}

/* format(number, decimals?): with that many decimals, else the fewest digits that read back exactly. */
static int format(lua_State *L) {
    if (lua_type(L, 1) != LUA_TNUMBER)
        raise_type(L, 1, "format: the value", "a number");
    const double value = lua_tonumber(L, 1) + 0.0; /* Adding 0 turns -0 into 0. */
    char text[400] = "nan";
    if (!isnan(value) && !lua_isnoneornil(L, 2))
        snprintf(text, sizeof text, "%.*f", (int)check_integer(L, 2, "format: decimals", 0, 20), value);
    else if (!isnan(value))
        for (int digits = 15; digits <= 17 && strtod(text, nullptr) != value; digits++)
            snprintf(text, sizeof text, "%.*g", digits, value);
    push_with_decimal_point(L, text);
    return 1;
}

static int monotonic_seconds(lua_State *L) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    lua_pushnumber(L, (double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
    return 1;
}

static int next_uniform(lua_State *L) {
    const bool unit = lua_isnoneornil(L, 1) && lua_isnoneornil(L, 2);
    const double low = unit ? 0 : check_number(L, 1, "random: low");
    const double high = unit ? 1 : check_number(L, 2, "random: high");
    if (low > high)
        raise_usage(L, "random: low (%g) is above high (%g)", low, high);
    lua_pushnumber(L, tec_random_uniform(lua_touserdata(L, lua_upvalueindex(1)), low, high));
    return 1;
}

/* generator(seed, stream?): a function(low?, high?) that draws uniform numbers, by default in [0, 1). */
static int generator(lua_State *L) {
    const int64_t seed = check_integer(L, 1, "seed", -MAX_EXACT, MAX_EXACT);
    const int64_t stream = lua_isnoneornil(L, 2) ? 0 : check_integer(L, 2, "stream", 0, MAX_EXACT);
    *(tec_random *)lua_newuserdata(L, sizeof(tec_random)) = tec_random_seeded(seed, stream);
    lua_pushcclosure(L, next_uniform, 1);
    return 1;
}

int open_base(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"format", format}, {"clock", monotonic_seconds}, {"generator", generator}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    set_text(L, "version", VERSION);
    set_text(L, "isa", tec_isa_name());
    return 1;
}
