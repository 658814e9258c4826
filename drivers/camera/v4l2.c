/* Frames from a V4L2 device, through buffers that are mapped from the kernel. */
#include "camera/source.h"

#include <poll.h>
#include <sys/mman.h>

enum { BUFFERS = 4, MAX_BUFFERS = VIDEO_MAX_FRAME };
constexpr double RECENT_S = 0.1;

typedef struct {
    tec_v4l2_settings settings;
    source_context *context;
    tec_v4l2 device;
    struct v4l2_capability first; /* Of the camera that the path led to at the start. */
    control_log log;
    unpacker pixels;
    struct {
        uint8_t *bytes;
        size_t size;
    } maps[MAX_BUFFERS];
    int count;
    char path[];
} v4l2_source;

/* A multi-planar device describes the same things elsewhere. Only its formats of one plane are used. */
typedef struct {
    struct v4l2_buffer info;
    struct v4l2_plane plane;
} buffer;

static bool is_multiplanar(const v4l2_source *self) {
    return V4L2_TYPE_IS_MULTIPLANAR(self->device.buffer_type);
}

static int ask_buffer(const v4l2_source *self, unsigned long request, int index, buffer *b) {
    *b = (buffer){.info = {.index = index, .type = self->device.buffer_type, .memory = V4L2_MEMORY_MMAP}};
    if (is_multiplanar(self)) {
        b->info.m.planes = &b->plane;
        b->info.length = 1;
    }
    const int code = tec_v4l2_ask(&self->device, request, &b->info);
    if (!is_multiplanar(self))
        b->plane = (struct v4l2_plane){
            .bytesused = b->info.bytesused, .length = b->info.length, .m.mem_offset = b->info.m.offset};
    return code;
}

static int enqueue(const v4l2_source *self, uint32_t index) {
    return ask_buffer(self, VIDIOC_QBUF, (int)index, &(buffer){});
}

static struct v4l2_pix_format pixel_format_in(const struct v4l2_format *format) {
    if (!V4L2_TYPE_IS_MULTIPLANAR(format->type))
        return format->fmt.pix;
    const struct v4l2_pix_format_mplane planar = format->fmt.pix_mp;
    return (struct v4l2_pix_format){.width = planar.width,
                                    .height = planar.height,
                                    .pixelformat = planar.pixelformat,
                                    .bytesperline = planar.plane_fmt[0].bytesperline,
                                    .colorspace = planar.colorspace,
                                    .ycbcr_enc = planar.ycbcr_enc,
                                    .quantization = planar.quantization};
}

/* ---- Starting ---- */

/* The device may answer with another size or format, and that is the one to use. If it is in the wanted mode
 * already, it keeps its row padding. Both kinds of format begin with the fields that are set here. */
static tec_status set_format(v4l2_source *self, tec_error *err) {
    const tec_camera_mode mode = self->settings.mode;
    struct v4l2_format format = {.type = self->device.buffer_type};
    struct v4l2_pix_format *pix = &format.fmt.pix;
    tec_v4l2_ask(&self->device, VIDIOC_G_FMT, &format);
    if ((int)pix->width != mode.width || (int)pix->height != mode.height || pix->pixelformat != mode.code)
        format = (struct v4l2_format){
            format.type, .fmt.pix = {mode.width, mode.height, mode.code, .field = V4L2_FIELD_NONE}};
    const int code = tec_v4l2_ask(&self->device, VIDIOC_S_FMT, &format);
    if (code != 0)
        return tec_v4l2_fail(err, code, "set its format");
    const pixel_format *agreed = format_of_code(pix->pixelformat);
    if (!agreed || tec_check_size(pix->width, pix->height, err) != TEC_OK)
        return tec_device_fail(err, "unsupported", "it will only give %ux%u '%.4s', which cannot be read",
                               pix->width, pix->height, (const char *)&pix->pixelformat);
    if (!open_unpacker(&self->pixels, pixel_format_in(&format)))
        return tec_v4l2_fail(err, ENOMEM, "prepare for its frames");
    tec_camera_traits *traits = &self->context->traits;
    traits->stride = (int32_t)self->pixels.format.bytesperline;
    snprintf(traits->mode.format, sizeof traits->mode.format, "%s", agreed->name);
    return TEC_OK;
}

