/* What the page shows of one frame. The loop's thread copies it, and a viewer's thread encodes it. */
#ifndef TEC_VIEW_SNAPSHOT_H
#define TEC_VIEW_SNAPSHOT_H

#include "view.h"

#include <stdio.h>

typedef struct snapshot snapshot;

tec_status copy_snapshot(snapshot **copy, const tec_view_part *parts, int count, tec_error *err);
/** As multipart/form-data. False if memory ran out. */
bool write_snapshot(FILE *out, snapshot *shot, const char *boundary);
/** Takes nullptr too. */
void free_snapshot(snapshot *shot);

#endif
