/* tectum.core.process: what runs and their workers need, and luv lacks. */
#include "binding.h"
#include "modules.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static int check_descriptor(lua_State *L, int index) {
    return (int)check_integer(L, index, "the descriptor", 0, INT_MAX);
}

/* Applies `command` to the bytes that the arguments (descriptor, first, count) name; a count of 0 is all the
 * rest. Such a lock ends when its descriptor is closed, however the process ends. */
static bool lock_bytes(lua_State *L, int command, struct flock *range) {
    *range = (struct flock){.l_type = F_WRLCK,
                            .l_whence = SEEK_SET,
                            .l_start = check_integer(L, 2, "lock: the first byte", 0, INT_MAX),
                            .l_len = check_integer(L, 3, "lock: the count", 0, INT_MAX)};
    if (fcntl(check_descriptor(L, 1), command, range) == 0)
        return true;
    if (errno == EAGAIN || errno == EACCES)
        return false;
    tec_error err;
    tec_fail(&err, TEC_EIO, "cannot lock the run folder: %s; put it on a file system with locks",
             strerror(errno));
    raise_error(L, &err);
}

/* try_lock(descriptor, first, count): false if another has any of them. */
static int try_lock(lua_State *L) {
    struct flock range;
    lua_pushboolean(L, lock_bytes(L, F_OFD_SETLK, &range));
    return 1;
}

/* is_locked(descriptor, first, count) */
static int is_locked(lua_State *L) {
    struct flock range;
    lua_pushboolean(L, lock_bytes(L, F_OFD_GETLK, &range) && range.l_type != F_UNLCK);
    return 1;
}

/* serve_parent(descriptor): this process dies with its parent, and keeps their line from its own children. */
static int serve_parent(lua_State *L) {
    fcntl(check_descriptor(L, 1), F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return 0;
}

/* move_descriptor(from, to) */
static int move_descriptor(lua_State *L) {
    const int from = check_descriptor(L, 1), to = check_descriptor(L, 2);
    fflush(nullptr);
    dup2(from, to);
    close(from);
    return 0;
}

/* has_read_input(): standard input gets its buffer at the first read. */
static int has_read_input(lua_State *L) {
    lua_pushboolean(L, __fbufsize(stdin) > 0);
    return 1;
}

static int append_call(lua_State *L) {
    const int count = lua_gettop(L);
    lua_createtable(L, count, 1);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(L, i);
        lua_rawseti(L, -2, i);
    }
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_setfield(L, -2, "tag");
    lua_rawseti(L, lua_upvalueindex(1), (int)lua_rawlen(L, lua_upvalueindex(1)) + 1);
    return 0;
}

/* mailbox(list, tag): a callback that appends { tag = tag, ... } to the list. An error inside a luv callback
 * is fatal, and Ctrl-C raises one in whatever Lua code is running; this callback runs none. */
static int mailbox(lua_State *L) {
    if (!lua_istable(L, 1))
        raise_type(L, 1, "mailbox: the list", "a table");
    lua_settop(L, 2);
    lua_pushcclosure(L, append_call, 2);
    return 1;
}

/* source(name): the text of a built-in Lua module, or nil. */
static int source(lua_State *L) {
    const char *name = check_text(L, 1, "source: the name");
    const built_in_module *module = BUILT_IN_MODULES;
    while (module->name && strcmp(module->name, name) != 0)
        module++;
    lua_pushstring(L, module->source);
    return 1;
}

int open_process(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"try_lock", try_lock},
                                         {"is_locked", is_locked},
                                         {"serve_parent", serve_parent},
                                         {"move_descriptor", move_descriptor},
                                         {"has_read_input", has_read_input},
                                         {"mailbox", mailbox},
                                         {"source", source},
                                         {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
