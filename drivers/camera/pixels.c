/* From the bytes of a V4L2 buffer to a frame. */
#include "camera/source.h"

#include <libavutil/imgutils.h>

const pixel_format *format_of_code(uint32_t code) {
    static const pixel_format FORMATS[] = {
        {"yuyv", V4L2_PIX_FMT_YUYV, AV_PIX_FMT_YUYV422}, {"uyvy", V4L2_PIX_FMT_UYVY, AV_PIX_FMT_UYVY422},
        {"nv12", V4L2_PIX_FMT_NV12, AV_PIX_FMT_NV12},    {"rgb", V4L2_PIX_FMT_RGB24, AV_PIX_FMT_RGB24},
        {"bgr", V4L2_PIX_FMT_BGR24, AV_PIX_FMT_BGR24},   {"gray", V4L2_PIX_FMT_GREY, AV_PIX_FMT_GRAY8},
        {"mjpeg", V4L2_PIX_FMT_MJPEG, AV_PIX_FMT_NONE},  {"jpeg", V4L2_PIX_FMT_JPEG, AV_PIX_FMT_NONE},
    };
    for (int i = 0; i < TEC_COUNT(FORMATS); i++)
        if (FORMATS[i].code == code)
            return &FORMATS[i];
    return nullptr;
}

static frame_layout layout_of(struct v4l2_pix_format format, enum AVPixelFormat layout) {
    const bool yuv = av_pix_fmt_desc_get(layout)->log2_chroma_w > 0;
    const uint32_t encoding =
        format.ycbcr_enc ? format.ycbcr_enc : V4L2_MAP_YCBCR_ENC_DEFAULT(format.colorspace);
    const uint32_t range = format.quantization
                               ? format.quantization
                               : V4L2_MAP_QUANTIZATION_DEFAULT(false, format.colorspace, encoding);
    const int matrix = encoding == V4L2_YCBCR_ENC_709 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
    return (frame_layout){(int)format.width, (int)format.height, layout, yuv ? matrix : AVCOL_SPC_RGB,
                          yuv && range == V4L2_QUANTIZATION_LIM_RANGE ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG};
}

bool open_unpacker(unpacker *self, struct v4l2_pix_format format) {
    const enum AVPixelFormat layout = format_of_code(format.pixelformat)->layout;
    *self = (unpacker){.format = format};
    if (layout != AV_PIX_FMT_NONE) {
        self->format.bytesperline =
            tec_max((int)format.bytesperline, av_image_get_linesize(layout, (int)format.width, 0));
        self->frame = new_frame(layout_of(format, layout));
        return self->frame;
    }
    self->format.bytesperline = 0;
    self->frame = av_frame_alloc();
    self->packet = av_packet_alloc();
    self->decoder = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_MJPEG));
    if (!self->frame || !self->packet || !self->decoder)
        return false;
    self->decoder->max_pixels = TEC_MAX_PIXELS;
    self->decoder->err_recognition = AV_EF_EXPLODE; /* Otherwise a cut frame decodes without complaint. */
    return avcodec_open2(self->decoder, nullptr, nullptr) >= 0;
}

static bool decode_jpeg(unpacker *self, const uint8_t *bytes, size_t size) {
    av_packet_unref(self->packet);
    if (size == 0 || av_new_packet(self->packet, (int)size) < 0)
        return false;
    memcpy(self->packet->data, bytes, size);
    return avcodec_send_packet(self->decoder, self->packet) >= 0 &&
           avcodec_receive_frame(self->decoder, self->frame) >= 0 &&
           self->frame->width == (int)self->format.width && self->frame->height == (int)self->format.height;
}

/* A copy, because swscale reads past the end of a row, and the kernel's buffer may end there. */
static bool copy_rows(unpacker *self, const uint8_t *bytes, size_t size) {
    AVFrame *frame = self->frame;
    const size_t stride = self->format.bytesperline;
    const size_t rows = frame->height + (frame->format == AV_PIX_FMT_NV12 ? (frame->height + 1) / 2 : 0);
    if (size < (rows - 1) * stride + av_image_get_linesize(frame->format, frame->width, 0))
        return false;
    const uint8_t *planes[4] = {bytes, bytes + stride * frame->height};
    const int strides[4] = {(int)stride, (int)stride};
    av_image_copy(frame->data, frame->linesize, planes, strides, frame->format, frame->width, frame->height);
    return true;
}

bool unpack(unpacker *self, const uint8_t *bytes, size_t size) {
    return self->decoder ? decode_jpeg(self, bytes, size) : copy_rows(self, bytes, size);
}

void close_unpacker(unpacker *self) {
    avcodec_free_context(&self->decoder);
    av_packet_free(&self->packet);
    av_frame_free(&self->frame);
}

double brightness_of(const AVFrame *frame) {
    enum { GRID = 48, LIMITED_BLACK = 16 };
    const AVComponentDescriptor first = av_pix_fmt_desc_get(frame->format)->comp[0];
    double sum = 0;
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++)
            sum += frame->data[first.plane][(ptrdiff_t)(row * frame->height / GRID) * frame->linesize[0] +
                                            column * frame->width / GRID * first.step + first.offset];
    return fmax(0, sum / (GRID * GRID) - (frame->color_range == AVCOL_RANGE_MPEG ? LIMITED_BLACK : 0));
}
