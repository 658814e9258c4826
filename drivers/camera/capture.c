/* The thread that runs a source: it converts each frame, keeps only the newest, and reconnects. */
#include "camera/source.h"

#include <pthread.h>
#include <signal.h>

constexpr double RETRY_S = 0.2;
/* A frame that has waited this long is not handed out: the camera has stalled, or the process was paused. */
constexpr double SHELF_LIFE_S = 0.5;

typedef struct {
    tec_camera_frame frame;
    unsigned capacity;
    double ready_s;
} slot;

struct tec_camera {
    const source_type *type;
    void *source;
    source_context context;
    double reconnect_s;
    pthread_t thread;

    /* The thread's own. */
    slot filling;
    frame_view view;
    struct {
        int64_t index; /* -1 before the first frame. */
        uint32_t sequence;
        double time_s, arrival_s;
        bool connected; /* It came over the present connection. */
    } last;

    /* Shared. */
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    slot newest;
    tec_camera_state state;
    tec_camera_status status;
    tec_error failure;

    /* The reader's own. */
    slot taken;
    int64_t first_index;
};

static void swap(slot *a, slot *b) {
    const slot kept = *a;
    *a = *b;
    *b = kept;
}

/* With the mutex held. False once the deadline has passed. */
static bool await_change(tec_camera *camera, double deadline) {
    const struct timespec until = {(time_t)deadline, (long)(fmod(deadline, 1) * 1e9)};
    return pthread_cond_clockwait(&camera->changed, &camera->mutex, CLOCK_MONOTONIC, &until) == 0;
}

tec_status no_frame(const source_context *context, int64_t damaged_before, tec_error *err) {
    if (context->damaged > damaged_before)
        return tec_device_fail(err, "garbled",
                               "it sent only damaged frames for %g s; try a smaller size or another cable",
                               context->timeout_s);
    return tec_device_fail(err, "stall",
                           "it is connected, but sent no frame for %g s; restart it, or raise `timeout`",
                           context->timeout_s);
}

/* ---- The thread ---- */

static tec_status convert(tec_camera *camera, const source_frame *got, tec_error *err) {
    frame_view *view = &camera->view;
    if (memcmp(&view->converter.to, &got->view.converter.to, sizeof(frame_layout)) != 0) {
        free_converter(&view->converter);
        *view = got->view;
    }
    if (tec_check_size(view->width, view->height, err) != TEC_OK)
        return tec_device_fail(err, "unsupported", "its frames of %dx%d are too large", view->width,
                               view->height);
    tec_image *image = &camera->filling.frame.image;
    *image =
        (tec_image){image->data, view->width, view->height, view->width * view->channels, view->channels};
    av_fast_malloc(&image->data, &camera->filling.capacity, (size_t)image->stride * image->height);
    const int code = image->data ? render_view(view, got->frame, image) : AVERROR(ENOMEM);
    return code < 0 ? tec_device_fail(err, "unsupported", "cannot convert its frames: %s", av_err2str(code))
                    : TEC_OK;
}

/* Across a reconnection the count goes on by the clock. A sequence that stands or goes back counts as 1. */
static void number(tec_camera *camera, const source_frame *got) {
    const double missed = (got->arrival_s - camera->last.arrival_s) * camera->context.traits.mode.fps;
    const int64_t step =
        camera->last.connected ? (int32_t)(got->sequence - camera->last.sequence) : llround(missed);
    const bool first = camera->last.index < 0;
    camera->last.index += first || step < 1 ? 1 : step;
    camera->last.time_s = first ? got->time_s : fmax(got->time_s, camera->last.time_s);
    camera->last.sequence = got->sequence;
    camera->last.arrival_s = got->arrival_s;
    camera->filling.ready_s = tec_now();
    camera->filling.frame.index = camera->last.index;
    camera->filling.frame.time_s = camera->last.time_s;
}

/* A recording waits for its reader. */
static void publish(tec_camera *camera, tec_camera_state state) {
    pthread_mutex_lock(&camera->mutex);
    while (!camera->context.traits.live && camera->state == TEC_FRAME_WAITING && !camera->context.closing)
        pthread_cond_wait(&camera->changed, &camera->mutex);
    if (state == TEC_FRAME_WAITING) {
        swap(&camera->filling, &camera->newest);
        camera->status.traits = camera->context.traits;
        camera->status.traits.mode.width = camera->view.width;
        camera->status.traits.mode.height = camera->view.height;
        camera->status.reconnects += !camera->last.connected && camera->last.index > 0;
    }
    camera->state = state;
    pthread_cond_broadcast(&camera->changed);
    pthread_mutex_unlock(&camera->mutex);
}

/* One connection, for as long as it lasts. TEC_OK at the end of a recording, and on closing. */
static tec_status run_connection(tec_camera *camera, tec_error *err) {
    camera->last.connected = false;
    tec_status status = camera->type->connect(camera->source, &camera->context, err);
    while (status == TEC_OK && !camera->context.closing) {
        source_frame got = {};
        status = camera->type->grab(camera->source, &got, err);
        if (status == TEC_OK && got.frame)
            status = convert(camera, &got, err);
        if (status != TEC_OK || !got.frame)
            break;
        number(camera, &got);
        publish(camera, TEC_FRAME_WAITING);
        camera->last.connected = true;
    }
    camera->type->disconnect(camera->source);
    return camera->context.closing ? TEC_OK : status;
}

