/* The ASCII protocol of FLIR and Directed Perception pan-tilt units. */
#ifndef TEC_WIRE_PTU_H
#define TEC_WIRE_PTU_H

#include "base/base.h"

enum { TEC_PTU_LINE = 128 };

/** A command with its delimiter. */
typedef struct {
    char text[24];
} tec_ptu_command;

/** `axis` is "P", "T", or "" for the whole unit. */
tec_ptu_command tec_ptu_plain(const char *axis, const char *letters);
tec_ptu_command tec_ptu_with_value(const char *axis, const char *letters, int value);

typedef struct {
    bool refused;
    bool has_value;
    double value;            /* The first number in it, below 10^8 in size. */
    char text[TEC_PTU_LINE]; /* What follows the * or !, in printable characters. */
} tec_ptu_reply;

/** Start it at {}. */
typedef struct {
    char line[TEC_PTU_LINE];
    int size;
    bool hit_pan_limit, hit_tilt_limit, saw_banner; /* What came unasked. They stay set. */
} tec_ptu_parser;

/** True, with `reply` filled, if the byte ends a reply. Echo and other text are skipped. */
bool tec_ptu_feed(tec_ptu_parser *parser, uint8_t byte, tec_ptu_reply *reply);

#endif
