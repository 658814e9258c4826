/* A line to a device: a serial port, or a TCP connection that stands for one. Every wait has a deadline.
 *
 * A failure is TEC_EDEVICE with one of the causes below. Messages do not name the device: its owner does. */
#ifndef TEC_LINK_H
#define TEC_LINK_H

#include "base/base.h"
#include "base/clock.h" /* Deadlines are times of tec_now. */

#include <stdatomic.h>

/** The cause of a failure, as given to tec_device_fail, is one of these:
 *    "missing"      no such device           "silent"       no reply
 *    "permission"   it may not be opened     "garbled"      bytes came, but no valid reply
 *    "busy"         it has another owner     "hangup"       it was there, and went away
 *    "unsupported"  wrong model, mode, rate  "restarted"    it lost power, and needs its start-up again
 *    "refused"      it rejected a command    "fault"        it reports overload, heat, lost steps...
 *    "interrupted"  a stop took precedence */
bool tec_caused_by(const tec_error *err, const char *cause);

typedef struct {
    const char *device;        /* A path, or "tcp://host:port". */
    int baud;                  /* 8N1, no flow control. Over TCP it only sets how long replies may take. */
    double timeout_s;          /* How long a reply may take, beyond its time on the wire. */
    const atomic_bool *cancel; /* Optional. While it is set, requests and long waits are "interrupted". */
} tec_link_settings;

typedef struct tec_link tec_link;

typedef struct {
    const char *name, *description, *serial; /* `serial` may be nullptr. */
    int vendor, product;                     /* USB ids, or -1. */
} tec_port;

/** Shows `visit` each serial port of this machine. */
void tec_list_ports(void (*visit)(void *context, const tec_port *port), void *context);

/** Opens the line for this owner alone. */
tec_status tec_link_open(tec_link **link, const tec_link_settings *settings, tec_error *err);
void tec_link_close(tec_link *link);

/** When a reply is overdue, if `bytes` are yet to cross the line in both directions together. */
double tec_link_deadline(const tec_link *link, size_t bytes);
tec_status tec_link_write(tec_link *link, const void *bytes, size_t size, tec_error *err);
/** Writes what fits at once, and never fails. A signal handler may call it. */
void tec_link_shout(tec_link *link, const void *bytes, size_t size);
/** Takes what has come, as soon as anything has. At the deadline it succeeds with `*size` 0. */
tec_status tec_link_read(tec_link *link, void *bytes, size_t capacity, size_t *size, double deadline,
                         tec_error *err);
/** Discards input until none has come for `quiet_s`. "garbled" if it never ends. */
tec_status tec_link_drain(tec_link *link, double quiet_s, tec_error *err);

/* ---- Requests and replies ---- */

enum { TEC_LINK_ATTEMPTS = 4, TEC_LINK_BUFFER = 1024 };

typedef enum { TEC_REPLY_PENDING, TEC_REPLY_COMPLETE, TEC_REPLY_DAMAGED } tec_reply_state;

typedef struct {
    const char *who; /* For messages, such as "servo 2". */
    const void *request;
    size_t request_size;
    size_t reply_size; /* Roughly; it sets the deadline. */
    double extra_s;    /* For a command that takes the device a while. */
    bool once;         /* It is not safe or not worth repeating. */
    bool keeps_input;  /* What came unasked before the request goes to `take` too, and is not discarded. */
    /** Sees all that has come in this attempt, each time that more has; so it needs no memory of its own.
     *  May set `*used`, which starts at 0: that many bytes are dropped from the front, and not shown again.
     *  With `keeps_input`, the unused rest is there for the next exchange. */
    tec_reply_state (*take)(void *context, const uint8_t *bytes, size_t size, size_t *used);
    void *context;
} tec_exchange;

/** Sends a request and collects its reply, in up to TEC_LINK_ATTEMPTS attempts; then "silent" or "garbled".
 *  After a failed attempt the line is left to fall quiet, so a late reply never answers the next request.
 *  An exact echo of the request does not count against "silent", but `take` must skip it. */
tec_status tec_link_ask(tec_link *link, const tec_exchange *exchange, tec_error *err);

#endif
