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

#endif
