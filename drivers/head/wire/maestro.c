#include "head/wire/maestro.h"

#include <string.h>

static uint8_t crc7(const uint8_t *bytes, size_t size) {
    uint8_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = (crc & 1 ? crc ^ 0x91 : crc) >> 1;
    }
    return crc;
}

void tec_maestro_add(tec_maestro_batch *batch, uint8_t command, const uint8_t *data, size_t size) {
    uint8_t *const start = batch->bytes + batch->size, *end = start;
    if (batch->addressed) {
        *end++ = 0xAA;
        *end++ = batch->address;
    }
    *end++ = batch->addressed ? command & 0x7F : command;
    for (size_t i = 0; i < size; i++)
        *end++ = data[i];
    if (batch->with_crc) {
        *end = crc7(start, end - start);
        end++;
    }
    batch->size = end - batch->bytes;
}

void tec_maestro_set(tec_maestro_batch *batch, uint8_t command, uint8_t channel, int value) {
    tec_maestro_add(batch, command, (const uint8_t[]){channel, value & 0x7F, value >> 7 & 0x7F}, 3);
}

int tec_maestro_answers(const tec_maestro_batch *batch, const uint8_t *bytes, size_t size, int *answers,
                        size_t count) {
    const size_t overlap = size < batch->size ? size : batch->size;
    const size_t echo = memcmp(bytes, batch->bytes, overlap) == 0 ? overlap : 0;
    if (size - echo != 2 * count)
        return size - echo < 2 * count ? -1 : 1;
    for (size_t i = 0; i < count; i++)
        answers[i] = bytes[echo + 2 * i] | bytes[echo + 2 * i + 1] << 8;
    return 0;
}
