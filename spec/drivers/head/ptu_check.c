/* The replies are those printed in the PTU-D46's manual. */
#include "check.h"
#include "head/wire/ptu.h"

#include <string.h>

/** Returns how many replies the text held. */
static int feed(tec_ptu_parser *parser, const char *text, tec_ptu_reply *reply) {
    int replies = 0;
    for (; *text; text++)
        replies += tec_ptu_feed(parser, *text, reply);
    return replies;
}

/** The one reply in a line, which is the same whichever way the line ends. */
static tec_ptu_reply reply_to(const char *line) {
    tec_ptu_parser parser = {};
    tec_ptu_reply first = {}, second = {};
    EXPECT(feed(&parser, line, &first) == 0 && feed(&parser, "\r\n", &first) == 1);
    EXPECT(feed(&parser, line, &second) == 0 && feed(&parser, "\r", &second) == 1);
    EXPECT(strcmp(first.text, second.text) == 0 && !parser.hit_pan_limit && !parser.hit_tilt_limit);
    return first;
}

CHECK(ptu_commands_end_in_a_space) {
    EXPECT(strcmp(tec_ptu_plain("P", "R").text, "PR ") == 0);
    EXPECT(strcmp(tec_ptu_with_value("P", "P", -500).text, "PP-500 ") == 0);
}

CHECK(ptu_values_are_read_past_echo_and_words) {
    const struct {
        const char *line;
        double value;
    } vectors[] = {
        {"PR * 185.1428 seconds arc per Pan position", 185.1428},
        {"PN * Minimum Pan position is -3090", -3090},
        {"TN * Minimum Tilt position is -907", -907},
        {"TX * Maximum Tilt position is 604", 604},
        {"PU * Maximum Pan speed is 2902 positions/sec", 2902},
        {"PL * Minimum Pan speed is 31 positions/sec", 31},
        {"PP * Current Pan position is 1000", 1000},
        {"PA * Pan acceleration is 2000 positions/sec^2", 2000},
        {"PP * 0", 0},
        {"* 22", 22},
    };
    for (int i = 0; i < TEC_COUNT(vectors); i++) {
        const tec_ptu_reply reply = reply_to(vectors[i].line);
        EXPECT(reply.has_value && !reply.refused);
        EXPECT_NEAR(reply.value, vectors[i].value, 1e-12);
    }
    const tec_ptu_reply done = reply_to("PP-500 *");
    EXPECT(!done.refused && !done.has_value);
}

CHECK(ptu_refusals_keep_their_words_and_have_no_value) {
    const tec_ptu_reply far = reply_to("PP3200 ! Maximum allowable Pan position is 3090");
    EXPECT(far.refused && !far.has_value && strcmp(far.text, "Maximum allowable Pan position is 3090") == 0);
    const tec_ptu_reply fast = reply_to("PS3300 ! Pan speed cannot exceed 2902 positions/sec");
    EXPECT(fast.refused && strcmp(fast.text, "Pan speed cannot exceed 2902 positions/sec") == 0);
}

CHECK(ptu_limit_hits_are_noted_wherever_they_fall) {
    tec_ptu_parser parser = {};
    tec_ptu_reply reply = {};
    EXPECT(feed(&parser, "* 12!T34\r\n", &reply) == 1 && reply.value == 1234);
    EXPECT(parser.hit_tilt_limit && !parser.hit_pan_limit);
    EXPECT(feed(&parser, "!T!T!P!P*\r\n", &reply) == 1 && !reply.refused && parser.hit_pan_limit);
}

CHECK(ptu_resynchronizes_after_other_text) {
    tec_ptu_parser parser = {};
    tec_ptu_reply reply = {};
    EXPECT(feed(&parser, "*** Pan-Tilt Controller v2.14 ***\r\n", &reply) == 0 && parser.saw_banner);
    for (int i = 0; i < 3 * TEC_PTU_LINE; i++)
        feed(&parser, "\xFF", &reply);
    EXPECT(feed(&parser, "* 1* 57\r", &reply) == 1 && reply.value == 57);
}
