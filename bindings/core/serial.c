/* tectum.core.serial: a line for a driver that is written in Lua, and the list of ports. */
#include "binding.h"
#include "head/guard.h"
#include "head/link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PORTS = 128, MAX_BAUD = 20000000 };

typedef struct {
    tec_ward ward;
    tec_link *link;
    char device[256];
    size_t stop_size;
    char stop_bytes[];
} port;

static const handle_type PORT;

static void send_stop(tec_ward *ward) {
    const port *self = (port *)ward;
    if (self->link && self->stop_size > 0)
        tec_link_shout(self->link, self->stop_bytes, self->stop_size);
}

static void destroy(void *object) {
    port *self = object;
    send_stop(&self->ward);
    tec_guard_remove(&self->ward);
    tec_link_close(self->link);
    free(self);
}

static void check_line(lua_State *L, const char *device, tec_status status, const tec_error *failure) {
    if (status != TEC_OK) {
        tec_error err;
        tec_fail(&err, status, "%s: %s", device, failure->message);
        err.cause = failure->cause;
        raise_error(L, &err);
    }
}

static const char *check_bytes(lua_State *L, int index, const char *what, size_t *size) {
    if (lua_type(L, index) != LUA_TSTRING)
        raise_type(L, index, what, "a string of bytes");
    return lua_tolstring(L, index, size);
}

static int port_write(lua_State *L) {
    const port *self = check_handle(L, 1, &PORT);
    size_t size;
    const char *bytes = check_bytes(L, 2, "write: the data", &size);
    tec_error err;
    tec_guard_arm();
    check_line(L, self->device, tec_link_write(self->link, bytes, size, &err), &err);
    return 0;
}

/* read(most, deadline): what has come, as soon as anything has; "" at the deadline. */
static int port_read(lua_State *L) {
    const port *self = check_handle(L, 1, &PORT);
    char bytes[TEC_LINK_BUFFER];
    size_t size = (size_t)tec_min((int)check_integer(L, 2, "read: the count", 1, INT32_MAX), sizeof bytes);
    const double deadline = check_number(L, 3, "read: the deadline");
    tec_error err;
    check_line(L, self->device, tec_link_read(self->link, bytes, size, &size, deadline, &err), &err);
    lua_pushlstring(L, bytes, size);
    return 1;
}

static const luaL_Reg METHODS[] = {{"write", port_write}, {"read", port_read}, {nullptr, nullptr}};
static const handle_type PORT = {"tectum.Port", METHODS, destroy};

/* open(device, baud, stop_bytes) */
static int open_port(lua_State *L) {
    const tec_link_settings settings = {.device = check_text(L, 1, "serial: device"),
                                        .baud = (int)check_integer(L, 2, "serial: baud", 1, MAX_BAUD)};
    size_t stop_size;
    const char *stop_bytes = check_bytes(L, 3, "serial: stop_bytes", &stop_size);
    void **handle = push_handle(L, &PORT);
    port *self = *handle = calloc(1, sizeof *self + stop_size);
    tec_error err;
    if (!self)
        check_status(L, tec_fail(&err, TEC_ENOMEM, "serial: not enough memory"), &err);
    else {
        *self = (port){.ward = {.halt = send_stop}, .stop_size = stop_size};
        memcpy(self->stop_bytes, stop_bytes, stop_size);
        snprintf(self->device, sizeof self->device, "%s", settings.device);
        check_line(L, self->device, tec_link_open(&self->link, &settings, &err), &err);
        check_line(L, self->device, tec_guard_add(&self->ward, &err), &err);
    }
    return 1;
}

/* Copies of the ports, so that nothing of libserialport's is held while Lua allocates. */
typedef struct {
    int count;
    struct {
        char name[64], description[128], serial[64];
        int vendor, product;
    } ports[MAX_PORTS];
} listing;

static void add_port(void *context, const tec_port *found) {
    listing *list = context;
    if (list->count < MAX_PORTS) {
        auto copy = &list->ports[list->count++];
        snprintf(copy->name, sizeof copy->name, "%s", found->name);
        snprintf(copy->description, sizeof copy->description, "%s", found->description ?: "");
        snprintf(copy->serial, sizeof copy->serial, "%s", found->serial ?: "");
        copy->vendor = found->vendor;
        copy->product = found->product;
    }
}

/* ports(): { { name, description, and on USB vendor, product, serial }, ... } */
static int list_ports(lua_State *L) {
    listing list = {};
    tec_list_ports(add_port, &list);
    lua_newtable(L);
    for (int i = 0; i < list.count; i++) {
        lua_newtable(L);
        set_text(L, "name", list.ports[i].name);
        set_text(L, "description", list.ports[i].description);
        if (list.ports[i].vendor >= 0) {
            set_integer(L, "vendor", list.ports[i].vendor);
            set_integer(L, "product", list.ports[i].product);
            set_text(L, "serial", list.ports[i].serial);
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int open_serial(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"open", open_port}, {"ports", list_ports}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
