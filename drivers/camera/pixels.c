/* From the bytes of a V4L2 buffer to a frame. */
#include "camera/kernels/planes.h"
#include "camera/source.h"

#include <libavutil/pixdesc.h>

const pixel_format *format_of_code(uint32_t code) {
    static const pixel_format FORMATS[] = {
        {"yuyv", V4L2_PIX_FMT_YUYV, AV_PIX_FMT_YUV422P, 2},
        {"uyvy", V4L2_PIX_FMT_UYVY, AV_PIX_FMT_YUV422P, 2},
        {"nv12", V4L2_PIX_FMT_NV12, AV_PIX_FMT_YUV420P, 1},
        {"rgb", V4L2_PIX_FMT_RGB24, AV_PIX_FMT_RGB24, 3},
        {"bgr", V4L2_PIX_FMT_BGR24, AV_PIX_FMT_BGR24, 3},
        {"gray", V4L2_PIX_FMT_GREY, AV_PIX_FMT_GRAY8, 1},
        {"mjpeg", V4L2_PIX_FMT_MJPEG, AV_PIX_FMT_NONE, 0},
        {"jpeg", V4L2_PIX_FMT_JPEG, AV_PIX_FMT_NONE, 0},
    };
    for (int i = 0; i < TEC_COUNT(FORMATS); i++)
        if (FORMATS[i].code == code)
            return &FORMATS[i];
    return nullptr;
}

static bool is_yuv(enum AVPixelFormat layout) {
    return av_pix_fmt_desc_get(layout)->log2_chroma_w > 0;
}

/* Without padding. Color comes in pairs of pixels. */
static int row_bytes(struct v4l2_pix_format format) {
    const pixel_format *kind = format_of_code(format.pixelformat);
    return kind->bytes * tec_round_up((int)format.width, is_yuv(kind->layout) ? 2 : 1);
}

static frame_layout layout_of(struct v4l2_pix_format format, enum AVPixelFormat layout) {
    const bool yuv = is_yuv(layout);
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
        self->format.bytesperline = FFMAX(format.bytesperline, (uint32_t)row_bytes(format));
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

static uint8_t *row_of(const AVFrame *frame, int plane, int y) {
    return frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane];
}

/* Always a copy, because swscale reads past the end of a row, and the kernel's buffer may end there. */
static bool copy_rows(unpacker *self, const uint8_t *bytes, size_t size) {
    const AVFrame *frame = self->frame;
    const uint32_t code = self->format.pixelformat;
    const int height = frame->height, pairs = (frame->width + 1) / 2, used = row_bytes(self->format);
    const int rows = height + (code == V4L2_PIX_FMT_NV12 ? (height + 1) / 2 : 0);
    if (size < (size_t)(rows - 1) * self->format.bytesperline + used)
        return false;
    auto const unzip = TEC_KERNELS(tec_planes_kernels)->unzip;
    uint8_t chroma[TEC_MAX_SIDE];
    for (int y = 0; y < rows; y++) {
        const uint8_t *row = bytes + (size_t)y * self->format.bytesperline;
        if (y >= height) {
            unzip(row_of(frame, 1, y - height), row_of(frame, 2, y - height), row, pairs);
        } else if (frame->format == AV_PIX_FMT_YUV422P) {
            uint8_t *luma = row_of(frame, 0, y);
            const bool luma_first = code == V4L2_PIX_FMT_YUYV;
            unzip(luma_first ? luma : chroma, luma_first ? chroma : luma, row, 2 * pairs);
            unzip(row_of(frame, 1, y), row_of(frame, 2, y), chroma, pairs);
        } else {
            memcpy(row_of(frame, 0, y), row, used);
        }
    }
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
    int sum = 0;
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++) {
            const int x = column * frame->width / GRID, y = row * frame->height / GRID;
            sum += row_of(frame, first.plane, y)[x * first.step + first.offset];
        }
    return fmax(0,
                (double)sum / (GRID * GRID) - (frame->color_range == AVCOL_RANGE_MPEG ? LIMITED_BLACK : 0));
}
