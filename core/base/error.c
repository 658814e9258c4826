#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>

tec_status tec_fail(tec_error *err, tec_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->status = status;
    err->cause = nullptr;
    return status;
}

tec_status tec_check_size(int64_t width, int64_t height, tec_error *err) {
    if (width < 1 || height < 1)
        return tec_fail(err, TEC_EINVAL, "size %lldx%lld is empty; both sides must be at least 1",
                        (long long)width, (long long)height);
    if (width > TEC_MAX_SIDE || height > TEC_MAX_SIDE || width * height > TEC_MAX_PIXELS)
        return tec_fail(err, TEC_EINVAL, "size %lldx%lld is past the limit of %d px a side and %d in all",
                        (long long)width, (long long)height, TEC_MAX_SIDE, TEC_MAX_PIXELS);
    return TEC_OK;
}

tec_status tec_device_fail(tec_error *err, const char *cause, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->cause = cause;
    return err->status = TEC_EDEVICE;
}
