/* What the files of the media driver share. A function that returns int gives an FFmpeg error code. */
#ifndef TEC_MEDIA_INTERNAL_H
#define TEC_MEDIA_INTERNAL_H

#include "base/base.h"
#include "files/draft.h"
#include "media.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>

#pragma GCC visibility push(hidden)

/** Sets "key=value:key=value" on an encoder or a muxer. */
static inline int set_options(void *object, const char *options) {
    return av_set_options_string(object, options, "=", ":");
}

/* ---- The entries of tec_media ---- */

tec_status open_reader(tec_reader **reader, const char *path, tec_error *err);
tec_media_info reader_info(const tec_reader *reader);
tec_status next_frame(tec_reader *reader, tec_media_frame *frame, tec_error *err);
tec_status copy_frame(tec_reader *reader, tec_image *out, tec_error *err);
void close_reader(tec_reader *reader);
tec_status write_image(const char *path, const tec_image *image, tec_error *err);
tec_status write_gray16(const char *path, const tec_map *map, double low, double high, tec_error *err);
tec_status create_video(tec_video **video, const char *path, double fps, tec_error *err);
tec_status write_frame(tec_video *video, const tec_image *image, double time_s, tec_error *err);
tec_status finish_video(tec_video *video, tec_error *err);

/* ---- files.c ---- */

#define DAMAGED_OR_UNSUPPORTED "it is damaged or cut short, or an unsupported variant of its format"

/** TEC_EIO: "cannot read '<path>': <cause>". */
tec_status cannot_read(const char *path, const char *cause, tec_error *err);
tec_status cannot_write(const char *path, const char *cause, tec_error *err);
/** TEC_OK unless `code` is an error. */
tec_status write_status(const char *path, int code, tec_error *err);

/** Opens `path` as a file's name, whatever it looks like. */
int open_file(AVIOContext **file, const char *path, int flags);

/* ---- source.c ---- */

/** The packets of a file's picture, or of its main video stream. */
typedef struct {
    AVIOContext *file;
    AVFormatContext *format;
    AVStream *stream;
    bool still;
    int exif_orientation; /* 1..8 where the decoder does not report it, else 0. */
    bool cut_short;       /* Known once `read_packet` has returned AVERROR_EOF. */
    double reached_s;     /* The latest end of a packet, in any stream. */
} media_source;

/** Close `source` after a failure too. */
tec_status open_source(media_source *source, const char *path, tec_error *err);
/** Finds out what an open container holds, and which stream to show; nullptr if it has no video. */
void study_streams(AVFormatContext *format);
AVStream *main_stream(const AVFormatContext *format);
int read_packet(media_source *source, AVPacket *packet);
void close_source(media_source *source);

/* ---- still.c ---- */

/** Reads a picture's header and rewinds. Returns why the picture cannot be read, or nullptr. */
const char *study_still(media_source *source);

/* ---- convert.c ---- */

/** What the samples of a frame are and mean. */
typedef struct {
    int width, height, format, matrix, range;
} frame_layout;

/** Converts frames to one layout. Start it at {}, and set `to` and `flags`. */
typedef struct {
    frame_layout to, from;
    int flags; /* SWS_... */
    struct SwsContext *scaler;
    AVFrame *result;
} frame_converter;

/** nullptr when out of memory. */
AVFrame *new_frame(frame_layout layout);
/** A copy of `image`, its last row and column repeated to fill `width` x `height`. */
AVFrame *frame_from_image(const tec_image *image, int width, int height);
/** Fills `converter->result`. The layout of `frame` may change from call to call. */
int convert_frame(frame_converter *converter, const AVFrame *frame);
void free_converter(frame_converter *converter);

/* ---- view.c ---- */

/** Turns decoded frames into images as a viewer shows them. */
typedef struct {
    int width, height, channels;
    struct orientation {
        bool transpose, flip_x, flip_y; /* Applied in this order. */
    } orientation;
    frame_converter converter;
} frame_view;

frame_view plan_view(const media_source *source, AVFrame *first);
/** For a camera's frames, which are upright and have square pixels. */
frame_view plan_plain_view(const AVFrame *first);
int render_view(frame_view *view, const AVFrame *frame, tec_image *out);

#pragma GCC visibility pop

#endif
