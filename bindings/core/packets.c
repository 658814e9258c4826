/* tectum.core.packets: Unix sockets that keep messages apart, which luv lacks. Each is a descriptor.
 * Nothing here blocks but `wait`, and a peer that has gone raises no signal. */
#include "binding.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { FLAGS = SOCK_CLOEXEC | SOCK_NONBLOCK };

static int check_socket(lua_State *L) {
    return (int)check_integer(L, 1, "the descriptor", 0, INT_MAX);
}

static struct sockaddr_un check_address(lua_State *L) {
    const char *path = check_text(L, 1, "the socket's path");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path)
        raise_usage(L, "the socket's path '%s' is too long; set TMPDIR to a shorter one", path);
    memcpy(address.sun_path, path, strlen(path));
    return address;
}

/* Returns nil, the reason, and whether nobody listens there. */
static int fail(lua_State *L, int descriptor) {
    const int problem = errno;
    close(descriptor);
    lua_pushnil(L);
    lua_pushstring(L, strerror(problem));
    lua_pushboolean(L, problem == ECONNREFUSED);
    return 3;
}

/* listen(path) */
static int listen_at(lua_State *L) {
    const struct sockaddr_un address = check_address(L);
    const int descriptor = socket(AF_UNIX, SOCK_SEQPACKET | FLAGS, 0);
    if (descriptor < 0 || bind(descriptor, (const struct sockaddr *)&address, sizeof address) != 0 ||
        listen(descriptor, SOMAXCONN) != 0)
        return fail(L, descriptor);
    lua_pushinteger(L, descriptor);
    return 1;
}

/* connect(path): the socket, and the process that listens. */
static int connect_to(lua_State *L) {
    const struct sockaddr_un address = check_address(L);
    const int descriptor = socket(AF_UNIX, SOCK_SEQPACKET | FLAGS, 0);
    struct ucred peer;
    if (descriptor < 0 || connect(descriptor, (const struct sockaddr *)&address, sizeof address) != 0 ||
        getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return fail(L, descriptor);
    lua_pushinteger(L, descriptor);
    lua_pushinteger(L, peer.pid);
    return 2;
}

/* accept(socket): nothing if nobody is waiting. */
static int accept_one(lua_State *L) {
    const int descriptor = accept4(check_socket(L), nullptr, nullptr, FLAGS);
    lua_pushinteger(L, descriptor);
    return descriptor >= 0;
}

/* send(socket, text): false if there is no room yet. What is sent to a peer that has gone is dropped. */
static int send_packet(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 2, &size);
    lua_pushboolean(L,
                    send(check_socket(L), text, size, MSG_NOSIGNAL | MSG_DONTWAIT) >= 0 || errno != EAGAIN);
    return 1;
}

/* wait(descriptor, milliseconds): whether a read would return at once. A signal ends the wait. */
static int wait_for(lua_State *L) {
    struct pollfd source = {.fd = check_socket(L), .events = POLLIN};
    lua_pushboolean(L, poll(&source, 1, (int)check_integer(L, 2, "wait: milliseconds", 0, INT_MAX)) > 0);
    return 1;
}

int open_packets(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"listen", listen_at},  {"connect", connect_to},
                                         {"accept", accept_one}, {"send", send_packet},
                                         {"wait", wait_for},     {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
