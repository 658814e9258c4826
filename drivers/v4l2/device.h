/* A Video4Linux node, as cameras and pan-tilt webcams both use it.
 *
 * A failure is TEC_EDEVICE with a cause. Messages do not name the device: its owner does. */
#ifndef TEC_V4L2_DEVICE_H
#define TEC_V4L2_DEVICE_H

#include "base/base.h"

#include <linux/videodev2.h>

typedef struct {
    int descriptor;       /* -1 while closed. */
    uint32_t buffer_type; /* V4L2_BUF_TYPE_...; 0 if the node streams no pictures. */
    struct v4l2_capability about;
} tec_v4l2;

/** Opens it without blocking, and changes nothing. On failure it is closed. */
tec_status tec_v4l2_open(tec_v4l2 *device, const char *path, tec_error *err);
void tec_v4l2_close(tec_v4l2 *device);

/** An ioctl, repeated if a signal cuts it short. Returns 0 or an errno. A signal handler may call it. */
int tec_v4l2_ask(const tec_v4l2 *device, unsigned long request, void *argument);
/** Explains an errno that came of `action`, such as "start the stream". */
tec_status tec_v4l2_fail(tec_error *err, int code, const char *action);

/** False if the device has no such control. */
bool tec_v4l2_control(const tec_v4l2 *device, uint32_t id, struct v4l2_queryctrl *control);
/** The nearest value that the control takes. */
int32_t tec_v4l2_nearest(const struct v4l2_queryctrl *control, double value);

#endif
