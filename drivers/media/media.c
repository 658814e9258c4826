/* The one symbol that the library exports. */
#include "internal.h"

/* Failures reach the caller as statuses. */
[[gnu::constructor]] static void silence_ffmpeg() {
    av_log_set_level(AV_LOG_QUIET);
}

const tec_media_driver tec_media = {
    .open_reader = open_reader,
    .reader_info = reader_info,
    .next_frame = next_frame,
    .copy_frame = copy_frame,
    .close_reader = close_reader,
    .write_image = write_image,
    .write_gray16 = write_gray16,
    .create_video = create_video,
    .write_frame = write_frame,
    .finish_video = finish_video,
};
