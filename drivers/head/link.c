/* Deadlines, hang-ups and retries, the same on every transport. */
#include "head/transport.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr double BITS_A_BYTE = 10;
constexpr double SLICE_S = 0.02;
constexpr double DRAIN_LIMIT_S = 2;

struct tec_link {
    const tec_transport *transport;
    void *self;
    int descriptor;
    tec_link_settings settings;
    double quiet_s; /* After a failed attempt: how long a reply to it may still be on its way. */
    size_t held;
    uint8_t input[TEC_LINK_BUFFER];
};

bool tec_caused_by(const tec_error *err, const char *cause) {
    return err->cause && strcmp(err->cause, cause) == 0;
}

tec_status tec_link_open(tec_link **link, const tec_link_settings *settings, tec_error *err) {
    tec_link *opened = calloc(1, sizeof *opened);
    if (!opened)
        return tec_fail(err, TEC_ENOMEM, "not enough memory");
    opened->settings = *settings;
    opened->transport = strstr(settings->device, "://") ? &tec_tcp_transport : &tec_serial_transport;
    if (opened->transport->open(&opened->self, &opened->descriptor, settings, err) != TEC_OK) {
        free(opened);
        return err->status;
    }
    *link = opened;
    return TEC_OK;
}

void tec_link_close(tec_link *link) {
    if (link)
        link->transport->close(link->self);
    free(link);
}

static double wire_s(const tec_link *link, size_t bytes) {
    return BITS_A_BYTE * (double)bytes / link->settings.baud;
}

double tec_link_deadline(const tec_link *link, size_t bytes) {
    return tec_now() + wire_s(link, bytes) + link->settings.timeout_s;
}

static tec_status hung_up(tec_error *err) {
    return tec_device_fail(err, "hangup", "the line hung up (unplugged or disconnected); check its cable");
}

static tec_status check_cancel(const tec_link *link, tec_error *err) {
    const bool cancelled = link->settings.cancel && *link->settings.cancel;
    return cancelled ? tec_device_fail(err, "interrupted", "interrupted") : TEC_OK;
}

/* Waits for a slice of the time to the deadline. True if the other end is gone. */
static bool await(const tec_link *link, short events, double deadline) {
    struct pollfd watch = {.fd = link->descriptor, .events = events};
    const struct timespec slice = {.tv_nsec = (long)(1e9 * tec_clamp(deadline - tec_now(), 0, SLICE_S))};
    return ppoll(&watch, 1, &slice, nullptr) > 0 && (watch.revents & (POLLHUP | POLLERR | POLLNVAL));
}

tec_status tec_link_write(tec_link *link, const void *bytes, size_t size, tec_error *err) {
    const double deadline = tec_link_deadline(link, size) + DRAIN_LIMIT_S;
    for (size_t sent = 0; sent < size;) {
        const bool is_gone = await(link, POLLOUT, deadline);
        const ssize_t count = link->transport->write(link->self, (const uint8_t *)bytes + sent, size - sent);
        if (is_gone || count < 0)
            return hung_up(err);
        sent += (size_t)count;
        if (sent < size && tec_now() > deadline)
            return tec_device_fail(err, "silent", "the line takes no more bytes; check its other end");
    }
    return TEC_OK;
}

void tec_link_shout(tec_link *link, const void *bytes, size_t size) {
    link->transport->write(link->self, bytes, size);
}

tec_status tec_link_read(tec_link *link, void *bytes, size_t capacity, size_t *size, double deadline,
                         tec_error *err) {
    const double due = tec_link_deadline(link, 0); /* A reply on its way must not collide with a stop. */
    for (*size = 0;;) {
        const double now = tec_now();
        const bool is_gone = await(link, POLLIN, deadline);
        const ssize_t count = link->transport->read(link->self, bytes, capacity);
        if (count < 0 || (count == 0 && is_gone))
            return hung_up(err);
        *size = (size_t)count;
        if (count > 0 || now >= deadline)
            return TEC_OK;
        if (now > due && check_cancel(link, err) != TEC_OK)
            return err->status;
    }
}

