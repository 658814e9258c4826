#include "head/protocols/servo_bus.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    tec_servo_port *port;
    tec_servo_packet requests[2], reply;
    int request_count, reply_size;
    const uint8_t *expected; /* What the reply should hold, if that is known. */
    bool once;
} transaction;

static bool is_echo(const transaction *t, const tec_servo_packet *packet) {
    for (const tec_servo_packet *sent = t->requests; sent < t->requests + t->request_count; sent++)
        if (sent->code == packet->code && sent->size == packet->size &&
            !memcmp(sent->data, packet->data, sent->size))
            return true;
    return false;
}

static tec_reply_state take_reply(void *context, const uint8_t *bytes, size_t size, size_t *used) {
    transaction *t = context;
    const tec_servo_packet *reply = &t->reply;
    for (size_t end; (end = tec_servo_decode(bytes + *used, size - *used, &t->reply));) {
        *used += end;
        if (reply->id != t->port->id || is_echo(t, reply))
            continue;
        if (reply->code & t->port->resend_bits)
            return TEC_REPLY_DAMAGED;
        if (reply->size != t->reply_size)
            continue;
        const bool was_lost =
            t->expected && !reply->code && memcmp(reply->data, t->expected, reply->size) != 0;
        return was_lost ? TEC_REPLY_DAMAGED : TEC_REPLY_COMPLETE;
    }
    return TEC_REPLY_PENDING;
}

static tec_status carry_out(transaction *t, tec_error *err) {
    uint8_t bytes[2 * (TEC_SERVO_DATA + TEC_SERVO_FRAMING)];
    char who[16];
    snprintf(who, sizeof who, "servo %d", t->port->id);
    tec_exchange exchange = {.who = who,
                             .request = bytes,
                             .reply_size = t->reply_size + TEC_SERVO_FRAMING,
                             .once = t->once,
                             .take = take_reply,
                             .context = t};
    for (int i = 0; i < t->request_count; i++)
        exchange.request_size += tec_servo_encode(&t->requests[i], bytes + exchange.request_size);
    if (tec_link_ask(t->port->link, &exchange, err))
        return err->status;
    t->port->errors = t->reply.code;
    return TEC_OK;
}

static void add_read(transaction *t, int first, int size) {
    t->requests[t->request_count++] = (tec_servo_packet){t->port->id, TEC_SERVO_READ, 2, {first, size}};
    t->reply_size = size;
}

tec_status tec_servo_read(tec_servo_port *port, int first, int last, uint8_t *registers, tec_error *err) {
    transaction t = {.port = port};
    add_read(&t, first, last - first + 1);
    if (carry_out(&t, err))
        return err->status;
    memcpy(registers + first, t.reply.data, t.reply_size);
    return TEC_OK;
}

tec_status tec_servo_write(tec_servo_port *port, tec_servo_packet request, tec_error *err) {
    transaction t = {.port = port, .requests = {request}, .request_count = 1};
    if (!port->answers_writes) {
        add_read(&t, request.data[0], request.size - 1);
        t.expected = request.data + 1;
    }
    return carry_out(&t, err);
}

bool tec_servo_answers_ping(tec_servo_port *port) {
    transaction t = {
        .port = port, .requests = {{port->id, TEC_SERVO_PING, 0, {}}}, .request_count = 1, .once = true};
    return carry_out(&t, &(tec_error){}) == TEC_OK;
}
