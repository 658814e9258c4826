/* A driver and its line, kept working: it is started again, and its move sent again, after the line was lost.
 * One thread uses it. */
#ifndef TEC_UNIT_H
#define TEC_UNIT_H

#include "head/driver.h"

typedef struct {
    const tec_head_driver *driver;
    tec_head_setup setup;
    tec_link_settings line;
    double reconnect_s; /* How long to keep trying once the line is lost. */

    tec_head_traits traits;
    void *self;
    bool started;
    bool under_way; /* Toward `target`. Its user clears this on arrival. */
    tec_pose target;
} tec_unit;

/** A single attempt. `tec_unit_close` follows in any case. */
tec_status tec_unit_open(tec_unit *unit, tec_error *err);
/** A failure of these two leaves the head stopped, as far as it can be reached. */
tec_status tec_unit_move(tec_unit *unit, tec_pose target, tec_error *err);
tec_status tec_unit_read(tec_unit *unit, tec_head_reading *reading, tec_error *err);
/** Tries a lost line once more, but does not wait for it. */
tec_status tec_unit_stop(tec_unit *unit, tec_error *err);
void tec_unit_close(tec_unit *unit);

#endif
