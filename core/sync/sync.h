/* Joins streams that arrive at different rates and latencies (Ude et al. 2007, section 4). */
#ifndef TEC_SYNC_H
#define TEC_SYNC_H

#include "tectum.h"

/* ---- Stream synchronization ---- */

/** Which packet of each stream answers a request for frame n. */
typedef enum {
    TEC_SYNC_LATEST,  /* The newest, once any stream has reached n. */
    TEC_SYNC_EXACT,   /* Frame n itself, once every stream holds it. */
    TEC_SYNC_DELAYED, /* The last at or before n, once every stream has reached n (Fig. 5). */
    TEC_SYNC_NEAREST  /* The nearest to n, once the live streams have reached n - 1 or the deadline passes. */
} tec_sync_scheme;

enum { TEC_SYNC_MAX_STREAMS = 64, TEC_SYNC_MAX_CAPACITY = 1024 };

typedef struct {
    tec_sync_scheme scheme;
    int32_t streams;
    int32_t capacity; /* Packets kept per stream. */
    int32_t restart;  /* An index more than this far behind its stream's newest may begin a new count. */
    double timeout;   /* Seconds of silence after which a stream is dead. */
    bool strict;      /* Delayed: wait for an index above n, as Fig. 5 is printed. */
    double deadline;  /* Nearest: the longest wait in seconds, from the first arrival of frame n or later. */
    int32_t reach;    /* Nearest: a stream that is more frames than this from n is left out. */
    /* Both may be NULL. They run under the lock, so they must not call back into the buffers. */
    void (*retain)(void *context, void *packet);  /* Once for each packet that a pull hands out. */
    void (*release)(void *context, void *packet); /* Once for each pushed packet, when it leaves. */
    void *context;
} tec_sync_settings;

typedef struct {
    bool present; /* False for a stream that was left out. */
    int64_t index;
    void *packet;
} tec_sync_entry;

typedef enum { TEC_SYNC_READY, TEC_SYNC_NOT_YET, TEC_SYNC_TOO_OLD } tec_sync_outcome;

typedef struct {
    tec_sync_outcome outcome;
    int64_t oldest; /* When too old: the index to continue from. After a restart it is below the request. */
} tec_sync_reply;

/** Sums over the sets served, to be divided by `sets`. */
typedef struct {
    int64_t sets;
    double spread; /* Frames: highest minus lowest index of a set; for a stream, its distance from n. */
    int64_t max_spread;
    double age; /* Seconds from a packet's arrival to its use; for a set, the mean. */
} tec_sync_totals;

typedef struct {
    tec_sync_totals totals;
    int64_t received, duplicates, restarts;
    int64_t dropped; /* Packets that left without having been in a set. */
    int64_t newest;  /* -1 before the first packet. */
    bool live;
} tec_sync_stream_status;

/** Bounded buffers, one per stream. Any thread may push, pull or report; none of the three allocates. */
typedef struct tec_sync tec_sync;

tec_status tec_sync_create(tec_sync **sync, const tec_sync_settings *settings, tec_error *err);
/** Releases the packets that are still held. */
void tec_sync_destroy(tec_sync *sync);

/** Takes the packet of frame `index`, which arrived at `time`. Packets may come twice, late or never.
 *  Two in a row that count up from far behind restart the stream.
 *  TEC_EINVAL, and the packet is not taken, unless the stream exists and the index is in 0..2^53. */
tec_status tec_sync_push(tec_sync *sync, int32_t stream, int64_t index, void *packet, double time,
                         tec_error *err);

/** Asks for frame `index`, and when ready fills one entry of `set` per stream. Never waits.
 *  Packets are not consumed: a slow stream's packet serves several frames. */
tec_sync_reply tec_sync_pull(tec_sync *sync, int64_t index, double now, tec_sync_entry *set);

/** Fills one entry of `streams` per stream, and returns the totals of the whole sets. */
tec_sync_totals tec_sync_report(tec_sync *sync, double now, tec_sync_stream_status *streams);

#endif
