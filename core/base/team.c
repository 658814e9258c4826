#include "base/team.h"
#include "base/isa.h"

#include <signal.h>

/* The lock is held before and after. */
static void take_tasks(tec_team *team, int member) {
    while (team->taken < team->count) {
        const int index = team->taken++;
        pthread_mutex_unlock(&team->lock);
        team->task(team->context, index, member);
        pthread_mutex_lock(&team->lock);
        team->finished++;
    }
}

static void *help(void *argument) {
    tec_team *team = argument;
    tec_flush_denormals();
    pthread_mutex_lock(&team->lock);
    while (!team->stopping) {
        take_tasks(team, 1);
        pthread_cond_signal(&team->changed);
        pthread_cond_wait(&team->changed, &team->lock);
    }
    pthread_mutex_unlock(&team->lock);
    return nullptr;
}

/* Signals are left to the program's own threads. */
tec_status tec_team_start(tec_team *team, tec_error *err) {
    *team = (tec_team){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    team->has_helper = pthread_create(&team->helper, nullptr, help, team) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return team->has_helper ? TEC_OK
                            : tec_fail(err, TEC_ENOMEM, "cannot start a second thread; set threads = 1");
}

void tec_team_stop(tec_team *team) {
    if (!team->has_helper)
        return;
    pthread_mutex_lock(&team->lock);
    team->stopping = true;
    pthread_cond_signal(&team->changed);
    pthread_mutex_unlock(&team->lock);
    pthread_join(team->helper, nullptr);
    team->has_helper = false;
}

void tec_team_run(tec_team *team, tec_task *task, void *context, int count) {
    if (!team->has_helper) {
        for (int i = 0; i < count; i++)
            task(context, i, 0);
        return;
    }
    pthread_mutex_lock(&team->lock);
    team->task = task;
    team->context = context;
    team->count = count;
    team->taken = team->finished = 0;
    pthread_cond_signal(&team->changed);
    take_tasks(team, 0);
    while (team->finished < count)
        pthread_cond_wait(&team->changed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}
