/* Where the owner's thread and the viewers' threads meet: snapshots go out, and commands come in. */
#ifndef TEC_VIEW_EXCHANGE_H
#define TEC_VIEW_EXCHANGE_H

#include "snapshot.h"

#include <pthread.h>

typedef enum {
    COMMAND_NONE,
    COMMAND_OFFERED,
    COMMAND_TAKEN,
    COMMAND_ACCEPTED,
    COMMAND_REFUSED
} command_state;

/** Start it at {}, with its two members initialized. Nobody encodes, copies a picture or sends under `lock`.
 */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_closing;
    snapshot *fresh; /* The latest, until a viewer takes it to encode. */
    uint64_t published;
    _Atomic int waiting; /* Viewers that want the next snapshot. */
    _Atomic command_state state;
    tec_view_message message;
} exchange;

/* ---- The owner's side ---- */

/** Owns `shot` from now on. */
void put_snapshot(exchange *place, snapshot *shot);
bool take_command(exchange *place, tec_view_message *command);
void answer_command(exchange *place, const char *refusal);
/** Ends every wait, now and later. */
void close_exchange(exchange *place);

/* ---- A viewer's side ---- */

/** Whether a snapshot numbered above `after` was published in time. */
bool await_snapshot(exchange *place, uint64_t after);
/** The latest one and its number; nullptr if another viewer has taken it. */
snapshot *take_snapshot(exchange *place, uint64_t *number);
/** COMMAND_ACCEPTED; COMMAND_REFUSED, with the reason in `message`; or another state if no answer came in
 * time. */
command_state offer_command(exchange *place, tec_view_message *message);

#endif