tec_status tec_link_drain(tec_link *link, double quiet_s, tec_error *err) {
    const double limit = tec_now() + quiet_s + DRAIN_LIMIT_S;
    link->held = 0;
    for (size_t size = 1; size > 0;) {
        if (tec_link_read(link, link->input, sizeof link->input, &size, tec_now() + quiet_s, err))
            return err->status;
        if (size > 0 && tec_now() > limit)
            return tec_device_fail(err, "garbled", "it sends without end; check that this is the right port");
    }
    return TEC_OK;
}

/* ---- Requests and replies ---- */

static tec_reply_state offer_input(tec_link *link, const tec_exchange *exchange) {
    size_t used = 0;
    const tec_reply_state state = exchange->take(exchange->context, link->input, link->held, &used);
    used = used < link->held ? used : link->held;
    link->held -= used;
    memmove(link->input, link->input + used, link->held);
    return link->held == sizeof link->input && state == TEC_REPLY_PENDING ? TEC_REPLY_DAMAGED : state;
}

/* Sets `*heard` if anything came but the request's own echo. */
static tec_status collect(tec_link *link, const tec_exchange *exchange, double deadline,
                          tec_reply_state *state, bool *heard, tec_error *err) {
    const uint8_t *request = exchange->request;
    size_t count = 0, size = 1;
    for (bool is_late = false; *state == TEC_REPLY_PENDING && size > 0 && !is_late;) {
        uint8_t *fresh = link->input + link->held;
        is_late = tec_now() > deadline;
        if (tec_link_read(link, fresh, sizeof link->input - link->held, &size, deadline, err) != TEC_OK)
            return err->status;
        for (size_t i = 0; i < size; i++, count++)
            *heard = *heard || count >= exchange->request_size || fresh[i] != request[count];
        link->held += size;
        if (size > 0)
            *state = offer_input(link, exchange);
    }
    return TEC_OK;
}

static tec_status clear_input(tec_link *link, const tec_exchange *exchange, tec_error *err) {
    const bool keeps = exchange->keeps_input && link->quiet_s == 0 && link->held < sizeof link->input;
    if (!keeps && tec_link_drain(link, link->quiet_s, err) != TEC_OK)
        return err->status;
    link->quiet_s = 0;
    return TEC_OK;
}

tec_status tec_link_ask(tec_link *link, const tec_exchange *exchange, tec_error *err) {
    const int attempts = exchange->once ? 1 : TEC_LINK_ATTEMPTS;
    const double timeout_s = link->settings.timeout_s;
    const double least_s = wire_s(link, exchange->request_size + exchange->reply_size);
    bool heard = false;
    if (check_cancel(link, err) || clear_input(link, exchange, err))
        return err->status;
    for (int attempt = 1; attempt <= attempts; attempt++) {
        const double wait_s = least_s + attempt * timeout_s;
        tec_reply_state state = TEC_REPLY_PENDING;
        if (tec_link_write(link, exchange->request, exchange->request_size, err) ||
            collect(link, exchange, tec_now() + wait_s + exchange->extra_s, &state, &heard, err))
            return err->status;
        if (state == TEC_REPLY_COMPLETE)
            return TEC_OK;
        link->quiet_s = fmax(link->quiet_s, state == TEC_REPLY_DAMAGED ? timeout_s : 1.5 * wait_s);
        if (tec_link_drain(link, state == TEC_REPLY_DAMAGED ? least_s + timeout_s / 4 : 0, err) ||
            check_cancel(link, err))
            return err->status;
    }
    link->quiet_s = timeout_s; /* The line has had its time, and a stop may be next. */
    if (heard)
        return tec_device_fail(err, "garbled",
                               "only garbled replies from %s at %d baud; check the baud rate, the supply "
                               "voltage and the firmware, and that no two devices share an id",
                               exchange->who, link->settings.baud);
    return tec_device_fail(err, "silent", "no reply from %s at %d baud", exchange->who, link->settings.baud);
}
