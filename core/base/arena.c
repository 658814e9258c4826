#include "base/base.h"

#include <stdckdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 64, SLACK = 4 * TEC_MAX_LANES };

/* Each block starts with a link to the one before it. calloc leaves large blocks untouched until used. */
void *tec_arena_alloc(tec_arena *arena, size_t count, size_t size) {
    size_t bytes;
    const bool too_large = ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2;
    void **block = arena->failed || too_large ? nullptr : calloc(1, bytes + ALIGNMENT);
    if (!block) {
        arena->failed = true;
        return nullptr;
    }
    *block = arena->blocks;
    arena->blocks = block;
    return (char *)block + ALIGNMENT - (uintptr_t)block % ALIGNMENT;
}

tec_map tec_arena_map(tec_arena *arena, int width, int height) {
    const int stride = tec_round_up(width, TEC_MAX_LANES);
    float *data = tec_arena_alloc(arena, SLACK + (size_t)stride * height + SLACK, sizeof(float));
    return (tec_map){data ? data + SLACK : nullptr, width, height, stride};
}

tec_status tec_arena_status(const tec_arena *arena, const char *what, tec_error *err) {
    return arena->failed ? tec_fail(err, TEC_ENOMEM, "not enough memory for %s", what) : TEC_OK;
}

void tec_arena_free(tec_arena arena) {
    for (void **block = arena.blocks; block;) {
        void **previous = *block;
        free(block);
        block = previous;
    }
}