/* False if the camera is closed meanwhile. */
static bool pause_before_retry(tec_camera *camera) {
    const double deadline = tec_now() + RETRY_S;
    pthread_mutex_lock(&camera->mutex);
    while (!camera->context.closing && await_change(camera, deadline)) {
    }
    pthread_mutex_unlock(&camera->mutex);
    return !camera->context.closing;
}

/* The error to report is the one that ended the last good connection. */
static tec_status run_connections(tec_camera *camera, tec_error *lost) {
    tec_status status = run_connection(camera, lost);
    if (!camera->last.connected || !camera->context.traits.live || camera->reconnect_s == 0)
        return status;
    tec_error latest = *lost;
    for (double deadline = 0; status != TEC_OK; status = run_connection(camera, &latest)) {
        if (camera->last.connected) {
            *lost = latest;
            deadline = tec_now() + camera->reconnect_s;
        } else if (tec_now() >= deadline) {
            const tec_error first = *lost;
            return tec_device_fail(lost, first.cause, "%s (it did not come back within %g s)", first.message,
                                   camera->reconnect_s);
        }
        if (!pause_before_retry(camera))
            break;
    }
    return TEC_OK;
}

static void *run(void *argument) {
    tec_camera *camera = argument;
    const tec_status status = run_connections(camera, &camera->failure);
    publish(camera, status == TEC_OK ? TEC_CAMERA_ENDED : TEC_CAMERA_FAILED);
    return nullptr;
}

/* ---- The reader ---- */

tec_status start_capture(tec_camera **started, const source_type *type, void *source,
                         tec_camera_patience patience, tec_error *err) {
    tec_camera *camera = source ? malloc(sizeof *camera) : nullptr;
    int code = ENOMEM;
    if (camera) {
        *camera = (tec_camera){.type = type,
                               .source = source,
                               .context = {.timeout_s = patience.timeout_s, .traits.live = true},
                               .reconnect_s = patience.reconnect_s,
                               .last.index = -1,
                               .mutex = PTHREAD_MUTEX_INITIALIZER,
                               .changed = PTHREAD_COND_INITIALIZER};
        sigset_t all, before; /* Signals are for the script's thread, and SIGPIPE for nobody. */
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        code = pthread_create(&camera->thread, nullptr, run, camera);
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }
    if (code != 0) {
        free(source);
        free(camera);
        return tec_fail(err, TEC_ENOMEM, "cannot start a camera's thread: %s", strerror(code));
    }
    *started = camera;
    return TEC_OK;
}

static bool is_stale(const tec_camera *camera, double now) {
    return camera->state == TEC_FRAME_WAITING && camera->status.traits.live &&
           now - camera->newest.ready_s > SHELF_LIFE_S;
}

static tec_camera_state wait_for_frame(tec_camera *camera, double seconds, tec_error *err) {
    const double now = tec_now();
    camera->context.read_on = true;
    pthread_mutex_lock(&camera->mutex);
    if (is_stale(camera, now))
        camera->state = TEC_NO_FRAME_YET;
    while (camera->state == TEC_NO_FRAME_YET && await_change(camera, now + seconds)) {
    }
    const tec_camera_state state = camera->state;
    pthread_mutex_unlock(&camera->mutex);
    if (state == TEC_CAMERA_FAILED)
        *err = camera->failure;
    return state;
}

static bool take_frame(tec_camera *camera, tec_camera_frame *frame) {
    pthread_mutex_lock(&camera->mutex);
    const bool waiting = camera->state == TEC_FRAME_WAITING;
    if (waiting) {
        swap(&camera->newest, &camera->taken);
        *frame = camera->taken.frame;
        if (camera->status.frames++ == 0)
            camera->first_index = frame->index;
        frame->index -= camera->first_index;
        camera->status.dropped = frame->index + 1 - camera->status.frames;
        camera->state = TEC_NO_FRAME_YET;
        pthread_cond_broadcast(&camera->changed);
    }
    pthread_mutex_unlock(&camera->mutex);
    return waiting;
}

static tec_camera_status camera_status(tec_camera *camera) {
    pthread_mutex_lock(&camera->mutex);
    tec_camera_status status = camera->status;
    pthread_mutex_unlock(&camera->mutex);
    status.damaged = camera->context.damaged;
    return status;
}

static void restore_camera(tec_camera *camera) {
    camera->context.read_on = false;
    if (camera->type->restore)
        camera->type->restore(camera->source);
}

static void close_camera(tec_camera *camera) {
    pthread_mutex_lock(&camera->mutex);
    camera->context.closing = true;
    pthread_cond_broadcast(&camera->changed);
    pthread_mutex_unlock(&camera->mutex);
    pthread_join(camera->thread, nullptr);
    free_converter(&camera->view.converter);
    av_free(camera->filling.frame.image.data);
    av_free(camera->newest.frame.image.data);
    av_free(camera->taken.frame.image.data);
    free(camera->source);
    free(camera);
}

/* FFmpeg's log would show a URL's password. */
[[gnu::constructor]] static void silence_ffmpeg() {
    av_log_set_level(AV_LOG_QUIET);
}

const tec_camera_driver tec_cameras = {
    .survey = survey_device,
    .open_v4l2 = open_v4l2,
    .open_stream = open_stream,
    .wait = wait_for_frame,
    .take = take_frame,
    .status = camera_status,
    .restore = restore_camera,
    .close = close_camera,
};
