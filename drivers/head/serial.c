/* Serial ports, through libserialport. */
#include "head/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <libserialport.h>
#include <limits.h>
#include <linux/serial.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAUD_TOLERANCE_PERCENT = 3 };

static int descriptor_of(const struct sp_port *port) {
    int descriptor = -1;
    sp_get_port_handle(port, &descriptor);
    return descriptor;
}

static tec_status cannot_open(tec_error *err) {
    if (errno == EACCES || errno == EPERM)
        return tec_device_fail(err, "permission",
                               "permission denied; join the port's group (sudo usermod -aG dialout $USER) "
                               "and log in again");
    if (errno == EBUSY || errno == EWOULDBLOCK)
        return tec_device_fail(err, "busy", "the port is in use; close the head or program that has it");
    return tec_device_fail(err, "missing", "cannot open it: %s; check the name and the cable",
                           strerror(errno));
}

/* sp_open resets the line's settings, which must not happen to a port that has an owner. */
static tec_status open_alone(struct sp_port **port, const char *path, tec_error *err) {
    const int probe = open(path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (probe < 0)
        return cannot_open(err);
    const bool is_free = flock(probe, LOCK_EX | LOCK_NB) == 0 && flock(probe, LOCK_UN) == 0;
    tec_status status = TEC_OK;
    if (is_free && (!isatty(probe) || sp_get_port_by_name(path, port) != SP_OK))
        status =
            tec_device_fail(err, "unsupported", "it is not a serial port; name one such as /dev/ttyUSB0");
    else if (!is_free || sp_open(*port, SP_MODE_READ_WRITE) != SP_OK ||
             flock(descriptor_of(*port), LOCK_EX | LOCK_NB) != 0)
        status = cannot_open(err);
    close(probe);
    return status;
}

/* A port may accept a rate and keep its old one. */
static bool runs_at(const struct sp_port *port, int baud) {
    struct sp_port_config *config = nullptr;
    int actual = 0;
    if (sp_new_config(&config) == SP_OK && sp_get_config((struct sp_port *)port, config) == SP_OK)
        sp_get_config_baudrate(config, &actual);
    sp_free_config(config);
    return abs(actual - baud) <= baud / 100 * BAUD_TOLERANCE_PERCENT;
}

/* An FTDI adapter otherwise holds each short reply for 16 ms. Other ports need not know the request. */
static void ask_for_low_latency(int descriptor) {
    struct serial_struct line;
    if (ioctl(descriptor, TIOCGSERIAL, &line) == 0) {
        line.flags |= ASYNC_LOW_LATENCY;
        ioctl(descriptor, TIOCSSERIAL, &line);
    }
}

static tec_status configure(struct sp_port *port, int baud, tec_error *err) {
    if (sp_set_bits(port, 8) || sp_set_parity(port, SP_PARITY_NONE) || sp_set_stopbits(port, 1) ||
        sp_set_flowcontrol(port, SP_FLOWCONTROL_NONE) || sp_set_baudrate(port, baud) || !runs_at(port, baud))
        return tec_device_fail(err, "unsupported",
                               "the port cannot run at %d baud, 8N1; use another rate or adapter", baud);
    fcntl(descriptor_of(port), F_SETFD, FD_CLOEXEC);
    ask_for_low_latency(descriptor_of(port));
    sp_flush(port, SP_BUF_INPUT);
    return TEC_OK;
}

static void serial_close(void *port) {
    sp_close(port);
    sp_free_port(port);
}

static tec_status serial_open(void **self, int *descriptor, const tec_link_settings *settings,
                              tec_error *err) {
    char path[PATH_MAX]; /* libserialport follows no links, such as those in /dev/serial/by-id. */
    if (!realpath(settings->device, path))
        return cannot_open(err);
    struct sp_port *port = nullptr;
    if (open_alone(&port, path, err) || configure(port, settings->baud, err)) {
        serial_close(port);
        return err->status;
    }
    *self = port;
    *descriptor = descriptor_of(port);
    return TEC_OK;
}

static ssize_t serial_read(void *port, void *bytes, size_t capacity) {
    const int count = sp_nonblocking_read(port, bytes, capacity);
    return count < 0 ? -1 : count;
}

static ssize_t serial_write(void *port, const void *bytes, size_t size) {
    const ssize_t count = write(descriptor_of(port), bytes, size);
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : count;
}

const tec_transport tec_serial_transport = {serial_open, serial_read, serial_write, serial_close};

void tec_list_ports(void (*visit)(void *context, const tec_port *port), void *context) {
    struct sp_port **ports;
    if (sp_list_ports(&ports) != SP_OK)
        return;
    for (struct sp_port **port = ports; *port; port++) {
        tec_port found = {sp_get_port_name(*port), sp_get_port_description(*port),
                          sp_get_port_usb_serial(*port), -1, -1};
        sp_get_port_usb_vid_pid(*port, &found.vendor, &found.product);
        visit(context, &found);
    }
    sp_free_port_list(ports);
}
