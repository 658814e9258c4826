#include "head/wire/visca.h"

#include <string.h>

enum { TERMINATOR = 0xFF, TILT_NIBBLES = 4 };

tec_visca_packet tec_visca_frame(int camera, const uint8_t *body, int size) {
    tec_visca_packet packet = {size + 2, {0x80 + camera}};
    memcpy(packet.bytes + 1, body, size);
    packet.bytes[size + 1] = TERMINATOR;
    return packet;
}

static void put_nibbles(uint8_t *bytes, int count, int value) {
    for (int i = 0; i < count; i++)
        bytes[i] = (unsigned)value >> 4 * (count - 1 - i) & 0x0F;
}

static int signed_nibbles(const uint8_t *bytes, int count) {
    int value = bytes[0] & 0x08 ? -1 : 0;
    for (int i = 0; i < count; i++)
        value = 16 * value + bytes[i];
    return value;
}

tec_visca_packet tec_visca_move(int camera, int pan_nibbles, const int speeds[2], const int counts[2]) {
    const bool one_speed = pan_nibbles == 5;
    uint8_t body[14] = {0x01, 0x06, 0x02, one_speed ? tec_min(speeds[0], speeds[1]) : speeds[0],
                        one_speed ? 0 : speeds[1]};
    put_nibbles(body + 5, pan_nibbles, counts[0]);
    put_nibbles(body + 5 + pan_nibbles, TILT_NIBBLES, counts[1]);
    return tec_visca_frame(camera, body, 5 + pan_nibbles + TILT_NIBBLES);
}

/* `packet` lacks its terminator. */
static bool interpret(const tec_visca_packet *packet, tec_visca_reply *reply) {
    if (packet->size < 2)
        return false;
    const uint8_t header = packet->bytes[0], type = packet->bytes[1];
    *reply = (tec_visca_reply){.camera = (header >> 4) - 8, .socket = type & 0x0F, .size = packet->size - 2};
    memcpy(reply->data, packet->bytes + 2, reply->size);
    if (header == 0x88)
        reply->kind = TEC_VISCA_BROADCAST;
    else if (type == 0x38 && reply->size == 0)
        reply->kind = TEC_VISCA_POWERED_UP;
    else if (type >> 4 == 4 && reply->size == 0)
        reply->kind = TEC_VISCA_ACK;
    else if (type >> 4 == 5 && reply->size == 0)
        reply->kind = TEC_VISCA_COMPLETION;
    else if (type == 0x50)
        reply->kind = TEC_VISCA_ANSWER;
    else if (type >> 4 == 6 && reply->size == 1)
        reply->kind = TEC_VISCA_ERROR;
    else
        return false;
    return true;
}

bool tec_visca_feed(tec_visca_packet *partial, uint8_t byte, tec_visca_reply *reply) {
    const bool is_header = byte == 0x88 || (byte >= 0x90 && (byte & 0x0F) == 0);
    if (is_header) {
        *partial = (tec_visca_packet){1, {byte}};
    } else if (byte == TERMINATOR || partial->size == sizeof partial->bytes - 1) {
        const bool is_reply = byte == TERMINATOR && interpret(partial, reply);
        partial->size = 0;
        return is_reply;
    } else if (partial->size > 0) {
        partial->bytes[partial->size++] = byte;
    }
    return false;
}

int tec_visca_position(const tec_visca_reply *reply, int counts[2]) {
    const int pan_nibbles = reply->size - TILT_NIBBLES;
    if (reply->kind != TEC_VISCA_ANSWER || (pan_nibbles != 4 && pan_nibbles != 5))
        return 0;
    for (int i = 0; i < reply->size; i++)
        if (reply->data[i] > 0x0F)
            return 0;
    counts[0] = signed_nibbles(reply->data, pan_nibbles);
    counts[1] = signed_nibbles(reply->data + pan_nibbles, TILT_NIBBLES);
    return pan_nibbles;
}
