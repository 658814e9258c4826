/* SHA-256, as sha256sum prints it. */
#ifndef TEC_DIGEST_H
#define TEC_DIGEST_H

#include "tectum.h"

#include <stddef.h>

typedef struct {
    char hex[65];
} tec_digest;

tec_digest tec_digest_bytes(const char *bytes, size_t size);
tec_status tec_digest_file(tec_digest *digest, const char *path, tec_error *err);

#endif