/* Some devices have one rate, and will only tell it; some will not even do that. */
static double set_rate(const v4l2_source *self) {
    struct v4l2_streamparm rate = {.type = self->device.buffer_type};
    struct v4l2_fract *period = &rate.parm.capture.timeperframe;
    *period = (struct v4l2_fract){1000, (uint32_t)lround(1000 * self->settings.mode.fps)};
    const bool told = tec_v4l2_ask(&self->device, VIDIOC_S_PARM, &rate) == 0 ||
                      tec_v4l2_ask(&self->device, VIDIOC_G_PARM, &rate) == 0;
    return told && period->numerator && period->denominator ? (double)period->denominator / period->numerator
                                                            : self->settings.mode.fps;
}

static int map_buffer(v4l2_source *self) {
    buffer b;
    const int code = ask_buffer(self, VIDIOC_QUERYBUF, self->count, &b);
    if (code != 0)
        return code;
    void *bytes =
        mmap(nullptr, b.plane.length, PROT_READ, MAP_SHARED, self->device.descriptor, b.plane.m.mem_offset);
    if (bytes == MAP_FAILED)
        return errno;
    self->maps[self->count].bytes = bytes;
    self->maps[self->count].size = b.plane.length;
    return enqueue(self, self->count++);
}

static tec_status start_streaming(v4l2_source *self, tec_error *err) {
    struct v4l2_requestbuffers request = {
        .count = BUFFERS, .type = self->device.buffer_type, .memory = V4L2_MEMORY_MMAP};
    int code = tec_v4l2_ask(&self->device, VIDIOC_REQBUFS, &request);
    while (code == 0 && self->count < tec_min((int)request.count, MAX_BUFFERS))
        code = map_buffer(self);
    if (code == 0)
        code = tec_v4l2_ask(&self->device, VIDIOC_STREAMON, &request.type);
    return code == 0 ? TEC_OK : tec_v4l2_fail(err, code, "start its stream");
}

/* ---- Frames ---- */

