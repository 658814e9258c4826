#include "fuzz/fuzz.h"
#include "head/wire/dynamixel.h"

#include <assert.h>
#include <string.h>

enum { ID = 4, INSTRUCTION = 7, ADDRESS = 8, LENGTH = 10, IDS = 12, STATUS = 0x55 };

static void reply(uint8_t id, int address, int size) {
    /* An XM430 in the middle of its travel, with its torque on. A ping reads the first three. */
    static const uint8_t REGISTERS[256] = {0x06, 0x04,     [11] = 3, [48] = 0xFF,
                                           0x0F, [64] = 1, [68] = 2, [133] = 8};
    uint8_t parameters[TEC_DXL_MAX_DATA] = {}, packet[TEC_DXL_MAX_PACKET];
    memcpy(parameters + 1, REGISTERS + address, size);
    fuzz_alter(parameters, size + 1);
    fuzz_reply(packet, tec_dxl_pack(packet, id, STATUS, parameters, size + 1));
}

static void answer(const uint8_t *request, size_t size) {
    if (request[INSTRUCTION] == TEC_DXL_SYNC_READ)
        for (size_t i = IDS; i < size - 2; i++)
            reply(request[i], request[ADDRESS], request[LENGTH]);
    else if (request[INSTRUCTION] == TEC_DXL_READ)
        reply(request[ID], request[ADDRESS], request[LENGTH]);
    else if (request[ID] != TEC_DXL_BROADCAST)
        reply(request[ID], 0, request[INSTRUCTION] == TEC_DXL_PING ? 3 : 0);
}

static void parse(const uint8_t *bytes, size_t size) {
    tec_dxl_status status;
    for (size_t used; tec_dxl_parse(bytes, size, &used, &status) == TEC_REPLY_COMPLETE;
         bytes += used, size -= used)
        assert(used > 0 && used <= size && status.size <= TEC_DXL_MAX_DATA);
}

extern const tec_head_driver tec_dynamixel_driver;
const fuzz_target TARGET = {
    &tec_dynamixel_driver,
    {{"pan.id", 1, ""}, {"tilt.id", 2, ""}, {"pan.acceleration", 1000, ""}, {"tilt.acceleration", 1000, ""}},
    nullptr,
    answer,
    parse};
