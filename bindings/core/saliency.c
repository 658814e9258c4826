/* tectum.core.saliency: frames in, cells out. */
#include "attention.h"

static const char *const CHANNELS[] = {"intensity", "color",    "orientation", "motion",
                                       "disparity", "surround", nullptr};
static const handle_type SALIENCY;

tec_saliency *check_saliency(lua_State *L, int index) {
    return check_handle(L, index, &SALIENCY);
}

static tec_viewing_settings viewing_field(lua_State *L, int index) {
    lua_getfield(L, index, "viewing");
    const tec_viewing_settings viewing = {.blur = number_field(L, -1, "blur"),
                                          .center = number_field(L, -1, "center"),
                                          .power = number_field(L, -1, "power"),
                                          .corners = number_field(L, -1, "corners"),
                                          .edges = number_field(L, -1, "edges"),
                                          .foliage = number_field(L, -1, "foliage")};
    lua_pop(L, 1);
    return viewing;
}

/* new(width, height, { model, normalization, resolution, max_disparity, threads, viewing }, { [channel] =
 * true }, { { dead_zone, floor }, ... }). From here on a channel is its position, from 1, with those of the
 * list last. */
static int saliency_new(lua_State *L) {
    static const char *const MODELS[] = {"ude", "itti", "viewing", nullptr};
    static const char *const NORMALIZATIONS[] = {"peaks", "itti", nullptr};
    static const char *const RESOLUTIONS[] = {"auto", "native", nullptr};
    const int width = (int)check_integer(L, 1, "width", 1, TEC_MAX_SIDE);
    const int height = (int)check_integer(L, 2, "height", 1, TEC_MAX_SIDE);
    tec_saliency_settings settings = {.model = choice_field(L, 3, "model", MODELS),
                                      .normalization = choice_field(L, 3, "normalization", NORMALIZATIONS),
                                      .native = choice_field(L, 3, "resolution", RESOLUTIONS),
                                      .max_disparity = number_field(L, 3, "max_disparity"),
                                      .threads =
                                          (int32_t)tec_clamp(number_field(L, 3, "threads"), -1, INT32_MAX)};
    if (settings.model == TEC_MODEL_VIEWING)
        settings.viewing = viewing_field(L, 3);
    for (int channel = 0; channel < TEC_CHANNELS; channel++)
        settings.channels[channel] = boolean_field(L, 4, CHANNELS[channel]);
    luaL_checktype(L, 5, LUA_TTABLE);
    settings.own_count = (int)lua_rawlen(L, 5);
    for (int i = 0; i < tec_min(settings.own_count, TEC_MAX_OWN); i++) {
        lua_rawgeti(L, 5, i + 1);
        settings.own[i] =
            (tec_sensitivity){(float)number_field(L, -1, "dead_zone"), (float)number_field(L, -1, "floor")};
        lua_pop(L, 1);
    }
    enum { BYTES_PER_PIXEL = 64 };
    account_memory(L, BYTES_PER_PIXEL * (settings.native ? (size_t)width * height : (size_t)320 * 240));
    tec_error err;
    check_status(L,
                 tec_saliency_new((tec_saliency **)push_handle(L, &SALIENCY), width, height, &settings, &err),
                 &err);
    return 1;
}

/* Fills the map at `index` if one is there, else pushes a new one. */
static int return_copy(lua_State *L, const tec_map *cells, int index) {
    if (!cells)
        return 0;
    tec_map *out = lua_isnoneornil(L, index) ? nullptr : check_map(L, index, "the destination");
    if (out && out->width == cells->width && out->height == cells->height)
        lua_pushvalue(L, index);
    else
        out = push_map(L, cells->width, cells->height);
    tec_error err;
    check_status(L, tec_map_copy(out, cells, &err), &err);
    return 1;
}

