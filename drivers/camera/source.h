/* What the files of the camera driver share. */
#ifndef TEC_CAMERA_SOURCE_H
#define TEC_CAMERA_SOURCE_H

#include "base/clock.h"
#include "camera/camera.h"
#include "media/internal.h"
#include "v4l2/device.h"

#include <stdatomic.h>

#pragma GCC visibility push(hidden)

/** Between a source and the thread that runs it. */
typedef struct {
    atomic_bool closing;
    atomic_bool read_on; /* The reader has asked for a frame since `restore`. */
    _Atomic int64_t damaged;
    double timeout_s;
    tec_camera_traits traits; /* Set by `connect`. */
} source_context;

typedef struct {
    const AVFrame *frame; /* nullptr at the end of a recording. */
    frame_view view;      /* How to show it; only its plan is used. */
    double time_s, arrival_s;
    uint32_t sequence; /* Counts the frames that the camera made, from anywhere. */
} source_frame;

/** Where frames come from. Every call ends within about `timeout_s`, and soon after `closing` is set. */
typedef struct {
    tec_status (*connect)(void *self, source_context *context, tec_error *err);
    /** The next good frame, which stays valid until the next call. */
    tec_status (*grab)(void *self, source_frame *frame, tec_error *err);
    /** Follows every `connect`, even a failed one. */
    void (*disconnect)(void *self);
    void (*restore)(void *self); /* Optional. */
} source_type;

/** How long a wait may go without a look at `closing`. */
constexpr double CLOSING_CHECK_S = 0.05;

/* ---- capture.c ---- */

/** Takes over `source`, a block from malloc, which is nullptr if that failed. */
tec_status start_capture(tec_camera **camera, const source_type *type, void *source,
                         tec_camera_patience patience, tec_error *err);
/** For a source that has had no good frame in time; `damaged_before` is the count when its wait began. */
tec_status no_frame(const source_context *context, int64_t damaged_before, tec_error *err);

/* ---- v4l2.c, stream.c, survey.c ---- */

tec_status open_v4l2(tec_camera **camera, const tec_v4l2_settings *settings, tec_camera_patience patience,
                     tec_error *err);
tec_status open_stream(tec_camera **camera, const tec_stream_settings *settings, tec_camera_patience patience,
                       tec_error *err);
tec_status survey_device(tec_camera_survey *survey, const char *path, tec_error *err);

/* ---- pixels.c ---- */

typedef struct {
    const char *name;
    uint32_t code;             /* V4L2_PIX_FMT_... */
    enum AVPixelFormat layout; /* What it is unpacked to; AV_PIX_FMT_NONE for JPEG. */
    int bytes;                 /* For each pixel of a row. */
} pixel_format;

/** nullptr for one that cannot be read. */
const pixel_format *format_of_code(uint32_t code);

/** Turns a device's buffers into frames. */
typedef struct {
    struct v4l2_pix_format format;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame;
} unpacker;

/** False when out of memory. Close it either way. */
bool open_unpacker(unpacker *self, struct v4l2_pix_format format);
/** Fills `self->frame`; false if the bytes are not a whole picture. */
bool unpack(unpacker *self, const uint8_t *bytes, size_t size);
void close_unpacker(unpacker *self);
/** The mean of the first component, from a grid of samples: 0 for black, up to 255. */
double brightness_of(const AVFrame *frame);

/* ---- locks.c ---- */

typedef struct {
    const char *name;
    uint32_t mode_id, value_id;
    int32_t manual; /* The mode in which the value counts. */
    double unit;    /* Of the value, in those of the setting. */
} lockable;

extern const lockable LOCKABLES[TEC_LOCKS];

/** How long a control takes to show in the picture. */
constexpr double CONTROL_LAG_FRAMES = 4;

/** The controls that were changed, as they were before. */
typedef struct {
    struct v4l2_control before[2 * TEC_LOCKS + 1];
    atomic_int count;
    atomic_bool undone; /* By a signal. Nothing more may change, since the process may be ending. */
} control_log;

/** Gives the brightness of a frame taken at least `after_s` from now. */
typedef tec_status light_meter(void *self, double after_s, double *brightness, tec_error *err);

typedef struct {
    const tec_v4l2 *device;
    control_log *log;
    double period_s;
    light_meter *measure;
    void *meter;
} lock_job;

/** Applies `locks`, and rewrites each as what it came to. */
tec_status lock_controls(const lock_job *job, tec_lock_setting locks[TEC_LOCKS], tec_error *err);
/** A signal handler may call it. */
void restore_controls(const tec_v4l2 *device, const control_log *log);

#pragma GCC visibility pop

#endif
