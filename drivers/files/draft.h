/** Atomic writes. A draft is a hidden file beside its target, which it replaces only once complete. */
#ifndef TEC_DRAFT_H
#define TEC_DRAFT_H

#include "tectum.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path; /* Borrowed. */
    char target[PATH_MAX], name[PATH_MAX + 32];
} tec_draft;

/** Opens `draft->file` for writing. A link at `path` is followed, and an older file keeps its mode. */
tec_status tec_draft_begin(tec_draft *draft, const char *path, tec_error *err);

/** Closes the file and puts it in place. If any write to it failed, removes it instead and says why. */
tec_status tec_draft_finish(tec_draft *draft, tec_error *err);

/** Closes the file and removes it. */
void tec_draft_discard(tec_draft *draft);

#endif
