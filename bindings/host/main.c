/* The `tectum` program: a Lua interpreter with the library built in. The commands are in tectum.cli. */
#include "binding.h"
#include "head/guard.h"

#include <lualib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { EXIT_INCOMPLETE = 3, GRACE_S = 3 };

static lua_State *interruptible;

static void raise_interrupted(lua_State *L, lua_Debug *) {
    lua_sethook(L, nullptr, 0, 0);
    raise_error(L, &(tec_error){.status = TEC_ETIMEOUT, .cause = "interrupted", .message = "interrupted"});
}

static void give_up(int) {
    tec_guard_halt(); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is written for handlers. */
    _exit(EXIT_INCOMPLETE);
}

/* The guard has stopped the heads by now. The script gets an error, so that recordings are closed. No hook
 * reaches a compiled loop or a long C call, so a second signal or a few seconds end the program regardless.
 */
static void interrupt(int number) {
    signal(number, give_up);
    alarm(GRACE_S);
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): Lua allows this one call from a handler. */
    lua_sethook(interruptible, raise_interrupted, LUA_MASKCOUNT, 1);
}

static void catch_signals(lua_State *L) {
    interruptible = L;
    signal(SIGALRM, give_up);
    signal(SIGTERM, interrupt);
    if (signal(SIGINT, interrupt) == SIG_IGN) /* A background job stays deaf to Ctrl-C. */
        signal(SIGINT, SIG_IGN);
}

static int run_command(lua_State *L) {
    char **argv = lua_touserdata(L, 1);
    luaL_openlibs(L);
    preload_modules(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "tectum.cli");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "main");
    lua_newtable(L);
    for (int i = 0; argv[i]; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
    catch_signals(L);
    lua_call(L, 1, 1);
    return 1;
}

int main(int, char **argv) {
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("tectum: not enough memory to start Lua\n", stderr);
        return 1;
    }
    lua_pushcfunction(L, run_command);
    lua_pushlightuserdata(L, argv);
    int status = 1;
    if (lua_pcall(L, 1, 1, 0) == 0)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "tectum: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "failed to start");
    signal(SIGINT, give_up);
    signal(SIGTERM, give_up);
    lua_close(L);
    return status;
}
