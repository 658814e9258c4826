/* From features to saliency. Cues are summed in groups, and each group is normalized. A channel is one group,
 * except orientation: it has a group for each angle, whose mean is normalized once more. Surround needs no
 * center-surround, and has none. */
#include "attention/saliency.h"
#include "attention/contrast.h"
#include "attention/peak.h"
#include "attention/spread.h"
#include "attention/viewing.h"
#include "base/clock.h"
#include "features/supplied.h"
#include "kernels/filter.h"

#include <math.h>
#include <string.h>

enum { MAX_GROUPS = TEC_MAX_CHANNELS - 1 + TEC_ANGLES, MAPS_PER_CUE = 6 };
static constexpr float GROUP_FLOOR = 0.25F;

/* In the features' own units: intensity and color from 0 to 1, motion in px per frame, disparity in px. */
static const tec_sensitivity BUILT_IN[TEC_CHANNELS] = {
    [TEC_INTENSITY] = {0.01F, 0.05F}, [TEC_COLOR] = {0.02F, 0.1F},  [TEC_ORIENTATION] = {0.005F, 0.025F},
    [TEC_MOTION] = {0.1F, 0.5F},      [TEC_DISPARITY] = {0.25F, 1},
};

typedef struct {
    int first, count;
} range;

struct tec_saliency {
    tec_arena arena;
    tec_size size;
    tec_channels channels;
    tec_supplied own[TEC_MAX_OWN];
    int channel_count; /* The built-in ones, wanted or not, and the caller's own. */
    tec_team team;
    tec_contrast contrasts[TEC_MAX_THREADS];
    tec_resampler enlarge; /* From the cells to the detail. */
    tec_spreader spreader;
    bool is_viewing;
    tec_viewing viewing;

    /* Disparity comes last in each list, so a frame without a right image just takes a shorter one. */
    tec_cue cues[TEC_MAX_CUES];
    range cues_of_group[MAX_GROUPS], groups_of_channel[TEC_MAX_CHANNELS];
    int cue_count, group_count;

    /* The latest frame. The maps of each list lie evenly spaced in memory. */
    double contrast_s;
    int cues_present;
    bool present[TEC_MAX_CHANNELS];
    tec_map cue_sums[TEC_MAX_CUES], group_sums[MAX_GROUPS], conspicuity[TEC_MAX_CHANNELS], cells, detail;
    float channel_weights[TEC_MAX_CHANNELS];
    float cue_weights[TEC_MAX_CUES]; /* What each cue's sum ends up multiplied by. */
};

/* ---- Setting up ---- */

/* In Ude's model bright on dark and dark on bright compete apart, wherever a feature has such a sign. */
static void add_group(tec_saliency *saliency, const tec_saliency_settings *settings, tec_channel channel,
                      const tec_feature features[], int count) {
    const int first = saliency->cue_count;
    const bool split =
        settings->model != TEC_MODEL_ITTI && channel != TEC_ORIENTATION && channel != TEC_MOTION;
    const tec_sensitivity sensitivity =
        channel < TEC_CHANNELS ? BUILT_IN[channel] : settings->own[channel - TEC_CHANNELS];
    for (int i = 0; i < count; i++) {
        tec_cue cue = {&features[i], split ? TEC_ON : TEC_ON_OFF, sensitivity.dead_zone, sensitivity.floor};
        saliency->cues[saliency->cue_count++] = cue;
        cue.polarity = TEC_OFF;
        if (split)
            saliency->cues[saliency->cue_count++] = cue;
    }
    range *groups = &saliency->groups_of_channel[channel];
    if (groups->count++ == 0)
        groups->first = saliency->group_count;
    saliency->cues_of_group[saliency->group_count++] = (range){first, saliency->cue_count - first};
}

