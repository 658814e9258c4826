#include "head/wire/dynamixel.h"

#include <string.h>

enum { ID = 4, LENGTH = 5, BODY = 7, CRC_SIZE = 2, STATUS = 0x55, ALERT = 0x80, STUFFING = 0xFD };

static const uint8_t HEADER[] = {0xFF, 0xFF, 0xFD, 0x00};

uint16_t tec_dxl_crc(const uint8_t *bytes, size_t size) {
    unsigned crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= (unsigned)bytes[i] << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc << 1 ^ (crc & 0x8000 ? 0x8005 : 0)) & 0xFFFF;
    }
    return (uint16_t)crc;
}

/* Whether the body so far, which ends before `end`, ends in FF FF FD. */
static bool looks_like_header(const uint8_t *packet, size_t end) {
    return end >= BODY + 3 && memcmp(packet + end - 3, HEADER, 3) == 0;
}

static size_t get_word(const uint8_t *bytes) {
    return bytes[0] | (size_t)bytes[1] << 8;
}

static void put_word(uint8_t *bytes, size_t word) {
    bytes[0] = word & 0xFF;
    bytes[1] = word >> 8 & 0xFF;
}

size_t tec_dxl_pack(uint8_t packet[TEC_DXL_MAX_PACKET], uint8_t id, uint8_t instruction,
                    const uint8_t *parameters, size_t count) {
    memcpy(packet, HEADER, sizeof HEADER);
    packet[ID] = id;
    size_t end = BODY;
    packet[end++] = instruction;
    for (size_t i = 0; i < count; i++) {
        packet[end++] = parameters[i];
        if (looks_like_header(packet, end))
            packet[end++] = STUFFING;
    }
    put_word(packet + LENGTH, end - BODY + CRC_SIZE);
    put_word(packet + end, tec_dxl_crc(packet, end));
    return end + CRC_SIZE;
}

static bool unpack_status(const uint8_t *packet, size_t end, tec_dxl_status *status) {
    if (end < BODY + 2)
        return false;
    const uint8_t error = packet[BODY + 1];
    *status = (tec_dxl_status){.id = packet[ID], .error = error & ~ALERT, .alert = error & ALERT};
    for (size_t i = BODY + 2; i < end; i++) {
        if (packet[i] == STUFFING && looks_like_header(packet, i))
            continue;
        if (status->size == TEC_DXL_MAX_DATA)
            return false;
        status->data[status->size++] = packet[i];
    }
    return true;
}

tec_reply_state tec_dxl_parse(const uint8_t *bytes, size_t size, size_t *used, tec_dxl_status *status) {
    tec_reply_state state = TEC_REPLY_PENDING;
    *used = 0;
    for (size_t at = 0; at + BODY < size; at++) {
        const uint8_t *packet = bytes + at;
        if (memcmp(packet, HEADER, sizeof HEADER) != 0 || packet[BODY] != STATUS)
            continue;
        const size_t whole = BODY + get_word(packet + LENGTH), end = whole - CRC_SIZE;
        if (whole <= TEC_DXL_MAX_PACKET && whole > size - at) {
            state =
                TEC_REPLY_PENDING; /* Stuffing keeps headers out of packets, so look on for a whole one. */
        } else if (whole <= TEC_DXL_MAX_PACKET && get_word(packet + end) == tec_dxl_crc(packet, end) &&
                   unpack_status(packet, end, status)) {
            *used = at + whole;
            return TEC_REPLY_COMPLETE;
        } else {
            state = TEC_REPLY_DAMAGED;
        }
    }
    return state;
}

int32_t tec_dxl_number(const uint8_t bytes[4]) {
    return (int32_t)(get_word(bytes) | get_word(bytes + 2) << 16);
}
