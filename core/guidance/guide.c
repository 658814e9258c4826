/* From a frame and a target to the top-down map. */
#include "attention/peak.h"
#include "attention/saliency.h"
#include "guidance/featuregate.h"
#include "guidance/likeness.h"
#include "image/sizes.h"
#include "kernels/guidance.h"

#include <math.h>
#include <string.h>

/* The learned map fades in between these matches, so that a view without the target is left to bottom-up. */
static constexpr double NO_MATCH = 0.07;
static constexpr double FULL_MATCH = 0.25;

static constexpr double TRACE_KEPT = 0.9; /* In 1/30 s: Eq. 12. */
static constexpr float MASKED_RHO = 10;   /* Beyond any real distance. */

/* FeatureGate runs once for each: intensity, color and orientation. */
static const struct {
    int first, count;
} CHANNELS[] = {{0, 1}, {1, 2}, {TEC_FIRST_EDGE, TEC_EDGES}};

struct tec_guide {
    tec_arena arena;
    tec_appearance appearance;
    tec_example examples[TEC_MAX_EXAMPLES];
    tec_likeness likenesses[TEC_MAX_EXAMPLES];
    int count;
    tec_guide_settings settings;
    tec_map map, score, scratch; /* The score is the match, or FeatureGate's rho. */

    tec_featuregate gate;
    tec_map traces[TEC_COUNT(CHANNELS)]; /* M of Eq. 12. */
    tec_map rho_cells, inhibition_cells;
    tec_resampler to_cells, from_cells;
};

/* ---- Setting up ---- */

static void init_dense(tec_guide *guide, tec_size size) {
    const tec_size cells = {tec_level_size(size.width, TEC_CELL_LEVEL - TEC_FINE_LEVEL),
                            tec_level_size(size.height, TEC_CELL_LEVEL - TEC_FINE_LEVEL)};
    const tec_filter filter = {.shape = TEC_TRIANGLE};
    tec_arena *arena = &guide->arena;
    guide->rho_cells = tec_arena_map(arena, cells.width, cells.height);
    guide->inhibition_cells = tec_arena_map(arena, cells.width, cells.height);
    guide->to_cells = tec_resampler_new(arena, size.width, size.height, cells.width, cells.height, filter);
    guide->from_cells = tec_resampler_new(arena, cells.width, cells.height, size.width, size.height, filter);
}

static void init(tec_guide *guide, tec_size image) {
    tec_arena *arena = &guide->arena;
    tec_appearance_init(&guide->appearance, arena, image);
    const tec_size size = guide->appearance.size;
    guide->map = tec_arena_map(arena, size.width, size.height);
    guide->score = tec_arena_map(arena, size.width, size.height);
    guide->scratch = tec_arena_map(arena, size.width, size.height);
    if (guide->settings.method == TEC_LEARNED) {
        for (int i = 0; i < guide->count; i++)
            tec_likeness_init(&guide->likenesses[i], arena, &guide->examples[i], size);
    } else if (guide->settings.method == TEC_FEATUREGATE) {
        tec_featuregate_init(&guide->gate, arena, size);
        for (int i = 0; i < TEC_COUNT(CHANNELS); i++)
            guide->traces[i] = tec_arena_map(arena, size.width, size.height);
    } else {
        init_dense(guide, size);
    }
}

static bool is_valid(const tec_example *example) {
    return example->target_count >= 1 && example->target_count <= TEC_TARGET_PROTOTYPES &&
           example->background_count >= 0 && example->background_count <= TEC_BACKGROUND_PROTOTYPES &&
           example->width >= 0 && example->width <= TEC_MAX_SIDE && example->height >= 0 &&
           example->height <= TEC_MAX_SIDE && example->evidence >= 0 && example->gray_evidence >= 0;
}

