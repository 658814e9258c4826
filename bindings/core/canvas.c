/* tectum.core.canvas: shapes, text and images, drawn by cairo, which loads at the first call.
 * A color is { red, green, blue, alpha? } in 0..1; a pen is { fill = color?, stroke = color?, width = px?,
 * dash = px? }; a font is a size, or { size = px, bold = boolean?, angle = degrees? }.
 * Each method takes its canvas last, because reading a table can run code that closes it. */
#include "binding.h"
#include "figure/figure.h"

#include <math.h>

enum { MAX_PAGE_SIDE = 4000 };

/* Shared by all Lua states: a handle's destructor has none to ask. */
static const tec_figure_driver *_Atomic driver;

static const handle_type CANVAS;

static tec_canvas *check_canvas(lua_State *L) {
    return check_handle(L, 1, &CANVAS);
}

static void check_table(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index))
        raise_type(L, index, what, "a table");
}

static double check_between(lua_State *L, int index, const char *what, int low, int high) {
    const double value = check_number(L, index, what);
    if (value < low || value > high)
        raise_usage(L, "%s must be from %d to %d, not %g", what, low, high, value);
    return value;
}

/* Item `position` of the table at `index`, which is absolute. */
static double check_fraction(lua_State *L, int index, int position, const char *what) {
    lua_rawgeti(L, index, position);
    const double value = check_between(L, -1, what, 0, 1);
    lua_pop(L, 1);
    return value;
}

static tec_color check_color(lua_State *L, int index) {
    check_table(L, index, "a color");
    double parts[4] = {0, 0, 0, 1};
    for (int i = 0; i < (lua_rawlen(L, index) > 3 ? 4 : 3); i++)
        parts[i] = check_fraction(L, index, i + 1, "each part of a color");
    return (tec_color){parts[0], parts[1], parts[2], parts[3]};
}

static tec_color color_field(lua_State *L, int index, const char *key) {
    lua_getfield(L, index, key);
    const tec_color color = lua_isnil(L, -1) ? (tec_color){} : check_color(L, lua_gettop(L));
    lua_pop(L, 1);
    return color;
}

static double field_between(lua_State *L, int index, const char *key, double absent, int low, int high) {
    lua_getfield(L, index, key);
    const double value = lua_isnil(L, -1) ? absent : check_between(L, -1, key, low, high);
    lua_pop(L, 1);
    return value;
}

static tec_pen check_pen(lua_State *L, int index) {
    check_table(L, index, "the pen");
    return (tec_pen){color_field(L, index, "fill"), color_field(L, index, "stroke"),
                     field_between(L, index, "width", 1, 0, TEC_CANVAS_REACH),
                     field_between(L, index, "dash", 0, 1, TEC_CANVAS_REACH)};
}

/* A point beyond reach is brought in along the line to the origin, so that lines to it keep their direction.
 */
static tec_point check_place(lua_State *L, int index) {
    const tec_point point = check_point(L, index, "the point");
    const double excess = fmax(1, fmax(fabs(point.x), fabs(point.y)) / TEC_CANVAS_REACH);
    return (tec_point){point.x / excess, point.y / excess};
}

/* The text at `index`, and its font after it. */
static tec_text check_sized_text(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TSTRING)
        raise_type(L, index, "the text", "a string");
    tec_text text = {.bytes = lua_tostring(L, index), .length = lua_rawlen(L, index)};
    const int font = index + 1;
    if (!lua_istable(L, font)) {
        text.size = check_between(L, font, "the text's size", 1, 1000);
        return text;
    }
    text.size = field_between(L, font, "size", 10, 1, 1000);
    text.angle = field_between(L, font, "angle", 0, -180, 180);
    lua_getfield(L, font, "bold");
    text.bold = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return text;
}

/* { { at, color }, ... } */
static void check_palette(lua_State *L, int index, tec_palette *palette) {
    check_table(L, index, "the palette");
    const size_t count = lua_rawlen(L, index);
    if (count < 1 || count > TEC_MAX_STOPS)
        raise_usage(L, "a palette has from 1 to %d stops, not %zu", TEC_MAX_STOPS, count);
    palette->count = (int)count;
    for (int i = 0; i < palette->count; i++) {
        lua_rawgeti(L, index, i + 1);
        const int stop = lua_gettop(L);
        check_table(L, stop, "a stop");
        palette->stops[i].at = check_fraction(L, stop, 1, "a stop's place");
        lua_rawgeti(L, stop, 2);
        palette->stops[i].color = check_color(L, stop + 1);
        lua_pop(L, 2);
    }
}

static int draw_path(lua_State *L, bool closed) {
    check_table(L, 2, "the points");
    const tec_pen pen = check_pen(L, 3);
    const int count = (int)lua_rawlen(L, 2);
    tec_point *points = lua_newuserdata(L, sizeof *points * count);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        points[i] = check_place(L, -1);
        lua_pop(L, 1);
    }
    driver->path(check_canvas(L), points, count, closed, &pen);
    return 0;
}