static void add_groups(tec_saliency *saliency, const tec_saliency_settings *settings) {
    const tec_channels *channels = &saliency->channels;
    const int scales = channels->orientation.feature_count / TEC_ANGLES;
    for (int a = 0; a < TEC_ANGLES && channels->wanted[TEC_ORIENTATION]; a++)
        add_group(saliency, settings, TEC_ORIENTATION, &channels->orientation.features[a * scales], scales);
    if (channels->wanted[TEC_INTENSITY])
        add_group(saliency, settings, TEC_INTENSITY, &channels->intensity, 1);
    if (channels->wanted[TEC_COLOR])
        add_group(saliency, settings, TEC_COLOR, channels->opponents, 2);
    if (channels->wanted[TEC_MOTION])
        add_group(saliency, settings, TEC_MOTION, &channels->motion.feature, 1);
    for (int i = 0; i < settings->own_count; i++)
        add_group(saliency, settings, TEC_CHANNELS + i, &saliency->own[i].feature, 1);
    if (channels->wanted[TEC_DISPARITY])
        add_group(saliency, settings, TEC_DISPARITY, &channels->depth.feature, 1);
}

static void cell_maps_new(tec_arena *arena, tec_map maps[], int count, tec_size working) {
    const int rows = tec_level_size(working.height, TEC_CELL_LEVEL);
    const tec_map all = tec_arena_map(arena, tec_level_size(working.width, TEC_CELL_LEVEL), rows * count);
    for (int i = 0; i < count && all.data; i++)
        maps[i] = (tec_map){tec_map_row(&all, i * rows), all.width, rows, all.stride};
}

static void init(tec_saliency *saliency, const tec_saliency_settings *settings) {
    tec_arena *arena = &saliency->arena;
    const tec_size working = tec_working_size(saliency->size, settings->native);
    const int gap = settings->model == TEC_MODEL_ITTI ? 3 : 2;
    for (int i = 0; i < tec_max(1, settings->threads); i++)
        tec_contrast_init(&saliency->contrasts[i], arena, working.width, working.height, gap,
                          settings->normalization);
    tec_channels_init(&saliency->channels, arena, saliency->size, settings, saliency->contrasts->last);
    saliency->channel_count = TEC_CHANNELS + settings->own_count;
    for (int i = 0; i < settings->own_count; i++)
        tec_supplied_init(&saliency->own[i], arena, saliency->size.width, saliency->size.height,
                          working.width, working.height);
    add_groups(saliency, settings);
    cell_maps_new(arena, saliency->cue_sums, saliency->cue_count, working);
    cell_maps_new(arena, saliency->group_sums, saliency->group_count, working);
    cell_maps_new(arena, saliency->conspicuity, saliency->channel_count, working);
    cell_maps_new(arena, &saliency->cells, 1, working);
    saliency->detail = tec_arena_map(arena, tec_level_size(working.width, TEC_FINE_LEVEL),
                                     tec_level_size(working.height, TEC_FINE_LEVEL));
    saliency->spreader = tec_spreader_new(arena, saliency->detail.width, saliency->detail.height);
    saliency->is_viewing = settings->model == TEC_MODEL_VIEWING;
    if (saliency->is_viewing && !arena->failed)
        tec_viewing_init(&saliency->viewing, arena, &settings->viewing, saliency->channels.intensity_pyramid);
    if (!arena->failed)
        saliency->enlarge =
            tec_resampler_new(arena, saliency->cells.width, saliency->cells.height, saliency->detail.width,
                              saliency->detail.height, (tec_filter){.shape = TEC_SPLINE});
}

