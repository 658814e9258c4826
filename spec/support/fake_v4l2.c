/* A webcam for LD_PRELOAD, with what the kernel's test driver lacks: MJPEG, controls that act as a UVC
 * camera's do, and a full USB bus.
 *
 * The device is a text file that starts with "fake-v4l2", and is read again at every call; removing it pulls
 * the plug. Its lines are those of `read_setup`. Each write to a control is appended to DEVICE.log. */
#include "base/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { MAX_OPEN = 256, MAX_MODES = 16, MAX_FRAMES = 8, BUFFERS = 4, BUFFER_BYTES = 8 << 20, PATH = 256 };

/* In automatic mode the camera exposes for AUTO_EXPOSURE, but reports a default. */
enum { AUTO_EXPOSURE = 60, AUTO_BRIGHTNESS = 120 };

typedef struct {
    uint32_t code, width, height, fps;
} mode;

typedef struct {
    char text[4096], frames[MAX_FRAMES][PATH];
    mode modes[MAX_MODES];
    int mode_count, frame_count;
} setup;

typedef struct {
    const char *name, *group;
    uint32_t id;
    int32_t min, max, step, value;
    int mode, manual; /* The control that must be `manual` before this one can be set; -1 for none. */
} control;

static const control CONTROLS[] = {
    {"auto_exposure", "exposure", V4L2_CID_EXPOSURE_AUTO, 0, 3, 1, 3, -1, 0},
    {"exposure", "exposure", V4L2_CID_EXPOSURE_ABSOLUTE, 1, 2047, 1, 9, 0, 1},
    {"priority", "exposure", V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0, 1, 1, 1, -1, 0},
    {"auto_focus", "focus", V4L2_CID_FOCUS_AUTO, 0, 1, 1, 1, -1, 0},
    {"focus", "focus", V4L2_CID_FOCUS_ABSOLUTE, 0, 250, 5, 30, 3, 0},
    {"auto_white", "white", V4L2_CID_AUTO_WHITE_BALANCE, 0, 1, 1, 1, -1, 0},
    {"white", "white", V4L2_CID_WHITE_BALANCE_TEMPERATURE, 2000, 6500, 1, 4000, 5, 0},
    {"pan", "absolute", V4L2_CID_PAN_ABSOLUTE, -90 * 3600, 90 * 3600, 3600, 7200, -1, 0},
    {"tilt", "absolute", V4L2_CID_TILT_ABSOLUTE, -30 * 3600, 45 * 3600, 3600, 0, -1, 0},
    {"pan_speed", "speed", V4L2_CID_PAN_SPEED, -1, 1, 1, 0, -1, 0},
};
enum { CONTROL_COUNT = sizeof CONTROLS / sizeof *CONTROLS, EXPOSURE_MODE = 0, EXPOSURE = 1 };

typedef struct {
    char path[PATH];
    int32_t values[CONTROL_COUNT];
    mode now;
    uint32_t stride, tick;
    double start_s;
    uint8_t *maps[BUFFERS];
    struct v4l2_buffer queue[BUFFERS]; /* The first `filled` hold frames, and the rest up to `queued` wait. */
    int filled, queued, lock;
    long plug; /* A new number is an unplug too, however quick. */
    bool gone;
} device;

static device *devices[MAX_OPEN];

static size_t read_file(const char *path, void *bytes, size_t capacity) {
    const int file = openat(AT_FDCWD, path, O_RDONLY | O_NONBLOCK);
    const ssize_t size = file < 0 ? 0 : read(file, bytes, capacity);
    syscall(SYS_close, file);
    return size < 0 ? 0 : size;
}

static const char *line_of(const setup *s, const char *after, const char *key) {
    char start[32];
    snprintf(start, sizeof start, "\n%s ", key);
    const char *found = strstr(after ? after : s->text, start);
    return found ? found + strlen(start) : nullptr;
}

