/* Writing H.264 video. The file grows in self-contained fragments, so it can be read if the process is
 * killed. Finishing rewrites it with one index in front, which players need to show its length and to seek.
 */
#include "internal.h"

enum {
    LONGEST_SIDE = 16384, /* The encoder's limit. */
    TICKS_PER_SECOND = 90000,
    SHORTEST_FRAME = TICKS_PER_SECOND / 1000, /* Matroska counts milliseconds. */
    LONGEST_PAUSE_S = 6 * 3600,               /* MP4 counts a frame's ticks in 31 bits. */
};

typedef struct {
    const char *extension, *muxer, *while_growing, *when_finished;
} video_format;

#define FRAGMENTS "movflags=empty_moov+default_base_moof:frag_duration=500000"
static const video_format FORMATS[] = {
    {"mp4", "mp4", FRAGMENTS, "movflags=faststart"},
    {"mov", "mov", FRAGMENTS, "movflags=faststart"},
    {"mkv", "matroska", "cluster_time_limit=500", nullptr},
};

/* No look-ahead, so frames reach the file at once. The bytes depend on the thread count, so it is fixed. */
#define ENCODER_OPTIONS "preset=veryfast:tune=zerolatency:crf=20:threads=2:thread_type=frame"

struct tec_video {
    char *path, *absolute_path;
    const video_format *format;
    double fps;
    AVCodecContext *encoder;
    AVIOContext *file;
    AVFormatContext *muxer;
    AVPacket *packet;
    frame_converter converter;
    int width, height; /* Of the images; 0 before the first. */
    double start_s;
    int64_t last_tick;
    int failure; /* The first error, after which nothing more is written. */
};

static void free_video(tec_video *video) {
    free_converter(&video->converter);
    av_packet_free(&video->packet);
    avformat_free_context(video->muxer);
    avcodec_free_context(&video->encoder);
    av_free(video->absolute_path);
    av_free(video->path);
    av_free(video);
}

tec_status create_video(tec_video **created, const char *path, double fps, tec_error *err) {
    const video_format *format = nullptr;
    for (int i = 0; i < TEC_COUNT(FORMATS); i++)
        if (av_match_ext(path, FORMATS[i].extension))
            format = &FORMATS[i];
    if (!format)
        return cannot_write(path, "a video's name must end in .mp4, .mov or .mkv", err);
    const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
    if (!codec)
        return cannot_write(path, "this FFmpeg was built without libx264", err);

    tec_draft trial;
    if (tec_draft_begin(&trial, path, err) != TEC_OK)
        return err->status;
    tec_draft_discard(&trial);

    tec_video *video = av_malloc(sizeof *video);
    if (!video)
        return write_status(path, AVERROR(ENOMEM), err);
    *video = (tec_video){.path = av_strdup(path),
                         .absolute_path = av_strdup(trial.target),
                         .format = format,
                         .fps = fmin(fps, TICKS_PER_SECOND / (double)SHORTEST_FRAME),
                         .encoder = avcodec_alloc_context3(codec),
                         .packet = av_packet_alloc()};
    if (!video->path || !video->absolute_path || !video->encoder || !video->packet) {
        free_video(video);
        return write_status(path, AVERROR(ENOMEM), err);
    }
    *created = video;
    return TEC_OK;
}

/* Browsers and phones need 4:2:0, and that needs even sides. */
static int open_encoder(tec_video *video) {
    AVCodecContext *encoder = video->encoder;
    encoder->width = tec_round_up(video->width, 2);
    encoder->height = tec_round_up(video->height, 2);
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_IEC61966_2_1; /* sRGB */
    encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
    encoder->time_base = (AVRational){1, TICKS_PER_SECOND};
    encoder->framerate = av_d2q(video->fps, TICKS_PER_SECOND);
    encoder->gop_size = (int)ceil(2 * video->fps);
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    video->converter = (frame_converter){
        .to = {encoder->width, encoder->height, encoder->pix_fmt, encoder->colorspace, encoder->color_range},
        .flags = SWS_BILINEAR | SWS_ACCURATE_RND};

    const int code = set_options(encoder, ENCODER_OPTIONS);
    return code < 0 ? code : avcodec_open2(encoder, nullptr, nullptr);
}

/* Makes a muxer, and returns its one stream for the caller to describe. `path` is the name of `file`. */
static AVStream *new_muxer(AVFormatContext **muxer, const tec_video *video, AVIOContext *file,
                           const char *path) {
    if (avformat_alloc_output_context2(muxer, nullptr, video->format->muxer, path) < 0)
        return nullptr;
    (*muxer)->pb = file;
    (*muxer)->flags |= AVFMT_FLAG_BITEXACT;
    AVStream *stream = avformat_new_stream(*muxer, nullptr);
    if (stream) {
        stream->time_base = video->encoder->time_base;
        stream->avg_frame_rate = video->encoder->framerate;
    }
    return stream;
}

static int start_file(tec_video *video) {
    int code = open_encoder(video);
    if (code >= 0)
        code = open_file(&video->file, video->absolute_path, AVIO_FLAG_WRITE);
    if (code < 0)
        return code;
    AVStream *stream = new_muxer(&video->muxer, video, video->file, video->absolute_path);
    if (!stream || avcodec_parameters_from_context(stream->codecpar, video->encoder) < 0)
        return AVERROR(ENOMEM);
    code = set_options(video->muxer, video->format->while_growing);
    return code < 0 ? code : avformat_write_header(video->muxer, nullptr);
}

