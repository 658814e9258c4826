#include "digest/digest.h"

#include "base/base.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <string.h>

static tec_digest finish(struct sha256_ctx *state) {
    uint8_t sum[SHA256_DIGEST_SIZE];
    tec_digest digest = {{}};
    sha256_digest(state, sizeof sum, sum);
    base16_encode_update(digest.hex, sizeof sum, sum);
    return digest;
}

tec_digest tec_digest_bytes(const char *bytes, size_t size) {
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, size, (const uint8_t *)bytes);
    return finish(&state);
}

tec_status tec_digest_file(tec_digest *digest, const char *path, tec_error *err) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return tec_fail(err, TEC_EIO, "cannot read '%.800s': %s", path, strerror(errno));
    struct sha256_ctx state;
    sha256_init(&state);
    uint8_t block[1 << 16];
    while (!feof(file) && !ferror(file))
        sha256_update(&state, fread(block, 1, sizeof block, file), block);
    const int problem = ferror(file) ? errno : 0;
    fclose(file);
    *digest = finish(&state);
    return problem ? tec_fail(err, TEC_EIO, "cannot read '%.800s': %s", path, strerror(problem)) : TEC_OK;
}
