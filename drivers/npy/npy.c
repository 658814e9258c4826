/* A file is a magic string, a version, the length of a Python dictionary, that dictionary, and the values.
 * Every processor that tectum runs on is little-endian. */
#include "npy/npy.h"

#include "base/base.h"
#include "files/draft.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_SIZE = sizeof MAGIC - 1, MAX_DICTIONARY = 65535, MAX_AXES = 64, CHUNK = 2048 };

[[gnu::format(printf, 3, 4)]] static tec_status refuse(const char *name, tec_error *err, const char *format,
                                                       ...) {
    char cause[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return tec_fail(err, TEC_EIO, "cannot read '%.700s': %s", name, cause);
}

static tec_status read_exactly(void *out, size_t bytes, FILE *file, const char *name, tec_error *err) {
    if (fread(out, 1, bytes, file) == bytes)
        return TEC_OK;
    return refuse(name, err, "%s", ferror(file) ? strerror(errno) : "the file is cut short");
}

/* ---- The header ---- */

static tec_status read_dictionary(char text[MAX_DICTIONARY + 1], FILE *file, const char *name,
                                  tec_error *err) {
    uint8_t start[MAGIC_SIZE + 2];
    if (read_exactly(start, sizeof start, file, name, err))
        return TEC_EIO;
    if (memcmp(start, "PK", 2) == 0)
        return refuse(name, err, "it is a .npz archive; save one array with numpy.save");
    if (memcmp(start, MAGIC, MAGIC_SIZE) != 0)
        return refuse(name, err,
                      "it is not a .npy file; for a picture use T.image(path):plane(\"intensity\")");
    const int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return refuse(name, err, "it is .npy version %d; only 1 to 3 are known", version);
    uint32_t length = 0;
    if (read_exactly(&length, version == 1 ? 2 : 4, file, name, err))
        return TEC_EIO;
    if (length > MAX_DICTIONARY)
        return refuse(name, err, "its header has %u bytes; the most is %d", length, MAX_DICTIONARY);
    text[length] = '\0';
    return read_exactly(text, length, file, name, err);
}

/* The text from the value of `key` on; empty if there is none. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *place = strstr(dictionary, key);
    const char *colon = place ? strchr(place, ':') : nullptr;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

static tec_status parse_type(tec_npy_header *header, const char *text, const char *name, tec_error *err) {
    static const char *const TYPES[] = {"f2", "f4", "f8", "i1", "i2", "i4",
                                        "i8", "u1", "u2", "u4", "u8", "b1"};
    char order, type[16];
    if (sscanf(text, "%*1['\"]%c%15[^'\"]", &order, type) != 2)
        return refuse(name, err, "it holds records; save one field of plain numbers");
    for (int i = 0; i < TEC_COUNT(TYPES); i++)
        if (strcmp(type, TYPES[i]) == 0) {
            header->kind = type[0];
            header->item_size = type[1] - '0';
            header->big_endian = order == '>';
            return TEC_OK;
        }
    return refuse(name, err, "its dtype is '%c%s'; save real numbers, such as array.astype('float32')", order,
                  type);
}

/* Axes of length 1 are dropped from the end and then from the start, which moves no value. */
static tec_status parse_shape(tec_npy_header *header, const char *text, const char *name, tec_error *err) {
    long long axes[MAX_AXES];
    int first = 0, count = 0;
    for (const char *next = text + 1; count < MAX_AXES && *next >= '0' && *next <= '9'; count++) {
        char *end;
        axes[count] = strtoll(next, &end, 10);
        next = end + strspn(end, "L, "); /* Python 2 wrote 3L. */
    }
    while (count > 2 && axes[count - 1] == 1)
        count--;
    while (count - first > 2 && axes[first] == 1)
        first++;
    if (count - first != 2)
        return refuse(name, err, "its shape is %.*s); a map needs (height, width)",
                      tec_min((int)strcspn(text, ")"), 80), text);
    if (tec_check_size(axes[first + 1], axes[first], err))
        return refuse(name, err, "%s", err->message);
    header->height = (int32_t)axes[first];
    header->width = (int32_t)axes[first + 1];
    return TEC_OK;
}

tec_status tec_npy_read_header(tec_npy_header *header, FILE *file, const char *name, tec_error *err) {
    char dictionary[MAX_DICTIONARY + 1];
    if (read_dictionary(dictionary, file, name, err))
        return TEC_EIO;
    const char *type = value_of(dictionary, "descr"), *shape = value_of(dictionary, "shape");
    const char *order = value_of(dictionary, "fortran_order");
    if (!*type || *shape != '(' || (*order != 'T' && *order != 'F'))
        return refuse(name, err, "its header is damaged");
    header->by_column = *order == 'T';
    return parse_type(header, type, name, err) ? TEC_EIO : parse_shape(header, shape, name, err);
}

/* ---- The values ---- */

typedef union {
    uint8_t bytes[CHUNK * 8];
    int8_t i1[CHUNK];
    int16_t i2[CHUNK];
    int32_t i4[CHUNK];
    int64_t i8[CHUNK];
    uint16_t u2[CHUNK];
    uint32_t u4[CHUNK];
    uint64_t u8[CHUNK];
    float f4[CHUNK];
    double f8[CHUNK];
} chunk;

static void swap_bytes(chunk *items, int count, int size) {
    for (int i = 0; i < count; i++)
        if (size == 2)
            items->u2[i] = __builtin_bswap16(items->u2[i]);
        else if (size == 4)
            items->u4[i] = __builtin_bswap32(items->u4[i]);
        else if (size == 8)
            items->u8[i] = __builtin_bswap64(items->u8[i]);
}

/* IEEE binary16: a sign, 5 bits of exponent and 10 of fraction. */
static float from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float magnitude = fraction ? NAN : INFINITY;
    if (exponent < 31)
        magnitude = 0x1p-24F * (float)(exponent ? (int64_t)(1024 + fraction) << (exponent - 1) : fraction);
    return bits >> 15 ? -magnitude : magnitude;
}

