/** The live view's web server. The driver is a library of its own, so that only a viewed run loads it.
 *  It listens on loopback, and every address starts with the token:
 *
 *      GET  /TOKEN/               the page, with its files beside it
 *      GET  /TOKEN/frame?after=N  the first snapshot numbered above N, as form data; 204 if none comes soon
 *      POST /TOKEN/command        a text for the owner, who answers it
 *
 *  The owner's calls never wait for a viewer. */
#ifndef TEC_VIEW_H
#define TEC_VIEW_H

#include "tectum.h"

enum { TEC_VIEW_TOKEN_LENGTH = 32, TEC_VIEW_MAX_PARTS = 64, TEC_VIEW_TEXT_SIZE = 1024 };

typedef struct tec_view tec_view;

/** A picture, which viewers get as a JPEG; or else a text. The name needs no quoting in a header. */
typedef struct {
    const char *name;
    const tec_image *image;
    const char *text;
} tec_view_part;

/** A command, or the refusal of one. */
typedef struct {
    char text[TEC_VIEW_TEXT_SIZE];
} tec_view_message;

typedef struct {
    /** Port 0 takes any free one. */
    tec_status (*open)(tec_view **view, int port, const char *token, tec_error *err);
    int (*port)(const tec_view *view);
    /** Whether a viewer waits for a snapshot. */
    bool (*is_wanted)(tec_view *view);
    /** Copies the parts, in place of the last snapshot. Snapshots count from 1. */
    tec_status (*publish)(tec_view *view, const tec_view_part *parts, int count, tec_error *err);
    /** False if there is none. A command that is not taken within seconds is withdrawn. */
    bool (*take_command)(tec_view *view, tec_view_message *command);
    /** Answers the command that was taken: nullptr accepts it. */
    void (*answer)(tec_view *view, const char *refusal);
    void (*close)(tec_view *view);
} tec_view_driver;

extern const tec_view_driver tec_live_view;

#endif
