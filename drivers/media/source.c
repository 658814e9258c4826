/* From a file's name to the packets of its picture or video. */
#include "internal.h"

#include <libavutil/avstring.h>
#include <sys/stat.h>

/* Formats are told by content. Those that name other files (playlists) or draw text are left out. */
#define STILL_FORMATS "jpeg_pipe,png_pipe,webp_pipe,tiff_pipe,bmp_pipe,pbm_pipe,pgm_pipe,ppm_pipe,pam_pipe"
#define VIDEO_FORMATS "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,dv,mxf,gif,apng,yuv4mpegpipe,h264,hevc,mjpeg"

static const char *unreadable_because(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return strerror(errno);
    if (!S_ISREG(file.st_mode))
        return S_ISDIR(file.st_mode) ? "it is a folder" : "it is a pipe or a device; save it as a file first";
    return file.st_size == 0 ? "the file is empty" : nullptr;
}

/* FFmpeg's probe is misled by the pictures and clips that phones append to a JPEG, and by a PNM header on one
 * line. Only its name tells a Motion JPEG stream from a JPEG with more after it. */
static const AVInputFormat *probe_format(AVIOContext *file, const char *path) {
    char magic[4] = "";
    avio_read(file, (uint8_t *)magic, 3);
    avio_seek(file, 0, SEEK_SET);
    if (strcmp(magic, "\xFF\xD8\xFF") == 0)
        return av_find_input_format(av_match_ext(path, "mjpg,mjpeg") ? "mjpeg" : "jpeg_pipe");
    if (strcmp(magic, "P5 ") == 0 || strcmp(magic, "P6 ") == 0)
        return av_find_input_format("ppm_pipe");
    const AVInputFormat *kind = nullptr;
    av_probe_input_buffer2(file, &kind, "", nullptr, 0, 0);
    return kind;
}

static tec_status open_container(media_source *source, const char *path, tec_error *err) {
    const int code = open_file(&source->file, path, AVIO_FLAG_READ);
    if (code < 0)
        return cannot_read(path, av_err2str(code), err);

    const AVInputFormat *kind = probe_format(source->file, path);
    if (!kind || av_match_list(kind->name, STILL_FORMATS "," VIDEO_FORMATS, ',') <= 0)
        return cannot_read(path,
                           "it is not a picture or video in a known format "
                           "(JPEG, PNG, WebP, TIFF, BMP, GIF, MP4, MOV, MKV, WebM, AVI, ...)",
                           err);
    source->still = av_match_name(kind->name, STILL_FORMATS);

    source->format = avformat_alloc_context();
    if (!source->format)
        return cannot_read(path, strerror(ENOMEM), err);
    source->format->pb = source->file;
    if (avformat_open_input(&source->format, "", kind, nullptr) < 0)
        return cannot_read(path, DAMAGED_OR_UNSUPPORTED, err);
    return TEC_OK;
}

/* Decodes the first frames, so it needs the size limit too. */
void study_streams(AVFormatContext *format) {
    const unsigned count = format->nb_streams;
    AVDictionary **options = av_calloc(count, sizeof(AVDictionary *));
    if (!options)
        return;
    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", TEC_MAX_PIXELS, 0);
    avformat_find_stream_info(format, count ? options : nullptr);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    av_free(options);
}

/* The video stream that is marked as the default, else the first. Cover art is not video. */
AVStream *main_stream(const AVFormatContext *format) {
    AVStream *first = nullptr;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO ||
            stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
            continue;
        if (stream->disposition & AV_DISPOSITION_DEFAULT)
            return stream;
        first = first ? first : stream;
    }
    return first;
}

tec_status open_source(media_source *source, const char *path, tec_error *err) {
    const char *cause = unreadable_because(path);
    if (cause)
        return cannot_read(path, cause, err);
    if (open_container(source, path, err) != TEC_OK)
        return err->status;
    if (!source->still)
        study_streams(source->format);
    source->stream = main_stream(source->format);
    if (!source->stream)
        return cannot_read(path, "it holds no video", err);
    cause = source->still ? study_still(source) : nullptr;
    return cause ? cannot_read(path, cause, err) : TEC_OK;
}

/* Whether the file promised more than it gave. MP4 lists its packets; Matroska states its duration. */
static bool ended_early(const media_source *source) {
    const double slack_s = 0.25;
    if (av_match_name("matroska", source->format->iformat->name))
        return source->format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
               source->reached_s + slack_s < (double)source->format->duration / AV_TIME_BASE;
    const AVIndexEntry *last =
        avformat_index_get_entry(source->stream, avformat_index_get_entries_count(source->stream) - 1);
    return last && last->pos + last->size > avio_size(source->format->pb);
}

static void note_progress(media_source *source, const AVPacket *packet) {
    const double tick_s = av_q2d(source->format->streams[packet->stream_index]->time_base);
    if (packet->pts != AV_NOPTS_VALUE)
        source->reached_s =
            fmax(source->reached_s, ((double)packet->pts + (double)packet->duration) * tick_s);
    if (packet->flags & AV_PKT_FLAG_CORRUPT && source->format->pb && avio_feof(source->format->pb))
        source->cut_short = true;
}

/* The whole file is the packet, which spares a search for the picture's end. */
static int read_still(AVIOContext *file, AVPacket *packet) {
    const int64_t left = avio_size(file) - avio_tell(file);
    return left > 0 ? av_get_packet(file, packet, (int)FFMIN(left, INT_MAX / 2)) : AVERROR_EOF;
}

int read_packet(media_source *source, AVPacket *packet) {
    if (source->still)
        return read_still(source->file, packet);
    int code;
    while ((code = av_read_frame(source->format, packet)) >= 0) {
        note_progress(source, packet);
        if (packet->stream_index == source->stream->index && packet->size > 0 && !source->cut_short)
            return 0;
        av_packet_unref(packet);
    }
    source->cut_short |= code != AVERROR_EOF || ended_early(source);
    return AVERROR_EOF;
}

void close_source(media_source *source) {
    avformat_close_input(&source->format);
    avio_closep(&source->file);
}
