/* tectum.core.head: the heads whose protocols are in C, and the guard that stops all heads. */
#include "head/head.h"
#include "binding.h"
#include "head/guard.h"

#include <stdio.h>
#include <stdlib.h>

static const handle_type HEAD;

static int head_move(lua_State *L) {
    tec_error err;
    check_status(L, tec_head_move(check_handle(L, 1, &HEAD), check_pose(L, 2, "move"), &err), &err);
    return 0;
}

static int head_stop(lua_State *L) {
    tec_error err;
    check_status(L, tec_head_stop(check_handle(L, 1, &HEAD), &err), &err);
    return 0;
}

static tec_head_reading check_reading(lua_State *L, double *time) {
    tec_head_reading reading;
    tec_error err;
    check_status(L, tec_head_read(check_handle(L, 1, &HEAD), &reading, time, &err), &err);
    return reading;
}

/* pose(): and when it was read. */
static int head_pose(lua_State *L) {
    double time;
    push_pose(L, check_reading(L, &time).pose);
    lua_pushnumber(L, time);
    return 2;
}

static int head_settled(lua_State *L) {
    lua_pushboolean(L, !check_reading(L, &(double){}).moving);
    return 1;
}

static void destroy(void *head) {
    tec_head_close(head);
}

static const luaL_Reg METHODS[] = {{"move", head_move},
                                   {"stop", head_stop},
                                   {"pose", head_pose},
                                   {"settled", head_settled},
                                   {nullptr, nullptr}};
static const handle_type HEAD = {"tectum.NativeHead", METHODS, destroy};

/* From the key and the value on top of the stack. */
static void check_setting(lua_State *L, tec_head_setting *setting) {
    const char *key = check_text(L, -2, "a head's key");
    snprintf(setting->key, sizeof setting->key, "%s", key);
    if (lua_type(L, -1) != LUA_TSTRING)
        setting->number = lua_isboolean(L, -1) ? lua_toboolean(L, -1) : check_number(L, -1, key);
    else if (snprintf(setting->text, sizeof setting->text, "%s", check_text(L, -1, key)) >=
             (int)sizeof setting->text)
        raise_usage(L, "head: %s is past the limit of %zu bytes", key, sizeof setting->text - 1);
}

/* open(name, settings, speed, limits): the head, and { model, min, max, step }. */
static int open_native(lua_State *L) {
    const tec_head_driver *driver = tec_head_driver_named(check_text(L, 1, "the head's name"));
    if (!driver)
        raise_type(L, 1, "the head's name", "that of a driver");
    if (!lua_istable(L, 2))
        raise_type(L, 2, "the head's settings", "a table");
    tec_head_setup setup = {.speed = check_pose(L, 3, "speed"), .limits = check_limits(L, 4, "limits")};
    int count = 0;
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
        if (count == TEC_HEAD_SETTINGS)
            raise_usage(L, "head: more than %d settings", TEC_HEAD_SETTINGS);
        check_setting(L, &setup.settings[count++]);
    }
    tec_head_traits traits;
    tec_error err;
    check_status(L, tec_head_open((tec_head **)push_handle(L, &HEAD), driver, &setup, &traits, &err), &err);
    lua_newtable(L);
    set_text(L, "model", traits.model);
    push_pose(L, traits.travel.min);
    lua_setfield(L, -2, "min");
    push_pose(L, traits.travel.max);
    lua_setfield(L, -2, "max");
    push_pose(L, traits.step);
    lua_setfield(L, -2, "step");
    return 2;
}

/* may_move(): arms the guard; false from a signal until resume(). */
static int may_move(lua_State *L) {
    tec_guard_arm();
    lua_pushboolean(L, !tec_guard_interrupted());
    return 1;
}

static int resume(lua_State *) {
    tec_guard_resume();
    return 0;
}

/* A coroutine with the function to call at the end. It is per thread, since only the interpreter's may run
 * it. */
static thread_local lua_State *last_words;

static void say_last_words() {
    lua_State *L = last_words;
    last_words = nullptr;
    if (L)
        lua_pcall(L, 0, 0, 0);
}

static int on_close(lua_State *) {
    last_words = nullptr;
    return 0;
}

/* at_exit(f): calls f if the process exits without closing the state, as os.exit does. */
static int at_exit(lua_State *L) {
    last_words = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pushvalue(L, 1);
    lua_xmove(L, last_words, 1);
    lua_newuserdata(L, 0);
    lua_newtable(L);
    lua_pushcfunction(L, on_close);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    luaL_ref(L, LUA_REGISTRYINDEX);
    atexit(say_last_words);
    return 0;
}

int open_head(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"open", open_native},
                                         {"may_move", may_move},
                                         {"resume", resume},
                                         {"at_exit", at_exit},
                                         {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