static long number(const setup *s, const char *key) {
    const char *line = line_of(s, nullptr, key);
    return line ? strtol(line, nullptr, 10) : 0;
}

/* "mode CODE WIDTH HEIGHT FPS" and "frame PATH", any number of times; else "KEY NUMBER". */
static bool read_setup(const char *path, setup *s) {
    *s = (setup){};
    read_file(path, s->text, sizeof s->text - 1);
    for (const char *line = nullptr; s->mode_count < MAX_MODES && (line = line_of(s, line, "mode"));) {
        char *rest;
        mode *m = &s->modes[s->mode_count++];
        memcpy(&m->code, line, 4);
        m->width = strtol(line + 4, &rest, 10);
        m->height = strtol(rest, &rest, 10);
        m->fps = strtol(rest, &rest, 10);
    }
    for (const char *line = nullptr; s->frame_count < MAX_FRAMES && (line = line_of(s, line, "frame"));)
        memcpy(s->frames[s->frame_count++], line, strcspn(line, "\n") % PATH);
    return strncmp(s->text, "fake-v4l2", 9) == 0;
}

/* ---- Controls ---- */

static int find_control(const setup *s, uint32_t id) {
    for (int i = 0; i < CONTROL_COUNT; i++)
        if (CONTROLS[i].id == id && number(s, CONTROLS[i].group))
            return i;
    return -1;
}

