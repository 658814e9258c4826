/* One stream's buffer, and the schemes that choose from several. The caller holds the lock. */
#ifndef TEC_SYNC_STREAM_H
#define TEC_SYNC_STREAM_H

#include "base/base.h"

typedef struct {
    int64_t index;
    double time;
    void *packet;
    bool used;
} tec_slot;

typedef struct {
    tec_slot *slots; /* In rising order of index. */
    int count;
    bool overflowed;
    double heard;
    tec_slot suspect; /* A straggler or the start of a new count: the next packet tells which. */
    bool has_suspect;
    tec_sync_stream_status status;
} tec_stream;

static inline int64_t tec_stream_newest(const tec_stream *stream) {
    return stream->count ? stream->slots[stream->count - 1].index : -1;
}

/** Position of the first slot whose index is at least `index`; `count` if there is none. */
int tec_stream_find(const tec_stream *stream, int64_t index);
void tec_stream_push(tec_stream *stream, const tec_sync_settings *settings, tec_slot slot);
void tec_stream_clear(tec_stream *stream, const tec_sync_settings *settings);

/** Applies the scheme. When ready, chosen[i] is stream i's slot, or nullptr if it is left out. */
tec_sync_reply tec_sync_choose(const tec_stream *streams, const tec_sync_settings *settings, int64_t index,
                               double now, tec_slot **chosen);

#endif
