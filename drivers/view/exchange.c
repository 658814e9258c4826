#include "exchange.h"

#include <time.h>

enum { SNAPSHOT_PATIENCE_S = 2, COMMAND_PATIENCE_S = 5 };

static struct timespec deadline_in(int seconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += seconds;
    return deadline;
}

/* False once waiting is of no more use. */
static bool await_change(exchange *place, const struct timespec *deadline) {
    return !place->is_closing &&
           pthread_cond_clockwait(&place->changed, &place->lock, CLOCK_MONOTONIC, deadline) == 0;
}

static void announce_and_unlock(exchange *place) {
    pthread_mutex_unlock(&place->lock);
    pthread_cond_broadcast(&place->changed);
}

void put_snapshot(exchange *place, snapshot *shot) {
    pthread_mutex_lock(&place->lock);
    snapshot *unseen = place->fresh;
    place->fresh = shot;
    place->published++;
    announce_and_unlock(place);
    free_snapshot(unseen);
}

bool take_command(exchange *place, tec_view_message *command) {
    if (place->state != COMMAND_OFFERED)
        return false;
    pthread_mutex_lock(&place->lock);
    const bool is_offered = place->state == COMMAND_OFFERED;
    if (is_offered) {
        *command = place->message;
        place->state = COMMAND_TAKEN;
    }
    pthread_mutex_unlock(&place->lock);
    return is_offered;
}

void answer_command(exchange *place, const char *refusal) {
    pthread_mutex_lock(&place->lock);
    if (place->state == COMMAND_TAKEN) {
        snprintf(place->message.text, sizeof place->message.text, "%s", refusal ? refusal : "");
        place->state = refusal ? COMMAND_REFUSED : COMMAND_ACCEPTED;
    }
    announce_and_unlock(place);
}

void close_exchange(exchange *place) {
    pthread_mutex_lock(&place->lock);
    place->is_closing = true;
    announce_and_unlock(place);
}

bool await_snapshot(exchange *place, uint64_t after) {
    const struct timespec deadline = deadline_in(SNAPSHOT_PATIENCE_S);
    pthread_mutex_lock(&place->lock);
    place->waiting++;
    while (place->published <= after && await_change(place, &deadline)) {
    }
    place->waiting--;
    const bool has_come = place->published > after;
    pthread_mutex_unlock(&place->lock);
    return has_come;
}

snapshot *take_snapshot(exchange *place, uint64_t *number) {
    pthread_mutex_lock(&place->lock);
    snapshot *shot = place->fresh;
    place->fresh = nullptr;
    *number = place->published;
    pthread_mutex_unlock(&place->lock);
    return shot;
}

command_state offer_command(exchange *place, tec_view_message *message) {
    const struct timespec deadline = deadline_in(COMMAND_PATIENCE_S);
    command_state outcome = COMMAND_NONE;
    pthread_mutex_lock(&place->lock);
    while (place->state != COMMAND_NONE && await_change(place, &deadline)) {
    }
    if (place->state == COMMAND_NONE) {
        place->message = *message;
        place->state = COMMAND_OFFERED;
        while (place->state < COMMAND_ACCEPTED && await_change(place, &deadline)) {
        }
        outcome = place->state;
        *message = place->message;
        place->state = COMMAND_NONE;
    }
    announce_and_unlock(place);
    return outcome;
}