static void note(const device *d, const char *text) {
    char path[PATH + 8];
    snprintf(path, sizeof path, "%s.log", d->path);
    const int file = openat(AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (write(file, text, strlen(text)) < 0)
        abort();
    syscall(SYS_close, file);
}

/* One line of the log for each call: "name=value name=value". */
static int use_controls(device *d, const setup *s, struct v4l2_ext_control *list, uint32_t count, bool sets) {
    char line[256] = "";
    for (uint32_t n = 0; n < count; n++) {
        const int i = find_control(s, list[n].id);
        if (i < 0)
            return EINVAL;
        const control *c = &CONTROLS[i];
        if (!sets) {
            list[n].value = d->values[i];
            continue;
        }
        if (c->mode >= 0 && d->values[c->mode] != c->manual)
            return EACCES;
        d->values[i] = list[n].value;
        snprintf(line + strlen(line), 64, "%s=%d%s", c->name, d->values[i], n + 1 < count ? " " : "\n");
    }
    note(d, line);
    return 0;
}

static int use_control(device *d, const setup *s, struct v4l2_control *one, bool sets) {
    struct v4l2_ext_control list = {.id = one->id, .value = one->value};
    const int code = use_controls(d, s, &list, 1, sets);
    one->value = list.value;
    return code;
}

static int query_control(const setup *s, struct v4l2_queryctrl *query) {
    const int i = find_control(s, query->id);
    if (i >= 0)
        *query = (struct v4l2_queryctrl){query->id, .minimum = CONTROLS[i].min, .maximum = CONTROLS[i].max,
                                         .step = CONTROLS[i].step};
    return i < 0 ? EINVAL : 0;
}

/* ---- Formats ---- */

/* The index-th mode that is the first of its code, or of a code's sizes, or of a size's rates. */
static const mode *enumerate(const setup *s, mode within, size_t shared, uint32_t index) {
    const size_t distinct = shared == 4 ? 12 : shared + 4;
    for (const mode *m = s->modes; m < s->modes + s->mode_count; m++)
        if (memcmp(m, &within, shared) == 0 && (m == s->modes || memcmp(m, m - 1, distinct) != 0) && !index--)
            return m;
    return nullptr;
}

static int set_format(device *d, const setup *s, struct v4l2_pix_format *pix) {
    const mode *asked = enumerate(s, (mode){pix->pixelformat, pix->width, pix->height, 0}, 12, 0);
    d->now = asked && !number(s, "stubborn") ? *asked : s->modes[0];
    d->stride = number(s, "stride");
    *pix = (struct v4l2_pix_format){d->now.width,
                                    d->now.height,
                                    d->now.code,
                                    .bytesperline = d->stride,
                                    .colorspace = number(s, "colorspace"),
                                    .quantization = number(s, "range")};
    return (int)number(s, "format_error");
}

/* ---- Streaming ---- */

static size_t expose(const device *d, const setup *s, uint8_t *bytes) {
    if (s->frame_count > 0)
        return read_file(s->frames[d->tick % s->frame_count], bytes, BUFFER_BYTES);
    const int exposure = d->values[EXPOSURE_MODE] == 1 ? d->values[EXPOSURE] : AUTO_EXPOSURE;
    const size_t size = (size_t)3 * d->now.width * d->now.height;
    memset(bytes, (int)fmin(255, AUTO_BRIGHTNESS * sqrt((double)exposure / AUTO_EXPOSURE)), size);
    return size;
}

/* As in the kernel, a frame that finds no free buffer is lost. */
static void catch_up(device *d, const setup *s) {
    for (double time_s; (time_s = d->start_s + (d->tick + 1.0) / d->now.fps) <= tec_now(); d->tick++) {
        if (d->filled == d->queued || number(s, "stall"))
            continue;
        struct v4l2_buffer *b = &d->queue[d->filled++];
        const long every = number(s, "flag_every");
        time_s -= 1e-3 * (double)number(s, "age_ms");
        b->bytesused = expose(d, s, d->maps[b->index]);
        b->sequence = d->tick + (uint32_t)number(s, "sequence");
        b->timestamp = (struct timeval){(time_t)time_s, (long)(fmod(time_s, 1) * 1e6)};
        b->flags =
            V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC | (every && d->tick % every == 0 ? V4L2_BUF_FLAG_ERROR : 0);
    }
}

static int dequeue(device *d, const setup *s, int descriptor, struct v4l2_buffer *b) {
    uint64_t ticks;
    if (read(descriptor, &ticks, sizeof ticks) < 0 && errno != EAGAIN)
        return errno;
    catch_up(d, s);
    if (d->filled == 0)
        return EAGAIN;
    *b = d->queue[0];
    memmove(d->queue, d->queue + 1, sizeof *b * --d->queued);
    d->filled--;
    return 0;
}

static int start(device *d, const setup *s, int descriptor) {
    const struct timespec period = {0, 1'000'000'000 / d->now.fps + 1};
    d->start_s = tec_now();
    timerfd_settime(descriptor, 0, &(struct itimerspec){period, period}, nullptr);
    return (int)number(s, "stream_error");
}

static int identify(const setup *s, struct v4l2_capability *about) {
    *about = (struct v4l2_capability){.driver = "fake", .bus_info = "usb-1"};
    snprintf((char *)about->card, sizeof about->card, "Webcam %ld", number(s, "model"));
    about->capabilities = V4L2_CAP_STREAMING | V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE;
    about->device_caps = about->capabilities & ~(number(s, "metadata") ? V4L2_CAP_VIDEO_CAPTURE : 0);
    return 0;
}

static int answer(device *d, const setup *s, int descriptor, uint32_t request, void *argument) {
    union {
        struct v4l2_fmtdesc code;
        struct v4l2_frmsizeenum size;
        struct v4l2_frmivalenum rate;
        struct v4l2_format format;
        struct v4l2_streamparm stream;
        struct v4l2_buffer buffer;
        struct v4l2_ext_controls controls;
    } *a = argument;
    const mode *m;
    switch (request) {
    case VIDIOC_QUERYCAP:
        return identify(s, argument);
    case VIDIOC_ENUM_FMT:
        m = enumerate(s, (mode){}, 0, a->code.index);
        if (m)
            a->code.pixelformat = m->code;
        return m ? 0 : EINVAL;
    case VIDIOC_ENUM_FRAMESIZES:
        m = enumerate(s, (mode){.code = a->size.pixel_format}, 4, a->size.index);
        if (m)
            a->size.discrete = (struct v4l2_frmsize_discrete){m->width, m->height};
        a->size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
        return m ? 0 : EINVAL;
    case VIDIOC_ENUM_FRAMEINTERVALS:
        m = enumerate(s, (mode){a->rate.pixel_format, a->rate.width, a->rate.height, 0}, 12, a->rate.index);
        if (m)
            a->rate.discrete = (struct v4l2_fract){1, m->fps};
        a->rate.type = V4L2_FRMIVAL_TYPE_DISCRETE;
        return m ? 0 : EINVAL;
    case VIDIOC_S_FMT:
        return set_format(d, s, &a->format.fmt.pix);
    case VIDIOC_S_PARM:
        a->stream.parm.capture.timeperframe = (struct v4l2_fract){1, d->now.fps};
        return 0;
    case VIDIOC_REQBUFS:
        ((struct v4l2_requestbuffers *)argument)->count = BUFFERS;
        return 0;
    case VIDIOC_QUERYBUF:
        a->buffer.length = BUFFER_BYTES;
        a->buffer.m.offset = a->buffer.index;
        return 0;
    case VIDIOC_QBUF:
        if (d->start_s > 0)
            catch_up(d, s);
        d->queue[d->queued++] = a->buffer;
        return 0;
    case VIDIOC_DQBUF:
        return dequeue(d, s, descriptor, argument);
    case VIDIOC_STREAMON:
        return start(d, s, descriptor);
    case VIDIOC_QUERYCTRL:
        return query_control(s, argument);
    case VIDIOC_G_CTRL:
    case VIDIOC_S_CTRL:
        return use_control(d, s, argument, request == VIDIOC_S_CTRL);
    case VIDIOC_G_EXT_CTRLS:
    case VIDIOC_S_EXT_CTRLS:
        return use_controls(d, s, a->controls.controls, a->controls.count, request == VIDIOC_S_EXT_CTRLS);
    default:
        return ENOTTY;
    }
}

/* ---- The C library's calls ---- */

static device *device_at(int descriptor) {
    return descriptor >= 0 && descriptor < MAX_OPEN ? devices[descriptor] : nullptr;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int permissions = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    setup s;
    if (!(flags & O_NOCTTY) || strlen(path) >= PATH || !read_setup(path, &s))
        return openat(AT_FDCWD, path, flags, permissions);
    errno = (int)number(&s, "open_error");
    if (errno)
        return -1;
    const int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    device *d = devices[descriptor] = calloc(1, sizeof *d);
    d->plug = number(&s, "plug");
    memcpy(d->path, path, strlen(path) + 1);
    for (int i = 0; i < CONTROL_COUNT; i++)
        d->values[i] = CONTROLS[i].value;
    return descriptor;
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    device *d = device_at(descriptor);
    if (!d)
        return ((typeof(&ioctl))dlsym(RTLD_NEXT, "ioctl"))(descriptor, request, argument);
    setup s;
    d->gone |= !read_setup(d->path, &s) || number(&s, "plug") != d->plug;
    errno = d->gone ? ENODEV : answer(d, &s, descriptor, request, argument);
    return errno ? -1 : 0;
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    device *d = device_at(descriptor);
    if (!d)
        return mmap64(address, size, protection, flags, descriptor, offset);
    return d->maps[offset] =
               mmap64(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* All timers share one inode, so the lock goes on the device's file. */
int flock(int descriptor, int operation) {
    device *d = device_at(descriptor);
    if (d && !d->lock)
        d->lock = openat(AT_FDCWD, d->path, O_RDONLY | O_CLOEXEC);
    return (int)syscall(SYS_flock, d ? d->lock : descriptor, operation);
}

int close(int descriptor) {
    device *d = device_at(descriptor);
    if (d) {
        if (d->lock)
            syscall(SYS_close, d->lock);
        devices[descriptor] = nullptr;
        free(d);
    }
    return (int)syscall(SYS_close, descriptor);
}
