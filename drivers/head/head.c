#include "head/head.h"

#include "head/guard.h"
#include "head/unit.h"

#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

constexpr double POLL_S = 0.01;      /* From the start of one reading to the next, at least. */
constexpr double INTEREST_S = 0.3;   /* Readings go on for this long after a call. */
constexpr double FRESH_S = 0.03;     /* A reading is good for this, and for as long again as it took. */
constexpr double STEADY_STEPS = 2.5; /* An encoder at rest flickers by a count either way. */
constexpr double STALE_FAILURE_S = 1;

typedef enum { NO_ORDER, OPEN, MOVE, STOP, CLOSE } order;

/* What the thread tells the caller. */
typedef struct {
    tec_head_reading reading;
    double time, good_until;
    tec_error failure; /* Of a reading. Polling rests until the caller has it. */
    double failure_matters_until;
} bulletin;

struct tec_head {
    tec_ward ward;
    pthread_t thread;
    sem_t wake, news;

    _Atomic order order; /* The thread sets it back to NO_ORDER once `outcome` is there. */
    tec_pose target;
    tec_error outcome;

    atomic_bool cancel;
    atomic_uint halts_asked, halts_done;
    _Atomic double wanted_until;
    pthread_mutex_t lock;
    bulletin shared;

    /* The thread's own. */
    tec_unit unit;
    bool has_moved;
    int readings; /* Since the last command, up to 2. */
    double command_time, next_poll;
};

/* The signal handler waits for the head's thread, so it must never run on a thread that holds the lock. */
static sigset_t block_signals() {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

static void sleep_on(sem_t *semaphore, double until) {
    const struct timespec deadline = {(time_t)until, (long)(1e9 * (until - floor(until)))};
    sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline);
    while (sem_trywait(semaphore) == 0) {
    }
}

/* ---- The head's thread ---- */

static bool is_steady(const tec_head *head, tec_pose pose) {
    const tec_pose last = head->shared.reading.pose, step = head->unit.traits.step;
    return head->readings > 0 && fabs(pose.pan - last.pan) <= STEADY_STEPS * fabs(step.pan) &&
           fabs(pose.tilt - last.tilt) <= STEADY_STEPS * fabs(step.tilt);
}

static tec_status take_reading(tec_head *head, tec_error *err) {
    const double began = tec_now();
    tec_head_reading reading = {};
    head->next_poll = began + POLL_S;
    if (tec_unit_read(&head->unit, &reading, err) != TEC_OK)
        return err->status;
    const double now = tec_now(), took = fmin(now - began, 2 * FRESH_S);
    reading.moving = reading.moving || !is_steady(head, reading.pose);
    head->readings = tec_min(head->readings + 1, 2);
    if (!reading.moving && now > head->command_time + INTEREST_S)
        head->unit.under_way = false;
    pthread_mutex_lock(&head->lock);
    head->shared = (bulletin){.reading = reading, .time = now - took / 2, .good_until = now + FRESH_S + took};
    pthread_mutex_unlock(&head->lock);
    return TEC_OK;
}

static void report_failure(tec_head *head, const tec_error *err, bool was_under_way) {
    const bool answers_move =
        head->order == MOVE; /* It has waited through the retries, and would repeat them. */
    pthread_mutex_lock(&head->lock);
    head->wanted_until = 0;
    head->shared.good_until = 0;
    head->shared.failure = answers_move ? (tec_error){} : *err;
    head->shared.failure_matters_until = was_under_way ? INFINITY : tec_now() + STALE_FAILURE_S;
    pthread_mutex_unlock(&head->lock);
    if (answers_move) {
        head->outcome = *err;
        head->order = NO_ORDER;
    }
}

static void poll_device(tec_head *head) {
    const bool was_under_way = head->unit.under_way;
    tec_error err;
    if (take_reading(head, &err) != TEC_OK && !tec_caused_by(&err, "interrupted"))
        report_failure(head, &err, was_under_way);
    sem_post(&head->news);
}

/* `keeps_pose` if the latest position is still the best there is. */
static void note_command(tec_head *head, bool keeps_pose) {
    head->readings = 0;
    head->command_time = tec_now();
    pthread_mutex_lock(&head->lock);
    head->shared.reading.moving = true;
    head->shared.failure.status = TEC_OK; /* The command's own outcome is newer. */
    head->shared.good_until = keeps_pose ? head->shared.good_until : 0;
    pthread_mutex_unlock(&head->lock);
}

static tec_status stop(tec_head *head, tec_error *err) {
    head->cancel = false;
    const tec_status status = tec_unit_stop(&head->unit, err);
    head->has_moved = head->has_moved && status != TEC_OK;
    note_command(head, false);
    head->wanted_until = status == TEC_OK ? tec_now() + INTEREST_S : 0;
    return status;
}

static tec_status carry_out(tec_head *head, order what, tec_error *err) {
    if (what == OPEN)
        return tec_unit_open(&head->unit, err) || take_reading(head, err) || take_reading(head, err)
                   ? err->status
                   : TEC_OK;
    if (what == MOVE) {
        head->has_moved = true;
        const tec_status status = tec_unit_move(&head->unit, head->target, err);
        note_command(head, status == TEC_OK);
        return status;
    }
    return what == STOP || head->has_moved ? stop(head, err) : TEC_OK;
}

