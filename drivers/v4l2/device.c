#include "v4l2/device.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

int tec_v4l2_ask(const tec_v4l2 *device, unsigned long request, void *argument) {
    while (ioctl(device->descriptor, request, argument) < 0)
        if (errno != EINTR)
            return errno;
    return 0;
}

tec_status tec_v4l2_fail(tec_error *err, int code, const char *action) {
    switch (code) {
    case ENODEV:
    case ENXIO:
    case ESHUTDOWN:
        return tec_device_fail(err, "hangup", "it was unplugged or lost power; check its cable");
    case EBUSY:
        return tec_device_fail(err, "busy", "it is in use; close the program or the camera that has it open");
    case ENOSPC:
        return tec_device_fail(err, "bandwidth",
                               "its USB bus has too little bandwidth left; try format = \"mjpeg\", a smaller "
                               "size, a lower fps or a port on another bus");
    default:
        return tec_device_fail(err, "refused", "cannot %s: %s", action, strerror(code));
    }
}

static tec_status cannot_open(tec_error *err, int code) {
    if (code == ENOENT || code == ENODEV || code == ENXIO)
        return tec_device_fail(err, "missing", "there is no such device; plug it in, or see `tectum doctor`");
    if (code == EACCES || code == EPERM)
        return tec_device_fail(err, "permission",
                               "permission denied; run `sudo usermod -aG video $USER`, and log in again");
    return tec_v4l2_fail(err, code, "open it");
}

static uint32_t buffer_type_of(const struct v4l2_capability *about) {
    /* `capabilities` speaks for the whole camera, whose metadata node has no pictures. */
    const uint32_t own = about->device_caps;
    if (!(own & V4L2_CAP_STREAMING))
        return 0;
    if (own & V4L2_CAP_VIDEO_CAPTURE)
        return V4L2_BUF_TYPE_VIDEO_CAPTURE;
    return own & V4L2_CAP_VIDEO_CAPTURE_MPLANE ? V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE : 0;
}

tec_status tec_v4l2_open(tec_v4l2 *device, const char *path, tec_error *err) {
    *device = (tec_v4l2){.descriptor = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)};
    if (device->descriptor < 0)
        return cannot_open(err, errno);
    const int code = tec_v4l2_ask(device, VIDIOC_QUERYCAP, &device->about);
    if (code == 0) {
        device->buffer_type = buffer_type_of(&device->about);
        return TEC_OK;
    }
    tec_v4l2_close(device);
    if (code == ENOTTY || code == EINVAL)
        return tec_device_fail(err, "unsupported", "it is not a video device, such as /dev/video0");
    return tec_v4l2_fail(err, code, "identify it");
}

void tec_v4l2_close(tec_v4l2 *device) {
    const int descriptor = device->descriptor;
    device->descriptor = -1;
    if (descriptor >= 0)
        close(descriptor);
}

bool tec_v4l2_control(const tec_v4l2 *device, uint32_t id, struct v4l2_queryctrl *control) {
    *control = (struct v4l2_queryctrl){.id = id};
    return tec_v4l2_ask(device, VIDIOC_QUERYCTRL, control) == 0 &&
           !(control->flags & V4L2_CTRL_FLAG_DISABLED);
}

int32_t tec_v4l2_nearest(const struct v4l2_queryctrl *control, double value) {
    const double low = control->minimum, step = tec_max(control->step, 1);
    return (int32_t)(low + step * tec_clamp(round((value - low) / step), 0,
                                            floor((control->maximum - low) / step)));
}
