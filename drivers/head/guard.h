/* Stops every head when a signal comes or the process exits, whatever the interpreter is doing.
 *
 * The guard's handler goes in front of whichever one is there, the host's or a stock interpreter's, and
 * passes the signal on once the heads have stopped. */
#ifndef TEC_GUARD_H
#define TEC_GUARD_H

#include "base/base.h"

/** The first member of what is guarded. Both functions run in signal handlers. */
typedef struct tec_ward {
    void (*halt)(struct tec_ward *ward);       /* Sets the stop going. */
    bool (*has_halted)(struct tec_ward *ward); /* Optional. */
} tec_ward;

tec_status tec_guard_add(tec_ward *ward, tec_error *err);
/** Once it returns, no handler uses the ward. */
void tec_guard_remove(tec_ward *ward);

/** Puts the handler in front again, since interpreters replace it as they please. Call it before each move.
 */
void tec_guard_arm();
/** Stops every head, and waits up to a second and a half for that. Safe in a signal handler. */
void tec_guard_halt();

/** From a signal until `tec_guard_resume`, no head may be moved. */
bool tec_guard_interrupted();
void tec_guard_resume();

#endif
