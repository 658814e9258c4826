/* Dynamixel AX, RX and MX servos in Protocol 1.0. */
#include "head/protocols/servo_pair.h"

enum { MODEL = 0, MIN_POSITION = 6, MAX_POSITION = 8, MAX_TORQUE = 14, REPLY_LEVEL = 16, TORQUE_LIMIT = 34 };

static const struct {
    const char *name;
    int number;
    bool is_full_turn;
} MODELS[] = {
    {"AX-12", 12, false}, {"AX-18", 18, false}, {"RX-24F", 24, false}, {"RX-28", 28, false},
    {"RX-64", 64, false}, {"MX-28", 29, true},  {"MX-64", 310, true},  {"MX-106", 320, true},
};

static tec_status identify(int id, const uint8_t *registers, tec_servo_kind *kind, tec_error *err) {
    const int number = tec_servo_word(registers + MODEL);
    for (int i = 0; i < TEC_COUNT(MODELS); i++) {
        if (MODELS[i].number != number)
            continue;
        const bool is_full_turn = MODELS[i].is_full_turn;
        const int counts = is_full_turn ? 4096 : 1024;
        *kind = (tec_servo_kind){
            .model = MODELS[i].name,
            .scale = {.middle = counts / 2,
                      .min = tec_servo_word(registers + MIN_POSITION),
                      .max = tec_min(tec_servo_word(registers + MAX_POSITION), counts - 1),
                      .step = is_full_turn ? 360.0 / 4096 : 300.0 / 1023},
            .speed_unit = 6 * (is_full_turn ? 0.114 : 0.111), /* From revolutions a minute. */
            .top_speed = 1023,
            .answers_writes = registers[REPLY_LEVEL] >= 2,
        };
        return TEC_OK;
    }
    return tec_device_fail(
        err, "unsupported",
        "servo %d is model %d, not an AX, RX or MX; for an STS servo, use the head 'feetech'", id, number);
}

/* The limit starts as the maximum, and an alarm clears it. */
static bool is_shut_down(const uint8_t *registers) {
    return tec_servo_word(registers + TORQUE_LIMIT) == 0 && tec_servo_word(registers + MAX_TORQUE) != 0;
}

static const tec_servo_family FAMILY = {
    .last_setting = REPLY_LEVEL,
    .torque = 24,
    .position = 36,
    .moving = 46,
    .error_names = {"a wrong voltage", "a goal beyond its limits", "overheating", "a value out of range",
                    "a wrong checksum", "overload", "an unknown instruction"},
    .fault_bits = 0b0010'0101,
    .refusal_bits = 0b0100'1010,
    .resend_bits = 0b0001'0000,
    .identify = identify,
    .word = tec_servo_word,
    .move = tec_dynamixel1_move,
    .is_shut_down = is_shut_down,
};

static tec_status start(void *self, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    return tec_servo_pair_start(self, &FAMILY, setup, traits, err);
}

const tec_head_driver tec_dynamixel1_driver = {
    .name = "dynamixel1",
    .silence_hint =
        "check its power, id and baud rate (from the factory, an AX has 1000000 and an MX 57600); X servos "
        "need the head 'dynamixel'",
    .size = sizeof(tec_servo_pair),
    .start = start,
    .move = tec_servo_pair_move,
    .read = tec_servo_pair_read,
    .stop = tec_servo_pair_stop,
};
