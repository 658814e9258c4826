/* tectum.core.rectify: a calibrated camera's images, undistorted and turned. */
#include "binding.h"

static void destroy_rectifier(void *rectifier) {
    tec_rectifier_destroy(rectifier);
}

static int rectifier_apply(lua_State *L);
static const luaL_Reg METHODS[] = {{"apply", rectifier_apply}, {nullptr, nullptr}};
static const handle_type RECTIFIER = {"tectum.Rectifier", METHODS, destroy_rectifier};

/* rectifier:apply(image): a new image. */
static int rectifier_apply(lua_State *L) {
    const tec_image *in = check_image(L, 2, "rectify: the image");
    tec_image *out = push_image(L, in->width, in->height, in->channels);
    tec_error err;
    check_status(L, tec_rectify(check_handle(L, 1, &RECTIFIER), out, in, &err), &err);
    return 1;
}

static void numbers_field(lua_State *L, int index, const char *key, double *numbers, int count) {
    lua_getfield(L, index, key);
    if (!lua_istable(L, -1))
        raise_type(L, -1, key, "a list of numbers");
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, -1, i + 1);
        numbers[i] = check_number(L, -1, key);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* new(calibration, width, height) */
static int rectifier_new(lua_State *L) {
    tec_lens_calibration c = {.width = (int32_t)integer_field(L, 1, "width", 1, TEC_MAX_SIDE),
                              .fisheye = boolean_field(L, 1, "fisheye")};
    numbers_field(L, 1, "camera", c.camera, TEC_COUNT(c.camera));
    numbers_field(L, 1, "distortion", c.distortion, TEC_COUNT(c.distortion));
    numbers_field(L, 1, "rotation", c.rotation, TEC_COUNT(c.rotation));
    numbers_field(L, 1, "projection", c.projection, TEC_COUNT(c.projection));
    const int width = (int)check_integer(L, 2, "rectify: width", 1, TEC_MAX_SIDE);
    const int height = (int)check_integer(L, 3, "rectify: height", 1, TEC_MAX_SIDE);
    void **handle = push_handle(L, &RECTIFIER);
    tec_rectifier *rectifier;
    tec_error err;
    check_status(L, tec_rectifier_create(&rectifier, &c, width, height, &err), &err);
    *handle = rectifier;
    account_memory(L, 2 * sizeof(float) * width * height);
    return 1;
}

int open_rectify(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", rectifier_new}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