tec_status tec_saliency_new(tec_saliency **out, int width, int height, const tec_saliency_settings *settings,
                            tec_error *err) {
    if (tec_check_size(width, height, err) != TEC_OK)
        return err->status;
    if (!(settings->max_disparity >= 0 && settings->max_disparity <= 0.5))
        return tec_fail(err, TEC_EINVAL, "saliency: max_disparity must be from 0 to 0.5 of the width, not %g",
                        settings->max_disparity);
    if (settings->own_count < 0 || settings->own_count > TEC_MAX_OWN)
        return tec_fail(err, TEC_EINVAL,
                        "saliency: there may be up to %d features of the caller's own, not %d", TEC_MAX_OWN,
                        settings->own_count);
    if (settings->threads < 0 || settings->threads > TEC_MAX_THREADS)
        return tec_fail(err, TEC_EINVAL, "saliency: threads must be 1 or 2, not %d", settings->threads);
    if (settings->model == TEC_MODEL_VIEWING && tec_viewing_check(&settings->viewing, err) != TEC_OK)
        return err->status;
    tec_arena arena = {};
    tec_saliency *saliency = tec_arena_alloc(&arena, 1, sizeof *saliency);
    if (saliency) {
        saliency->arena = arena;
        saliency->size = (tec_size){width, height};
        init(saliency, settings);
        arena = saliency->arena;
    }
    tec_status status = tec_arena_status(&arena, "saliency at this resolution", err);
    if (status == TEC_OK && saliency && settings->threads > 1)
        status = tec_team_start(&saliency->team, err);
    if (status == TEC_OK)
        *out = saliency;
    else
        tec_arena_free(arena);
    return status;
}

void tec_saliency_free(tec_saliency *saliency) {
    if (!saliency)
        return;
    tec_team_stop(&saliency->team);
    tec_arena_free(saliency->arena);
}

/* ---- A frame ---- */

static void weighted_sum(const tec_map *out, const tec_map maps[], const float weights[], int count) {
    const int size = out->stride * out->height;
    TEC_KERNELS(tec_filter_kernels)->blend_rows(out->data, maps->data, size, weights, count, size);
}

/* The six maps of a feature are averaged, and so are the scales of an angle. */
static void sum_group(tec_saliency *saliency, tec_channel channel, int group) {
    const range cues = saliency->cues_of_group[group];
    float *weights = &saliency->cue_weights[cues.first];
    for (int i = 0; i < cues.count; i++)
        weights[i] = 1.F / (float)(MAPS_PER_CUE * (channel == TEC_ORIENTATION ? cues.count : 1));
    weighted_sum(&saliency->group_sums[group], &saliency->cue_sums[cues.first], weights, cues.count);
}

static void sum_channel(tec_saliency *saliency, tec_channel channel, float group_gains[]) {
    const range groups = saliency->groups_of_channel[channel];
    const tec_map *conspicuity = &saliency->conspicuity[channel], *sums = &saliency->group_sums[groups.first];
    float *gains = &group_gains[groups.first];
    if (groups.count > 1) {
        float mean_gain;
        for (int i = 0; i < groups.count; i++)
            gains[i] /= (float)groups.count;
        weighted_sum(conspicuity, sums, gains, groups.count);
        tec_normalizer_map_gains(&saliency->contrasts->normalizer, &mean_gain, conspicuity, 1, GROUP_FLOOR);
        for (int i = 0; i < groups.count; i++)
            gains[i] *= mean_gain;
    }
    weighted_sum(conspicuity, sums, gains, groups.count);
    for (int i = 0; i < groups.count; i++) {
        const range cues = saliency->cues_of_group[groups.first + i];
        for (int cue = cues.first; cue < cues.first + cues.count; cue++)
            saliency->cue_weights[cue] *= gains[i] * saliency->channel_weights[channel];
    }
}

static void combine(tec_saliency *saliency) {
    float group_gains[MAX_GROUPS];
    tec_contrast_sums(saliency->contrasts, &saliency->team, saliency->cue_sums, saliency->cues,
                      saliency->cues_present);
    for (int channel = 0; channel < saliency->channel_count; channel++)
        for (int i = 0; i < saliency->groups_of_channel[channel].count; i++)
            sum_group(saliency, channel, saliency->groups_of_channel[channel].first + i);
    tec_normalizer_map_gains(&saliency->contrasts->normalizer, group_gains, saliency->group_sums,
                             saliency->group_count, GROUP_FLOOR);
    for (int channel = 0; channel < saliency->channel_count; channel++)
        if (saliency->present[channel] && channel != TEC_SURROUND)
            sum_channel(saliency, channel, group_gains);
    if (saliency->present[TEC_SURROUND])
        tec_surround_update(&saliency->channels.surround, &saliency->conspicuity[TEC_SURROUND]);
    weighted_sum(&saliency->cells, saliency->conspicuity, saliency->channel_weights, saliency->channel_count);
}

