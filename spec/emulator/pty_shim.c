/* Lets an unmodified libserialport open a pseudo-terminal, which has no entry in sysfs and no modem lines.
 * For LD_PRELOAD in tests. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_pty_entry(const char *path) {
    static const char PREFIX[] = "/sys/class/tty/pts/";
    return strncmp(path, PREFIX, sizeof PREFIX - 1) == 0;
}

int lstat(const char *file, struct stat *buf) {
    if (!is_pty_entry(file))
        return fstatat(AT_FDCWD, file, buf, AT_SYMLINK_NOFOLLOW);
    *buf = (struct stat){.st_mode = S_IFLNK};
    return 0;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): Debian's build calls this. */
int __lxstat(int, const char *file, struct stat *buf) {
    return lstat(file, buf);
}

ssize_t readlink(const char *path, char *buf, size_t len) {
    if (!is_pty_entry(path))
        return readlinkat(AT_FDCWD, path, buf, len);
    return stpncpy(buf, "pts", len) - buf;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    const int result = ((typeof(ioctl) *)dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
    const bool is_modem = request == TIOCMGET || request == TIOCMBIS || request == TIOCMBIC;
    if (result == 0 || !is_modem || errno != ENOTTY || !isatty(fd))
        return result;
    if (request == TIOCMGET)
        *(int *)argument = TIOCM_DTR | TIOCM_RTS;
    return 0;
}