static double stamp_of(const struct v4l2_buffer *info, double otherwise) {
    const bool monotonic = (info->flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    return monotonic ? (double)info->timestamp.tv_sec + 1e-6 * (double)info->timestamp.tv_usec : otherwise;
}

/* Empties the queue, and keeps its last buffer. A queue that filled up has stopped taking frames, so even its
 * last may be old; then, as when it is empty, the answer is EAGAIN. */
static int dequeue_newest(const v4l2_source *self, buffer *newest) {
    uint32_t held[MAX_BUFFERS];
    int count = 0, code = 0;
    for (buffer b; count < self->count && (code = ask_buffer(self, VIDIOC_DQBUF, 0, &b)) == 0; *newest = b)
        held[count++] = b.info.index;
    if (code != 0 && code != EAGAIN)
        return code;
    const bool was_full = count >= tec_max(2, self->count - 1);
    const bool fresh = count > 0 && (!was_full || tec_now() - stamp_of(&newest->info, 0) < RECENT_S);
    for (int i = 0; i < count - fresh; i++) {
        code = enqueue(self, held[i]);
        if (code != 0)
            return code;
    }
    return fresh ? 0 : EAGAIN;
}

static bool unpack_buffer(v4l2_source *self, const buffer *b) {
    const size_t start = b->plane.data_offset,
                 end = FFMIN(b->plane.bytesused, self->maps[b->info.index].size);
    return !(b->info.flags & V4L2_BUF_FLAG_ERROR) && start <= end &&
           unpack(&self->pixels, self->maps[b->info.index].bytes + start, end - start);
}

/* EAGAIN if no good frame came in a short while. */
static int try_grab(v4l2_source *self, source_frame *got) {
    struct pollfd watch = {.fd = self->device.descriptor, .events = POLLIN};
    poll(&watch, 1, (int)(1000 * CLOSING_CHECK_S));
    buffer b = {};
    int code = dequeue_newest(self, &b);
    if (code != 0)
        return code == EAGAIN && watch.revents & (POLLERR | POLLHUP) ? ENODEV : code;
    const double arrival_s = tec_now();
    const bool whole = unpack_buffer(self, &b);
    self->context->damaged += !whole;
    code = enqueue(self, b.info.index);
    if (code != 0 || !whole)
        return code ? code : EAGAIN;
    *got = (source_frame){self->pixels.frame, plan_plain_view(self->pixels.frame),
                          stamp_of(&b.info, arrival_s), arrival_s, b.info.sequence};
    return 0;
}

/* Time is counted a wait at a time, so that a pause of this process is not taken for a stall. */
static tec_status grab(void *source, source_frame *got, tec_error *err) {
    v4l2_source *self = source;
    const int64_t damaged = self->context->damaged;
    for (double waited_s = 0; waited_s < self->context->timeout_s && !self->context->closing;) {
        const double start_s = tec_now();
        const int code = try_grab(self, got);
        if (code != EAGAIN) /* A queue that the driver has given up on answers EIO. */
            return code == 0 ? TEC_OK : tec_v4l2_fail(err, code == EIO ? ENODEV : code, "read a frame");
        waited_s += fmin(tec_now() - start_s, 2 * CLOSING_CHECK_S);
    }
    return no_frame(self->context, damaged, err);
}

static tec_status measure_light(void *source, double after_s, double *brightness, tec_error *err) {
    source_frame got = {};
    if (grab(source, &got, err) != TEC_OK) /* The wait counts from a frame, since the first may be slow. */
        return err->status;
    for (const double until = got.arrival_s + after_s; got.arrival_s < until;)
        if (grab(source, &got, err) != TEC_OK)
            return err->status;
    *brightness = brightness_of(((v4l2_source *)source)->pixels.frame);
    return TEC_OK;
}

/* Each lock keeps the value that it came to, so that the picture is the same when it is applied again. */
static tec_status lock(v4l2_source *self, tec_error *err) {
    tec_camera_traits *traits = &self->context->traits;
    const lock_job job = {&self->device, &self->log, 1 / traits->mode.fps, measure_light, self};
    memcpy(traits->locks, self->settings.locks, sizeof traits->locks);
    self->log.count = 0;
    self->log.undone = false;
    if (lock_controls(&job, traits->locks, err) != TEC_OK)
        return err->status;
    for (int i = 0; i < TEC_LOCKS; i++)
        if (traits->locks[i].how == TEC_LOCK_AT_VALUE && !self->log.undone)
            self->settings.locks[i] = traits->locks[i];
    double ignored; /* Frames from before the controls took effect are left out. */
    return self->log.count > 0 ? measure_light(self, CONTROL_LAG_FRAMES * job.period_s, &ignored, err)
                               : TEC_OK;
}

/* A script may outlive a signal, as a prompt does. */
static tec_status grab_locked(void *source, source_frame *got, tec_error *err) {
    v4l2_source *self = source;
    if (self->log.undone && self->context->read_on) {
        restore_controls(&self->device, &self->log);
        if (lock(self, err) != TEC_OK)
            return err->status;
    }
    return grab(self, got, err);
}

/* ---- The connection ---- */

/* After an unplug, /dev/video0 may come to mean another camera. */
static tec_status check_identity(v4l2_source *self, tec_error *err) {
    const struct v4l2_capability *now = &self->device.about;
    if (!self->first.device_caps)
        self->first = *now;
    if (memcmp(now->card, self->first.card, sizeof now->card) != 0 || !self->device.buffer_type ||
        memcmp(now->bus_info, self->first.bus_info, sizeof now->bus_info) != 0)
        return tec_device_fail(err, "missing", "another device has taken its name");
    return TEC_OK;
}

static tec_status connect_device(void *source, source_context *context, tec_error *err) {
    v4l2_source *self = source;
    self->context = context;
    if (tec_v4l2_open(&self->device, self->path, err) != TEC_OK || check_identity(self, err) != TEC_OK ||
        set_format(self, err) != TEC_OK)
        return err->status;
    context->traits.mode.fps = set_rate(self);
    return start_streaming(self, err) == TEC_OK ? lock(self, err) : err->status;
}

/* Closing the descriptor ends the stream, and frees the buffers. */
static void disconnect_device(void *source) {
    v4l2_source *self = source;
    restore_controls(&self->device, &self->log);
    self->log.count = 0;
    for (; self->count > 0; self->count--)
        munmap(self->maps[self->count - 1].bytes, self->maps[self->count - 1].size);
    close_unpacker(&self->pixels);
    tec_v4l2_close(&self->device);
}

static void restore_device(void *source) {
    v4l2_source *self = source;
    self->log.undone = true;
    restore_controls(&self->device, &self->log);
}

tec_status open_v4l2(tec_camera **camera, const tec_v4l2_settings *settings, tec_camera_patience patience,
                     tec_error *err) {
    static const source_type V4L2 = {connect_device, grab_locked, disconnect_device, restore_device};
    const size_t path_size = strlen(settings->device) + 1;
    v4l2_source *self = calloc(1, sizeof *self + path_size);
    if (self) {
        self->settings = *settings;
        self->settings.device = memcpy(self->path, settings->device, path_size);
    }
    return start_capture(camera, &V4L2, self, patience, err);
}
