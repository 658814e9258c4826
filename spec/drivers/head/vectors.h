/* Bytes as the makers' manuals print them. */
#ifndef TEC_VECTORS_H
#define TEC_VECTORS_H

#include "check.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t size;
    uint8_t bytes[64];
} vector;

/** From text such as "FF FF 01". */
static inline vector hex(const char *text) {
    vector parsed = {};
    for (char *end; *text; text = end)
        parsed.bytes[parsed.size++] = (uint8_t)strtoul(text, &end, 16);
    return parsed;
}

static inline bool spells(const uint8_t *bytes, size_t size, const char *text) {
    const vector expected = hex(text);
    return size == expected.size && memcmp(bytes, expected.bytes, size) == 0;
}

#endif
