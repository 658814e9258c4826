#include "fuzz/servo_line.h"

static void answer(const uint8_t *request, size_t size) {
    /* An AX-12 in the middle of its travel, with its torque on. */
    static const uint8_t REGISTERS[128] = {[0] = 12, [8] = 0xFF, 0x03,     [15] = 3,
                                           2,        [24] = 1,   [35] = 3, [37] = 2};
    answer_from(REGISTERS, request, size);
}

extern const tec_head_driver tec_dynamixel1_driver;
const fuzz_target TARGET = {
    &tec_dynamixel1_driver, {{"pan.id", 1, ""}, {"tilt.id", 2, ""}}, nullptr, answer, parse};
