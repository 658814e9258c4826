#include "head/wire/ptu.h"

#include <stdio.h>
#include <string.h>

tec_ptu_command tec_ptu_plain(const char *axis, const char *letters) {
    tec_ptu_command command;
    snprintf(command.text, sizeof command.text, "%s%s ", axis, letters);
    return command;
}

tec_ptu_command tec_ptu_with_value(const char *axis, const char *letters, int value) {
    tec_ptu_command command;
    snprintf(command.text, sizeof command.text, "%s%s%d ", axis, letters, value);
    return command;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Not strtod, which follows the locale. */
static bool first_number(const char *text, double *value) {
    const char *c = strpbrk(text, "0123456789");
    if (!c)
        return false;
    const double sign = c > text && c[-1] == '-' ? -1 : 1;
    double digits = 0, divisor = 1;
    for (; is_digit(*c); c++)
        digits = 10 * digits + (*c - '0');
    if (*c == '.')
        for (c++; is_digit(*c); c++) {
            digits = 10 * digits + (*c - '0');
            divisor *= 10;
        }
    *value = sign * digits / divisor;
    return digits / divisor < 1e8;
}

/* The last lone *, so that a reply which lost its line end does not spoil the next; else the first "! ". */
static const char *reply_in(const char *line) {
    const char *star = strrchr(line, '*');
    return star && (star == line || star[-1] != '*') ? star : strstr(line, "! ");
}

static bool end_line(tec_ptu_parser *parser, tec_ptu_reply *reply) {
    const char *start = reply_in(parser->line);
    parser->size = 0;
    if (!start)
        return false;
    *reply = (tec_ptu_reply){.refused = *start == '!'};
    snprintf(reply->text, sizeof reply->text, "%s", start + 1 + strspn(start + 1, " "));
    reply->has_value = !reply->refused && first_number(reply->text, &reply->value);
    return true;
}

bool tec_ptu_feed(tec_ptu_parser *parser, uint8_t byte, tec_ptu_reply *reply) {
    parser->line[parser->size] = '\0';
    if (byte == '\r' || byte == '\n') {
        parser->saw_banner |= strcasestr(parser->line, "pan-tilt controller") != nullptr;
        return end_line(parser, reply);
    }
    if ((byte == 'P' || byte == 'T') && parser->size > 0 && parser->line[parser->size - 1] == '!') {
        *(byte == 'P' ? &parser->hit_pan_limit : &parser->hit_tilt_limit) = true;
        parser->size--;
        return false;
    }
    if (parser->size == TEC_PTU_LINE - 1) /* No reply is this long, so its start is among the newer bytes. */
        memmove(parser->line, parser->line + 1, --parser->size);
    parser->line[parser->size++] = byte >= ' ' && byte <= '~' ? (char)byte : '?';
    return false;
}