/* canvas:line(points, pen) */
static int canvas_line(lua_State *L) {
    return draw_path(L, false);
}

/* canvas:polygon(points, pen) */
static int canvas_polygon(lua_State *L) {
    return draw_path(L, true);
}

/* canvas:circle(center, radius, pen) */
static int canvas_circle(lua_State *L) {
    const tec_point center = check_place(L, 2);
    const double radius = check_between(L, 3, "the radius", 0, TEC_CANVAS_REACH);
    const tec_pen pen = check_pen(L, 4);
    driver->circle(check_canvas(L), center, radius, &pen);
    return 0;
}

/* canvas:text(start, text, font, color) */
static int canvas_text(lua_State *L) {
    const tec_point start = check_place(L, 2);
    const tec_text text = check_sized_text(L, 3);
    const tec_color color = check_color(L, 5);
    driver->text(check_canvas(L), start, &text, color);
    return 0;
}

/* canvas:text_width(text, font): px. */
static int canvas_text_width(lua_State *L) {
    const tec_text text = check_sized_text(L, 2);
    lua_pushnumber(L, driver->text_width(check_canvas(L), &text));
    return 1;
}

/* canvas:image(image, box, palette?) */
static int canvas_image(lua_State *L) {
    const tec_image *image = check_image(L, 2, "the picture");
    const tec_box box = check_box(L, 3, "box");
    const bool colored = !lua_isnoneornil(L, 4);
    tec_palette palette;
    if (colored && image->channels != 1)
        raise_usage(L, "a palette needs a gray image");
    if (colored)
        check_palette(L, 4, &palette);
    driver->image(check_canvas(L), image, box, colored ? &palette : nullptr);
    return 0;
}

/* canvas:clip(corner, opposite), or canvas:clip() to lift it. */
static int canvas_clip(lua_State *L) {
    if (lua_isnoneornil(L, 2)) {
        driver->clip(check_canvas(L), nullptr);
        return 0;
    }
    const tec_point corners[2] = {check_place(L, 2), check_place(L, 3)};
    driver->clip(check_canvas(L), corners);
    return 0;
}

/* canvas:finish(): the bytes of a page's file. */
static int canvas_finish(lua_State *L) {
    const char *bytes;
    size_t size;
    tec_error err;
    check_status(L, driver->finish(check_canvas(L), &bytes, &size, &err), &err);
    lua_pushlstring(L, bytes, size);
    return 1;
}

/* canvas:pixels(): an RGB image of what has been drawn. */
static int canvas_pixels(lua_State *L) {
    const tec_box bounds = driver->bounds(check_canvas(L));
    tec_image *out = push_image(L, bounds.width, bounds.height, 3);
    tec_error err;
    check_status(L, driver->copy_pixels(check_canvas(L), out, &err), &err);
    return 1;
}

static void destroy_canvas(void *canvas) {
    driver->destroy(canvas);
}

static const luaL_Reg METHODS[] = {
    {"line", canvas_line}, {"polygon", canvas_polygon},       {"circle", canvas_circle},
    {"text", canvas_text}, {"text_width", canvas_text_width}, {"image", canvas_image},
    {"clip", canvas_clip}, {"finish", canvas_finish},         {"pixels", canvas_pixels},
    {nullptr, nullptr}};
static const handle_type CANVAS = {"tectum.Canvas", METHODS, destroy_canvas};

static void **push_canvas(lua_State *L) {
    if (!driver)
        driver = load_driver(L, "figure", "tec_figure");
    return push_handle(L, &CANVAS);
}

/* new(width, height): a black canvas. */
static int canvas_new(lua_State *L) {
    const int width = (int)check_integer(L, 1, "canvas: width", 1, TEC_MAX_SIDE - 1);
    const int height = (int)check_integer(L, 2, "canvas: height", 1, TEC_MAX_SIDE - 1);
    tec_error err;
    check_status(L, tec_check_size(width, height, &err), &err);
    account_memory(L, sizeof(uint32_t) * width * height);
    void **handle = push_canvas(L);
    tec_canvas *canvas;
    check_status(L, driver->create(&canvas, width, height, &err), &err);
    *handle = canvas;
    return 1;
}

/* page(format, width, height): a white page, measured in points. */
static int canvas_page(lua_State *L) {
    static const char *const FORMATS[] = {"svg", "pdf", "png", nullptr};
    const tec_page_format format = check_choice(L, 1, "page: the format", FORMATS);
    const int width = (int)check_integer(L, 2, "figure: the width in points", 1, MAX_PAGE_SIDE);
    const int height = (int)check_integer(L, 3, "figure: the height in points", 1, MAX_PAGE_SIDE);
    void **handle = push_canvas(L);
    tec_canvas *canvas;
    tec_error err;
    check_status(L, driver->create_page(&canvas, format, width, height, &err), &err);
    *handle = canvas;
    return 1;
}

int open_canvas(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", canvas_new}, {"page", canvas_page}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