tec_status tec_guide_new(tec_guide **out, int width, int height, const tec_example examples[], int count,
                         const tec_guide_settings *settings, tec_error *err) {
    if (tec_check_size(width, height, err) != TEC_OK)
        return err->status;
    if (count < 1 || count > TEC_MAX_EXAMPLES)
        return tec_fail(err, TEC_EINVAL, "target: there must be 1 to %d examples, not %d", TEC_MAX_EXAMPLES,
                        count);
    for (int i = 0; i < count; i++)
        if (!is_valid(&examples[i]))
            return tec_fail(err, TEC_EINVAL, "target: example %d is out of range; learn it again", i + 1);
    tec_arena arena = {};
    tec_guide *guide = tec_arena_alloc(&arena, 1, sizeof *guide);
    if (guide) {
        guide->arena = arena;
        guide->settings = *settings;
        guide->count = count;
        memcpy(guide->examples, examples, sizeof *examples * count);
        init(guide, (tec_size){width, height});
        arena = guide->arena;
    }
    const tec_status status = tec_arena_status(&arena, "top-down guidance", err);
    if (status == TEC_OK)
        *out = guide;
    else
        tec_arena_free(arena);
    return status;
}

void tec_guide_free(tec_guide *guide) {
    if (guide)
        tec_arena_free(guide->arena);
}

/* ---- A frame ---- */

/* Only for maps of one size, with which the arithmetic cannot fail. */
static void combine(tec_map *map, tec_operation operation, const tec_map *other, double number) {
    tec_error err;
    tec_map_combine(map, (tec_operand){.map = map}, operation, (tec_operand){other, (float)number}, &err);
}

static void clear(const tec_map *map) {
    if (map->data)
        memset(map->data, 0, sizeof(float) * map->stride * map->height);
}

static void update_learned(tec_guide *guide, const tec_map *mask) {
    clear(&guide->score);
    for (int i = 0; i < guide->count; i++) {
        tec_likeness_update(&guide->likenesses[i], &guide->appearance);
        combine(&guide->score, TEC_MAXIMUM, &guide->likenesses[i].map, 0);
    }
    if (mask)
        combine(&guide->score, TEC_MULTIPLY, mask, 0);
    const double best = fmax(NO_MATCH, tec_map_range(&guide->score).high);
    const double height = fmin(1, (best - NO_MATCH) / (FULL_MATCH - NO_MATCH));
    TEC_KERNELS(tec_guidance_kernels)
        ->sharpen(guide->map.data, guide->score.data, (float)best, (float)height,
                  guide->map.stride * guide->map.height);
}

/* Over all traits together, so that a conjunction can be found. */
static void measure_rho(tec_guide *guide, const tec_map *mask) {
    tec_map *rho = &guide->score;
    for (int i = 0; i < guide->count; i++) {
        const tec_example *example = &guide->examples[i];
        const tec_traits weights = tec_example_weights(example, guide->appearance.is_gray);
        TEC_KERNELS(tec_guidance_kernels)
            ->nearest(i == 0 ? rho : &guide->scratch, guide->appearance.traits, weights.values,
                      &example->mean, 1);
        if (i > 0)
            combine(rho, TEC_MINIMUM, &guide->scratch, 0);
    }
    for (int y = 0; mask && y < rho->height; y++)
        for (int x = 0; x < rho->width; x++)
            if (tec_map_row(mask, y)[x] == 0)
                tec_map_row(rho, y)[x] = MASKED_RHO;
}

/* Without distinctiveness, every channel has the same winner. */
static void update_featuregate(tec_guide *guide, double elapsed_s) {
    const tec_guide_settings *settings = &guide->settings;
    const int channels = settings->alpha > 0 ? TEC_COUNT(CHANNELS) : 1;
    clear(&guide->map);
    for (int j = 0; j < channels; j++) {
        const int winner = tec_featuregate_winner(
            &guide->gate, &guide->score, &guide->appearance.traits[CHANNELS[j].first],
            settings->alpha > 0 ? CHANNELS[j].count : 0, settings->alpha, settings->beta);
        combine(&guide->traces[j], TEC_MULTIPLY, nullptr, pow(TRACE_KEPT, 30 * elapsed_s));
        guide->traces[j].data[winner] = 1;
        combine(&guide->map, TEC_ADD, &guide->traces[j], 0);
    }
    combine(&guide->map, TEC_DIVIDE, nullptr, channels);
}