static void *serve(void *argument) {
    tec_head *head = argument;
    for (order what = NO_ORDER; what != CLOSE;) {
        const unsigned halts = head->halts_asked;
        const double now = tec_now();
        const bool is_wanted = head->unit.under_way || now < head->wanted_until;
        what = halts == head->halts_done ? head->order : NO_ORDER;
        if (halts != head->halts_done) {
            if (head->unit.started || head->has_moved)
                stop(head, &(tec_error){});
            head->cancel = false;
            head->halts_done = halts;
        } else if (what != NO_ORDER) {
            head->outcome.status = carry_out(head, what, &head->outcome);
            head->cancel = head->halts_asked != halts;
            head->order = NO_ORDER;
            sem_post(&head->news);
        } else if (is_wanted && now >= head->next_poll) {
            poll_device(head);
        } else {
            sleep_on(&head->wake, is_wanted ? head->next_poll : now + 60);
        }
    }
    tec_unit_close(&head->unit);
    return nullptr;
}

/* ---- The caller's side ---- */

static void halt(tec_ward *ward) {
    tec_head *head = (tec_head *)ward;
    head->cancel = true;
    head->halts_asked++;
    sem_post(&head->wake);
}

static bool has_halted(tec_ward *ward) {
    const tec_head *head = (tec_head *)ward;
    return head->halts_done == head->halts_asked;
}

static tec_status named(const tec_head *head, const tec_error *failure, tec_error *err) {
    if (tec_caused_by(failure, "interrupted"))
        tec_fail(err, TEC_ETIMEOUT, "interrupted");
    else
        tec_fail(err, failure->status, "%s head on %s: %s", head->unit.driver->name, head->unit.line.device,
                 failure->message);
    err->cause = failure->cause;
    return err->status;
}

/* The thread's every wait has a deadline, so this one ends. */
static tec_status command(tec_head *head, order what, tec_error *err) {
    if (what == STOP || what == CLOSE)
        head->cancel = true;
    head->order = what;
    sem_post(&head->wake);
    while (head->order != NO_ORDER)
        sleep_on(&head->news, tec_now() + 1);
    return head->outcome.status == TEC_OK ? TEC_OK : named(head, &head->outcome, err);
}

/* Keeps the readings coming. A failure is reported once. */
static tec_status consult(tec_head *head, bulletin *latest, tec_error *err) {
    const sigset_t signals = block_signals();
    pthread_mutex_lock(&head->lock);
    const double now = tec_now();
    const bool has_failed = head->shared.failure.status != TEC_OK && now < head->shared.failure_matters_until;
    const bool was_idle = now >= head->wanted_until;
    *latest = head->shared;
    head->shared.failure.status = TEC_OK;
    head->wanted_until = has_failed ? 0 : now + INTEREST_S;
    pthread_mutex_unlock(&head->lock);
    pthread_sigmask(SIG_SETMASK, &signals, nullptr);
    if (was_idle)
        sem_post(&head->wake);
    return has_failed ? named(head, &latest->failure, err) : TEC_OK;
}

tec_status tec_head_read(tec_head *head, tec_head_reading *reading, double *time, tec_error *err) {
    const unsigned halts = head->halts_asked;
    const double asked = tec_now();
    for (bulletin latest; consult(head, &latest, err) == TEC_OK; sleep_on(&head->news, tec_now() + POLL_S)) {
        if (latest.good_until >= asked) {
            *reading = latest.reading;
            *time = latest.time;
            return TEC_OK;
        }
        if (head->halts_asked != halts)
            return named(head, &(tec_error){.cause = "interrupted"}, err);
    }
    return err->status;
}

tec_status tec_head_move(tec_head *head, tec_pose target, tec_error *err) {
    head->target = target;
    return command(head, MOVE, err);
}

tec_status tec_head_stop(tec_head *head, tec_error *err) {
    return command(head, STOP, err);
}

static void release(tec_head *head) {
    sem_destroy(&head->wake);
    sem_destroy(&head->news);
    pthread_mutex_destroy(&head->lock);
    free(head);
}

void tec_head_close(tec_head *head) {
    const sigset_t signals = block_signals(); /* The thread is about to stop the head, and then to be gone. */
    tec_guard_remove(&head->ward);
    command(head, CLOSE, &(tec_error){});
    pthread_join(head->thread, nullptr);
    release(head);
    pthread_sigmask(SIG_SETMASK, &signals, nullptr);
}

static tec_head *new_head(const tec_head_driver *driver, const tec_head_setup *setup) {
    tec_head *head = calloc(1, sizeof *head);
    if (!head)
        return nullptr;
    head->ward = (tec_ward){halt, has_halted};
    head->unit =
        (tec_unit){.driver = driver, .setup = *setup, .reconnect_s = tec_head_number(setup, "reconnect")};
    head->unit.line = (tec_link_settings){.device = tec_head_text(&head->unit.setup, "device"),
                                          .baud = (int)tec_head_number(setup, "baud"),
                                          .timeout_s = tec_head_number(setup, "timeout"),
                                          .cancel = &head->cancel};
    sem_init(&head->wake, 0, 0);
    sem_init(&head->news, 0, 0);
    pthread_mutex_init(&head->lock, nullptr);
    const sigset_t signals = block_signals(); /* The thread inherits this. */
    const int problem = pthread_create(&head->thread, nullptr, serve, head);
    pthread_sigmask(SIG_SETMASK, &signals, nullptr);
    if (problem)
        release(head);
    return problem ? nullptr : head;
}

tec_status tec_head_open(tec_head **head, const tec_head_driver *driver, const tec_head_setup *setup,
                         tec_head_traits *traits, tec_error *err) {
    tec_head *opened = new_head(driver, setup);
    if (!opened)
        return tec_fail(err, TEC_ENOMEM, "%s head: not enough memory for its thread", driver->name);
    if (tec_guard_add(&opened->ward, err) || command(opened, OPEN, err)) {
        tec_head_close(opened);
        return err->status;
    }
    *traits = opened->unit.traits;
    *head = opened;
    return TEC_OK;
}
