/* Sony's VISCA, as on a serial line. Pairs are pan, then tilt. */
#ifndef TEC_WIRE_VISCA_H
#define TEC_WIRE_VISCA_H

#include "base/base.h"

typedef struct {
    int size;
    uint8_t bytes[16];
} tec_visca_packet;

/** Puts `body` between the header for camera 1..7, or 8 for all, and the terminator. */
tec_visca_packet tec_visca_frame(int camera, const uint8_t *body, int size);
#define TEC_VISCA(camera, ...)                                                                               \
    tec_visca_frame(camera, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

/** An absolute move. With 5 nibbles of pan there is one speed, and the lower is sent. */
tec_visca_packet tec_visca_move(int camera, int pan_nibbles, const int speeds[2], const int counts[2]);

typedef enum {
    TEC_VISCA_ACK,
    TEC_VISCA_COMPLETION,
    TEC_VISCA_ANSWER,
    TEC_VISCA_ERROR,
    TEC_VISCA_POWERED_UP,
    TEC_VISCA_BROADCAST,
} tec_visca_kind;

enum {
    TEC_VISCA_BAD_LENGTH = 0x01,
    TEC_VISCA_BAD_SYNTAX = 0x02,
    TEC_VISCA_SOCKETS_BUSY = 0x03,
    TEC_VISCA_CANCELLED = 0x04,
    TEC_VISCA_NO_SOCKET = 0x05,
    TEC_VISCA_NOT_NOW = 0x41,
};

typedef struct {
    tec_visca_kind kind;
    int camera, socket;
    int size;
    uint8_t data[13]; /* What follows the second byte: an answer, or an error's code. */
} tec_visca_reply;

/** True, with `reply` filled, if the byte ends a reply. Start `partial` at {}. Echoed requests to one camera,
 *  and anything else, are skipped. */
bool tec_visca_feed(tec_visca_packet *partial, uint8_t byte, tec_visca_reply *reply);
/** Returns the nibbles of pan, 4 or 5, or 0 if the reply is no position. */
int tec_visca_position(const tec_visca_reply *reply, int counts[2]);

#endif
