#include "files/draft.h"

#include "base/base.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static tec_status cannot_write(const tec_draft *draft, const char *cause, tec_error *err) {
    return tec_fail(err, TEC_EIO, "cannot write '%.800s': %s", draft->path, cause);
}

/* The absolute name, links followed: a link keeps pointing at the new file, and a chdir changes nothing. */
static bool resolve(char target[PATH_MAX], const char *path) {
    char here[PATH_MAX] = "";
    if (realpath(path, target))
        return true;
    const bool is_relative = path[0] != '/' && getcwd(here, sizeof here);
    return snprintf(target, PATH_MAX, "%s%s%s", here, is_relative ? "/" : "", path) < PATH_MAX;
}

tec_status tec_draft_begin(tec_draft *draft, const char *path, tec_error *err) {
    draft->path = path;
    if (!resolve(draft->target, path))
        return cannot_write(draft, strerror(ENAMETOOLONG), err);
    struct stat old;
    const bool exists = stat(draft->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return cannot_write(draft, "it is a folder or a device", err);
    uint32_t suffix;
    if ((exists && access(draft->target, W_OK) != 0) || getentropy(&suffix, sizeof suffix) != 0)
        return cannot_write(draft, strerror(errno), err);

    const int folder_length = (int)(basename(draft->target) - draft->target);
    snprintf(draft->name, sizeof draft->name, "%.*s.tectum-%08x", folder_length, draft->target, suffix);
    draft->file = fopen(draft->name, "wbxe");
    if (!draft->file)
        return cannot_write(draft, errno == ENOENT ? "its folder does not exist" : strerror(errno), err);
    if (exists)
        fchmod(fileno(draft->file), old.st_mode); /* Not every file system has modes. */
    return TEC_OK;
}

tec_status tec_draft_finish(tec_draft *draft, tec_error *err) {
    const bool written = !ferror(draft->file);
    if (fclose(draft->file) == 0 && written && rename(draft->name, draft->target) == 0)
        return TEC_OK;
    const tec_status status = cannot_write(draft, strerror(errno), err);
    unlink(draft->name);
    return status;
}

void tec_draft_discard(tec_draft *draft) {
    fclose(draft->file);
    unlink(draft->name);
}
