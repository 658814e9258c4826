/* A head's protocol, and nothing else. Limits, sign, zero, scale, settling, reconnection and the stop on
 * signals are above it.
 *
 * A protocol NAME is
 *   protocols/NAME.c               this table, listed in drivers.c;
 *   wire/NAME.c                    its packets, as pure functions over bytes;
 *   scripts/tectum/heads/NAME.lua  its settings, and its name in tectum.head.
 *
 * Angles are the device's nominal degrees: 0 in the middle of its travel, and right and up positive where the
 * protocol says which way that is. All calls come from one thread. Failures are as in link.h. */
#ifndef TEC_HEAD_DRIVER_H
#define TEC_HEAD_DRIVER_H

#include "head/link.h"

/** One checked setting. A key of an axis reads "pan.id"; true and false are 1 and 0. */
typedef struct {
    char key[32];
    double number;
    char text[256];
} tec_head_setting;

enum { TEC_HEAD_SETTINGS = 48 };

/** Outlives the driver's state, which may point into it. */
typedef struct {
    tec_link *link;    /* nullptr for a driver that is `unlinked`. */
    tec_pose speed;    /* The most that each axis may do, degrees a second; above 0. */
    tec_limits limits; /* No target will be outside these. */
    bool stopping;     /* The start-up is only for a stop, so it may set nothing moving. */
    tec_head_setting settings[TEC_HEAD_SETTINGS];
} tec_head_setup;

/** 0 and "" for a setting that has no value. */
double tec_head_number(const tec_head_setup *setup, const char *key);
const char *tec_head_text(const tec_head_setup *setup, const char *key);

/** What the start-up found out. */
typedef struct {
    tec_limits travel; /* The targets that the device accepts. Limits beyond them are refused. */
    tec_pose step;     /* Degrees a count. */
    char model[64];
} tec_head_traits;

typedef struct {
    tec_pose pose;
    bool moving; /* As far as the device says; false if it cannot. Steadiness and arrival are judged above. */
} tec_head_reading;

typedef struct {
    const char *name;
    const char *silence_hint; /* What to check when nothing answers, such as "check its power and id". */
    bool unlinked;            /* It opens the setting "device" by itself. */
    size_t size;              /* Of `self`, which is zeroed before each `start`. */
    /** Leaves the head holding where it is. It runs again after "hangup", "restarted" or a lasting silence.
     */
    tec_status (*start)(void *self, const tec_head_setup *setup, tec_head_traits *traits, tec_error *err);
    /** An absolute move, which replaces any under way. Returns once it is accepted. */
    tec_status (*move)(void *self, tec_pose target, tec_error *err);
    /** Asks the device; called up to 100 times a second. */
    tec_status (*read)(void *self, tec_head_reading *reading, tec_error *err);
    /** Halts and holds. Safe in any state, also after a call that was cut short. */
    tec_status (*stop)(void *self, tec_error *err);
    /** Optional. Follows every `start`, even a failed one. The head stays holding. */
    void (*finish)(void *self);
} tec_head_driver;

/** nullptr if there is none of that name. */
const tec_head_driver *tec_head_driver_named(const char *name);

#endif
