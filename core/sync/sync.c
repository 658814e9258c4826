/* The lock and the bookkeeping around the streams. */
#include "sync/stream.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#define MAX_INDEX ((int64_t)1 << 53)

struct tec_sync {
    tec_arena arena;
    tec_sync_settings settings;
    pthread_mutex_t lock;
    tec_stream *streams;
    bool started;
    tec_sync_totals totals;
};

static tec_status check_settings(const tec_sync_settings *s, tec_error *err) {
    if ((unsigned)s->scheme > TEC_SYNC_NEAREST)
        return tec_fail(err, TEC_EINVAL, "sync: there is no scheme %d", (int)s->scheme);
    if (s->streams < 1 || s->streams > TEC_SYNC_MAX_STREAMS)
        return tec_fail(err, TEC_EINVAL, "sync: there must be 1 to %d streams, not %d", TEC_SYNC_MAX_STREAMS,
                        s->streams);
    if (s->capacity < 1 + s->strict || s->capacity > TEC_SYNC_MAX_CAPACITY)
        return tec_fail(err, TEC_EINVAL, "sync: capacity must be from %d to %d, not %d", 1 + s->strict,
                        TEC_SYNC_MAX_CAPACITY, s->capacity);
    if (!(s->restart >= 1 && s->timeout >= 0 && s->deadline >= 0 && s->reach >= 0))
        return tec_fail(err, TEC_EINVAL,
                        "sync: restart (%d) must be positive, and timeout (%g), deadline (%g) and reach (%d) "
                        "at least 0",
                        s->restart, s->timeout, s->deadline, s->reach);
    return TEC_OK;
}

tec_status tec_sync_create(tec_sync **sync, const tec_sync_settings *settings, tec_error *err) {
    if (check_settings(settings, err) != TEC_OK)
        return err->status;
    const int slots_each = settings->capacity + 1;
    tec_arena arena = {};
    tec_sync *self = tec_arena_alloc(&arena, 1, sizeof *self);
    tec_stream *streams = tec_arena_alloc(&arena, settings->streams, sizeof *streams);
    tec_slot *slots = tec_arena_alloc(&arena, (size_t)settings->streams * slots_each, sizeof *slots);
    if (tec_arena_status(&arena, "the sync buffers", err) != TEC_OK) {
        tec_arena_free(arena);
        return err->status;
    }
    for (int i = 0; i < settings->streams; i++)
        streams[i].slots = slots + i * slots_each;
    *self = (tec_sync){.arena = arena, .settings = *settings, .streams = streams};
    pthread_mutex_init(&self->lock, nullptr);
    *sync = self;
    return TEC_OK;
}

void tec_sync_destroy(tec_sync *sync) {
    if (!sync)
        return;
    for (int i = 0; i < sync->settings.streams; i++)
        tec_stream_clear(&sync->streams[i], &sync->settings);
    pthread_mutex_destroy(&sync->lock);
    tec_arena_free(sync->arena);
}

tec_status tec_sync_push(tec_sync *sync, int32_t stream, int64_t index, void *packet, double time,
                         tec_error *err) {
    if (stream < 0 || stream >= sync->settings.streams)
        return tec_fail(err, TEC_EINVAL, "sync: there is no stream %d among %d", stream,
                        sync->settings.streams);
    if (index < 0 || index > MAX_INDEX || !isfinite(time))
        return tec_fail(err, TEC_EINVAL, "sync: the index (%lld) must be in 0..2^53 and the time (%g) finite",
                        (long long)index, time);
    pthread_mutex_lock(&sync->lock);
    for (int i = 0; !sync->started && i < sync->settings.streams; i++)
        sync->streams[i].heard = time; /* The others get one timeout to turn up. */
    sync->started = true;
    tec_stream_push(&sync->streams[stream], &sync->settings, (tec_slot){index, time, packet, false});
    pthread_mutex_unlock(&sync->lock);
    return TEC_OK;
}

static void add_set(tec_sync_totals *totals, int64_t spread, double age) {
    totals->sets++;
    totals->spread += (double)spread;
    totals->max_spread = spread > totals->max_spread ? spread : totals->max_spread;
    totals->age += age;
}

static void serve(tec_sync *sync, tec_slot *const *chosen, int64_t index, double now, tec_sync_entry *set) {
    int64_t lowest = MAX_INDEX, highest = 0;
    double ages = 0;
    int present = 0;
    for (int i = 0; i < sync->settings.streams; i++) {
        tec_slot *slot = chosen[i];
        set[i] = slot ? (tec_sync_entry){true, slot->index, slot->packet} : (tec_sync_entry){};
        if (!slot)
            continue;
        slot->used = true;
        if (sync->settings.retain)
            sync->settings.retain(sync->settings.context, slot->packet);
        add_set(&sync->streams[i].status.totals, llabs(slot->index - index), now - slot->time);
        lowest = slot->index < lowest ? slot->index : lowest;
        highest = slot->index > highest ? slot->index : highest;
        ages += now - slot->time;
        present++;
    }
    add_set(&sync->totals, highest - lowest, ages / present);
}

tec_sync_reply tec_sync_pull(tec_sync *sync, int64_t index, double now, tec_sync_entry *set) {
    if (index < 0 || index > MAX_INDEX)
        return (tec_sync_reply){.outcome = index < 0 ? TEC_SYNC_TOO_OLD : TEC_SYNC_NOT_YET};
    tec_slot *chosen[TEC_SYNC_MAX_STREAMS];
    pthread_mutex_lock(&sync->lock);
    const tec_sync_reply reply = tec_sync_choose(sync->streams, &sync->settings, index, now, chosen);
    if (reply.outcome == TEC_SYNC_READY)
        serve(sync, chosen, index, now, set);
    pthread_mutex_unlock(&sync->lock);
    return reply;
}

tec_sync_totals tec_sync_report(tec_sync *sync, double now, tec_sync_stream_status *streams) {
    pthread_mutex_lock(&sync->lock);
    for (int i = 0; i < sync->settings.streams; i++) {
        const tec_stream *stream = &sync->streams[i];
        streams[i] = stream->status;
        streams[i].newest = tec_stream_newest(stream);
        streams[i].live = stream->count > 0 && now - stream->heard <= sync->settings.timeout;
    }
    const tec_sync_totals totals = sync->totals;
    pthread_mutex_unlock(&sync->lock);
    return totals;
}
