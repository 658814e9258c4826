#include "archive.h"

#include <math.h>
#include <stdio.h>

/* While a field is open, its name and its value lie on the stack just above the table. */
typedef struct {
    tec_archive base;
    lua_State *L;
    int table;
    int position; /* Of the list's latest number, or -1 in a single number. */
} table_archive;

static lua_State *open_field(table_archive *self, const char *name, int64_t count) {
    self->position = count < 0 ? -1 : 0;
    lua_settop(self->L, self->table);
    lua_pushstring(self->L, name);
    return self->L;
}

static void write_field(tec_archive *archive, const char *name, int64_t count) {
    table_archive *self = (table_archive *)archive;
    lua_State *L = open_field(self, name, count);
    if (count >= 0) {
        lua_createtable(L, (int)count, 0);
        lua_pushvalue(L, -1);
        lua_setfield(L, self->table, name);
    }
}

static double write_number(tec_archive *archive, double value, double, double, bool whole) {
    table_archive *self = (table_archive *)archive;
    if (whole)
        lua_pushinteger(self->L, (lua_Integer)value);
    else
        lua_pushnumber(self->L, value);
    if (self->position < 0)
        lua_rawset(self->L, self->table);
    else
        lua_rawseti(self->L, -2, ++self->position);
    return value;
}

void push_state(lua_State *L, tec_learner *learner) {
    lua_newtable(L);
    table_archive archive = {{write_field, write_number}, L, lua_gettop(L), 0};
    tec_learner_archive(learner, &archive.base);
    lua_settop(L, archive.table);
}

static void read_field(tec_archive *archive, const char *name, int64_t count) {
    table_archive *self = (table_archive *)archive;
    lua_State *L = open_field(self, name, count);
    lua_getfield(L, self->table, name);
    if (lua_isnil(L, -1))
        raise_usage(L, "restore: the state has no '%s'; is it from another kind of learner?", name);
    if (count >= 0 && !lua_istable(L, -1))
        raise_type(L, self->table + 2, lua_pushfstring(L, "restore: %s", name), "a list of numbers");
    if (count >= 0 && (int64_t)lua_rawlen(L, -1) != count)
        raise_usage(L, "restore: %s has %lld numbers but needs %lld; is it from a learner of another size?",
                    name, (long long)lua_rawlen(L, -1), (long long)count);
}

[[noreturn]] static void refuse_number(const table_archive *self, double low, double high, bool whole) {
    lua_State *L = self->L;
    const int index = lua_gettop(L);
    const char *name = lua_tostring(L, self->table + 1);
    char expected[80];
    snprintf(expected, sizeof expected, "a %snumber from %g to %g", whole ? "whole " : "", low, high);
    raise_type(L, index,
               self->position < 0 ? lua_pushfstring(L, "restore: %s", name)
                                  : lua_pushfstring(L, "restore: %s[%d]", name, self->position),
               expected);
}

static double read_number(tec_archive *archive, double value, double low, double high, bool whole) {
    table_archive *self = (table_archive *)archive;
    lua_State *L = self->L;
    if (self->position >= 0)
        lua_rawgeti(L, -1, ++self->position);
    value = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    if (!(value >= low && value <= high) || (whole && value != floor(value)))
        refuse_number(self, low, high, whole);
    lua_pop(L, 1);
    return value;
}

void restore_state(lua_State *L, int index, tec_learner *learner) {
    if (!lua_istable(L, index))
        raise_type(L, index, "restore: the state", "a table from learner:state()");
    lua_pushvalue(L, index);
    table_archive archive = {{read_field, read_number}, L, lua_gettop(L), 0};
    tec_learner_archive(learner, &archive.base);
    lua_settop(L, archive.table - 1);
}