static float item_as_float(const chunk *items, int i, char kind, int size) {
    switch (size) {
    case 1:
        return kind == 'i' ? (float)items->i1[i] : (float)items->bytes[i];
    case 2:
        return kind == 'f'   ? from_half(items->u2[i])
               : kind == 'i' ? (float)items->i2[i]
                             : (float)items->u2[i];
    case 4:
        return kind == 'f' ? items->f4[i] : kind == 'i' ? (float)items->i4[i] : (float)items->u4[i];
    default:
        return kind == 'f' ? (float)items->f8[i] : kind == 'i' ? (float)items->i8[i] : (float)items->u8[i];
    }
}

/* Reads `length` values to out[0], out[step], ... */
static tec_status read_line(float *out, int length, ptrdiff_t step, const tec_npy_header *header, FILE *file,
                            const char *name, tec_error *err) {
    const int size = header->item_size;
    if (header->kind == 'f' && size == 4 && !header->big_endian && step == 1)
        return read_exactly(out, sizeof(float) * length, file, name, err);
    chunk items;
    for (int done = 0; done < length; done += CHUNK) {
        const int count = tec_min(CHUNK, length - done);
        if (read_exactly(&items, (size_t)count * size, file, name, err))
            return TEC_EIO;
        if (header->big_endian)
            swap_bytes(&items, count, size);
        for (int i = 0; i < count; i++)
            out[(done + i) * step] = item_as_float(&items, i, header->kind, size);
    }
    return TEC_OK;
}

/* Packed rows move in one call, which spares a copy through the stream's buffer. */
static int rows_per_call(const tec_map *map) {
    return map->stride == map->width ? map->height : 1;
}

tec_status tec_npy_read_values(tec_map *map, const tec_npy_header *header, FILE *file, const char *name,
                               tec_error *err) {
    tec_status status = TEC_OK;
    const int rows = rows_per_call(map);
    if (header->by_column)
        for (int x = 0; x < map->width && status == TEC_OK; x++)
            status = read_line(map->data + x, map->height, map->stride, header, file, name, err);
    else
        for (int y = 0; y < map->height && status == TEC_OK; y += rows)
            status = read_line(tec_map_row(map, y), rows * map->width, 1, header, file, name, err);
    return status;
}

tec_status tec_npy_save(const char *path, const tec_map *map, tec_error *err) {
    enum { DICTIONARY_SIZE = 128 - MAGIC_SIZE - 4 }; /* The values start at a multiple of 64 bytes. */
    char dictionary[DICTIONARY_SIZE];
    snprintf(dictionary, sizeof dictionary, "{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }",
             map->height, map->width);
    tec_draft draft;
    if (tec_draft_begin(&draft, path, err))
        return TEC_EIO;
    fprintf(draft.file, MAGIC "%c%c%c%c%-*s\n", 1, 0, DICTIONARY_SIZE, 0, DICTIONARY_SIZE - 1, dictionary);
    for (int y = 0, rows = rows_per_call(map); y < map->height; y += rows)
        fwrite(tec_map_row(map, y), sizeof(float) * map->width, rows, draft.file);
    return tec_draft_finish(&draft, err);
}
