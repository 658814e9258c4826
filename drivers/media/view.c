/* Decoded frames as a viewer shows them: 8 bits, square pixels, upright. */
#include "internal.h"

#include <libavutil/pixdesc.h>

/* FAST is the ffmpeg command's conversion: three times as quick, and about one level dark. */
enum { FAST = SWS_BICUBIC, PRECISE = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT };

static struct orientation exif_orientation(const media_source *source, const AVFrame *frame) {
    static const struct orientation BY_TAG[] = {
        [2] = {.flip_x = true},
        [3] = {.flip_x = true, .flip_y = true},
        [4] = {.flip_y = true},
        [5] = {.transpose = true},
        [6] = {.transpose = true, .flip_x = true},
        [7] = {.transpose = true, .flip_x = true, .flip_y = true},
        [8] = {.transpose = true, .flip_y = true},
    };
    const AVDictionaryEntry *entry = av_dict_get(frame->metadata, "Orientation", nullptr, 0);
    const long tag = entry ? strtol(entry->value, nullptr, 10) : source->exif_orientation;
    return BY_TAG[tag >= 1 && tag <= 8 ? tag : 1];
}

/* The display matrix shows (x, y) at (a x + c y, b x + d y). It is rounded to a quarter turn. */
static struct orientation video_orientation(const AVStream *stream) {
    const int32_t *matrix =
        (const int32_t *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
    if (!matrix)
        return (struct orientation){};
    const double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    if (fabs(b) > fabs(a))
        return (struct orientation){.transpose = true, .flip_x = c < 0, .flip_y = b < 0};
    return (struct orientation){.flip_x = a < 0, .flip_y = d < 0};
}

/* Video players stretch the width to make pixels square. Picture viewers do not. */
static int shown_width(const media_source *source, AVFrame *frame) {
    const AVRational aspect = av_guess_sample_aspect_ratio(source->format, source->stream, frame);
    if (source->still || aspect.num <= 0)
        return frame->width;
    return (int)tec_clamp(round(frame->width * av_q2d(aspect)), 1, INT_MAX);
}

static frame_view plan(const AVFrame *first, int width, struct orientation turn, int flags) {
    const AVPixFmtDescriptor *stored = av_pix_fmt_desc_get(first->format);
    const bool gray = stored->nb_components <= 2 && !(stored->flags & AV_PIX_FMT_FLAG_PAL);
    /* swscale cuts 16 bits to 8 with errors of a level, so those samples are rounded here. */
    const bool deep = stored->comp[0].depth > 8 && (gray || stored->flags & AV_PIX_FMT_FLAG_RGB);
    const int format =
        gray ? (deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8) : (deep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24);
    const int height = first->height;
    return (frame_view){
        .width = turn.transpose ? height : width,
        .height = turn.transpose ? width : height,
        .channels = gray ? 1 : 3,
        .orientation = turn,
        .converter = {.to = {width, height, format, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG}, .flags = flags},
    };
}

frame_view plan_view(const media_source *source, AVFrame *first) {
    const struct orientation turn =
        source->still ? exif_orientation(source, first) : video_orientation(source->stream);
    return plan(first, shown_width(source, first), turn, source->still ? PRECISE : FAST);
}

frame_view plan_plain_view(const AVFrame *first) {
    return plan(first, first->width, (struct orientation){}, FAST);
}

/* In place: each row of 16-bit samples becomes a row of 8-bit ones. */
static void round_to_8_bits(AVFrame *frame, int channels) {
    for (int y = 0; y < frame->height; y++) {
        uint8_t *row = frame->data[0] + (ptrdiff_t)y * frame->linesize[0];
        const uint16_t *deep = (const uint16_t *)row;
        for (int i = 0; i < frame->width * channels; i++)
            row[i] = (uint8_t)((deep[i] + 128) / 257);
    }
}

/* Copies `count` pixels that lie `step` bytes apart. */
static void gather_pixels(uint8_t *out, const uint8_t *in, ptrdiff_t step, ptrdiff_t count, int channels) {
    if (step == channels)
        memcpy(out, in, count * channels);
    else if (channels == 1)
        for (ptrdiff_t x = 0; x < count; x++)
            out[x] = in[x * step];
    else
        for (ptrdiff_t x = 0; x < count; x++)
            memcpy(out + 3 * x, in + x * step, 3);
}

static void copy_upright(tec_image *out, const AVFrame *frame, struct orientation turn) {
    const uint8_t *corner = frame->data[0];
    ptrdiff_t right = turn.transpose ? frame->linesize[0] : out->channels;
    ptrdiff_t down = turn.transpose ? out->channels : frame->linesize[0];
    if (turn.flip_x) {
        corner += (out->width - 1) * right;
        right = -right;
    }
    if (turn.flip_y) {
        corner += (out->height - 1) * down;
        down = -down;
    }
    /* A transposed copy goes in strips, so that the rows it reads stay in the cache. */
    const int strip = turn.transpose ? 64 : out->width;
    for (int x = 0; x < out->width; x += strip)
        for (int y = 0; y < out->height; y++)
            gather_pixels(tec_image_row(out, y) + (ptrdiff_t)x * out->channels, corner + y * down + x * right,
                          right, tec_min(strip, out->width - x), out->channels);
}

int render_view(frame_view *view, const AVFrame *frame, tec_image *out) {
    const int code = convert_frame(&view->converter, frame);
    if (code < 0)
        return code;
    AVFrame *converted = view->converter.result;
    if (av_pix_fmt_desc_get(converted->format)->comp[0].depth > 8)
        round_to_8_bits(converted, view->channels);
    copy_upright(out, converted, view->orientation);
    return 0;
}
