/* The serial commands of Pololu's Maestro. Pulses are in quarters of a microsecond. */
#ifndef TEC_WIRE_MAESTRO_H
#define TEC_WIRE_MAESTRO_H

#include "base/base.h"

enum {
    TEC_MAESTRO_SET_TARGET = 0x84,
    TEC_MAESTRO_SET_SPEED = 0x87,
    TEC_MAESTRO_GET_PULSE = 0x90,
    TEC_MAESTRO_GET_ERRORS = 0xA1,
};
enum { TEC_MAESTRO_MAX_VALUE = 0x3FFF };

/** Commands that are sent together. */
typedef struct {
    bool addressed, with_crc;
    uint8_t address;
    size_t size;
    uint8_t bytes[64];
} tec_maestro_batch;

/** Each appends one command, of at most `size` + 4 bytes. */
void tec_maestro_add(tec_maestro_batch *batch, uint8_t command, const uint8_t *data, size_t size);
void tec_maestro_set(tec_maestro_batch *batch, uint8_t command, uint8_t channel, int value);

/** Reads the `count` 16-bit answers to a batch, past its echo if there is one. Replies have no framing, so
 * only their size tells: the result is negative while bytes are missing, positive if there are too many, else
 * 0. */
int tec_maestro_answers(const tec_maestro_batch *batch, const uint8_t *bytes, size_t size, int *answers,
                        size_t count);

#endif
