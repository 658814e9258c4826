/* The modules built into the binary. tools/embed.sh writes the list. */
#ifndef TEC_MODULES_H
#define TEC_MODULES_H

#include "binding.h"

typedef struct {
    const char *name;
    lua_CFunction open; /* For a module in C. */
    const char *source; /* For a module in Lua. */
    const char *chunk_name;
} built_in_module;

/** Ends with an entry that has no name. */
extern const built_in_module BUILT_IN_MODULES[];

int open_built_in(lua_State *L, const built_in_module *module);

/** A stock interpreter that finds no file for module tectum.A.B calls luaopen_tectum_A_B in tectum.so. */
#define ENTRY_POINT(symbol, position)                                                                        \
    [[gnu::visibility("default")]] int symbol(lua_State *L) {                                                \
        return open_built_in(L, &BUILT_IN_MODULES[position]);                                                \
    }

#endif
