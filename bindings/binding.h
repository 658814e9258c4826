/* What the bindings share. One source serves Lua 5.4 and LuaJIT.
 *
 * A binding checks, calls and pushes. A Lua error skips C cleanup, so hold no memory, lock or descriptor
 * while one can be raised: give each resource to a handle first. */
#ifndef TEC_BINDING_H
#define TEC_BINDING_H

#include "base/base.h"

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#endif

/* ---- Errors: raised through tectum.errors, at the line of the user's call. ---- */

[[noreturn]] void raise_error(lua_State *L, const tec_error *err);
[[gnu::format(printf, 2, 3)]] [[noreturn]] void raise_usage(lua_State *L, const char *format, ...);
/** Raises `err` unless `status` is TEC_OK. */
void check_status(lua_State *L, tec_status status, const tec_error *err);
/** Raises "<what> must be <expected>, not <the value at index>". */
[[noreturn]] void raise_type(lua_State *L, int index, const char *what, const char *expected);

/* ---- Values. `what` names the value in errors, such as "blur: sigma". ---- */

/** A finite number. */
double check_number(lua_State *L, int index, const char *what);
/** A whole number in low..high. */
int64_t check_integer(lua_State *L, int index, const char *what, int64_t low, int64_t high);
/** A string without a zero byte, such as a path. */
const char *check_text(lua_State *L, int index, const char *what);
/** The position of a string in the null-terminated `names`. */
int check_choice(lua_State *L, int index, const char *what, const char *const names[]);

/** The same for a field of the table at `index`. */
double number_field(lua_State *L, int index, const char *key);
int64_t integer_field(lua_State *L, int index, const char *key, int64_t low, int64_t high);
bool boolean_field(lua_State *L, int index, const char *key);
int choice_field(lua_State *L, int index, const char *key, const char *const names[]);

/** Set a field of the table on top of the stack. */
void set_number(lua_State *L, const char *key, double value);
void set_integer(lua_State *L, const char *key, int64_t value);
void set_boolean(lua_State *L, const char *key, bool value);
void set_text(lua_State *L, const char *key, const char *value);

tec_point check_point(lua_State *L, int index, const char *what);
tec_pose check_pose(lua_State *L, int index, const char *what);
/** { pan = { min, max }, tilt = { min, max } } */
tec_limits check_limits(lua_State *L, int index, const char *what);
void push_point(lua_State *L, tec_point point);
void push_pose(lua_State *L, tec_pose pose);

/* ---- Pictures: the pixels live inside the userdata. New pixels are not initialized. ---- */

tec_image *push_image(lua_State *L, int64_t width, int64_t height, int channels);
tec_image *check_image(lua_State *L, int index, const char *what);
tec_map *push_map(lua_State *L, int64_t width, int64_t height);
tec_map *check_map(lua_State *L, int index, const char *what);
/** { x, y, width, height } in whole pixels. */
tec_box check_box(lua_State *L, int index, const char *what);

/* ---- Handles: userdata that own one C object. Each has `close`, and closes when collected. ---- */

typedef struct {
    const char *name; /* Such as "tectum.Sync". */
    const luaL_Reg *methods;
    void (*destroy)(void *object);
} handle_type;

/** Pushes an empty handle, and returns the place for its object. */
void **push_handle(lua_State *L, const handle_type *type);
/** The object of an open handle. */
void *check_handle(lua_State *L, int index, const handle_type *type);
/** Tells the collector about memory that a new value holds, which it would otherwise let pile up. */
void account_memory(lua_State *L, size_t bytes);
/** From now on, a large block that the collector frees serves the next value of the same size. */
void recycle_large_blocks(lua_State *L);
/** Call before making a userdata of that many bytes, so that dead ones do not pile up. */
void pace_collector(lua_State *L, size_t bytes);

/** The address of `symbol` in the driver library lib/tectum/<name>.so, which loads on first use. */
const void *load_driver(lua_State *L, const char *name, const char *symbol);

/** Makes every built-in module available to `require`. */
void preload_modules(lua_State *L);

#endif
