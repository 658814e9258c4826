/* From packets to frames and their times. */
#include "internal.h"

struct tec_reader {
    char *path;
    media_source source;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame;
    frame_view view;
    int64_t count;  /* Frames decoded. */
    double time_s;  /* Of the latest frame. */
    double start_s; /* The time that belongs to the timestamp `start`. */
    int64_t start;
};

static tec_status check_size(const tec_reader *reader, int width, int height, tec_error *err) {
    tec_error cause;
    return tec_check_size(width, height, &cause) == TEC_OK ? TEC_OK
                                                           : cannot_read(reader->path, cause.message, err);
}

static tec_status decoding_failed(const tec_reader *reader, int code, tec_error *err) {
    char cause[160];
    if (code == AVERROR(ENOMEM))
        return cannot_read(reader->path, strerror(ENOMEM), err);
    if (code == AVERROR_PATCHWELCOME)
        return cannot_read(reader->path, "this variant of its format is not supported; convert it", err);
    if (reader->count > 0)
        snprintf(cause, sizeof cause, "it is damaged or cut short after frame %" PRId64, reader->count - 1);
    else if (code == AVERROR(EINVAL)) /* How decoders refuse a size. */
        snprintf(cause, sizeof cause, "its size is empty, or past the limit of %d px a side and %d in all",
                 TEC_MAX_SIDE, TEC_MAX_PIXELS);
    else
        snprintf(cause, sizeof cause, DAMAGED_OR_UNSUPPORTED);
    return cannot_read(reader->path, cause, err);
}

static tec_status open_decoder(tec_reader *reader, tec_error *err) {
    const AVCodecParameters *stored = reader->source.stream->codecpar;
    const AVCodec *codec = avcodec_find_decoder(stored->codec_id);
    if (!codec)
        return cannot_read(reader->path, "FFmpeg has no decoder for its video; convert it to H.264", err);
    if (stored->width > 0 && check_size(reader, stored->width, stored->height, err) != TEC_OK)
        return err->status;

    AVCodecContext *decoder = reader->decoder = avcodec_alloc_context3(codec);
    reader->packet = av_packet_alloc();
    reader->frame = av_frame_alloc();
    if (!decoder || !reader->packet || !reader->frame || avcodec_parameters_to_context(decoder, stored) < 0)
        return decoding_failed(reader, AVERROR(ENOMEM), err);
    decoder->max_pixels = TEC_MAX_PIXELS;
    decoder->pkt_timebase = reader->source.stream->time_base;
    decoder->thread_count = reader->source.still ? 1 : 0; /* 0 is one for each core. */
    /* Otherwise a cut JPEG decodes without complaint. Other decoders would refuse good files. */
    if (reader->source.still && stored->codec_id == AV_CODEC_ID_MJPEG)
        decoder->err_recognition = AV_EF_EXPLODE;
    const int code = avcodec_open2(decoder, codec, nullptr);
    return code < 0 ? decoding_failed(reader, code, err) : TEC_OK;
}

tec_status open_reader(tec_reader **opened, const char *path, tec_error *err) {
    tec_reader *reader = av_mallocz(sizeof *reader);
    if (reader)
        reader->path = av_strdup(path);
    if (!reader || !reader->path) {
        av_free(reader);
        return cannot_read(path, strerror(ENOMEM), err);
    }
    reader->start = AV_NOPTS_VALUE;
    if (open_source(&reader->source, path, err) != TEC_OK || open_decoder(reader, err) != TEC_OK) {
        close_reader(reader);
        return err->status;
    }
    *opened = reader;
    return TEC_OK;
}

tec_media_info reader_info(const tec_reader *reader) {
    const AVStream *stream = reader->source.stream;
    if (reader->source.still || (stream->codecpar->codec_id == AV_CODEC_ID_GIF && stream->nb_frames == 1))
        return (tec_media_info){.still = true, .frames = 1};
    const AVRational rate = stream->avg_frame_rate.num > 0 ? stream->avg_frame_rate : stream->r_frame_rate;
    tec_media_info info = {.fps = rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0,
                           .frames = stream->nb_frames};
    if (info.frames <= 0 && reader->source.format->duration > 0)
        info.frames = llround(info.fps * (double)reader->source.format->duration / AV_TIME_BASE);
    return info;
}

static int feed_decoder(tec_reader *reader) {
    int code = read_packet(&reader->source, reader->packet);
    if (code == AVERROR_EOF)
        return avcodec_send_packet(reader->decoder, nullptr);
    if (code >= 0)
        code = avcodec_send_packet(reader->decoder, reader->packet);
    av_packet_unref(reader->packet);
    return code;
}

static int decode_frame(tec_reader *reader) {
    if (reader->source.still && reader->count > 0)
        return AVERROR_EOF;
    /* A recording may begin between key frames, with packets that cannot be decoded. */
    const bool tolerant = !reader->source.still && reader->count == 0;
    for (;;) {
        int code = avcodec_receive_frame(reader->decoder, reader->frame);
        if (code >= 0)
            return code;
        if (code == AVERROR(EAGAIN))
            code = feed_decoder(reader);
        if (code < 0 && !(tolerant && code == AVERROR_INVALIDDATA))
            return code;
    }
}

/* Where timestamps are missing or jump back (raw streams, joined files), time goes on at the mean rate. */
static double frame_time(tec_reader *reader) {
    const int64_t stamp = reader->frame->best_effort_timestamp;
    if (stamp != AV_NOPTS_VALUE && reader->start != AV_NOPTS_VALUE) {
        const AVRational tick = reader->source.stream->time_base;
        const double time_s = reader->start_s + ((double)stamp - (double)reader->start) * tick.num / tick.den;
        if (time_s >= reader->time_s)
            return time_s;
    }
    const double fps = reader_info(reader).fps;
    reader->start = stamp;
    reader->start_s = reader->count == 0 ? 0 : reader->time_s + 1 / (fps > 0 ? fps : 30);
    return reader->start_s;
}

tec_status next_frame(tec_reader *reader, tec_media_frame *frame, tec_error *err) {
    const int code = decode_frame(reader);
    if (code == AVERROR_EOF && reader->count > 0 && !reader->source.cut_short) {
        *frame = (tec_media_frame){.ended = true};
        return TEC_OK;
    }
    if (code < 0)
        return decoding_failed(reader, code, err);

    frame_view *view = &reader->view;
    if (reader->count == 0)
        *view = plan_view(&reader->source, reader->frame);
    if (check_size(reader, view->width, view->height, err) != TEC_OK)
        return err->status;
    reader->time_s = frame_time(reader);
    reader->count++;
    *frame = (tec_media_frame){false, view->width, view->height, view->channels, reader->time_s};
    return TEC_OK;
}

tec_status copy_frame(tec_reader *reader, tec_image *out, tec_error *err) {
    const int code = render_view(&reader->view, reader->frame, out);
    return code < 0 ? decoding_failed(reader, code, err) : TEC_OK;
}

void close_reader(tec_reader *reader) {
    free_converter(&reader->view.converter);
    av_frame_free(&reader->frame);
    av_packet_free(&reader->packet);
    avcodec_free_context(&reader->decoder);
    close_source(&reader->source);
    av_free(reader->path);
    av_free(reader);
}
