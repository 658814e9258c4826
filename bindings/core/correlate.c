/* tectum.core.correlate */
#include "binding.h"

static void destroy(void *correlator) {
    tec_correlator_free(correlator);
}

static const luaL_Reg NO_METHODS[] = {{nullptr, nullptr}};
static const handle_type CORRELATOR = {"tectum.Correlator", NO_METHODS, destroy};

static int correlate(lua_State *L) {
    static const char *const METHODS[] = {[TEC_COSINE] = "cosine", [TEC_ZNCC] = "zncc", nullptr};
    const tec_image *image = check_image(L, 1, "correlate: image");
    const tec_image *patch = check_image(L, 2, "correlate: patch");
    const tec_similarity similarity = check_choice(L, 3, "correlate: method", METHODS);
    tec_error err;
    check_status(L, tec_check_patch(image, patch, &err), &err);
    tec_map *scores = push_map(L, image->width - patch->width + 1, image->height - patch->height + 1);
    tec_correlator *correlator = check_handle(L, lua_upvalueindex(1), &CORRELATOR);
    check_status(L, tec_correlate(correlator, scores, image, patch, similarity, &err), &err);
    return 1;
}

/* All calls share one workspace. */
int open_correlate(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"correlate", correlate}, {nullptr, nullptr}};
    lua_newtable(L);
    tec_error err;
    check_status(L, tec_correlator_new((tec_correlator **)push_handle(L, &CORRELATOR), &err), &err);
    luaL_setfuncs(L, FUNCTIONS, 1);
    return 1;
}
