/* A head on a thread of its own, which does all the talking. So a reading is at hand however slow the line
 * is, and a signal can stop the head while the caller is busy. Angles are the driver's. */
#ifndef TEC_HEAD_H
#define TEC_HEAD_H

#include "head/driver.h"

typedef struct tec_head tec_head;

/** Takes the settings "device", "baud", "timeout" and "reconnect" for itself. */
tec_status tec_head_open(tec_head **head, const tec_head_driver *driver, const tec_head_setup *setup,
                         tec_head_traits *traits, tec_error *err);
/** Stops the head if it was moved, and leaves it holding. */
void tec_head_close(tec_head *head);

/** These return once the device has accepted the command. */
tec_status tec_head_move(tec_head *head, tec_pose target, tec_error *err);
tec_status tec_head_stop(tec_head *head, tec_error *err);

/** The latest reading; it waits for a new one rather than give one that is overdue. `moving` holds until two
 *  readings since the last command agree. `*time` is when it was taken, on the clock of tec_now. */
tec_status tec_head_read(tec_head *head, tec_head_reading *reading, double *time, tec_error *err);

#endif
