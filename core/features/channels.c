#include "features/channels.h"
#include "base/clock.h"

#include <math.h>
#include <string.h>

static int working_side(double side) {
    return 8 * (int)lround(tec_clamp(side, 16, TEC_MAX_SIDE) / 8);
}

/* The paper's levels suit its 320x240, so by default every image gets that area and keeps its shape. */
tec_size tec_working_size(tec_size image, bool native) {
    const double scale = native ? 1 : sqrt(320.0 * 240 / image.width / image.height);
    return (tec_size){working_side(scale * image.width), working_side(scale * image.height)};
}

void tec_channels_init(tec_channels *channels, tec_arena *arena, tec_size image,
                       const tec_saliency_settings *settings, int last_level) {
    const tec_size size = tec_working_size(image, settings->native);
    const bool multiscale = settings->model != TEC_MODEL_ITTI, *wanted = settings->channels;
    memcpy(channels->wanted, wanted, sizeof channels->wanted);
    channels->retina = tec_retina_new(arena, image.width, image.height, size.width, size.height);
    const bool viewing = settings->model == TEC_MODEL_VIEWING, surround = wanted[TEC_SURROUND];
    const int first_kept = viewing || surround ? 0 : 1;
    channels->intensity_pyramid =
        tec_pyramid_new(arena, size.width, size.height, first_kept, TEC_FINE_LEVEL, TEC_HALVE);
    for (int i = 0; i < 2; i++)
        channels->opponent_pyramids[i] = tec_pyramid_new(
            arena, size.width, size.height, surround ? 0 : TEC_FINE_LEVEL, TEC_FINE_LEVEL, TEC_HALVE);
    if (arena->failed)
        return;

    channels->intensity.levels[TEC_FINE_LEVEL] = &channels->intensity_pyramid[TEC_FINE_LEVEL].map;
    for (int i = 0; i < 2; i++)
        channels->opponents[i].levels[TEC_FINE_LEVEL] = &channels->opponent_pyramids[i][TEC_FINE_LEVEL].map;
    if (wanted[TEC_ORIENTATION])
        tec_orientation_init(&channels->orientation, arena, channels->intensity_pyramid,
                             multiscale ? tec_retina_keep_intensity(&channels->retina, arena) : nullptr);
    if (wanted[TEC_MOTION])
        tec_motion_init(&channels->motion, arena, size.width / 2, size.height / 2);
    if (wanted[TEC_DISPARITY])
        channels->right_retina = tec_retina_new(arena, image.width, image.height, size.width, size.height);
    if (wanted[TEC_DISPARITY])
        tec_depth_init(&channels->depth, arena, size.width, size.height,
                       fmin(settings->max_disparity * size.width, TEC_MAX_DISPARITY), last_level,
                       tec_max(1, settings->threads));
    if (surround)
        tec_surround_init(&channels->surround, arena, channels->intensity_pyramid,
                          channels->opponent_pyramids, viewing ? settings->viewing.foliage : 1);
}

/* One piece of a frame's work. */
typedef struct {
    tec_stage stage;
    int band;
    double seconds;
} job;

typedef struct {
    tec_channels *channels;
    const tec_image *image, *right;
    job jobs[TEC_MAX_THREADS + 2];
    int count;
} frame;

static void do_job(void *context, int index, int) {
    frame *in = context;
    job *mine = &in->jobs[index];
    tec_channels *channels = in->channels;
    const tec_level *intensity = channels->intensity_pyramid;
    const double start_s = tec_now();
    if (mine->stage == TEC_STAGE_LEFT_EYE)
        tec_retina_look(&channels->retina, in->image, intensity, channels->opponent_pyramids[0],
                        channels->opponent_pyramids[1]);
    else if (mine->stage == TEC_STAGE_RIGHT_EYE)
        tec_retina_look(&channels->right_retina, in->right, channels->depth.right, nullptr, nullptr);
    else if (mine->stage == TEC_STAGE_DISPARITY)
        tec_depth_match(&channels->depth, &intensity[1], mine->band);
    else if (mine->stage == TEC_STAGE_MOTION)
        tec_motion_update(&channels->motion, &intensity[1].map);
    else
        tec_orientation_update(&channels->orientation);
    mine->seconds = tec_now() - start_s;
}

static void add_job(frame *in, bool needed, tec_stage stage, int band) {
    if (needed)
        in->jobs[in->count++] = (job){.stage = stage, .band = band};
}

static void finish_jobs(frame *in, tec_team *team) {
    tec_team_run(team, do_job, in, in->count);
    for (int i = 0; i < in->count; i++)
        in->channels->seconds[in->jobs[i].stage] += in->jobs[i].seconds;
    in->count = 0;
}

/* The eyes come first. What follows from them is independent, and the longest starts first. */
void tec_channels_update(tec_channels *channels, tec_team *team, const tec_image *image,
                         const tec_image *right) {
    const bool is_stereo = channels->wanted[TEC_DISPARITY] && right;
    frame in = {.channels = channels, .image = image, .right = right};
    memset(channels->seconds, 0, sizeof channels->seconds);
    add_job(&in, true, TEC_STAGE_LEFT_EYE, 0);
    add_job(&in, is_stereo, TEC_STAGE_RIGHT_EYE, 0);
    finish_jobs(&in, team);
    for (int band = 0; band < channels->depth.band_count; band++)
        add_job(&in, is_stereo, TEC_STAGE_DISPARITY, band);
    add_job(&in, channels->wanted[TEC_MOTION], TEC_STAGE_MOTION, 0);
    add_job(&in, channels->wanted[TEC_ORIENTATION], TEC_STAGE_ORIENTATION, 0);
    finish_jobs(&in, team);
    if (is_stereo) {
        const double start_s = tec_now();
        tec_depth_fill(&channels->depth);
        channels->seconds[TEC_STAGE_DISPARITY] += tec_now() - start_s;
    }
}
