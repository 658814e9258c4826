/* The clock of T.clock, of every deadline and of the kernel's stamps. The core only times its stages with it.
 */
#ifndef TEC_CLOCK_H
#define TEC_CLOCK_H

#include <time.h>

static inline double tec_now() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