static void add_fine_surround(const tec_saliency *saliency) {
    if (saliency->present[TEC_SURROUND])
        tec_surround_add(&saliency->channels.surround, &saliency->detail,
                         saliency->channel_weights[TEC_SURROUND]);
}

/* Eq. 2 at the finest level, where surround has a map of its own. The cells serve as scratch. */
static void combine_finely(const tec_saliency *saliency) {
    float weights[TEC_MAX_CHANNELS];
    memcpy(weights, saliency->channel_weights, sizeof weights);
    weights[TEC_SURROUND] = 0;
    weighted_sum(&saliency->cells, saliency->conspicuity, weights, saliency->channel_count);
    tec_resample(&saliency->enlarge, &saliency->detail, &saliency->cells);
    add_fine_surround(saliency);
}

static void choose_channels(tec_saliency *saliency, const double weights[], bool has_right) {
    double total = 0;
    for (int channel = 0; channel < saliency->channel_count; channel++) {
        saliency->present[channel] = (channel >= TEC_CHANNELS || saliency->channels.wanted[channel]) &&
                                     (channel != TEC_DISPARITY || has_right);
        total += saliency->present[channel] ? weights[channel] : 0;
    }
    for (int channel = 0; channel < saliency->channel_count; channel++)
        saliency->channel_weights[channel] =
            saliency->present[channel] && total > 0 ? (float)(weights[channel] / total) : 0;
    const bool lacks_disparity = saliency->channels.wanted[TEC_DISPARITY] && !has_right;
    saliency->cues_present =
        lacks_disparity ? saliency->cues_of_group[saliency->group_count - 1].first : saliency->cue_count;
}

static tec_status check_fit(const tec_saliency *saliency, const char *name, int width, int height,
                            tec_error *err) {
    if (width != saliency->size.width || height != saliency->size.height)
        return tec_fail(err, TEC_EINVAL,
                        "attention: the %s is %dx%d but the stream is %dx%d; resize it first", name, width,
                        height, saliency->size.width, saliency->size.height);
    return TEC_OK;
}

static tec_status check_input(const tec_saliency *saliency, const tec_saliency_input *input, tec_error *err) {
    const tec_image *image = input->image, *right = input->right;
    if (check_fit(saliency, "image", image->width, image->height, err) != TEC_OK ||
        (right && check_fit(saliency, "right image", right->width, right->height, err) != TEC_OK))
        return err->status;
    for (int channel = 0; channel < saliency->channel_count; channel++) {
        const tec_map *own = channel < TEC_CHANNELS ? nullptr : input->own[channel - TEC_CHANNELS];
        if (own && check_fit(saliency, "feature", own->width, own->height, err) != TEC_OK)
            return err->status;
        if (!(input->weights[channel] >= 0 && isfinite(input->weights[channel])))
            return tec_fail(err, TEC_EINVAL, "attention: a weight must be at least 0, not %g",
                            input->weights[channel]);
    }
    return TEC_OK;
}

