/* What carries a link's bytes. */
#ifndef TEC_TRANSPORT_H
#define TEC_TRANSPORT_H

#include "head/link.h"

#include <sys/types.h>

typedef struct {
    /** Opens the device for one owner, and gives a descriptor to poll. */
    tec_status (*open)(void **self, int *descriptor, const tec_link_settings *settings, tec_error *err);
    /** Neither waits. They return the bytes moved, perhaps 0, or -1 if the line is gone. A signal handler
     *  may call `write`. */
    ssize_t (*read)(void *self, void *bytes, size_t capacity);
    ssize_t (*write)(void *self, const void *bytes, size_t size);
    void (*close)(void *self);
} tec_transport;

extern const tec_transport tec_serial_transport, tec_tcp_transport;

#endif
