/* tectum.core.network: the winner-take-all. Positions are in cells. */
#include "binding.h"

static const handle_type NETWORK;

static int network_new(lua_State *L) {
    const int columns = (int)check_integer(L, 1, "columns", 1, TEC_MAX_SIDE);
    const int rows = (int)check_integer(L, 2, "rows", 1, TEC_MAX_SIDE);
    tec_error err;
    check_status(L, tec_network_new((tec_network **)push_handle(L, &NETWORK), columns, rows, &err), &err);
    return 1;
}

/* step(cells, elapsed_s, { gamma, hold, inhibition }, guided?) -> { x, y, value, guided } or nothing */
static int network_step(lua_State *L) {
    tec_network *network = check_handle(L, 1, &NETWORK);
    const tec_map *cells = check_map(L, 2, "the saliency");
    const double elapsed_s = check_number(L, 3, "the time elapsed");
    const tec_network_settings settings = {
        .gamma = number_field(L, 4, "gamma"),
        .hold_s = number_field(L, 4, "hold"),
        .inhibition_s = boolean_field(L, 4, "inhibition") ? number_field(L, 4, "inhibition") : 0};
    const tec_map *guided = lua_isnoneornil(L, 5) ? nullptr : check_map(L, 5, "the top-down part");
    tec_firing firing;
    tec_error err;
    check_status(L, tec_network_step(network, &firing, cells, guided, elapsed_s, &settings, &err), &err);
    if (!firing.fired)
        return 0;
    push_point(L, firing.cell);
    set_number(L, "value", firing.value);
    set_number(L, "guided", firing.guided);
    return 1;
}

static int network_reset(lua_State *L) {
    tec_network_reset(check_handle(L, 1, &NETWORK));
    return 0;
}

static int network_shift(lua_State *L) {
    tec_network *network = check_handle(L, 1, &NETWORK);
    tec_network_shift(network, check_point(L, 2, "the offset"));
    return 0;
}

static int network_inhibition(lua_State *L) {
    const tec_map *inhibition = tec_network_inhibition(check_handle(L, 1, &NETWORK));
    tec_error err;
    check_status(L, tec_map_copy(push_map(L, inhibition->width, inhibition->height), inhibition, &err), &err);
    return 1;
}

static int network_clear_inhibition(lua_State *L) {
    tec_network_clear_inhibition(check_handle(L, 1, &NETWORK));
    return 0;
}

static int network_inhibit(lua_State *L) {
    tec_network *network = check_handle(L, 1, &NETWORK);
    const tec_point cell = check_point(L, 2, "the cell");
    tec_network_inhibit(network, cell, check_number(L, 3, "the strength"));
    return 0;
}

static int network_inhibit_area(lua_State *L) {
    tec_network *network = check_handle(L, 1, &NETWORK);
    const tec_point first = check_point(L, 2, "the top left"), last = check_point(L, 3, "the bottom right");
    tec_network_inhibit_area(network, first, last, check_number(L, 4, "the strength"));
    return 0;
}

static void destroy(void *network) {
    tec_network_free(network);
}

static const luaL_Reg METHODS[] = {{"step", network_step},
                                   {"reset", network_reset},
                                   {"shift", network_shift},
                                   {"inhibition", network_inhibition},
                                   {"clear_inhibition", network_clear_inhibition},
                                   {"inhibit", network_inhibit},
                                   {"inhibit_area", network_inhibit_area},
                                   {nullptr, nullptr}};
static const handle_type NETWORK = {"tectum.Network", METHODS, destroy};

int open_network(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", network_new}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