/* update(image, right?, { weight, ... }, { own feature?, ... }, cells?) -> cells */
static int saliency_update(lua_State *L) {
    tec_saliency *saliency = check_handle(L, 1, &SALIENCY);
    tec_saliency_input input = {.image = check_image(L, 2, "attention: image")};
    input.right = lua_isnil(L, 3) ? nullptr : check_image(L, 3, "attention: right");
    luaL_checktype(L, 4, LUA_TTABLE);
    luaL_checktype(L, 5, LUA_TTABLE);
    for (int channel = 0; channel < TEC_MAX_CHANNELS; channel++) {
        lua_rawgeti(L, 4, channel + 1);
        input.weights[channel] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    for (int i = 0; i < TEC_MAX_OWN; i++) {
        lua_rawgeti(L, 5, i + 1);
        input.own[i] = lua_isnil(L, -1) ? nullptr : check_map(L, -1, "a feature");
        lua_pop(L, 1);
    }
    tec_error err;
    check_status(L, tec_saliency_update(saliency, &input, &err), &err);
    return return_copy(L, tec_saliency_cells(saliency), 6);
}

static int saliency_conspicuity(lua_State *L) {
    const tec_saliency *saliency = check_handle(L, 1, &SALIENCY);
    const tec_channel channel = check_integer(L, 2, "the channel", 1, TEC_MAX_CHANNELS) - 1;
    return return_copy(L, tec_saliency_conspicuity(saliency, channel), 3);
}

static int saliency_expect_shift(lua_State *L) {
    tec_saliency *saliency = check_handle(L, 1, &SALIENCY);
    tec_saliency_expect_shift(saliency, check_point(L, 2, "the shift"));
    return 0;
}

static int saliency_forget(lua_State *L) {
    tec_saliency_forget(check_handle(L, 1, &SALIENCY));
    return 0;
}

/* seconds() -> the latest frame's, listed as in tec_stage */
static int saliency_seconds(lua_State *L) {
    const tec_saliency *saliency = check_handle(L, 1, &SALIENCY);
    lua_createtable(L, TEC_STAGES, 0);
    for (int stage = 0; stage < TEC_STAGES; stage++) {
        lua_pushnumber(L, tec_saliency_seconds(saliency, stage));
        lua_rawseti(L, -2, stage + 1);
    }
    return 1;
}

/* focus(cell) -> { x, y, channel } */
static int saliency_focus(lua_State *L) {
    tec_saliency *saliency = check_handle(L, 1, &SALIENCY);
    const tec_focus focus = tec_saliency_focus(saliency, check_point(L, 2, "the cell"));
    push_point(L, focus.point);
    set_integer(L, "channel", focus.channel + 1);
    return 1;
}

/* extent(point) -> a box */
static int saliency_extent(lua_State *L) {
    tec_saliency *saliency = check_handle(L, 1, &SALIENCY);
    const tec_box box = tec_saliency_extent(saliency, check_point(L, 2, "the point"));
    lua_createtable(L, 0, 4);
    set_integer(L, "x", box.x);
    set_integer(L, "y", box.y);
    set_integer(L, "width", box.width);
    set_integer(L, "height", box.height);
    return 1;
}

/* show(cells, width, height) -> a smooth map of that size */
static int show(lua_State *L) {
    const tec_map *cells = check_map(L, 1, "the cells");
    const int64_t width = check_integer(L, 2, "width", 1, TEC_MAX_SIDE);
    tec_map *out = push_map(L, width, check_integer(L, 3, "height", 1, TEC_MAX_SIDE));
    tec_error err;
    check_status(L, tec_map_smooth_resize(out, cells, &err), &err);
    return 1;
}

static void destroy(void *saliency) {
    tec_saliency_free(saliency);
}

static const luaL_Reg METHODS[] = {{"update", saliency_update},
                                   {"conspicuity", saliency_conspicuity},
                                   {"expect_shift", saliency_expect_shift},
                                   {"forget", saliency_forget},
                                   {"seconds", saliency_seconds},
                                   {"focus", saliency_focus},
                                   {"extent", saliency_extent},
                                   {nullptr, nullptr}};
static const handle_type SALIENCY = {"tectum.Saliency", METHODS, destroy};

int open_saliency(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", saliency_new}, {"show", show}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
