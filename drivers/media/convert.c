/* Frames, and conversion between their layouts. swscale reads and writes past the end of a row, so it only
 * ever sees FFmpeg's own padded frames. */
#include "internal.h"

AVFrame *new_frame(frame_layout layout) {
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return nullptr;
    frame->width = layout.width;
    frame->height = layout.height;
    frame->format = layout.format;
    frame->colorspace = layout.matrix;
    frame->color_range = layout.range;
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}

AVFrame *frame_from_image(const tec_image *image, int width, int height) {
    const size_t pixel = image->channels;
    const int format = pixel == 3 ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_GRAY8;
    AVFrame *frame = new_frame((frame_layout){width, height, format, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG});
    for (int y = 0; frame && y < height; y++) {
        uint8_t *row = frame->data[0] + (ptrdiff_t)y * frame->linesize[0];
        memcpy(row, tec_image_row(image, tec_min(y, image->height - 1)), image->width * pixel);
        for (int x = image->width; x < width; x++)
            memcpy(row + x * pixel, row + (x - 1) * pixel, pixel);
    }
    return frame;
}

static struct SwsContext *new_scaler(frame_layout from, frame_layout to, int flags) {
    struct SwsContext *scaler = sws_alloc_context();
    if (!scaler)
        return nullptr;
    av_opt_set_int(scaler, "sws_flags", flags, 0);
    av_opt_set_int(scaler, "srcw", from.width, 0);
    av_opt_set_int(scaler, "srch", from.height, 0);
    av_opt_set_int(scaler, "src_format", from.format, 0);
    av_opt_set_int(scaler, "src_range", from.range == AVCOL_RANGE_JPEG, 0);
    av_opt_set_int(scaler, "dstw", to.width, 0);
    av_opt_set_int(scaler, "dsth", to.height, 0);
    av_opt_set_int(scaler, "dst_format", to.format, 0);
    av_opt_set_int(scaler, "dst_range", to.range == AVCOL_RANGE_JPEG, 0);
    if (sws_init_context(scaler, nullptr, nullptr) < 0) {
        sws_freeContext(scaler);
        return nullptr;
    }
    /* At most one side is YUV, and it names the matrix. An unnamed matrix is BT.601. */
    const int *matrix = sws_getCoefficients(to.matrix == AVCOL_SPC_RGB ? from.matrix : to.matrix);
    const int unchanged = 1 << 16;
    sws_setColorspaceDetails(scaler, matrix, from.range == AVCOL_RANGE_JPEG, matrix,
                             to.range == AVCOL_RANGE_JPEG, 0, unchanged, unchanged);
    return scaler;
}

int convert_frame(frame_converter *converter, const AVFrame *frame) {
    const frame_layout from = {frame->width, frame->height, frame->format, frame->colorspace,
                               frame->color_range};
    if (!converter->scaler || memcmp(&from, &converter->from, sizeof from) != 0) {
        sws_freeContext(converter->scaler);
        converter->scaler = new_scaler(from, converter->to, converter->flags);
        converter->from = from;
    }
    if (!converter->scaler)
        return AVERROR_PATCHWELCOME;
    if (!converter->result)
        converter->result = new_frame(converter->to);
    if (!converter->result || av_frame_make_writable(converter->result) < 0)
        return AVERROR(ENOMEM);
    return sws_scale(converter->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                     frame->height, converter->result->data, converter->result->linesize);
}

void free_converter(frame_converter *converter) {
    sws_freeContext(converter->scaler);
    av_frame_free(&converter->result);
}
