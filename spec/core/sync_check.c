/* Producers and a consumer on their own threads, sharing reference-counted packets. */
#include "check.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { STREAMS = 4, PACKETS = 4000 };

typedef struct {
    int stream;
    int64_t index;
    atomic_int references;
} packet;

typedef struct {
    tec_sync *sync;
    packet *packets;
    atomic_int *running;
    bool refused;
} producer;

static void retain(void *, void *p) {
    ((packet *)p)->references++;
}

static void release(void *, void *p) {
    ((packet *)p)->references--;
}

static void *produce(void *argument) {
    producer *self = argument;
    tec_error err;
    for (packet *p = self->packets; p < self->packets + PACKETS; p++) {
        p->references = 1;
        self->refused |= tec_sync_push(self->sync, p->stream, p->index, p, 0, &err) != TEC_OK;
        if (p->index % 64 == 0)
            sched_yield();
    }
    --*self->running;
    return nullptr;
}

/* Indices count up with duplicates and swaps, and end on PACKETS. */
static packet *unruly_packets(tec_arena *arena, tec_random *random, int stream) {
    packet *packets = tec_arena_alloc(arena, PACKETS, sizeof *packets);
    for (int i = 0; i < PACKETS; i++) {
        packets[i].stream = stream;
        packets[i].index = i == PACKETS - 1 ? PACKETS : tec_max(0, i - (int)(tec_random_bits(random) % 3));
    }
    return packets;
}

static void check_set(const tec_sync_entry *set, tec_sync_scheme scheme, int64_t n) {
    for (int i = 0; i < STREAMS; i++) {
        EXPECT(set[i].present || scheme == TEC_SYNC_NEAREST);
        if (!set[i].present)
            continue;
        packet *p = set[i].packet;
        EXPECT(p->stream == i && p->index == set[i].index && p->references > 0);
        EXPECT(scheme != TEC_SYNC_EXACT || p->index == n);
        EXPECT(scheme != TEC_SYNC_DELAYED || p->index <= n);
        release(nullptr, p);
    }
}

/* Pulls until the producers are done and nothing is left. Returns the number of sets. */
static int64_t consume(tec_sync *sync, tec_sync_scheme scheme, atomic_int *running) {
    for (int64_t n = 0, sets = 0;;) {
        const bool done = *running == 0;
        tec_sync_entry set[STREAMS];
        const tec_sync_reply reply = tec_sync_pull(sync, n, 0, set);
        if (reply.outcome == TEC_SYNC_READY) {
            check_set(set, scheme, n++);
            sets++;
        } else if (reply.outcome == TEC_SYNC_TOO_OLD) {
            EXPECT(reply.oldest > n);
            n = reply.oldest;
        } else if (done) {
            EXPECT(n == PACKETS + 1);
            return sets;
        } else {
            sched_yield();
        }
    }
}

static void run_threads(tec_arena *arena, tec_random *random, tec_sync_scheme scheme) {
    const tec_sync_settings settings = {.scheme = scheme,
                                        .streams = STREAMS,
                                        .capacity = 16,
                                        .restart = 32,
                                        .timeout = 0.5,
                                        .deadline = 0.25,
                                        .reach = 6,
                                        .retain = retain,
                                        .release = release};
    tec_sync *sync;
    tec_error err;
    EXPECT(tec_sync_create(&sync, &settings, &err) == TEC_OK);
    atomic_int running = STREAMS;
    producer producers[STREAMS];
    pthread_t threads[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        producers[i] = (producer){sync, unruly_packets(arena, random, i), &running, false};
        EXPECT(pthread_create(&threads[i], nullptr, produce, &producers[i]) == 0);
    }
    const int64_t sets = consume(sync, scheme, &running);

    tec_sync_stream_status status[STREAMS];
    EXPECT(tec_sync_report(sync, 0, status).sets == sets);
    for (int i = 0; i < STREAMS; i++) {
        pthread_join(threads[i], nullptr);
        EXPECT(!producers[i].refused && status[i].received == PACKETS && status[i].restarts == 0);
    }
    tec_sync_destroy(sync);
    for (int i = 0; i < STREAMS * PACKETS; i++)
        EXPECT(producers[i / PACKETS].packets[i % PACKETS].references == 0);
}

CHECK(sync_releases_every_packet_once_across_threads) {
    for (tec_sync_scheme scheme = TEC_SYNC_LATEST; scheme <= TEC_SYNC_NEAREST; scheme++)
        run_threads(arena, random, scheme);
}

CHECK(sync_refuses_bad_settings_and_packets) {
    tec_sync_settings settings = {.streams = TEC_SYNC_MAX_STREAMS + 1, .capacity = 1, .restart = 1};
    tec_sync *sync;
    tec_error err;
    EXPECT(tec_sync_create(&sync, &settings, &err) == TEC_EINVAL);
    settings.streams = 1;
    EXPECT(tec_sync_create(&sync, &settings, &err) == TEC_OK);
    EXPECT(tec_sync_push(sync, 1, 0, nullptr, 0, &err) == TEC_EINVAL);
    EXPECT(tec_sync_push(sync, 0, -1, nullptr, 0, &err) == TEC_EINVAL);
    EXPECT(tec_sync_push(sync, 0, 0, nullptr, NAN, &err) == TEC_EINVAL);
    tec_sync_destroy(sync);
}
