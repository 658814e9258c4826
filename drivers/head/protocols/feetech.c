/* Feetech STS and SMS servos. */
#include "head/protocols/servo_pair.h"

enum { MODEL = 3, REPLY_LEVEL = 8, MIN_POSITION = 9, MAX_POSITION = 11, PHASE = 18, MODE = 33 };
enum { PHASE_FINE_SPEED = 1 << 2 };

static constexpr double STEP = 360.0 / 4096;

static const struct {
    const char *name;
    int number;
} MODELS[] = {{"STS3215", 777}, {"STS3235", 2057}, {"STS3250", 2825}, {"SM8512BL", 11272}};

static const char *model_name(int number) {
    for (int i = 0; i < TEC_COUNT(MODELS); i++)
        if (MODELS[i].number == number)
            return MODELS[i].name;
    return nullptr;
}

static tec_status identify(int id, const uint8_t *registers, tec_servo_kind *kind, tec_error *err) {
    const int number = tec_servo_word(registers + MODEL);
    if (!model_name(number))
        return tec_device_fail(
            err, "unsupported",
            "servo %d is model %d, not an STS3215, STS3235, STS3250 or SM8512BL; SCS servos do "
            "not work, and an AX or MX needs the head 'dynamixel1'",
            id, number);
    if (registers[MODE] != 0)
        return tec_device_fail(err, "unsupported",
                               "servo %d is in mode %d; put it in position mode (0) with its maker's tool",
                               id, registers[MODE]);
    const int counts_a_second = registers[PHASE] & PHASE_FINE_SPEED ? 1 : 50;
    *kind = (tec_servo_kind){
        .model = model_name(number),
        .scale = {.middle = 2048,
                  .min = tec_servo_word(registers + MIN_POSITION),
                  .max = tec_min(tec_servo_word(registers + MAX_POSITION), 4095),
                  .step = STEP},
        .speed_unit = counts_a_second * STEP,
        .top_speed = 0x7FFF / counts_a_second,
        .answers_writes = registers[REPLY_LEVEL] != 0,
    };
    return TEC_OK;
}

static tec_servo_packet move_with_full_acceleration(uint8_t id, int goal, int speed) {
    return tec_feetech_move(id, goal, speed, 0);
}

static const tec_servo_family FAMILY = {
    .last_setting = MODE,
    .torque = 40,
    .position = 56,
    .moving = 66,
    .error_names = {"a wrong voltage", "a failed angle sensor", "overheating", "too much current", nullptr,
                    "overload"},
    .fault_bits = 0b0010'1111,
    .identify = identify,
    .word = tec_feetech_word,
    .move = move_with_full_acceleration,
};

static tec_status start(void *self, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err) {
    return tec_servo_pair_start(self, &FAMILY, setup, traits, err);
}

const tec_head_driver tec_feetech_driver = {
    .name = "feetech",
    .silence_hint =
        "check its power, id and baud rate (from the factory, every STS servo has id 1 and 1000000)",
    .size = sizeof(tec_servo_pair),
    .start = start,
    .move = tec_servo_pair_move,
    .read = tec_servo_pair_read,
    .stop = tec_servo_pair_stop,
};
