#include "fuzz/fuzz.h"
#include "head/transport.h"

#include <assert.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_CALLS = 24 };
static constexpr double LONGEST_CALL_S = 300;

static struct {
    const uint8_t *input;
    size_t input_size;
    uint8_t line[4 * TEC_LINK_BUFFER];
    size_t line_size, piece;
    double now, quiet_until;
    bool echoes, is_mute, is_gone;
} world;

/* 0, which always means that all is well, once the input has run out. */
static uint8_t choose() {
    if (world.input_size == 0)
        return 0;
    world.input_size--;
    return *world.input++;
}

/* ---- Replies ---- */

static void put(const void *bytes, size_t size) {
    if (size > sizeof world.line - world.line_size)
        return;
    memcpy(world.line + world.line_size, bytes, size);
    world.line_size += size;
}

static void put_noise(int repeats) {
    const size_t size = tec_min(choose(), (int)world.input_size);
    for (int i = 0; i < repeats && size <= world.input_size; i++)
        put(world.input, size);
    for (size_t i = 0; i < size; i++)
        choose();
}

void fuzz_alter(uint8_t *bytes, size_t size) {
    while (size > 0 && choose() >= 0xE0) {
        const size_t place = choose() % size;
        bytes[place] = choose();
    }
}

void fuzz_reply(const void *bytes, size_t size) {
    enum { NOISE = 0xF6, FLOOD, REPLACED, CUT, LOST, LATE, SPLIT, ECHO, MUTE, GONE };
    const uint8_t fate = choose();
    if (fate == NOISE || fate == REPLACED || fate == FLOOD)
        put_noise(fate == FLOOD ? 16 : 1);
    if (fate == LATE)
        world.quiet_until = world.now + choose() / 500.0;
    if (fate == SPLIT)
        world.piece = 1 + choose();
    world.echoes ^= fate == ECHO;
    world.is_mute ^= fate == MUTE;
    world.is_gone |= fate == GONE;
    if (fate == LOST || fate == REPLACED || world.is_mute)
        return;
    const size_t start = world.line_size;
    put(bytes, fate == CUT ? choose() % size : size);
    fuzz_alter(world.line + start, world.line_size - start);
}

/* ---- The transport, and what the link is compiled to call for the time and for waiting ---- */

static bool has_input() {
    return world.line_size > 0 && world.now >= world.quiet_until;
}

int fuzz_clock_gettime(clockid_t, struct timespec *now) {
    world.now += 1e-5;
    *now = (struct timespec){(time_t)world.now, (long)(1e9 * (world.now - floor(world.now)))};
    return 0;
}

int fuzz_ppoll(struct pollfd *watch, nfds_t, const struct timespec *timeout, const sigset_t *) {
    watch->revents = watch->events & (POLLOUT | (has_input() ? POLLIN : 0));
    world.now += watch->revents ? 1e-3 : (double)timeout->tv_sec + 1e-9 * (double)timeout->tv_nsec;
    return watch->revents != 0;
}

static tec_status open_line(void **, int *, const tec_link_settings *, tec_error *) {
    return TEC_OK;
}

static ssize_t read_line(void *, void *bytes, size_t capacity) {
    const int size =
        has_input() ? tec_min(tec_min((int)capacity, (int)world.piece), (int)world.line_size) : 0;
    memcpy(bytes, world.line, size);
    world.line_size -= size;
    memmove(world.line, world.line + size, world.line_size);
    return world.is_gone ? -1 : size;
}

static ssize_t write_line(void *, const void *bytes, size_t size) {
    if (world.echoes)
        put(bytes, size);
    TARGET.answer(bytes, size);
    return (ssize_t)size;
}

static void close_line(void *) {}

const tec_transport tec_serial_transport = {open_line, read_line, write_line, close_line};
const tec_transport tec_tcp_transport = {};

/* ---- The driver's calls ---- */

static bool is_finite(tec_pose pose) {
    return isfinite(pose.pan) && isfinite(pose.tilt);
}

static tec_status start(void *self, const tec_head_setup *setup, tec_error *err) {
    tec_head_traits traits = {};
    memset(self, 0, TARGET.driver->size);
    if (TARGET.driver->start(self, setup, &traits, err))
        return err->status;
    assert(is_finite(traits.travel.min) && is_finite(traits.travel.max) && traits.step.pan > 0 &&
           traits.step.tilt > 0);
    return TEC_OK;
}

static tec_status call(void *self, int which, tec_error *err) {
    if (which == 0) {
        const double pan = (int8_t)choose(), tilt = (int8_t)choose();
        return TARGET.driver->move(self, (tec_pose){pan / 3, tilt / 5}, err);
    }
    if (which == 2)
        return TARGET.driver->stop(self, err);
    tec_head_reading reading = {.pose = {NAN, NAN}};
    world.now += choose() / 100.0;
    const tec_status status = TARGET.driver->read(self, &reading, err);
    assert(status || is_finite(reading.pose));
    return status;
}

/* Whatever the device says, a call ends in time, and a failure has a cause and a printable message. */
static void drive(const tec_head_setup *setup) {
    const bool is_healthy = world.input_size == 0;
    void *self = malloc(TARGET.driver->size);
    assert(self);
    bool started = false;
    for (int i = 0; i < MAX_CALLS && (world.input_size > 0 || i < 5); i++) {
        const double began = world.now;
        tec_error err = {};
        const tec_status status = started ? call(self, (i + choose()) % 4, &err) : start(self, setup, &err);
        started = (started || !status) && !tec_caused_by(&err, "restarted");
        assert(world.now - began < LONGEST_CALL_S);
        assert(status == TEC_OK || (!is_healthy && status == TEC_EDEVICE && err.cause && err.message[0]));
        for (const char *c = err.message; *c; c++)
            assert(*c >= ' ' && *c <= '~');
    }
    free(self);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    TARGET.parse(input, size);

    world = (typeof(world)){.input = input, .input_size = size, .piece = sizeof world.line};
    static tec_head_setup setup = {.speed = {100, 100}, .limits = {{-43, -26}, {43, 26}}};
    memcpy(setup.settings, TARGET.settings, sizeof setup.settings);
    if (TARGET.vary)
        TARGET.vary(setup.settings, choose());
    const tec_link_settings line = {.device = "fake", .baud = 57600, .timeout_s = 0.02};
    if (tec_link_open(&setup.link, &line, &(tec_error){}))
        abort();
    drive(&setup);
    tec_link_close(setup.link);
    return 0;
}
