/** Picture and video files. The driver is a library of its own, because FFmpeg takes 30 ms to load.
 *  A path is always a file's name, never a pattern or a URL. Messages name the file and the cause. */
#ifndef TEC_MEDIA_H
#define TEC_MEDIA_H

#include "tectum.h"

typedef struct tec_reader tec_reader;
typedef struct tec_video tec_video;

typedef struct {
    bool still;
    double fps;     /* The mean rate; 0 when unknown. */
    int64_t frames; /* An estimate; 0 when unknown. */
} tec_media_info;

/** A decoded frame, as a viewer shows it. All frames of a file have the size and channels of the first. */
typedef struct {
    bool ended; /* There was no frame left. */
    int32_t width, height, channels;
    double time_s; /* Since the first frame. Never decreases. */
} tec_media_frame;

typedef struct {
    tec_status (*open_reader)(tec_reader **reader, const char *path, tec_error *err);
    tec_media_info (*reader_info)(const tec_reader *reader);
    /** A video that is cut short gives the frames it has, and then fails. */
    tec_status (*next_frame)(tec_reader *reader, tec_media_frame *frame, tec_error *err);
    /** The pixels of the frame that `next_frame` described. `out` has its size and channels. */
    tec_status (*copy_frame)(tec_reader *reader, tec_image *out, tec_error *err);
    void (*close_reader)(tec_reader *reader);

    /** The extension names the format. On failure an older file at `path` stays whole. */
    tec_status (*write_image)(const char *path, const tec_image *image, tec_error *err);
    /** A 16-bit gray PNG: round(65535 (value - low) / (high - low)), clamped, NaN as 0; black if high = low.
     */
    tec_status (*write_gray16)(const char *path, const tec_map *map, double low, double high, tec_error *err);

    /** H.264. Checks that `path` can be written, but leaves it alone until the first frame. */
    tec_status (*create_video)(tec_video **video, const char *path, double fps, tec_error *err);
    /** The first frame sets the size, and time 0. */
    tec_status (*write_frame)(tec_video *video, const tec_image *image, double time_s, tec_error *err);
    /** Completes the file, and frees `video` even on failure. A video without frames is a failure. */
    tec_status (*finish_video)(tec_video *video, tec_error *err);
} tec_media_driver;

extern const tec_media_driver tec_media;

#endif
