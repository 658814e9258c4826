#include "fuzz/fuzz.h"
#include "head/wire/ptu.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static void answer(const uint8_t *request, size_t size) {
    static const char *const QUERIES[] = {['R'] = "* 185.1428 seconds arc\r\n",
                                          ['N'] = "* -3090\r\n",
                                          ['X'] = "* 3090\r\n",
                                          ['L'] = "* 31\r\n",
                                          ['U'] = "* 2902\r\n",
                                          ['P'] = "* 22\r\n",
                                          ['O'] = "* 22\r\n",
                                          ['Z'] = nullptr};
    const bool is_query = size == 3 && (request[0] == 'P' || request[0] == 'T');
    const char *reply = is_query ? QUERIES[request[1]] : request[0] == 'R' ? "!T!T!P!P*" : "*\r\n";
    fuzz_reply(reply, strlen(reply));
}

static void parse(const uint8_t *bytes, size_t size) {
    tec_ptu_parser parser = {};
    tec_ptu_reply reply;
    for (size_t i = 0; i < size; i++)
        if (tec_ptu_feed(&parser, bytes[i], &reply))
            assert(!reply.has_value || fabs(reply.value) < 1e8);
}

static void vary(tec_head_setting *settings, uint8_t choice) {
    settings[0].number = choice & 1;
}

extern const tec_head_driver tec_ptu_driver;
const fuzz_target TARGET = {&tec_ptu_driver, {{.key = "reset"}}, vary, answer, parse};
