/* The bytes are from Pololu's guide, or follow from its rules. */
#include "head/wire/maestro.h"
#include "vectors.h"

static bool sets_as(tec_maestro_batch batch, uint8_t command, uint8_t channel, int value, const char *text) {
    tec_maestro_set(&batch, command, channel, value);
    return spells(batch.bytes, batch.size, text);
}

CHECK(maestro_commands_match_the_guide) {
    const tec_maestro_batch addressed = {.addressed = true, .address = 12}, with_crc = {.with_crc = true};
    tec_maestro_batch plain = {};
    EXPECT(sets_as(plain, TEC_MAESTRO_SET_TARGET, 2, 6000, "84 02 70 2E"));
    EXPECT(sets_as(plain, TEC_MAESTRO_SET_SPEED, 5, 140, "87 05 0C 01"));
    EXPECT(sets_as(addressed, TEC_MAESTRO_SET_TARGET, 2, 6000, "AA 0C 04 02 70 2E"));
    EXPECT(sets_as(with_crc, TEC_MAESTRO_SET_TARGET, 2, 6000, "84 02 70 2E 18"));
    tec_maestro_add(&plain, 0x9F, (uint8_t[]){2, 3, 0, 0, 6000 % 128, 6000 / 128}, 6);
    EXPECT(spells(plain.bytes, plain.size, "9F 02 03 00 00 70 2E"));
}

static int answers(const char *text, int *pulse) {
    tec_maestro_batch batch = {};
    tec_maestro_add(&batch, TEC_MAESTRO_GET_PULSE, (uint8_t[]){2}, 1);
    const vector given = hex(text);
    *pulse = 0;
    return tec_maestro_answers(&batch, given.bytes, given.size, pulse, 1);
}

CHECK(maestro_answers_are_told_by_their_size_past_any_echo) {
    int pulse;
    EXPECT(answers("70 17", &pulse) == 0 && pulse == 6000);
    EXPECT(answers("90 02 70 17", &pulse) == 0 && pulse == 6000);
    EXPECT(answers("70", &pulse) < 0 && answers("90 02", &pulse) < 0 && answers("70 17 00", &pulse) > 0);
}
