#include "head/guard.h"

#include "head/link.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_WARDS = 64 };
constexpr double HALT_LIMIT_S = 1.5;

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static tec_ward *_Atomic wards[MAX_WARDS];
static atomic_int halts_under_way;
static atomic_bool interrupted;
static _Atomic pid_t owner; /* A forked child has copies of the wards, but the heads are not its own. */
static struct sigaction displaced[NSIG];

void tec_guard_halt() {
    if (owner != getpid())
        return;
    halts_under_way++;
    tec_ward *halting[MAX_WARDS];
    for (int i = 0; i < MAX_WARDS; i++) {
        halting[i] = wards[i];
        if (halting[i])
            halting[i]->halt(halting[i]);
    }
    const double deadline = tec_now() + HALT_LIMIT_S;
    for (int i = 0; i < MAX_WARDS; i++)
        while (halting[i] && halting[i]->has_halted && !halting[i]->has_halted(halting[i]) &&
               tec_now() < deadline)
            poll(nullptr, 0, 1);
    halts_under_way--;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    const int saved = errno;
    interrupted = true;
    tec_guard_halt();
    const struct sigaction *next = &displaced[number];
    if (next->sa_handler == SIG_DFL) {
        sigaction(number, next, nullptr);
        raise(number);
    } else if (next->sa_flags & SA_SIGINFO) {
        next->sa_sigaction(number, info, context);
    } else {
        next->sa_handler(number);
    }
    errno = saved;
}

/* A signal that is ignored stays so, and a broken pipe matters only if it is about to end the process. */
static bool needs_guard(int number, const struct sigaction *present) {
    return present->sa_sigaction != on_signal && present->sa_handler != SIG_IGN &&
           (number != SIGPIPE || present->sa_handler == SIG_DFL);
}

void tec_guard_arm() {
    if (atomic_exchange(&owner, getpid()) == 0)
        atexit(tec_guard_halt);
    for (int i = 0; i < TEC_COUNT(SIGNALS); i++) {
        struct sigaction present;
        if (sigaction(SIGNALS[i], nullptr, &present) == 0 && needs_guard(SIGNALS[i], &present)) {
            displaced[SIGNALS[i]] = present;
            struct sigaction ours = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | (present.sa_flags & SA_RESTART)};
            sigfillset(&ours.sa_mask);
            sigaction(SIGNALS[i], &ours, nullptr);
        }
    }
}

tec_status tec_guard_add(tec_ward *ward, tec_error *err) {
    tec_guard_arm();
    for (int i = 0; i < MAX_WARDS; i++)
        if (atomic_compare_exchange_strong(&wards[i], &(tec_ward *){nullptr}, ward))
            return TEC_OK;
    return tec_fail(err, TEC_EINVAL, "%d heads and ports are open already; close some", MAX_WARDS);
}

void tec_guard_remove(tec_ward *ward) {
    for (int i = 0; i < MAX_WARDS; i++)
        atomic_compare_exchange_strong(&wards[i], &(tec_ward *){ward}, nullptr);
    while (halts_under_way > 0)
        poll(nullptr, 0, 1);
}

bool tec_guard_interrupted() {
    return interrupted;
}

void tec_guard_resume() {
    interrupted = false;
}
