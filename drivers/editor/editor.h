/* A line editor for the terminal, on a thread of its own, so that no key ever holds up the loop.
 *
 * It speaks through a socket, in packets whose first byte gives their kind.
 *   To the editor:   'P' prompt: read a line.        'X': drop the line being typed.
 *                    'S' text: show it above that.   'T' insertion, newline, listing: the answer to a 'T'.
 *   From the editor: 'L' line.                       'X': the line was dropped.
 *                    'T' text: complete its end.     'E': the input has ended.
 *                    'O': the line was longer than a packet. */
#ifndef TEC_EDITOR_H
#define TEC_EDITOR_H

#include "base/base.h"

enum { TEC_EDITOR_PACKET = 1 << 16 };

typedef struct tec_editor tec_editor;

typedef struct {
    /** `history` is a file's path. `socket` belongs to the editor, and ends with it. */
    tec_status (*open)(tec_editor **editor, const char *history, int *socket, tec_error *err);
    /** Leaves the terminal as it was found. */
    void (*close)(tec_editor *editor);
} tec_editor_driver;

extern const tec_editor_driver tec_editor_library;

#endif
