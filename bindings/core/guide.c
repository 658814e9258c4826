/* tectum.core.guide: examples of a target, and the top-down map. */
#include "attention.h"

#include <math.h>

static const handle_type GUIDE;

/* ---- Examples as plain tables ---- */

static void push_traits(lua_State *L, const tec_traits *traits) {
    lua_createtable(L, TEC_TRAITS, 0);
    for (int t = 0; t < TEC_TRAITS; t++) {
        lua_pushnumber(L, traits->values[t]);
        lua_rawseti(L, -2, t + 1);
    }
}

static void set_list(lua_State *L, const char *key, const tec_traits list[], int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_traits(L, &list[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, key);
}

static void push_example(lua_State *L, const tec_example *example) {
    lua_newtable(L);
    push_traits(L, &example->weights);
    lua_setfield(L, -2, "weights");
    push_traits(L, &example->mean);
    lua_setfield(L, -2, "mean");
    set_list(L, "target", example->target, example->target_count);
    if (example->background_count == 0)
        return;
    set_list(L, "background", example->background, example->background_count);
    set_list(L, "parts", example->parts, TEC_PARTS);
    set_number(L, "width", example->width);
    set_number(L, "height", example->height);
    set_number(L, "evidence", example->evidence);
    set_number(L, "gray_evidence", example->gray_evidence);
}

/* The length of the list on top of the stack. */
static int check_length(lua_State *L, const char *key, int least, int most) {
    const size_t length = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    if (length < (size_t)least || length > (size_t)most)
        raise_usage(L, "target: %s must be a list of %d to %d entries, not %zu; make targets with T.target",
                    key, least, most, length);
    return (int)length;
}

static tec_traits pop_traits(lua_State *L, const char *key) {
    enum { LARGEST = 4 };
    tec_traits traits;
    check_length(L, key, TEC_TRAITS, TEC_TRAITS);
    for (int t = 0; t < TEC_TRAITS; t++) {
        lua_rawgeti(L, -1, t + 1);
        if (fabs(check_number(L, -1, "target: a feature")) > LARGEST)
            raise_type(L, -1, "target: a feature", "from -4 to 4");
        traits.values[t] = (float)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return traits;
}

static int list_field(lua_State *L, const char *key, tec_traits list[], int least, int most) {
    lua_getfield(L, -1, key);
    const int count = check_length(L, key, least, most);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, -1, i + 1);
        list[i] = pop_traits(L, key);
    }
    lua_pop(L, 1);
    return count;
}

static tec_example pop_example(lua_State *L) {
    tec_example example = {};
    if (!lua_istable(L, -1))
        raise_type(L, -1, "target: an example", "a table");
    lua_getfield(L, -1, "weights");
    example.weights = pop_traits(L, "weights");
    lua_getfield(L, -1, "mean");
    example.mean = pop_traits(L, "mean");
    example.target_count = list_field(L, "target", example.target, 1, TEC_TARGET_PROTOTYPES);
    example.background_count = list_field(L, "background", example.background, 0, TEC_BACKGROUND_PROTOTYPES);
    if (example.background_count > 0) {
        list_field(L, "parts", example.parts, TEC_PARTS, TEC_PARTS);
        example.width = (float)number_field(L, -1, "width");
        example.height = (float)number_field(L, -1, "height");
        example.evidence = (float)number_field(L, -1, "evidence");
        example.gray_evidence = (float)number_field(L, -1, "gray_evidence");
    }
    lua_pop(L, 1);
    return example;
}

