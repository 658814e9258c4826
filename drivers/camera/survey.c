/* What a V4L2 device offers: formats, sizes, rates and controls. */
#include "camera/source.h"

static void add_mode(tec_camera_survey *survey, tec_camera_mode mode, struct v4l2_fract period) {
    mode.fps = period.numerator ? (double)period.denominator / period.numerator : 0;
    if (survey->mode_count < TEC_MAX_MODES)
        survey->modes[survey->mode_count++] = mode;
}

/* Of a range of rates, the highest; for a format that cannot be read, none. */
static void add_rates(tec_camera_survey *survey, const tec_v4l2 *device, tec_camera_mode mode, uint32_t width,
                      uint32_t height) {
    mode.width = (int32_t)width;
    mode.height = (int32_t)height;
    struct v4l2_frmivalenum rate = {.pixel_format = mode.code, .width = width, .height = height};
    for (; mode.usable && rate.index < TEC_MAX_MODES &&
           tec_v4l2_ask(device, VIDIOC_ENUM_FRAMEINTERVALS, &rate) == 0;
         rate.index++)
        add_mode(survey, mode, rate.type == V4L2_FRMIVAL_TYPE_DISCRETE ? rate.discrete : rate.stepwise.min);
    if (rate.index == 0)
        add_mode(survey, mode, (struct v4l2_fract){});
}

/* A device with a range of sizes, or with no list, is taken at the size that it has now: it might stretch its
 * picture to fill another. */
static void add_sizes(tec_camera_survey *survey, const tec_v4l2 *device, tec_camera_mode mode) {
    struct v4l2_frmsizeenum size = {.pixel_format = mode.code};
    for (; size.index < TEC_MAX_MODES && tec_v4l2_ask(device, VIDIOC_ENUM_FRAMESIZES, &size) == 0 &&
           size.type == V4L2_FRMSIZE_TYPE_DISCRETE;
         size.index++)
        add_rates(survey, device, mode, size.discrete.width, size.discrete.height);
    struct v4l2_format now = {.type = device->buffer_type};
    if (size.index == 0 && tec_v4l2_ask(device, VIDIOC_G_FMT, &now) == 0)
        add_rates(survey, device, mode, now.fmt.pix.width, now.fmt.pix.height);
}

static void add_formats(tec_camera_survey *survey, const tec_v4l2 *device) {
    struct v4l2_fmtdesc format = {.type = device->buffer_type};
    for (; format.index < TEC_MAX_MODES && tec_v4l2_ask(device, VIDIOC_ENUM_FMT, &format) == 0;
         format.index++) {
        const pixel_format *known = format_of_code(format.pixelformat);
        tec_camera_mode mode = {.code = format.pixelformat, .usable = known};
        snprintf(mode.format, sizeof mode.format, "%.*s", known ? 7 : 4,
                 known ? known->name : (const char *)&format.pixelformat);
        add_sizes(survey, device, mode);
    }
}

static void add_control(tec_camera_survey *survey, const tec_v4l2 *device, const char *name, uint32_t id,
                        double unit) {
    struct v4l2_queryctrl range;
    if (tec_v4l2_control(device, id, &range))
        survey->controls[survey->control_count++] =
            (struct tec_camera_control){name, range.minimum * unit, range.maximum * unit, range.step * unit};
}

static void add_controls(tec_camera_survey *survey, const tec_v4l2 *device) {
    constexpr double ARC_SECOND = 1.0 / 3600;
    for (const lockable *lock = LOCKABLES; lock < LOCKABLES + TEC_LOCKS; lock++)
        add_control(survey, device, lock->name, lock->value_id, lock->unit);
    add_control(survey, device, "pan", V4L2_CID_PAN_ABSOLUTE, ARC_SECOND);
    add_control(survey, device, "tilt", V4L2_CID_TILT_ABSOLUTE, ARC_SECOND);
    add_control(survey, device, "pan_speed", V4L2_CID_PAN_SPEED, 1);
    add_control(survey, device, "tilt_speed", V4L2_CID_TILT_SPEED, 1);
    add_control(survey, device, "zoom", V4L2_CID_ZOOM_ABSOLUTE, 1);
}

tec_status survey_device(tec_camera_survey *survey, const char *path, tec_error *err) {
    tec_v4l2 device;
    if (tec_v4l2_open(&device, path, err) != TEC_OK)
        return err->status;
    memset(survey, 0, sizeof *survey);
    memcpy(survey->name, device.about.card, sizeof device.about.card);
    memcpy(survey->driver, device.about.driver, sizeof device.about.driver);
    memcpy(survey->bus, device.about.bus_info, sizeof device.about.bus_info);
    survey->captures = device.buffer_type != 0;
    if (survey->captures)
        add_formats(survey, &device);
    add_controls(survey, &device);
    tec_v4l2_close(&device);
    return TEC_OK;
}
