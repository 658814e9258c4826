#include "fuzz/fuzz.h"
#include "head/wire/maestro.h"

/* Every batch ends by asking for the errors; some ask for both pulses first. */
static void answer(const uint8_t *request, size_t size) {
    const bool wants_pulses =
        size > 2 && (request[request[0] == 0xAA ? 2 : 0] | 0x80) == TEC_MAESTRO_GET_PULSE;
    fuzz_reply(wants_pulses ? "\x70\x17\x70\x17\0\0" : "\0\0", wants_pulses ? 6 : 2);
}

static void parse(const uint8_t *bytes, size_t size) {
    tec_maestro_batch batch = {};
    tec_maestro_add(&batch, TEC_MAESTRO_GET_ERRORS, nullptr, 0);
    for (size_t count = 1; count <= 3; count++)
        tec_maestro_answers(&batch, bytes, size, (int[3]){}, count);
}

static void vary(tec_head_setting *settings, uint8_t choice) {
    settings[0].number = choice & 1;
    settings[1].number = choice >> 1 & 1;
}

extern const tec_head_driver tec_maestro_driver;
const fuzz_target TARGET = {&tec_maestro_driver,
                            {{.key = "addressed"},
                             {.key = "crc"},
                             {"lag", 0.25, ""},
                             {"tilt.channel", 1, ""},
                             {"pan.us_per_degree", 10, ""},
                             {"pan.min_us", 992, ""},
                             {"pan.max_us", 2000, ""},
                             {"tilt.us_per_degree", 10, ""},
                             {"tilt.min_us", 992, ""},
                             {"tilt.max_us", 2000, ""}},
                            vary,
                            answer,
                            parse};
