/* Opening files, and saying why that failed. */
#include "internal.h"

#include <libavutil/avstring.h>

tec_status cannot_read(const char *path, const char *cause, tec_error *err) {
    return tec_fail(err, TEC_EIO, "cannot read '%.800s': %s", path, cause);
}

tec_status cannot_write(const char *path, const char *cause, tec_error *err) {
    return tec_fail(err, TEC_EIO, "cannot write '%.800s': %s", path, cause);
}

tec_status write_status(const char *path, int code, tec_error *err) {
    if (code >= 0)
        return TEC_OK;
    return cannot_write(path, av_err2str(code), err);
}

int open_file(AVIOContext **file, const char *path, int flags) {
    char *url = av_asprintf("file:%s", path);
    const int code = url ? avio_open(file, url, flags) : AVERROR(ENOMEM);
    av_free(url);
    return code;
}
