#include "table/record.h"

#include "base/base.h"

#include <csv.h>
#include <string.h>

typedef struct {
    tec_record *record;
    bool ended;
} progress;

/* A cell and its zero byte take no more room than the cell and its separator did. */
static void add_cell(void *cell, size_t size, void *state) {
    tec_record *record = ((progress *)state)->record;
    memcpy(record->cells + record->used, cell, size + 1);
    record->used += size + 1;
    record->count++;
}

static void end_record(int, void *state) {
    ((progress *)state)->ended = true;
}

/* libcsv cannot pause at the end of a record, so it is fed a byte at a time. */
static const char *parse(struct csv_parser *parser, tec_record *record, const char *text, size_t size) {
    progress state = {.record = record};
    while (!state.ended && record->length < size) {
        if (record->length == TEC_MAX_RECORD)
            return "the row is longer than 65536 bytes; is a quote left open?";
        const char *byte = text + record->length++;
        if (*byte == '\r' && record->length < size && byte[1] == '\n')
            continue;
        record->lines += *byte == '\r' || *byte == '\n';
        if (csv_parse(parser, byte, 1, add_cell, end_record, &state) != 1)
            return csv_error(parser) == CSV_EPARSE
                       ? "a quote is out of place; quote the whole cell, and double each quote inside it"
                       : csv_strerror(csv_error(parser));
    }
    return csv_fini(parser, add_cell, end_record, &state) == 0 ? nullptr : "a quote is never closed";
}

tec_status tec_read_record(tec_record *record, const char *text, size_t size, char separator,
                           tec_error *err) {
    record->length = record->used = record->lines = record->count = 0;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_delim(&parser, separator);
    const char *problem = parse(&parser, record, text, size);
    csv_free(&parser);
    return problem ? tec_fail(err, TEC_EIO, "%s", problem) : TEC_OK;
}