/* 1 - T / max T, with Eq. 8's T taken between cells. */
static void update_dense(tec_guide *guide) {
    tec_map *inhibition = &guide->inhibition_cells;
    tec_resample(&guide->to_cells, &guide->rho_cells, &guide->score);
    clear(inhibition);
    TEC_KERNELS(tec_guidance_kernels)->add_excess(inhibition, &guide->rho_cells, 1, 0);
    combine(inhibition, TEC_DIVIDE, nullptr, -fmax(1e-3, tec_map_range(inhibition).high));
    combine(inhibition, TEC_ADD, nullptr, 1);
    tec_resample(&guide->from_cells, &guide->map, inhibition);
}

tec_status tec_guide_update(tec_guide *guide, const tec_guide_input *input, tec_error *err) {
    if (TEC_SIZES_DIFFER(input->image, &guide->appearance.image, err) ||
        (input->mask && TEC_SIZES_DIFFER(input->mask, &guide->map, err)))
        return err->status;
    if (!(input->elapsed_s >= 0))
        return tec_fail(err, TEC_EINVAL, "guidance: the time elapsed must not be negative");
    const unsigned float_mode = tec_flush_denormals();
    tec_appearance_update(&guide->appearance, input->image,
                          input->saliency ? tec_saliency_channels(input->saliency) : nullptr);
    if (guide->settings.method == TEC_LEARNED) {
        update_learned(guide, input->mask);
    } else if (guide->settings.method == TEC_FEATUREGATE) {
        measure_rho(guide, input->mask);
        update_featuregate(guide, input->elapsed_s);
    } else {
        measure_rho(guide, nullptr);
        update_dense(guide);
    }
    tec_restore_denormals(float_mode);
    return TEC_OK;
}

void tec_guide_forget(tec_guide *guide) {
    for (int i = 0; i < TEC_COUNT(CHANNELS); i++)
        clear(&guide->traces[i]);
}

const tec_map *tec_guide_map(const tec_guide *guide) {
    return &guide->map;
}

void tec_guide_cells(const tec_guide *guide, tec_map *cells) {
    const tec_map *map = &guide->map;
    for (int j = 0; j < cells->height; j++)
        for (int i = 0; i < cells->width; i++) {
            const int left = i * map->width / cells->width, right = (i + 1) * map->width / cells->width;
            const int top = j * map->height / cells->height, bottom = (j + 1) * map->height / cells->height;
            float highest = tec_map_row(map, top)[left];
            for (int y = top; y < bottom; y++)
                for (int x = left; x < right; x++)
                    highest = tec_map_row(map, y)[x] > highest ? tec_map_row(map, y)[x] : highest;
            tec_map_row(cells, j)[i] = highest;
        }
}

/* ---- The best place ---- */

tec_status tec_guide_best(tec_guide *guide, tec_sighting *sighting, const tec_map *bias, tec_error *err) {
    const bool is_learned = guide->settings.method == TEC_LEARNED;
    const tec_size image = guide->appearance.image;
    const tec_operand plain = {.map = is_learned && !bias ? &guide->score : &guide->map};
    if (tec_map_combine(&guide->scratch, plain, TEC_MULTIPLY, (tec_operand){bias, 1}, err) != TEC_OK)
        return err->status;
    const tec_point place = tec_parabola_peak(&guide->scratch);
    const tec_point sample = {round(place.x), round(place.y)};
    const double to_px = (double)image.width / (guide->map.width << TEC_FINE_LEVEL);
    *sighting = (tec_sighting){.point = tec_rescale(place, &guide->map, image.width, image.height)};
    for (int i = 0; i < guide->count && is_learned; i++) {
        const double match = tec_map_sample(&guide->likenesses[i].map, sample);
        if (match > sighting->match && tec_map_sample(&guide->score, sample) > 0) {
            sighting->match = match;
            sighting->width = to_px * guide->examples[i].width;
            sighting->height = to_px * guide->examples[i].height;
        }
    }
    return TEC_OK;
}