/* learn(image, { box, ... }) -> { example, ... } */
static int learn(lua_State *L) {
    const tec_image *image = check_image(L, 1, "target: the image");
    tec_box boxes[TEC_MAX_EXAMPLES];
    tec_example examples[TEC_MAX_EXAMPLES];
    lua_settop(L, 2);
    const int count = check_length(L, "the boxes", 1, TEC_MAX_EXAMPLES);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        boxes[i] = check_box(L, 3, "target: box");
        lua_pop(L, 1);
    }
    tec_error err;
    check_status(L, tec_examples_learn(examples, image, boxes, count, &err), &err);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_example(L, &examples[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

/* ---- A guide ---- */

/* new(width, height, { example, ... }, { method, alpha, beta }) */
static int guide_new(lua_State *L) {
    static const char *const METHODS[] = {"learned", "featuregate", "dense", nullptr};
    const int width = (int)check_integer(L, 1, "width", 1, TEC_MAX_SIDE);
    const int height = (int)check_integer(L, 2, "height", 1, TEC_MAX_SIDE);
    tec_guide_settings settings = {.method = choice_field(L, 4, "method", METHODS)};
    if (settings.method == TEC_FEATUREGATE) {
        settings.alpha = number_field(L, 4, "alpha");
        settings.beta = number_field(L, 4, "beta");
    }
    tec_example examples[TEC_MAX_EXAMPLES];
    lua_settop(L, 3);
    const int count = check_length(L, "the examples", 1, TEC_MAX_EXAMPLES);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 3, i + 1);
        examples[i] = pop_example(L);
    }
    enum { BYTES_PER_EXAMPLE = 1 << 19 };
    account_memory(L, (size_t)BYTES_PER_EXAMPLE * count);
    tec_guide **guide = (tec_guide **)push_handle(L, &GUIDE);
    tec_error err;
    check_status(L, tec_guide_new(guide, width, height, examples, count, &settings, &err), &err);
    return 1;
}

/* update(image, elapsed_s, saliency?, mask?) */
static int guide_update(lua_State *L) {
    tec_guide *guide = check_handle(L, 1, &GUIDE);
    tec_guide_input input = {.image = check_image(L, 2, "the image")};
    input.elapsed_s = check_number(L, 3, "the time elapsed");
    input.saliency = lua_isnoneornil(L, 4) ? nullptr : check_saliency(L, 4);
    input.mask = lua_isnoneornil(L, 5) ? nullptr : check_map(L, 5, "the mask");
    tec_error err;
    check_status(L, tec_guide_update(guide, &input, &err), &err);
    return 0;
}

static int guide_forget(lua_State *L) {
    tec_guide_forget(check_handle(L, 1, &GUIDE));
    return 0;
}

static int guide_map(lua_State *L) {
    const tec_map *map = tec_guide_map(check_handle(L, 1, &GUIDE));
    tec_error err;
    check_status(L, tec_map_copy(push_map(L, map->width, map->height), map, &err), &err);
    return 1;
}

/* cells(columns, rows) -> a map */
static int guide_cells(lua_State *L) {
    const tec_guide *guide = check_handle(L, 1, &GUIDE);
    const int64_t columns = check_integer(L, 2, "columns", 1, TEC_MAX_SIDE);
    tec_guide_cells(guide, push_map(L, columns, check_integer(L, 3, "rows", 1, TEC_MAX_SIDE)));
    return 1;
}

/* best(bias?) -> { x, y, match, width, height } */
static int guide_best(lua_State *L) {
    tec_guide *guide = check_handle(L, 1, &GUIDE);
    const tec_map *bias = lua_isnoneornil(L, 2) ? nullptr : check_map(L, 2, "the bias");
    tec_sighting sighting;
    tec_error err;
    check_status(L, tec_guide_best(guide, &sighting, bias, &err), &err);
    push_point(L, sighting.point);
    set_number(L, "match", sighting.match);
    set_number(L, "width", sighting.width);
    set_number(L, "height", sighting.height);
    return 1;
}

static void destroy(void *guide) {
    tec_guide_free(guide);
}

static const luaL_Reg METHODS[] = {{"update", guide_update}, {"forget", guide_forget}, {"map", guide_map},
                                   {"cells", guide_cells},   {"best", guide_best},     {nullptr, nullptr}};
static const handle_type GUIDE = {"tectum.Guide", METHODS, destroy};

int open_guide(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", guide_new}, {"learn", learn}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
