/* The caller and a second thread share a list of tasks. Each takes the next one, so a thread that is slow to
 * wake holds nothing up. */
#ifndef TEC_TEAM_H
#define TEC_TEAM_H

#include "base/base.h"

#include <pthread.h>

enum { TEC_MAX_THREADS = 2 };

/** `member` is 0 on the caller's thread, and 1 on the other. The other always flushes denormals. */
typedef void tec_task(void *context, int index, int member);

/** At {}, the caller works alone. Once started, it must not be moved. */
typedef struct {
    bool has_helper, stopping;
    pthread_t helper;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    tec_task *task;
    void *context;
    int count, taken, finished;
} tec_team;

/** Starts the second thread. TEC_ENOMEM if the system refuses it. */
tec_status tec_team_start(tec_team *team, tec_error *err);
void tec_team_stop(tec_team *team);

/** Returns once tasks 0 to `count` - 1 are done. They start in that order. */
void tec_team_run(tec_team *team, tec_task *task, void *context, int count);

#endif
