#include "fuzz/fuzz.h"
#include "head/wire/visca.h"

#include <assert.h>
#include <stdlib.h>

#define REPLY(text) fuzz_reply(text, sizeof(text) - 1)

static bool has_five_nibbles;

static void answer(const uint8_t *request, size_t size) {
    if (request[0] == 0x88) {
        fuzz_reply(request, size);
    } else if (request[1] == 0x01) {
        REPLY("\x90\x41\xFF");
        REPLY("\x90\x51\xFF");
    } else if (request[1] != 0x09) {
        REPLY("\x90\x61\x05\xFF");
    } else if (request[3] == 0x10) {
        REPLY("\x90\x50\x20\x00\xFF");
    } else if (has_five_nibbles) {
        REPLY("\x90\x50\0\0\0\0\1\0\0\0\2\xFF");
    } else {
        REPLY("\x90\x50\0\0\0\1\0\0\0\2\xFF");
    }
}

static void parse(const uint8_t *bytes, size_t size) {
    tec_visca_packet partial = {};
    tec_visca_reply reply;
    int counts[2];
    for (size_t i = 0; i < size; i++)
        if (tec_visca_feed(&partial, bytes[i], &reply) && tec_visca_position(&reply, counts))
            assert(abs(counts[0]) <= 1 << 19 && abs(counts[1]) <= 1 << 15);
}

static void vary(tec_head_setting *settings, uint8_t choice) {
    has_five_nibbles = choice & 1;
    settings[0].number = has_five_nibbles ? 5 : 4;
}

extern const tec_head_driver tec_visca_driver;
const fuzz_target TARGET = {&tec_visca_driver,
                            {{.key = "pan_nibbles"},
                             {"address", 1, ""},
                             {"pan.speed_code", 9, ""},
                             {"tilt.speed_code", 9, ""},
                             {"pan.min_count", -1440, ""},
                             {"pan.max_count", 1440, ""},
                             {"pan.counts_per_degree", -14.4, ""},
                             {"tilt.min_count", -360, ""},
                             {"tilt.max_count", 360, ""},
                             {"tilt.counts_per_degree", 14.4, ""}},
                            vary,
                            answer,
                            parse};
