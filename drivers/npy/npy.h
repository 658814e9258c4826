/** Maps in NumPy's .npy format, versions 1 to 3. */
#ifndef TEC_NPY_H
#define TEC_NPY_H

#include "tectum.h"

#include <stdio.h>

typedef struct {
    int32_t width, height;
    char kind;     /* NumPy's letter: f, i, u or b. */
    int item_size; /* Bytes. */
    bool big_endian, by_column;
} tec_npy_header;

/** Reads up to the values. Takes floats, integers and booleans of shape (height, width), with any axes of
 *  length 1 around those two. TEC_EIO, with `name` in the message, for anything else. */
tec_status tec_npy_read_header(tec_npy_header *header, FILE *file, const char *name, tec_error *err);

/** Reads the values, as floats, into a map of the header's size. */
tec_status tec_npy_read_values(tec_map *map, const tec_npy_header *header, FILE *file, const char *name,
                               tec_error *err);

/** Writes float32 of shape (height, width). On failure an older file at `path` stays whole. */
tec_status tec_npy_save(const char *path, const tec_map *map, tec_error *err);

#endif
