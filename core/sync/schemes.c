/* The four ways to answer a request for frame n. */
#include "sync/stream.h"

#include <math.h>

/* The streams that a scheme takes into account. */
typedef struct {
    const tec_sync_settings *settings;
    const tec_stream *streams[TEC_SYNC_MAX_STREAMS];
    tec_slot **chosen[TEC_SYNC_MAX_STREAMS];
    int count;
    int64_t front, rear;               /* The highest and the lowest newest index; -1 for an empty stream. */
    int64_t first_oldest, last_oldest; /* The lowest and the highest oldest index. */
    bool restarted;
} group;

static const tec_sync_reply READY = {.outcome = TEC_SYNC_READY}, NOT_YET = {.outcome = TEC_SYNC_NOT_YET};

static tec_sync_reply too_old(int64_t oldest) {
    return (tec_sync_reply){TEC_SYNC_TOO_OLD, oldest};
}
static int64_t lower(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static int64_t higher(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* The slot at or before n; nullptr if there is none. */
static tec_slot *at_or_before(const tec_stream *stream, int64_t n) {
    const int after = tec_stream_find(stream, n + 1);
    return after > 0 ? &stream->slots[after - 1] : nullptr;
}

static tec_slot *at_or_after(const tec_stream *stream, int64_t n) {
    const int position = tec_stream_find(stream, n);
    return position < stream->count ? &stream->slots[position] : nullptr;
}

static tec_sync_reply choose_at_or_before(const group *g, int64_t n) {
    for (int i = 0; i < g->count; i++)
        *g->chosen[i] = at_or_before(g->streams[i], n);
    return READY;
}

static tec_sync_reply latest(const group *g, int64_t n) {
    return g->rear < 0 || g->front < n ? NOT_YET : choose_at_or_before(g, g->front);
}

static tec_sync_reply exact(const group *g, int64_t n) {
    int64_t common = n;
    for (int i = 0, agreeing = 0; agreeing < g->count; i = (i + 1) % g->count) {
        const tec_slot *slot = at_or_after(g->streams[i], common);
        if (!slot)
            return NOT_YET;
        agreeing = slot->index == common ? agreeing + 1 : 1;
        common = slot->index;
    }
    return common > n ? too_old(common) : choose_at_or_before(g, n);
}

static tec_sync_reply delayed(const group *g, int64_t n) {
    if (g->rear < n + g->settings->strict)
        return NOT_YET;
    return g->last_oldest > n ? too_old(g->last_oldest) : choose_at_or_before(g, n);
}

/* The older on a tie; nullptr if none is within reach. */
static tec_slot *nearest_slot(const tec_stream *stream, int64_t n, int reach) {
    tec_slot *before = at_or_before(stream, n), *after = at_or_after(stream, n);
    if (before && n - before->index <= reach && (!after || n - before->index <= after->index - n))
        return before;
    return after && after->index - n <= reach ? after : nullptr;
}

/* Waiting ends at the deadline, or sooner if one more packet would push frame n out of a full buffer. */
static bool overdue(const group *g, int64_t n, double now) {
    for (int i = 0; i < g->count; i++) {
        const tec_stream *stream = g->streams[i];
        const int first = tec_stream_find(stream, n);
        if (first == 0 && stream->count == g->settings->capacity)
            return true;
        for (int position = first; position < stream->count; position++)
            if (now - stream->slots[position].time >= g->settings->deadline)
                return true;
    }
    return false;
}

static tec_sync_reply nearest(const group *g, int64_t n, double now) {
    if (g->front < n)
        return NOT_YET;
    int64_t oldest = g->first_oldest, next = g->front;
    bool any = false;
    for (int i = 0; i < g->count; i++) {
        const tec_stream *stream = g->streams[i];
        const tec_slot *after = at_or_after(stream, n);
        if (stream->overflowed)
            oldest = higher(oldest, stream->slots[0].index);
        if (after)
            next = lower(next, after->index);
        *g->chosen[i] = nearest_slot(stream, n, g->settings->reach);
        any |= *g->chosen[i] != nullptr;
    }
    if (oldest > n)
        return too_old(oldest);
    if (!any) /* Every stream skipped this stretch. */
        return too_old(next);
    return g->rear >= higher(n - 1, 0) || overdue(g, n, now) ? READY : NOT_YET;
}

static void join(group *g, const tec_stream *stream, tec_slot **chosen) {
    g->streams[g->count] = stream;
    g->chosen[g->count++] = chosen;
    g->front = higher(g->front, tec_stream_newest(stream));
    g->rear = lower(g->rear, tec_stream_newest(stream));
    g->restarted |= stream->status.restarts > 0;
    if (stream->count) {
        g->first_oldest = lower(g->first_oldest, stream->slots[0].index);
        g->last_oldest = higher(g->last_oldest, stream->slots[0].index);
    }
}

tec_sync_reply tec_sync_choose(const tec_stream *streams, const tec_sync_settings *settings, int64_t index,
                               double now, tec_slot **chosen) {
    /* Silence counts from the last arrival on any stream, so that a pause of them all kills none. */
    double last_heard = -INFINITY;
    for (int i = 0; i < settings->streams; i++)
        last_heard = fmax(last_heard, streams[i].heard);

    group g = {.settings = settings, .front = -1, .rear = INT64_MAX, .first_oldest = INT64_MAX};
    for (int i = 0; i < settings->streams; i++) {
        chosen[i] = nullptr;
        if (settings->scheme != TEC_SYNC_NEAREST || last_heard - streams[i].heard <= settings->timeout)
            join(&g, &streams[i], &chosen[i]);
    }
    if (g.restarted && index > g.front + settings->restart) /* The request belongs to the abandoned count. */
        return too_old(g.last_oldest);

    switch (settings->scheme) {
    case TEC_SYNC_LATEST:
        return latest(&g, index);
    case TEC_SYNC_EXACT:
        return exact(&g, index);
    case TEC_SYNC_DELAYED:
        return delayed(&g, index);
    default:
        return nearest(&g, index, now);
    }
}
