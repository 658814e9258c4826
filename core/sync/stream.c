#include "sync/stream.h"

#include <string.h>

int tec_stream_find(const tec_stream *stream, int64_t index) {
    int position = stream->count;
    while (position > 0 && stream->slots[position - 1].index >= index)
        position--;
    return position;
}

static void release(const tec_sync_settings *settings, tec_slot slot) {
    if (settings->release)
        settings->release(settings->context, slot.packet);
}

static void discard(tec_stream *stream, const tec_sync_settings *settings, tec_slot slot) {
    stream->status.dropped += !slot.used;
    release(settings, slot);
}

static void discard_suspect(tec_stream *stream, const tec_sync_settings *settings) {
    if (stream->has_suspect)
        discard(stream, settings, stream->suspect);
    stream->has_suspect = false;
}

void tec_stream_clear(tec_stream *stream, const tec_sync_settings *settings) {
    discard_suspect(stream, settings);
    for (int i = 0; i < stream->count; i++)
        discard(stream, settings, stream->slots[i]);
    stream->count = 0;
    stream->overflowed = false;
}

/* There is one spare slot, so a full buffer takes the packet first and then loses its oldest. */
static void insert(tec_stream *stream, const tec_sync_settings *settings, tec_slot slot) {
    tec_slot *slots = stream->slots;
    const int position = tec_stream_find(stream, slot.index);
    if (position < stream->count && slots[position].index == slot.index) {
        stream->status.duplicates++;
        release(settings, slot);
        return;
    }
    memmove(slots + position + 1, slots + position, (stream->count - position) * sizeof *slots);
    slots[position] = slot;
    if (++stream->count > settings->capacity) {
        discard(stream, settings, slots[0]);
        memmove(slots, slots + 1, --stream->count * sizeof *slots);
        stream->overflowed = true;
    }
}

static void restart_from_suspect(tec_stream *stream, const tec_sync_settings *settings) {
    stream->has_suspect = false;
    tec_stream_clear(stream, settings);
    insert(stream, settings, stream->suspect);
    stream->status.restarts++;
}

void tec_stream_push(tec_stream *stream, const tec_sync_settings *settings, tec_slot slot) {
    const int64_t behind = tec_stream_newest(stream) - slot.index;
    stream->heard = slot.time;
    stream->status.received++;

    const int64_t past_suspect = slot.index - stream->suspect.index;
    if (stream->has_suspect && past_suspect > 0 && past_suspect < behind) { /* Nearer to the new count. */
        restart_from_suspect(stream, settings);
        insert(stream, settings, slot);
        return;
    }
    discard_suspect(stream, settings);
    if (behind > settings->restart) {
        stream->suspect = slot;
        stream->has_suspect = true;
    } else {
        insert(stream, settings, slot);
    }
}
