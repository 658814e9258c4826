/* The packets that Dynamixel Protocol 1.0 and Feetech's servos share: FF FF id length code data sum. */
#ifndef TEC_WIRE_SERVO_H
#define TEC_WIRE_SERVO_H

#include "base/base.h"

enum { TEC_SERVO_PING = 0x01, TEC_SERVO_READ = 0x02, TEC_SERVO_WRITE = 0x03 };
enum { TEC_SERVO_FRAMING = 6, TEC_SERVO_DATA = 40 };

typedef struct {
    uint8_t id;
    uint8_t code; /* A request's instruction, or a reply's error bits. */
    int size;
    uint8_t data[TEC_SERVO_DATA];
} tec_servo_packet;

/** Writes, and returns the count of, `packet->size + TEC_SERVO_FRAMING` bytes. */
size_t tec_servo_encode(const tec_servo_packet *packet, uint8_t *bytes);
/** Finds the first whole packet with a good sum. Returns where it ends, or 0 if there is none. */
size_t tec_servo_decode(const uint8_t *bytes, size_t size, tec_servo_packet *packet);

static inline int tec_servo_word(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}
/** Feetech's numbers are sign and magnitude. */
static inline int tec_feetech_word(const uint8_t *bytes) {
    const int magnitude = tec_servo_word(bytes) & 0x7FFF;
    return bytes[1] & 0x80 ? -magnitude : magnitude;
}

/** Writes that set the goal and the speed at once. Neither may be negative. */
tec_servo_packet tec_dynamixel1_move(uint8_t id, int goal, int speed);
tec_servo_packet tec_feetech_move(uint8_t id, int goal, int speed, uint8_t acceleration);

#endif