tec_status tec_saliency_update(tec_saliency *saliency, const tec_saliency_input *input, tec_error *err) {
    if (check_input(saliency, input, err) != TEC_OK)
        return err->status;
    const unsigned float_mode = tec_flush_denormals();
    choose_channels(saliency, input->weights, input->right != nullptr);
    tec_channels_update(&saliency->channels, &saliency->team, input->image, input->right);
    for (int i = 0; i < saliency->channel_count - TEC_CHANNELS; i++)
        tec_supplied_update(&saliency->own[i], input->own[i]);
    const double start_s = tec_now();
    combine(saliency);
    saliency->contrast_s = tec_now() - start_s;
    if (saliency->is_viewing) {
        const float height = tec_map_range(&saliency->cells).high;
        combine_finely(saliency);
        tec_viewing_apply(&saliency->viewing, &saliency->cells, &saliency->detail, height);
    }
    tec_restore_denormals(float_mode);
    return TEC_OK;
}

double tec_saliency_seconds(const tec_saliency *saliency, tec_stage stage) {
    return stage < TEC_STAGE_CONTRAST ? saliency->channels.seconds[stage] : saliency->contrast_s;
}

void tec_saliency_expect_shift(tec_saliency *saliency, tec_point shift) {
    tec_motion *motion = &saliency->channels.motion;
    const double scale = 2.0 * saliency->detail.width / saliency->size.width; /* To px of level 1. */
    motion->is_expected = true;
    motion->expected = (tec_point){-scale * shift.x, -scale * shift.y}; /* Its flow points back in time. */
}

void tec_saliency_forget(tec_saliency *saliency) {
    saliency->channels.motion.has_previous = false;
}

const tec_map *tec_saliency_cells(const tec_saliency *saliency) {
    return &saliency->cells;
}

const tec_map *tec_saliency_conspicuity(const tec_saliency *saliency, tec_channel channel) {
    return saliency->present[channel] ? &saliency->conspicuity[channel] : nullptr;
}

const tec_channels *tec_saliency_channels(const tec_saliency *saliency) {
    return &saliency->channels;
}

/* ---- A winner ---- */

tec_focus tec_saliency_focus(tec_saliency *saliency, tec_point cell) {
    enum { MOVES = 3 };
    const double radius = 20.0 / (1 << TEC_FINE_LEVEL);
    const tec_map *detail = &saliency->detail;
    tec_focus focus = {.channel = TEC_INTENSITY};
    double most = -1;
    for (int channel = 0; channel < saliency->channel_count; channel++) {
        const double part =
            saliency->channel_weights[channel] * tec_map_sample(&saliency->conspicuity[channel], cell);
        if (saliency->present[channel] && part > most) {
            most = part;
            focus.channel = channel;
        }
    }
    /* The finest maps place a small thing exactly, but show only the rim of a large one. */
    tec_resample(&saliency->enlarge, detail, &saliency->cells);
    tec_contrast_detail(saliency->contrasts, detail, saliency->cues, saliency->cue_weights,
                        saliency->cues_present);
    add_fine_surround(saliency);
    tec_point point = tec_rescale(cell, &saliency->cells, detail->width, detail->height);
    for (int i = 0; i < MOVES; i++)
        point = tec_centroid_near(detail, point, radius);
    point = tec_rescale(point, detail, saliency->size.width, saliency->size.height);
    focus.point = (tec_point){tec_clamp(point.x, 0, saliency->size.width - 1),
                              tec_clamp(point.y, 0, saliency->size.height - 1)};
    return focus;
}

tec_box tec_saliency_extent(tec_saliency *saliency, tec_point point) {
    const tec_map *detail = &saliency->detail;
    const double x = (double)saliency->size.width / detail->width,
                 y = (double)saliency->size.height / detail->height;
    tec_resample(&saliency->enlarge, detail, &saliency->cells);
    const tec_box box = tec_spread(&saliency->spreader, &saliency->channels, detail,
                                   (tec_point){(point.x + 0.5) / x - 0.5, (point.y + 0.5) / y - 0.5});
    const int left = (int)(x * box.x), top = (int)(y * box.y);
    return (tec_box){left, top, tec_min((int)ceil(x * (box.x + box.width)), saliency->size.width) - left,
                     tec_min((int)ceil(y * (box.y + box.height)), saliency->size.height) - top};
}
