/* Writing still pictures. */
#include "internal.h"

#include <libavutil/intreadwrite.h>

typedef struct {
    const char *extensions, *encoder, *options;
    enum AVPixelFormat rgb, gray;
} picture_format;

static const picture_format FORMATS[] = {
    {"png", "png", "compression_level=1:pred=up", AV_PIX_FMT_RGB24, AV_PIX_FMT_GRAY8},
    {"jpg,jpeg", "mjpeg", "qmin=2:qmax=2", AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUVJ444P},
    {"tif,tiff", "tiff", "", AV_PIX_FMT_RGB24, AV_PIX_FMT_GRAY8},
    {"bmp", "bmp", "", AV_PIX_FMT_BGR24, AV_PIX_FMT_GRAY8},
};

/* Uncompressed: the least effort halves the file, but takes longer than computing the map. */
static const picture_format MAP_FORMAT = {"png", "png", "compression_level=0", AV_PIX_FMT_NONE,
                                          AV_PIX_FMT_GRAY16BE};

static int encode(AVPacket *packet, const picture_format *format, const AVFrame *frame) {
    const AVCodec *codec = avcodec_find_encoder_by_name(format->encoder);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = avcodec_alloc_context3(codec);
    if (!encoder)
        return AVERROR(ENOMEM);
    encoder->width = frame->width;
    encoder->height = frame->height;
    encoder->pix_fmt = frame->format;
    encoder->time_base = (AVRational){1, 1};
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->flags |= AV_CODEC_FLAG_BITEXACT;

    int code = set_options(encoder, format->options);
    if (code >= 0)
        code = avcodec_open2(encoder, codec, nullptr);
    if (code >= 0)
        code = avcodec_send_frame(encoder, frame);
    if (code >= 0)
        code = avcodec_receive_packet(encoder, packet);
    avcodec_free_context(&encoder);
    return code;
}

static tec_status save_bytes(const char *path, const AVPacket *packet, tec_error *err) {
    tec_draft draft;
    if (tec_draft_begin(&draft, path, err) != TEC_OK)
        return err->status;
    fwrite(packet->data, 1, packet->size, draft.file);
    return tec_draft_finish(&draft, err);
}

static tec_status save_frame(const char *path, const picture_format *format, const AVFrame *frame,
                             tec_error *err) {
    AVPacket *packet = av_packet_alloc();
    const int code = packet ? encode(packet, format, frame) : AVERROR(ENOMEM);
    const tec_status status = code < 0 ? write_status(path, code, err) : save_bytes(path, packet, err);
    av_packet_free(&packet);
    return status;
}

static tec_status save_image(const char *path, const picture_format *format, const tec_image *image,
                             tec_error *err) {
    const int stored = image->channels == 3 ? format->rgb : format->gray;
    frame_converter converter = {
        .to = {image->width, image->height, stored, AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG},
        .flags = SWS_BILINEAR | SWS_ACCURATE_RND};
    AVFrame *frame = frame_from_image(image, image->width, image->height);
    if (!frame)
        return write_status(path, AVERROR(ENOMEM), err);
    tec_status status =
        write_status(path, frame->format == stored ? 0 : convert_frame(&converter, frame), err);
    if (status == TEC_OK)
        status = save_frame(path, format, converter.result ? converter.result : frame, err);
    free_converter(&converter);
    av_frame_free(&frame);
    return status;
}

tec_status write_image(const char *path, const tec_image *image, tec_error *err) {
    for (int i = 0; i < TEC_COUNT(FORMATS); i++)
        if (av_match_ext(path, FORMATS[i].extensions))
            return save_image(path, &FORMATS[i], image, err);
    return cannot_write(path, "a picture's name must end in .png, .jpg, .tif or .bmp", err);
}

static void quantize_row(uint8_t *out, const float *in, ptrdiff_t count, double low, double gain) {
    for (ptrdiff_t x = 0; x < count; x++) {
        const double level = (in[x] - low) * gain + 0.5;
        AV_WB16(out + 2 * x, level >= UINT16_MAX ? UINT16_MAX : level > 0 ? (uint16_t)level : 0);
    }
}

tec_status write_gray16(const char *path, const tec_map *map, double low, double high, tec_error *err) {
    if (!av_match_ext(path, MAP_FORMAT.extensions))
        return cannot_write(path, "a 16-bit picture's name must end in .png", err);
    AVFrame *frame =
        new_frame((frame_layout){map->width, map->height, MAP_FORMAT.gray, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG});
    if (!frame)
        return write_status(path, AVERROR(ENOMEM), err);
    const double gain = high == low ? 0 : UINT16_MAX / (high - low);
    for (int y = 0; y < map->height; y++)
        quantize_row(frame->data[0] + (ptrdiff_t)y * frame->linesize[0], tec_map_row(map, y), map->width, low,
                     gain);
    const tec_status status = save_frame(path, &MAP_FORMAT, frame, err);
    av_frame_free(&frame);
    return status;
}