/* A nullptr `frame` drains the encoder. */
static int encode(tec_video *video, const AVFrame *frame) {
    AVPacket *packet = video->packet;
    int code = avcodec_send_frame(video->encoder, frame);
    while (code >= 0 && (code = avcodec_receive_packet(video->encoder, packet)) >= 0) {
        packet->duration = llround(TICKS_PER_SECOND / video->fps); /* Until the next frame says otherwise. */
        av_packet_rescale_ts(packet, video->encoder->time_base, video->muxer->streams[0]->time_base);
        code = av_write_frame(video->muxer, packet);
        av_packet_unref(packet);
    }
    avio_flush(video->file);
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF ? video->file->error : code;
}

static int encode_image(tec_video *video, const tec_image *image, int64_t tick) {
    AVFrame *frame = frame_from_image(image, video->encoder->width, video->encoder->height);
    const int code = frame ? convert_frame(&video->converter, frame) : AVERROR(ENOMEM);
    av_frame_free(&frame);
    if (code < 0)
        return code;
    video->converter.result->pts = tick;
    return encode(video, video->converter.result);
}

tec_status write_frame(tec_video *video, const tec_image *image, double time_s, tec_error *err) {
    if (tec_max(image->width, image->height) > LONGEST_SIDE)
        return tec_fail(err, TEC_EINVAL,
                        "the image is %dx%d but '%s' takes at most %d px a side; resize the image first",
                        image->width, image->height, video->path, LONGEST_SIDE);
    if (video->width == 0) {
        video->width = image->width;
        video->height = image->height;
        video->start_s = time_s;
        video->last_tick = -SHORTEST_FRAME;
        video->failure = start_file(video);
    }
    if (image->width != video->width || image->height != video->height)
        return tec_fail(err, TEC_EINVAL, "the image is %dx%d but '%s' is %dx%d; resize the image first",
                        image->width, image->height, video->path, video->width, video->height);
    const double last_s = (double)video->last_tick / TICKS_PER_SECOND;
    const double since_start_s = fmax(time_s - video->start_s, last_s);
    if (since_start_s - last_s > LONGEST_PAUSE_S)
        return tec_fail(err, TEC_EINVAL,
                        "time %g is more than %d s after the last frame of '%s'; give seconds", time_s,
                        LONGEST_PAUSE_S, video->path);

    video->last_tick = FFMAX(llround(since_start_s * TICKS_PER_SECOND), video->last_tick + SHORTEST_FRAME);
    if (video->failure >= 0)
        video->failure = encode_image(video, image, video->last_tick);
    return write_status(video->path, video->failure, err);
}

static int copy_stream(AVFormatContext *muxer, media_source *source, const tec_video *video) {
    AVPacket *packet = video->packet;
    int code = avcodec_parameters_copy(muxer->streams[0]->codecpar, source->stream->codecpar);
    if (code >= 0)
        code = set_options(muxer, video->format->when_finished);
    if (code >= 0)
        code = avformat_write_header(muxer, nullptr);
    while (code >= 0 && read_packet(source, packet) >= 0) {
        av_packet_rescale_ts(packet, source->stream->time_base, muxer->streams[0]->time_base);
        code = av_write_frame(muxer, packet);
        av_packet_unref(packet);
    }
    if (code < 0)
        return code;
    return source->cut_short ? AVERROR(EIO) : av_write_trailer(muxer);
}

static int copy_video(const tec_video *video, media_source *source, const char *path) {
    AVIOContext *file = nullptr;
    AVFormatContext *muxer = nullptr;
    int code = open_file(&file, path, AVIO_FLAG_WRITE);
    if (code >= 0)
        code = new_muxer(&muxer, video, file, path) ? copy_stream(muxer, source, video) : AVERROR(ENOMEM);
    avformat_free_context(muxer);
    const int closed = avio_closep(&file);
    return code < 0 ? code : closed;
}

static tec_status rewrite_with_index(const tec_video *video, tec_error *err) {
    media_source source = {};
    tec_draft draft;
    if (open_source(&source, video->absolute_path, err) != TEC_OK ||
        tec_draft_begin(&draft, video->absolute_path, err) != TEC_OK) {
        close_source(&source);
        return err->status;
    }
    const int code = copy_video(video, &source, draft.name);
    close_source(&source);
    if (code >= 0)
        return tec_draft_finish(&draft, err);
    tec_draft_discard(&draft);
    return write_status(video->path, code, err);
}

static tec_status complete_file(tec_video *video, tec_error *err) {
    if (video->width == 0)
        return cannot_write(video->path, "the video has no frames", err);
    int code = video->failure;
    if (code >= 0)
        code = encode(video, nullptr);
    if (code >= 0)
        code = av_write_trailer(video->muxer);
    const int closed = avio_closep(&video->file);
    if (write_status(video->path, code < 0 ? code : closed, err) != TEC_OK)
        return err->status;
    return video->format->when_finished ? rewrite_with_index(video, err) : TEC_OK;
}

tec_status finish_video(tec_video *video, tec_error *err) {
    const tec_status status = complete_file(video, err);
    free_video(video);
    return status;
}
