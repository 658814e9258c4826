/** Live cameras, each captured on a thread of its own. The driver is a library of its own, as it needs
 * FFmpeg.
 *
 *  A failure is TEC_EDEVICE with one of the causes below. Messages do not name the camera: its owner does.
 *    "missing"      no such device or address     "bandwidth"  its USB bus is full
 *    "permission"   it may not be opened          "stall"      it is there, but sends nothing
 *    "busy"         it has another owner          "garbled"    it sends only damaged frames
 *    "unsupported"  no video, or none we read     "hangup"     it was there, and went away
 *    "refused"      any other error */
#ifndef TEC_CAMERA_H
#define TEC_CAMERA_H

#include "tectum.h"

typedef struct tec_camera tec_camera;

typedef struct {
    double timeout_s;   /* The longest wait for a frame. */
    double reconnect_s; /* How long a lost camera is tried again. */
} tec_camera_patience;

typedef enum { TEC_EXPOSURE, TEC_FOCUS, TEC_WHITE_BALANCE, TEC_LOCKS } tec_lock;

typedef struct {
    enum { TEC_LEAVE, TEC_LOCK_AS_FOUND, TEC_LOCK_AT_VALUE } how;
    double value; /* Seconds of exposure, the camera's own units of focus, or kelvin. */
} tec_lock_setting;

typedef struct {
    uint32_t code;  /* V4L2_PIX_FMT_... */
    char format[8]; /* Such as "yuyv"; the four letters of the code if it is not `usable`. */
    bool usable;
    int32_t width, height;
    double fps; /* 0 when unknown. */
} tec_camera_mode;

typedef struct {
    const char *device;
    tec_camera_mode mode;
    tec_lock_setting locks[TEC_LOCKS];
} tec_v4l2_settings;

typedef struct {
    const char *url;
    enum { TEC_LIVE_UNLESS_FINITE, TEC_LIVE, TEC_RECORDED } pace;
    double fps;    /* 0 for the rate that it states. */
    bool over_udp; /* For RTSP. */
    bool verify;   /* The certificate of an HTTPS server. */
} tec_stream_settings;

/** What the camera agreed to. */
typedef struct {
    tec_camera_mode mode;
    int32_t stride; /* Bytes from row to row as the device sends them; 0 when compressed. */
    bool live;      /* Else every frame waits to be taken, and there is an end. */
    tec_lock_setting locks[TEC_LOCKS]; /* TEC_LEAVE for one that it lacks. */
} tec_camera_traits;

typedef struct {
    tec_camera_traits traits;
    int64_t frames, dropped, damaged, reconnects; /* A damaged frame leaves a gap, and so is dropped too. */
} tec_camera_status;

typedef struct {
    tec_image image; /* Valid until the next `take`. */
    double time_s;   /* On CLOCK_MONOTONIC; for a recording, since its first frame. */
    int64_t index;   /* From 0 at the first frame taken, and counting those that were dropped. */
} tec_camera_frame;

typedef enum { TEC_NO_FRAME_YET, TEC_FRAME_WAITING, TEC_CAMERA_ENDED, TEC_CAMERA_FAILED } tec_camera_state;

enum { TEC_MAX_MODES = 2048, TEC_MAX_CONTROLS = 16 };

typedef struct {
    char name[33], driver[17], bus[33];
    bool captures;
    int mode_count, control_count;
    tec_camera_mode modes[TEC_MAX_MODES];
    struct tec_camera_control {
        const char *name;
        double min, max, step; /* In the units of the setting of that name. */
    } controls[TEC_MAX_CONTROLS];
} tec_camera_survey;

typedef struct {
    /** What a V4L2 device offers. Works while another program streams from it. */
    tec_status (*survey)(tec_camera_survey *survey, const char *device, tec_error *err);

    /** These return at once, and copy their settings. `wait` tells how connecting went. */
    tec_status (*open_v4l2)(tec_camera **camera, const tec_v4l2_settings *settings,
                            tec_camera_patience patience, tec_error *err);
    tec_status (*open_stream)(tec_camera **camera, const tec_stream_settings *settings,
                              tec_camera_patience patience, tec_error *err);

    /** Waits up to `seconds` for a state other than TEC_NO_FRAME_YET. A failure is final, and fills `err`. */
    tec_camera_state (*wait)(tec_camera *camera, double seconds, tec_error *err);
    /** The newest frame; false if none is waiting. */
    bool (*take)(tec_camera *camera, tec_camera_frame *frame);
    tec_camera_status (*status)(tec_camera *camera);

    /** Puts the controls back as they were, until the next `wait`. A signal handler may call it. */
    void (*restore)(tec_camera *camera);
    /** Also restores. */
    void (*close)(tec_camera *camera);
} tec_camera_driver;

extern const tec_camera_driver tec_cameras;

#endif
