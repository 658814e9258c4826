/* tectum.core.live_view: the live view's web server, which loads at the first call. */
#include "binding.h"
#include "view/view.h"

/* Shared by all Lua states: a handle's destructor has none to ask. */
static const tec_view_driver *_Atomic driver;

static const handle_type SERVER;

static tec_view *check_server(lua_State *L) {
    return check_handle(L, 1, &SERVER);
}

static int server_port(lua_State *L) {
    lua_pushinteger(L, driver->port(check_server(L)));
    return 1;
}

static int server_is_wanted(lua_State *L) {
    lua_pushboolean(L, driver->is_wanted(check_server(L)));
    return 1;
}

/* server:publish{ name = image or text, ... } */
static int server_publish(lua_State *L) {
    if (!lua_istable(L, 2))
        raise_type(L, 2, "publish: the parts", "a table");
    tec_view_part parts[TEC_VIEW_MAX_PARTS];
    int count = 0;
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
        if (count == TEC_VIEW_MAX_PARTS)
            raise_usage(L, "publish: there may be up to %d parts", TEC_VIEW_MAX_PARTS);
        const int value = lua_gettop(L);
        tec_view_part *part = &parts[count++];
        *part = (tec_view_part){.name = check_text(L, value - 1, "publish: a name")};
        if (lua_type(L, value) == LUA_TSTRING)
            part->text = lua_tostring(L, value);
        else
            part->image = check_image(L, value, "publish: a part");
    }
    tec_error err;
    check_status(L, driver->publish(check_server(L), parts, count, &err), &err);
    return 0;
}

/* server:take_command(): its text, or nil. */
static int server_take_command(lua_State *L) {
    tec_view_message command;
    lua_pushstring(L, driver->take_command(check_server(L), &command) ? command.text : nullptr);
    return 1;
}

/* server:answer(refusal?) */
static int server_answer(lua_State *L) {
    driver->answer(check_server(L), lua_isnoneornil(L, 2) ? nullptr : luaL_checkstring(L, 2));
    return 0;
}

static void destroy(void *view) {
    driver->close(view);
}

static const luaL_Reg METHODS[] = {
    {"port", server_port},     {"is_wanted", server_is_wanted},       {"publish", server_publish},
    {"answer", server_answer}, {"take_command", server_take_command}, {nullptr, nullptr}};

static const handle_type SERVER = {"tectum.ViewServer", METHODS, destroy};

/* open(port, token) */
static int open_server(lua_State *L) {
    const int port = (int)check_integer(L, 1, "view: the port", 0, UINT16_MAX);
    const char *token = check_text(L, 2, "view: the token");
    driver = load_driver(L, "view", "tec_live_view");
    void **handle = push_handle(L, &SERVER);
    tec_view *view;
    tec_error err;
    check_status(L, driver->open(&view, port, token, &err), &err);
    *handle = view;
    return 1;
}

int open_live_view(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"open", open_server}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
