/* Frames from a network stream, through FFmpeg. */
#include "camera/source.h"

#include <libavutil/avstring.h>

/* Nothing that reaches a file, and no playlist, which would name other addresses. */
#define PROTOCOLS "tcp,udp,rtp,srt,tls,http,https,httpproxy,rtmp"
#define FORMATS "rtsp,rtp,mpjpeg,mjpeg,jpeg_pipe,mpegts,flv,live_flv,matroska,mov,avi,asf,ogg,nut,h264,hevc"

enum { STUDY_US = 500'000 };
constexpr double CLOCK_DRIFT = 1e-3; /* The most that the sender's clock runs slow. */

typedef struct {
    tec_stream_settings settings;
    source_context *context;
    double deadline;
    struct connection {
        media_source media;
        AVCodecContext *decoder;
        AVPacket *packet;
        AVFrame *frame;
        uint32_t count;
        double stamp_s, offset_s; /* Of the last frame; its time was their sum. */
    } now;
    char url[];
} stream_source;

static int is_overdue(void *source) {
    const stream_source *self = source;
    return self->context->closing || tec_now() > self->deadline;
}

/* ---- Connecting ---- */

static tec_status cannot_connect(stream_source *self, int code, tec_error *err) {
    if (is_overdue(self))
        return tec_device_fail(err, "stall",
                               "no video came within %g s; check the address, or raise `timeout`",
                               self->context->timeout_s);
    if (code == AVERROR_HTTP_UNAUTHORIZED || code == AVERROR_HTTP_FORBIDDEN)
        return tec_device_fail(err, "permission",
                               "it refused access; check the user and password in the url");
    if (code == AVERROR_INVALIDDATA || code == AVERROR(EINVAL) || code == AVERROR_STREAM_NOT_FOUND ||
        code == AVERROR_DECODER_NOT_FOUND)
        return tec_device_fail(
            err, "unsupported",
            "it sends no video that can be read; give the address of the stream itself, not "
            "of a page or a playlist");
    return tec_device_fail(err, "missing", "cannot connect: %s; check the address%s", av_err2str(code),
                           self->settings.verify && av_strstart(self->url, "https:", nullptr)
                               ? ", and for a self-signed certificate set verify = false"
                               : "");
}

static int open_input(stream_source *self) {
    AVFormatContext *format = avformat_alloc_context();
    if (!format)
        return AVERROR(ENOMEM);
    format->interrupt_callback = (AVIOInterruptCB){is_overdue, self};
    AVDictionary *options = nullptr;
    av_dict_set(&options, "protocol_whitelist", PROTOCOLS, 0);
    av_dict_set(&options, "format_whitelist", FORMATS, 0);
    av_dict_set(&options, "rtsp_transport", self->settings.over_udp ? "udp" : "tcp", 0);
    av_dict_set_int(&options, "tls_verify", self->settings.verify, 0);
    av_dict_set_int(&options, "overrun_nonfatal", 1, 0);
    const int code = avformat_open_input(&format, self->url, nullptr, &options);
    av_dict_free(&options);
    self->now.media.format = format;
    return code;
}

static bool is_live(const stream_source *self) {
    AVFormatContext *format = self->now.media.format;
    if (self->settings.pace != TEC_LIVE_UNLESS_FINITE)
        return self->settings.pace == TEC_LIVE;
    return format->duration <= 0 && (!format->pb || avio_size(format->pb) <= 0);
}

static int open_decoder(struct connection *now, bool live) {
    const AVCodecParameters *sent = now->media.stream->codecpar;
    const AVCodec *codec = avcodec_find_decoder(sent->codec_id);
    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    AVCodecContext *decoder = now->decoder = avcodec_alloc_context3(codec);
    now->packet = av_packet_alloc();
    now->frame = av_frame_alloc();
    if (!decoder || !now->packet || !now->frame || avcodec_parameters_to_context(decoder, sent) < 0)
        return AVERROR(ENOMEM);
    decoder->max_pixels = TEC_MAX_PIXELS;
    decoder->pkt_timebase = now->media.stream->time_base;
    decoder->thread_count = 0;
    if (live) /* Threads that take a frame each would hold that many back. */
        decoder->thread_type = FF_THREAD_SLICE;
    if (sent->codec_id == AV_CODEC_ID_MJPEG)
        decoder->err_recognition = AV_EF_EXPLODE;
    return avcodec_open2(decoder, codec, nullptr);
}

static tec_status connect_stream(void *source, source_context *context, tec_error *err) {
    stream_source *self = source;
    self->context = context;
    self->deadline = tec_now() + context->timeout_s;
    int code = open_input(self);
    if (code < 0)
        return cannot_connect(self, code, err);
    media_source *media = &self->now.media;
    context->traits.live = is_live(self);
    self->settings.pace = context->traits.live ? TEC_LIVE : TEC_RECORDED;
    if (context->traits.live) { /* What is read to learn the format would come out late, as if it were new. */
        media->format->flags |= AVFMT_FLAG_NOBUFFER;
        media->format->max_analyze_duration = STUDY_US;
    }
    study_streams(media->format);
    media->stream = main_stream(media->format);
    code = media->stream ? open_decoder(&self->now, context->traits.live) : AVERROR_STREAM_NOT_FOUND;
    if (code < 0)
        return cannot_connect(self, code, err);
    const AVRational rate = av_guess_frame_rate(media->format, media->stream, nullptr);
    tec_camera_mode *mode = &context->traits.mode;
    mode->fps = rate.num > 0 && rate.den > 0 && av_q2d(rate) <= 1000 ? av_q2d(rate) : 30;
    if (self->settings.fps > 0)
        mode->fps = self->settings.fps;
    snprintf(mode->format, sizeof mode->format, "%s", avcodec_get_name(media->stream->codecpar->codec_id));
    return TEC_OK;
}

static void disconnect_stream(void *source) {
    struct connection *now = &((stream_source *)source)->now;
    av_frame_free(&now->frame);
    av_packet_free(&now->packet);
    avcodec_free_context(&now->decoder);
    close_source(&now->media);
    *now = (struct connection){};
}

/* ---- Frames ---- */

/* Packets that fail before the first frame are only those ahead of a key frame. */
static void note_damage(stream_source *self) {
    self->context->damaged += self->now.count > 0;
    self->now.count += self->now.count > 0;
}

static int feed_decoder(stream_source *self) {
    struct connection *now = &self->now;
    const bool live = self->context->traits.live;
    const int code =
        live ? av_read_frame(now->media.format, now->packet) : read_packet(&now->media, now->packet);
    if (!live && code == AVERROR_EOF)
        return avcodec_send_packet(now->decoder, nullptr);
    if (code >= 0 && now->packet->stream_index == now->media.stream->index && now->packet->size > 0 &&
        avcodec_send_packet(now->decoder, now->packet) < 0)
        note_damage(self);
    av_packet_unref(now->packet);
    return code;
}

static int decode_frame(stream_source *self) {
    const AVFrame *frame = self->now.frame;
    while (!is_overdue(self)) {
        int code = avcodec_receive_frame(self->now.decoder, self->now.frame);
        if (code >= 0 && !frame->decode_error_flags && !(frame->flags & AV_FRAME_FLAG_CORRUPT))
            return 0;
        if (code == AVERROR(EAGAIN))
            code = feed_decoder(self);
        else if (code != AVERROR_EOF) {
            note_damage(self);
            continue;
        }
        if (code < 0 && code != AVERROR(EAGAIN))
            return code;
    }
    return AVERROR_EXIT;
}

/* The sender's stamps are on its own clock. They are moved to ours by the frame that came quickest, so a
 * frame that the network held up does not pass for new. JPEG streams and bare video have only made-up stamps.
 */
static double time_of(stream_source *self, double arrival_s) {
    struct connection *now = &self->now;
    const tec_camera_traits *traits = &self->context->traits;
    const int64_t stamp = now->frame->best_effort_timestamp;
    const bool stamped = stamp != AV_NOPTS_VALUE &&
                         !av_match_name(now->media.format->iformat->name, "mpjpeg,mjpeg,jpeg_pipe,h264,hevc");
    if (!stamped)
        return traits->live ? arrival_s : now->count / traits->mode.fps;
    const double stamp_s = (double)stamp * av_q2d(now->media.stream->time_base),
                 step_s = stamp_s - now->stamp_s;
    const double offset_s = arrival_s - stamp_s;
    if (!traits->live)
        now->offset_s = now->count == 0 ? -stamp_s : now->offset_s;
    else if (now->count == 0 || step_s < 0 || offset_s - now->offset_s > self->context->timeout_s)
        now->offset_s = offset_s;
    else
        now->offset_s = fmin(offset_s, now->offset_s + CLOCK_DRIFT * step_s);
    now->stamp_s = stamp_s;
    return stamp_s + now->offset_s;
}

static tec_status grab(void *source, source_frame *got, tec_error *err) {
    stream_source *self = source;
    struct connection *now = &self->now;
    const int64_t damaged = self->context->damaged;
    self->deadline = tec_now() + self->context->timeout_s;
    const int code = decode_frame(self);
    if (code >= 0) {
        const double arrival_s = tec_now(), time_s = time_of(self, arrival_s);
        *got =
            (source_frame){now->frame, plan_view(&now->media, now->frame), time_s, arrival_s, now->count++};
        return TEC_OK;
    }
    if (is_overdue(self))
        return no_frame(self->context, damaged, err);
    if (!self->context->traits.live && !now->media.cut_short && now->count > 0)
        return TEC_OK;
    return tec_device_fail(err, "hangup", "the stream broke off; check the camera and the network");
}

tec_status open_stream(tec_camera **camera, const tec_stream_settings *settings, tec_camera_patience patience,
                       tec_error *err) {
    static const source_type STREAM = {
        .connect = connect_stream, .grab = grab, .disconnect = disconnect_stream};
    const size_t url_size = strlen(settings->url) + 1;
    stream_source *self = calloc(1, sizeof *self + url_size);
    if (self) {
        self->settings = *settings;
        self->settings.url = memcpy(self->url, settings->url, url_size);
    }
    return start_capture(camera, &STREAM, self, patience, err);
}
