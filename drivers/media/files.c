/* Opening and replacing files, and saying why that failed. */
#include "internal.h"

#include <libavutil/avstring.h>
#include <libavutil/random_seed.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NOT_A_FILE = FFERRTAG('N', 'O', 'T', 'F') };

tec_status cannot_read(const char *path, const char *cause, tec_error *err) {
    return tec_fail(err, TEC_EIO, "cannot read '%.800s': %s", path, cause);
}

tec_status cannot_write(const char *path, const char *cause, tec_error *err) {
    return tec_fail(err, TEC_EIO, "cannot write '%.800s': %s", path, cause);
}

tec_status write_status(const char *path, int code, tec_error *err) {
    if (code >= 0)
        return TEC_OK;
    if (code == AVERROR(ENOENT))
        return cannot_write(path, "its folder does not exist", err);
    return cannot_write(path, code == NOT_A_FILE ? "it is a folder or a device" : av_err2str(code), err);
}

int open_file(AVIOContext **file, const char *path, int flags) {
    char *url = av_asprintf("file:%s", path);
    const int code = url ? avio_open(file, url, flags) : AVERROR(ENOMEM);
    av_free(url);
    return code;
}

/* The absolute name, links followed: a link keeps pointing at the new file, and a chdir changes nothing. */
static int resolve_target(char target[PATH_MAX], const char *path) {
    if (realpath(path, target))
        return 0;
    if (errno != ENOENT)
        return AVERROR(errno);
    char folder[PATH_MAX];
    av_strlcpy(folder, path, sizeof folder);
    if (!realpath(av_dirname(folder), target))
        return AVERROR(errno);
    return av_strlcatf(target, PATH_MAX, "/%s", av_basename(path)) < PATH_MAX ? 0 : AVERROR(ENAMETOOLONG);
}

int begin_replacement(replacement *self, const char *path) {
    int code = resolve_target(self->target, path);
    if (code < 0)
        return code;
    struct stat old;
    const bool exists = stat(self->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return NOT_A_FILE;
    if (exists && access(self->target, W_OK) != 0)
        return AVERROR(errno);

    const int folder_length = (int)(av_basename(self->target) - self->target);
    snprintf(self->draft, sizeof self->draft, "%.*s.tectum-%08x", folder_length, self->target,
             av_get_random_seed());
    code = open_file(&self->file, self->draft, AVIO_FLAG_WRITE);
    if (code >= 0 && exists)
        chmod(self->draft, old.st_mode); /* Not every file system has modes. */
    return code;
}

int end_replacement(replacement *self, int code) {
    const int closed = avio_closep(&self->file);
    if (code >= 0)
        code = closed;
    if (code >= 0 && rename(self->draft, self->target) != 0)
        code = AVERROR(errno);
    if (code < 0)
        unlink(self->draft);
    return code;
}
