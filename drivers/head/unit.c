#include "head/unit.h"

#include "head/guard.h"

#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RECONNECT_PAUSE_MS = 50 };

[[gnu::format(printf, 2, 3)]] static void append(tec_error *err, const char *format, ...) {
    const size_t length = strlen(err->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message + length, sizeof err->message - length, format, arguments);
    va_end(arguments);
}

static tec_status with_hint(const tec_unit *unit, tec_error *err) {
    if (tec_caused_by(err, "silent") && unit->driver->silence_hint)
        append(err, "; %s", unit->driver->silence_hint);
    return err->status;
}

void tec_unit_close(tec_unit *unit) {
    if (unit->self && unit->driver->finish)
        unit->driver->finish(unit->self);
    free(unit->self);
    tec_link_close(unit->setup.link);
    unit->self = unit->setup.link = nullptr;
    unit->started = false;
}

static tec_status start(tec_unit *unit, tec_error *err) {
    tec_unit_close(unit);
    if (!unit->driver->unlinked && tec_link_open(&unit->setup.link, &unit->line, err) != TEC_OK)
        return err->status;
    unit->self = calloc(1, unit->driver->size);
    if (!unit->self)
        return tec_fail(err, TEC_ENOMEM, "not enough memory");
    const tec_status status = unit->driver->start(unit->self, &unit->setup, &unit->traits, err);
    unit->started = status == TEC_OK;
    return status;
}

tec_status tec_unit_open(tec_unit *unit, tec_error *err) {
    return start(unit, err) == TEC_OK ? TEC_OK : with_hint(unit, err);
}

/* Whether starting again may mend it. A port that has just come back may not have its permissions yet. */
static bool is_lost(const tec_error *err) {
    static const char *const CAUSES[] = {"hangup", "restarted", "silent", "garbled", "missing", "permission"};
    for (int i = 0; i < TEC_COUNT(CAUSES); i++)
        if (tec_caused_by(err, CAUSES[i]))
            return true;
    return false;
}

static tec_status send_target(tec_unit *unit, tec_error *err) {
    if (tec_guard_interrupted())
        return tec_device_fail(err, "interrupted", "interrupted");
    return unit->driver->move(unit->self, unit->target, err);
}

static tec_status read_finite(tec_unit *unit, tec_head_reading *reading, tec_error *err) {
    if (unit->driver->read(unit->self, reading, err) != TEC_OK)
        return err->status;
    if (!isfinite(reading->pose.pan) || !isfinite(reading->pose.tilt))
        return tec_device_fail(err, "garbled", "it reports no usable position; check its model and settings");
    return TEC_OK;
}

/* A reading, or without one a move. */
static tec_status attempt(tec_unit *unit, tec_head_reading *reading, tec_error *err) {
    const bool restarts = !unit->started;
    if (restarts && start(unit, err) != TEC_OK)
        return err->status;
    if (unit->under_way && (restarts || !reading) && send_target(unit, err) != TEC_OK)
        return err->status;
    return reading ? read_finite(unit, reading, err) : TEC_OK;
}

/* One axis may still answer, and be moving. */
static void abandon(tec_unit *unit, const tec_error *err) {
    tec_error ignored;
    if (unit->started && unit->under_way && !tec_caused_by(err, "restarted"))
        unit->driver->stop(unit->self, &ignored);
    if (is_lost(err))
        unit->started = false;
}

static tec_status persist(tec_unit *unit, tec_head_reading *reading, tec_error *err) {
    if (attempt(unit, reading, err) == TEC_OK)
        return TEC_OK;
    const double deadline = tec_now() + unit->reconnect_s;
    tec_error latest = *err;
    abandon(unit, &latest);
    while (is_lost(&latest) && tec_now() < deadline && !*unit->line.cancel) {
        if (attempt(unit, reading, &latest) == TEC_OK)
            return TEC_OK;
        abandon(unit, &latest);
        poll(nullptr, 0, RECONNECT_PAUSE_MS);
    }
    unit->under_way = false;
    if (*unit->line.cancel)
        return tec_device_fail(err, "interrupted", "interrupted");
    if (!is_lost(&latest))
        *err = latest;
    with_hint(unit, err);
    if (is_lost(err) && unit->reconnect_s > 0)
        append(err, " (it did not come back within %g s)", unit->reconnect_s);
    return err->status;
}

tec_status tec_unit_move(tec_unit *unit, tec_pose target, tec_error *err) {
    unit->target = target;
    unit->under_way = true;
    return persist(unit, nullptr, err);
}

tec_status tec_unit_read(tec_unit *unit, tec_head_reading *reading, tec_error *err) {
    return persist(unit, reading, err);
}

tec_status tec_unit_stop(tec_unit *unit, tec_error *err) {
    unit->under_way = false;
    if (unit->started) {
        if (unit->driver->stop(unit->self, err) == TEC_OK)
            return TEC_OK;
        unit->started = !is_lost(err);
        if (!tec_caused_by(err, "hangup") && !tec_caused_by(err, "restarted"))
            return with_hint(unit, err);
    }
    unit->setup.stopping = true;
    const tec_status status = start(unit, err);
    unit->setup.stopping = false;
    return status || unit->driver->stop(unit->self, err) ? with_hint(unit, err) : TEC_OK;
}
