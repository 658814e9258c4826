/* tectum.core.editor: the line editor of drivers/editor. */
#include "editor/editor.h"
#include "binding.h"

#include <sys/ioctl.h>
#include <unistd.h>

static const tec_editor_driver *driver;

static void destroy(void *editor) {
    driver->close(editor);
}

static const luaL_Reg NO_METHODS[] = {{nullptr, nullptr}};
static const handle_type EDITOR = {"tectum.Editor", NO_METHODS, destroy};

/* open(history_path): the editor, and its socket. */
static int start(lua_State *L) {
    const char *history = check_text(L, 1, "editor: the history's path");
    driver = load_driver(L, "editor", "tec_editor_library");
    tec_error err;
    int socket;
    check_status(L, driver->open((tec_editor **)push_handle(L, &EDITOR), history, &socket, &err), &err);
    lua_pushinteger(L, socket);
    return 2;
}

/* size(): the columns and rows of the terminal on standard output; nothing if it is none. */
static int size(lua_State *L) {
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0)
        return 0;
    lua_pushinteger(L, window.ws_col ? window.ws_col : 80);
    lua_pushinteger(L, window.ws_row ? window.ws_row : 24);
    return 2;
}

int open_editor(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"open", start}, {"size", size}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
