/* For timing the stages of a frame. No result depends on it. */
#ifndef TEC_CLOCK_H
#define TEC_CLOCK_H

#include <time.h>

static inline double tec_clock_s() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
