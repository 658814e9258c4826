/* What FFmpeg's picture decoders overlook in a file's header. */
#include "internal.h"

enum { TIFF_COMPRESSION = 259, TIFF_ORIENTATION = 274, TIFF_TILE_WIDTH = 322 };

/* A number in the first directory of a TIFF; 0 when the tag is absent. */
static unsigned tiff_number(AVIOContext *file, unsigned wanted) {
    enum { SHORT = 3 };
    avio_seek(file, 0, SEEK_SET);
    const bool little_endian = avio_r8(file) == 'I';
    unsigned (*const read16)(AVIOContext *) = little_endian ? avio_rl16 : avio_rb16;
    unsigned (*const read32)(AVIOContext *) = little_endian ? avio_rl32 : avio_rb32;
    avio_seek(file, 4, SEEK_SET);
    avio_seek(file, read32(file), SEEK_SET);
    for (unsigned entries = read16(file); entries > 0 && !avio_feof(file); entries--) {
        const unsigned tag = read16(file), type = read16(file);
        avio_skip(file, 4); /* The count. */
        if (tag == wanted)
            return type == SHORT ? read16(file) : read32(file);
        avio_skip(file, 4);
    }
    return 0;
}

/* Tiles and JPEG compression would decode to a blank picture, with no error. */
static const char *study_tiff(media_source *source) {
    enum { OLD_JPEG = 6, JPEG = 7 };
    const unsigned compression = tiff_number(source->file, TIFF_COMPRESSION);
    if (compression == OLD_JPEG || compression == JPEG || tiff_number(source->file, TIFF_TILE_WIDTH))
        return "tiled or JPEG-compressed TIFF is not supported; convert it to PNG";
    source->exif_orientation = (int)tiff_number(source->file, TIFF_ORIENTATION);
    return nullptr;
}

/* The decoder would call a huge PNG damaged. With its size known, the refusal can name it. */
static void study_png(media_source *source) {
    avio_seek(source->file, 16, SEEK_SET);
    source->stream->codecpar->width = (int)avio_rb32(source->file);
    source->stream->codecpar->height = (int)avio_rb32(source->file);
}

/* A run-length coded BMP would decode as far as it goes. */
static const char *study_bmp(media_source *source) {
    enum { RLE8 = 1, RLE4 = 2 };
    avio_seek(source->file, 2, SEEK_SET);
    const int64_t stated_size = avio_rl32(source->file);
    avio_seek(source->file, 30, SEEK_SET);
    const unsigned compression = avio_rl32(source->file);
    const bool run_length = compression == RLE8 || compression == RLE4;
    return run_length && stated_size > avio_size(source->file) ? "it is damaged or cut short" : nullptr;
}

const char *study_still(media_source *source) {
    const enum AVCodecID codec = source->stream->codecpar->codec_id;
    const char *cause = nullptr;
    if (codec == AV_CODEC_ID_TIFF)
        cause = study_tiff(source);
    else if (codec == AV_CODEC_ID_BMP)
        cause = study_bmp(source);
    else if (codec == AV_CODEC_ID_PNG)
        study_png(source);
    avio_seek(source->file, 0, SEEK_SET);
    return cause;
}
