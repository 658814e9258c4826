/* tectum.core.interrupts: Ctrl-C at a prompt, which ends what was typed but not the program.
 *
 * The signal sets a hook that stays until `clear`, so that no pcall can swallow it. The hook raises in the
 * user's code at once. The library is left to reach a safe place and to clean up, and gets one error only if
 * it takes too long. */
#include "base/clock.h"
#include "binding.h"
#include "head/guard.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { EXIT_INCOMPLETE = 3 };
constexpr double PATIENCE_S = 0.25;
static const char LIBRARY[] = "@[tectum]/";
static const char *const NAMES[] = {"sigint", "sighup", "sigusr1", nullptr};
static const int SIGNALS[] = {SIGINT, SIGHUP, SIGUSR1};

static lua_State *_Atomic running;
static atomic_bool pending, library_raised;
static _Atomic double signalled_s;
static struct termios terminal;
static bool has_terminal;

static bool is_overdue() {
    return tec_now() - signalled_s > PATIENCE_S;
}

[[noreturn]] static void raise_interrupted(lua_State *L) {
    raise_error(L, &(tec_error){.status = TEC_ETIMEOUT, .cause = "interrupted", .message = "interrupted"});
}

static void hook(lua_State *L, lua_Debug *frame) {
    if (!pending) {
        lua_sethook(L, nullptr, 0, 0);
        return;
    }
    lua_getinfo(L, "S", frame);
    const bool in_library = strncmp(frame->source, LIBRARY, strlen(LIBRARY)) == 0 || *frame->what == 'C';
    if (!in_library || (is_overdue() && !atomic_exchange(&library_raised, true)))
        raise_interrupted(L);
}

/* No hook reaches a compiled loop or a long C call, so a second Ctrl-C ends the program. */
static void on_signal(int number) {
    if (!pending) {
        signalled_s = tec_now();
        library_raised = false;
        pending = true;
    } else if (number != SIGUSR1 && is_overdue()) {
        tec_guard_halt();
        if (has_terminal)
            tcsetattr(STDIN_FILENO, TCSANOW, &terminal);
        _exit(EXIT_INCOMPLETE);
    }
    lua_sethook(running, hook, LUA_MASKCOUNT, 1);
}

/* enter(thread?): Lua 5.4 hooks each coroutine apart, so it must be told which one runs; by default this one.
 */
static int enter(lua_State *L) {
    if (!lua_isthread(L, 1)) {
        lua_settop(L, 0);
        lua_pushthread(L);
    }
    lua_settop(L, 1);
    running = lua_tothread(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, "tectum.interruptible");
    if (pending)
        lua_sethook(running, hook, LUA_MASKCOUNT, 1);
    return 0;
}

/* catch(signal) */
static int catch_signal(lua_State *L) {
    const int number = SIGNALS[check_choice(L, 1, "catch: the signal", NAMES)];
    enter(L);
    has_terminal = has_terminal || tcgetattr(STDIN_FILENO, &terminal) == 0;
    sigaction(number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, nullptr);
    tec_guard_arm();
    return 0;
}

/* ignore(signal) */
static int ignore_signal(lua_State *L) {
    signal(SIGNALS[check_choice(L, 1, "ignore: the signal", NAMES)], SIG_IGN);
    return 0;
}

/* check(): raises if a signal has come. */
static int check(lua_State *L) {
    if (pending) {
        library_raised = true;
        raise_interrupted(L);
    }
    return 0;
}

/* clear(): whether a signal had come. */
static int clear(lua_State *L) {
    lua_pushboolean(L, atomic_exchange(&pending, false));
    return 1;
}

int open_interrupts(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"enter", enter}, {"catch", catch_signal}, {"ignore", ignore_signal},
                                         {"check", check}, {"clear", clear},        {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
