/* The bytes are from Sony's manuals or follow from their rules, but for one position that a real camera sent.
 */
#include "head/wire/visca.h"
#include "vectors.h"

static bool is(tec_visca_packet packet, const char *text) {
    return spells(packet.bytes, packet.size, text);
}

/** The one reply in the bytes. */
static tec_visca_reply reply_in(const char *text) {
    const vector given = hex(text);
    tec_visca_packet partial = {};
    tec_visca_reply reply = {};
    for (size_t i = 0; i < given.size; i++)
        EXPECT(tec_visca_feed(&partial, given.bytes[i], &reply) == (i + 1 == given.size));
    return reply;
}

static bool says(const char *text, tec_visca_kind kind, int socket, const char *data) {
    const tec_visca_reply reply = reply_in(text);
    return reply.kind == kind && reply.camera == 1 && reply.socket == socket &&
           spells(reply.data, reply.size, data);
}

static int position_in(const char *text, int counts[2]) {
    const tec_visca_reply reply = reply_in(text);
    return tec_visca_position(&reply, counts);
}

CHECK(visca_exchanges_match_the_manuals) {
    EXPECT(is(TEC_VISCA(1, 0x01, 0x04, 0x38, 0x02), "81 01 04 38 02 FF"));
    EXPECT(says("90 41 FF", TEC_VISCA_ACK, 1, "") && says("90 51 FF", TEC_VISCA_COMPLETION, 1, ""));
    EXPECT(is(TEC_VISCA(1, 0x01, 0x04, 0x38), "81 01 04 38 FF") &&
           says("90 60 02 FF", TEC_VISCA_ERROR, 0, "02"));
    EXPECT(is(TEC_VISCA(1, 0x09, 0x04, 0x38), "81 09 04 38 FF") &&
           says("90 50 02 FF", TEC_VISCA_ANSWER, 0, "02"));
    EXPECT(is(TEC_VISCA(1, 0x01, 0x04, 0x08, 0x02), "81 01 04 08 02 FF"));
    EXPECT(says("90 61 41 FF", TEC_VISCA_ERROR, 1, "41"));
    EXPECT(is(TEC_VISCA(8, 0x30, 0x01), "88 30 01 FF") &&
           reply_in("88 30 02 FF").kind == TEC_VISCA_BROADCAST);
    EXPECT(reply_in("90 38 FF").kind == TEC_VISCA_POWERED_UP);
}

CHECK(visca_moves_have_four_or_five_nibbles) {
    EXPECT(is(tec_visca_move(1, 4, (int[]){0x18, 0x14}, (int[]){-133, 400}),
              "81 01 06 02 18 14 0F 0F 07 0B 00 01 09 00 FF"));
    EXPECT(is(tec_visca_move(1, 5, (int[]){0x18, 0x18}, (int[]){-35416, 18749}),
              "81 01 06 02 18 00 0F 07 05 0A 08 04 09 03 0D FF"));
    EXPECT(tec_visca_move(1, 5, (int[]){9, 3}, (int[]){0, 0}).bytes[4] == 3);
}

CHECK(visca_positions_are_sign_extended_in_both_widths) {
    int counts[2] = {};
    EXPECT(position_in("90 50 0F 07 02 06 0F 0E 07 08 FF", counts) == 4 && counts[0] == -2266 &&
           counts[1] == -392);
    EXPECT(position_in("90 50 0F 07 05 0A 08 04 09 03 0D FF", counts) == 5 && counts[0] == -35416 &&
           counts[1] == 18749);
    EXPECT(position_in("90 50 00 08 0A 05 08 0E 07 09 06 FF", counts) == 5 && counts[0] == 35416 &&
           counts[1] == -6250);
    EXPECT(position_in("90 50 0F 07 12 06 0F 0E 07 08 FF", counts) == 0);
}

CHECK(visca_resynchronizes_past_echo_noise_and_cut_replies) {
    EXPECT(says("81 09 06 12 FF 41 FF FF 90 50 0F 90 42 FF", TEC_VISCA_ACK, 2, ""));
    EXPECT(reply_in("B0 41 FF").camera == 3);
}
