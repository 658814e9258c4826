/* tectum.core.table */
#include "binding.h"
#include "files/draft.h"
#include "table/record.h"

#include <string.h>

static const char *check_bytes(lua_State *L, int index, size_t *size) {
    if (lua_type(L, index) != LUA_TSTRING)
        raise_type(L, index, "table: the text", "a string");
    return lua_tolstring(L, index, size);
}

/* record(text, position, separator): the cells, the next position and the lines passed; or nil and why. */
static int table_record(lua_State *L) {
    size_t size;
    const char *text = check_bytes(L, 1, &size);
    const size_t start = check_integer(L, 2, "table: the position", 1, (int64_t)size + 1) - 1;
    const char separator = *check_text(L, 3, "table: the separator");
    tec_record record;
    tec_error err;
    if (tec_read_record(&record, text + start, size - start, separator, &err) != TEC_OK) {
        lua_pushnil(L);
        lua_pushstring(L, err.message);
        return 2;
    }
    lua_createtable(L, record.count, 0);
    const char *cell = record.cells;
    for (int i = 1; i <= record.count; i++, cell += strlen(cell) + 1) {
        lua_pushstring(L, cell);
        lua_rawseti(L, -2, i);
    }
    lua_pushinteger(L, (lua_Integer)(start + record.length + 1));
    lua_pushinteger(L, record.lines);
    return 3;
}

/* save(path, text) */
static int table_save(lua_State *L) {
    const char *path = check_text(L, 1, "save: the path");
    size_t size;
    const char *text = check_bytes(L, 2, &size);
    tec_draft draft;
    tec_error err;
    check_status(L, tec_draft_begin(&draft, path, &err), &err);
    fwrite(text, 1, size, draft.file);
    check_status(L, tec_draft_finish(&draft, &err), &err);
    return 0;
}

int open_table(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"record", table_record}, {"save", table_save}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
