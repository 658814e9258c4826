/* A serial line over TCP: serial servers and network cameras. */
#include "head/transport.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

enum { CONNECT_MS = 2000, MAX_PORT = 65535 };

typedef struct {
    int socket, claim;
} connection;

static tec_status resolve(const char *device, struct addrinfo **found, tec_error *err) {
    char host[256], port[6];
    int end = 0;
    if (sscanf(device, "tcp://[%255[^]]]:%5[0-9]%n", host, port, &end) != 2)
        sscanf(device, "tcp://%255[^][:/]:%5[0-9]%n", host, port, &end);
    if (end == 0 || device[end] || strtol(port, nullptr, 10) > MAX_PORT)
        return tec_fail(err, TEC_EINVAL, "the device must be a path or tcp://host:port");
    const int problem = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, found);
    return problem ? tec_device_fail(err, "missing", "cannot find the host: %s", gai_strerror(problem))
                   : TEC_OK;
}

/* The owner holds an abstract socket named after the address, which ends however the process does. */
static bool claim(connection *line, const struct addrinfo *address) {
    char host[64] = "", port[8] = "";
    getnameinfo(address->ai_addr, address->ai_addrlen, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "tectum %s %s", host, port);
    line->claim = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return line->claim < 0 || bind(line->claim, (struct sockaddr *)&name, sizeof name) == 0 ||
           errno != EADDRINUSE;
}

/* 0, or an errno. */
static int dial(connection *line, const struct addrinfo *address) {
    line->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (line->socket < 0 ||
        (connect(line->socket, address->ai_addr, address->ai_addrlen) && errno != EINPROGRESS))
        return errno;
    int problem = ETIMEDOUT;
    if (poll(&(struct pollfd){.fd = line->socket, .events = POLLOUT}, 1, CONNECT_MS) > 0)
        getsockopt(line->socket, SOL_SOCKET, SO_ERROR, &problem, &(socklen_t){sizeof problem});
    setsockopt(line->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return problem;
}

static void hang_up(connection *line) {
    if (line->socket >= 0) {
        /* Closing on unread input resets the connection, and the other end may then lose the last command. */
        recv(line->socket, nullptr, INT32_MAX, MSG_TRUNC);
        close(line->socket);
    }
    if (line->claim >= 0)
        close(line->claim);
    *line = (connection){-1, -1};
}

static tec_status connect_to_any(connection *line, const struct addrinfo *address, tec_error *err) {
    int problem = EHOSTUNREACH;
    for (; address; address = address->ai_next) {
        hang_up(line);
        if (!claim(line, address))
            return tec_device_fail(err, "busy", "the port is in use; close the head or program that has it");
        problem = dial(line, address);
        if (problem == 0)
            return TEC_OK;
    }
    return tec_device_fail(err, "missing", "cannot connect: %s; check the host, the port and its power",
                           strerror(problem));
}

static void tcp_close(void *self) {
    hang_up(self);
    free(self);
}

static tec_status tcp_open(void **self, int *descriptor, const tec_link_settings *settings, tec_error *err) {
    connection *line = malloc(sizeof *line);
    if (!line)
        return tec_fail(err, TEC_ENOMEM, "not enough memory");
    *line = (connection){-1, -1};
    struct addrinfo *addresses = nullptr;
    tec_status status = resolve(settings->device, &addresses, err);
    if (status == TEC_OK) {
        status = connect_to_any(line, addresses, err);
        freeaddrinfo(addresses);
    }
    if (status != TEC_OK) {
        tcp_close(line);
        return status;
    }
    *self = line;
    *descriptor = line->socket;
    return TEC_OK;
}

static ssize_t moved(ssize_t count) {
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : count;
}

static ssize_t tcp_read(void *self, void *bytes, size_t capacity) {
    const ssize_t count = recv(((connection *)self)->socket, bytes, capacity, 0);
    return count == 0 ? -1 : moved(count);
}

static ssize_t tcp_write(void *self, const void *bytes, size_t size) {
    return moved(send(((connection *)self)->socket, bytes, size, MSG_NOSIGNAL));
}

const tec_transport tec_tcp_transport = {tcp_open, tcp_read, tcp_write, tcp_close};
