/* What the Dynamixel 1.0 and Feetech targets share. */
#ifndef TEC_FUZZ_SERVO_LINE_H
#define TEC_FUZZ_SERVO_LINE_H

#include "fuzz/fuzz.h"
#include "head/wire/servo.h"

#include <assert.h>
#include <string.h>

static inline void answer_from(const uint8_t registers[128], const uint8_t *request, size_t size) {
    tec_servo_packet packet;
    for (size_t end; (end = tec_servo_decode(request, size, &packet)); request += end, size -= end) {
        tec_servo_packet reply = {.id = packet.id,
                                  .size = packet.code == TEC_SERVO_READ ? packet.data[1] : 0};
        memcpy(reply.data, registers + packet.data[0], reply.size);
        fuzz_alter(&reply.code, 1);
        fuzz_alter(reply.data, reply.size);
        uint8_t bytes[TEC_SERVO_DATA + TEC_SERVO_FRAMING];
        fuzz_reply(bytes, tec_servo_encode(&reply, bytes));
    }
}

/* Whatever is decoded encodes to the same bytes. */
static inline void parse(const uint8_t *bytes, size_t size) {
    tec_servo_packet packet;
    for (size_t end; (end = tec_servo_decode(bytes, size, &packet)); bytes += end, size -= end) {
        uint8_t again[TEC_SERVO_DATA + TEC_SERVO_FRAMING];
        const size_t length = tec_servo_encode(&packet, again);
        assert(end <= size && length <= end && memcmp(bytes + end - length, again, length) == 0);
    }
}

#endif
