/* The packets of Dynamixel Protocol 2.0, against those of the maker's manual and SDK. */
#include "check.h"
#include "head/wire/dynamixel.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t at[TEC_DXL_MAX_PACKET];
    size_t size;
} bytes;

static bytes hex(const char *text) {
    bytes result = {};
    for (char *end; *text; text = end)
        result.at[result.size++] = (uint8_t)strtol(text, &end, 16);
    return result;
}

static bool packs(uint8_t id, uint8_t instruction, const char *parameters, const char *packet) {
    const bytes given = hex(parameters), expected = hex(packet);
    uint8_t actual[TEC_DXL_MAX_PACKET];
    return tec_dxl_pack(actual, id, instruction, given.at, given.size) == expected.size &&
           memcmp(actual, expected.at, expected.size) == 0;
}

/* It must be pending until its last byte, and no longer complete with any one bit flipped. */
static tec_dxl_status parsed(const char *packet) {
    bytes given = hex(packet);
    tec_dxl_status status = {};
    size_t used;
    for (size_t i = 0; i < given.size; i++) {
        EXPECT(tec_dxl_parse(given.at, i, &used, &status) == TEC_REPLY_PENDING);
        for (int bit = 0; bit < 8; bit++) {
            given.at[i] ^= 1 << bit;
            EXPECT(tec_dxl_parse(given.at, given.size, &used, &status) != TEC_REPLY_COMPLETE);
            given.at[i] ^= 1 << bit;
        }
    }
    EXPECT(tec_dxl_parse(given.at, given.size, &used, &status) == TEC_REPLY_COMPLETE && used == given.size);
    return status;
}

CHECK(dynamixel_instructions) {
    EXPECT(tec_dxl_crc((const uint8_t *)"123456789", 9) == 0xFEE8);
    EXPECT(packs(1, TEC_DXL_PING, "", "FF FF FD 00 01 03 00 01 19 4E"));
    EXPECT(packs(1, TEC_DXL_READ, "84 00 04 00", "FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"));
    EXPECT(packs(1, TEC_DXL_WRITE, "74 00 00 02 00 00", "FF FF FD 00 01 09 00 03 74 00 00 02 00 00 CA 89"));
    EXPECT(packs(TEC_DXL_BROADCAST, TEC_DXL_SYNC_READ, "84 00 04 00 01 02",
                 "FF FF FD 00 FE 09 00 82 84 00 04 00 01 02 CE FA"));
    EXPECT(packs(TEC_DXL_BROADCAST, TEC_DXL_SYNC_WRITE, "74 00 04 00 01 96 00 00 00 02 AA 00 00 00",
                 "FF FF FD 00 FE 11 00 83 74 00 04 00 01 96 00 00 00 02 AA 00 00 00 82 87"));
    EXPECT(packs(1, 0x08, "", "FF FF FD 00 01 03 00 08 2F 4E"));
    EXPECT(packs(1, TEC_DXL_WRITE, "40 00 01", "FF FF FD 00 01 06 00 03 40 00 01 DB 66"));
    EXPECT(
        packs(1, TEC_DXL_WRITE, "74 00 FF FF FD FF", "FF FF FD 00 01 0A 00 03 74 00 FF FF FD FD FF 23 E5"));
}

CHECK(dynamixel_replies) {
    tec_dxl_status status = parsed("FF FF FD 00 01 07 00 55 00 06 04 26 65 5D");
    EXPECT(status.id == 1 && status.size == 3 && status.data[0] + 256 * status.data[1] == 1030 &&
           status.data[2] == 38);
    status = parsed("FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C C0");
    EXPECT(status.size == 4 && tec_dxl_number(status.data) == 166);
    status = parsed("FF FF FD 00 01 04 00 55 00 A1 0C");
    EXPECT(status.size == 0 && !status.error && !status.alert);
    status = parsed("FF FF FD 00 02 08 00 55 00 1F 08 00 00 BA BE");
    EXPECT(status.id == 2 && tec_dxl_number(status.data) == 2079);
    status = parsed("FF FF FD 00 01 09 00 55 00 FF FF FD FD FF DA 9E");
    EXPECT(status.size == 4 && tec_dxl_number(status.data) == -131073);
    status = parsed("FF FF FD 00 01 08 00 55 80 00 08 00 00 1F 84");
    EXPECT(status.alert && !status.error && tec_dxl_number(status.data) == 2048);
}

CHECK(dynamixel_reply_after_noise_an_echo_and_a_cut_reply) {
    const bytes given = hex("00 FF FF FF FD 00 01 03 00 01 19 4E FF FF FD 00 01 40 00 55 00 "
                            "FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C C0 FF");
    tec_dxl_status status;
    size_t used;
    EXPECT(tec_dxl_parse(given.at, given.size, &used, &status) == TEC_REPLY_COMPLETE);
    EXPECT(used == given.size - 1 && tec_dxl_number(status.data) == 166);
}

CHECK(dynamixel_stuffing_round_trip) {
    for (int round = 0; round < 2000; round++) {
        uint8_t body[TEC_DXL_MAX_DATA] = {}, packet[TEC_DXL_MAX_PACKET];
        for (size_t i = 1; i < sizeof body; i++)
            body[i] = tec_random_bits(random) % 2 ? 0xFF : 0xFD;
        tec_dxl_status status;
        size_t used;
        const size_t size = tec_dxl_pack(packet, 1, 0x55, body, sizeof body);
        EXPECT(tec_dxl_parse(packet, size, &used, &status) == TEC_REPLY_COMPLETE);
        EXPECT(status.size == sizeof body - 1 && memcmp(status.data, body + 1, status.size) == 0);
    }
}
