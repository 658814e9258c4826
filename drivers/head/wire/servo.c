#include "head/wire/servo.h"

#include <string.h>

static uint8_t checksum(const uint8_t *packet) {
    unsigned sum = 0;
    for (int i = 2; i < packet[3] + 3; i++)
        sum += packet[i];
    return (uint8_t)~sum;
}

size_t tec_servo_encode(const tec_servo_packet *packet, uint8_t *bytes) {
    const uint8_t header[] = {0xFF, 0xFF, packet->id, packet->size + 2, packet->code};
    memcpy(bytes, header, sizeof header);
    memcpy(bytes + sizeof header, packet->data, packet->size);
    bytes[sizeof header + packet->size] = checksum(bytes);
    return packet->size + TEC_SERVO_FRAMING;
}

size_t tec_servo_decode(const uint8_t *bytes, size_t size, tec_servo_packet *packet) {
    for (size_t start = 0; start + TEC_SERVO_FRAMING <= size; start++) {
        const uint8_t *at = bytes + start;
        const int data_size = at[3] - 2;
        if (at[0] != 0xFF || at[1] != 0xFF || at[2] == 0xFF || data_size < 0 || data_size > TEC_SERVO_DATA)
            continue;
        const size_t end = start + data_size + TEC_SERVO_FRAMING;
        if (end > size || bytes[end - 1] != checksum(at))
            continue;
        *packet = (tec_servo_packet){.id = at[2], .code = at[4], .size = data_size};
        memcpy(packet->data, at + 5, data_size);
        return end;
    }
    return 0;
}

tec_servo_packet tec_dynamixel1_move(uint8_t id, int goal, int speed) {
    return (tec_servo_packet){id, TEC_SERVO_WRITE, 5, {30, goal & 0xFF, goal >> 8, speed & 0xFF, speed >> 8}};
}

tec_servo_packet tec_feetech_move(uint8_t id, int goal, int speed, uint8_t acceleration) {
    return (tec_servo_packet){
        id, TEC_SERVO_WRITE, 8, {41, acceleration, goal & 0xFF, goal >> 8, 0, 0, speed & 0xFF, speed >> 8}};
}
