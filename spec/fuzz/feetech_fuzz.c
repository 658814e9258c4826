#include "fuzz/servo_line.h"

static void answer(const uint8_t *request, size_t size) {
    /* An STS3215 in the middle of its travel, with its torque on. */
    static const uint8_t REGISTERS[128] = {[3] = 0x09, 0x03,      [8] = 1,  [11] = 0xFF,
                                           0x0F,       [18] = 12, [40] = 1, [57] = 8};
    answer_from(REGISTERS, request, size);
}

extern const tec_head_driver tec_feetech_driver;
const fuzz_target TARGET = {
    &tec_feetech_driver, {{"pan.id", 1, ""}, {"tilt.id", 2, ""}}, nullptr, answer, parse};
