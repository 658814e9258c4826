/* The bytes are from Robotis's manual of Protocol 1.0, and from its and Feetech's SDKs. */
#include "head/wire/servo.h"
#include "vectors.h"

static bool encodes_as(tec_servo_packet packet, const char *text) {
    uint8_t bytes[TEC_SERVO_DATA + TEC_SERVO_FRAMING];
    return spells(bytes, tec_servo_encode(&packet, bytes), text);
}

static tec_servo_packet decoded(const char *text) {
    const vector given = hex(text);
    tec_servo_packet packet = {};
    EXPECT(tec_servo_decode(given.bytes, given.size - 1, &packet) == 0);
    EXPECT(tec_servo_decode(given.bytes, given.size, &packet) == given.size && packet.id == 1);
    return packet;
}

CHECK(servo_requests_match_the_makers) {
    EXPECT(encodes_as((tec_servo_packet){1, TEC_SERVO_PING, 0, {}}, "FF FF 01 02 01 FB"));
    EXPECT(encodes_as((tec_servo_packet){1, TEC_SERVO_READ, 2, {43, 1}}, "FF FF 01 04 02 2B 01 CC"));
    EXPECT(encodes_as((tec_servo_packet){0xFE, 0x83, 12, {30, 4, 0, 0x10, 0, 0x50, 1, 1, 0x20, 2, 0x60, 3}},
                      "FF FF FE 0E 83 1E 04 00 10 00 50 01 01 20 02 60 03 67"));
    EXPECT(encodes_as((tec_servo_packet){1, TEC_SERVO_WRITE, 3, {30, 0, 2}}, "FF FF 01 05 03 1E 00 02 D6"));
    EXPECT(encodes_as((tec_servo_packet){1, TEC_SERVO_READ, 2, {36, 2}}, "FF FF 01 04 02 24 02 D2"));
    EXPECT(encodes_as((tec_servo_packet){1, TEC_SERVO_READ, 2, {56, 2}}, "FF FF 01 04 02 38 02 BE"));
    EXPECT(encodes_as((tec_servo_packet){0xFE, 0x82, 4, {56, 2, 1, 2}}, "FF FF FE 06 82 38 02 01 02 3C"));
    EXPECT(encodes_as(tec_feetech_move(1, 2048, 1000, 50), "FF FF 01 0A 03 29 32 00 08 00 00 E8 03 A3"));
    const tec_servo_packet move =
        tec_dynamixel1_move(1, 0x220, 0x360); /* Servo 1's part of the sync write. */
    EXPECT(move.code == TEC_SERVO_WRITE && spells(move.data, move.size, "1E 20 02 60 03"));
}

CHECK(servo_replies_match_the_makers) {
    EXPECT(decoded("FF FF 01 02 00 FC").code == 0);
    EXPECT(decoded("FF FF 01 02 24 D8").code == (1 << 5 | 1 << 2));
    const tec_servo_packet temperature = decoded("FF FF 01 03 00 20 DB");
    EXPECT(temperature.size == 1 && temperature.data[0] == 32);
    const tec_servo_packet position = decoded("FF FF 01 04 00 05 80 75");
    EXPECT(position.size == 2 && tec_feetech_word(position.data) == -5);
}

CHECK(servo_replies_are_found_past_false_starts) {
    const tec_servo_packet packet = decoded("FF FF 01 20 FF FF FF 01 04 00 FF FF FC");
    EXPECT(tec_servo_word(packet.data) == 0xFFFF);
}

CHECK(servo_replies_with_any_bit_flipped_are_refused) {
    for (int bit = 0; bit < 64; bit++) {
        vector reply = hex("FF FF 01 04 00 05 80 75");
        reply.bytes[bit / 8] ^= 1 << bit % 8;
        EXPECT(tec_servo_decode(reply.bytes, reply.size, &(tec_servo_packet){}) == 0);
    }
}
