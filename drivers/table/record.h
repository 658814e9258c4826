/* Splits delimited text into cells, one record at a time. */
#ifndef TEC_RECORD_H
#define TEC_RECORD_H

#include "tectum.h"

enum { TEC_MAX_RECORD = 1 << 16 };

typedef struct {
    size_t length; /* Bytes of the text that it took, with its line ending. */
    int lines;     /* Line endings among them. */
    int count;
    size_t used;
    char cells[TEC_MAX_RECORD + 1]; /* One after another, each ended by a zero byte. */
} tec_record;

/** Reads the record that begins `text`, which has no zero byte. An empty line is a record with no cells.
 *  Quotes, and spaces around a cell, are removed. TEC_EIO for bad quoting or past TEC_MAX_RECORD bytes. */
tec_status tec_read_record(tec_record *record, const char *text, size_t size, char separator, tec_error *err);

#endif
