#include "attention/contrast.h"
#include "kernels/filter.h"

#include <math.h>
#include <string.h>

/* Rises from the edge over 5% of the side, because a mirrored border makes things there look larger. It goes
 * on rising to the middle, by just more than rounding, which would otherwise scatter maxima along a ridge. */
static float *taper_new(tec_arena *arena, int n, double slope) {
    float *taper = tec_arena_alloc(arena, n, sizeof *taper);
    for (int i = 0; taper && i < n; i++) {
        const double from_edge = tec_min(i, n - 1 - i) + 0.5;
        taper[i] = (float)(fmin(1, from_edge / (0.05 * n)) * (1 - slope * (0.5 * n - from_edge)));
    }
    return taper;
}

/* The mirror doubles the last stripe of a texture, which would stand out as a frame around an even picture.
 * So in the two coarser centers, the outermost sample of a feature repeats the next one. */
static tec_taps feature_taps(tec_arena *arena, int inputs, int level) {
    const int last = (inputs + 1) / 2 - 1;
    const tec_taps taps = tec_taps_new(arena, inputs, last + 1, (tec_filter){.shape = TEC_BINOMIAL});
    for (int side = 0; side < 2 && !arena->failed && level <= TEC_CELL_LEVEL && last >= 7; side++) {
        const ptrdiff_t outer = side ? last : 0, inner = side ? last - 1 : 1;
        taps.first[outer] = taps.first[inner];
        memcpy(taps.weights + outer * taps.count, taps.weights + inner * taps.count,
               sizeof(float) * taps.count);
    }
    return taps;
}

/* Each pair's center, how far beyond the gap its surround lies, and how often it counts among the six maps of
 * a feature that starts at level 2, or at level 3. */
static const struct {
    int center, beyond_gap;
    float times[2];
} PAIRS[TEC_SCALE_PAIRS] = {{2, 0, {1, 0}}, {2, 1, {1, 0}}, {3, -1, {0, 1}}, {3, 0, {1, 2}},
                            {3, 1, {1, 1}}, {4, 0, {1, 1}}, {4, 1, {1, 1}}};

static tec_scale_pair pair_new(const tec_contrast *contrast, tec_arena *arena, int c, int s) {
    const tec_contrast_level *center = &contrast->levels[c], *surround = &contrast->levels[s];
    const tec_contrast_level *kept = &contrast->levels[tec_max(c, TEC_COARSE_LEVEL)];
    const tec_filter linear = {.shape = TEC_LINEAR};
    return (tec_scale_pair){.center = c,
                            .surround = tec_stack_new(arena, center->width, surround->height),
                            .surround_level = s,
                            .enlarge_x = tec_taps_new(arena, surround->width, center->width, linear),
                            .enlarge_y = tec_taps_new(arena, surround->height, center->height, linear),
                            .differences = tec_stack_new(arena, kept->width, kept->height)};
}

void tec_contrast_init(tec_contrast *contrast, tec_arena *arena, int width, int height, int gap,
                       tec_normalization normalization) {
    contrast->last = TEC_CELL_LEVEL + gap + 1;
    for (int l = TEC_FINE_LEVEL; l <= contrast->last; l++) {
        tec_contrast_level *level = &contrast->levels[l];
        level->width = tec_level_size(width, l);
        level->height = tec_level_size(height, l);
        level->stack = tec_stack_new(arena, level->width, level->height);
        level->taper_x = taper_new(arena, level->width, 1e-5);
        level->taper_y = taper_new(arena, level->height, 2e-5);
        if (l > TEC_FINE_LEVEL)
            level->halve = (tec_halving){feature_taps(arena, level[-1].width, l),
                                         feature_taps(arena, level[-1].height, l)};
    }
    for (int p = 0; p < TEC_SCALE_PAIRS; p++)
        contrast->pairs[p] =
            pair_new(contrast, arena, PAIRS[p].center, PAIRS[p].center + gap + PAIRS[p].beyond_gap);

    const tec_contrast_level *fine = &contrast->levels[TEC_FINE_LEVEL], *coarse = fine + 1, *cells = fine + 2;
    const tec_filter halve = {.shape = TEC_BINOMIAL};
    contrast->halve_sum = (tec_halving){tec_taps_new(arena, coarse->width, cells->width, halve),
                                        tec_taps_new(arena, coarse->height, cells->height, halve)};
    contrast->scratch = tec_stack_new(arena, fine->width, 3);
    contrast->normalizer = tec_normalizer_new(arena, normalization, fine->width, fine->height);
    contrast->coarse_detail = tec_arena_map(arena, coarse->width, coarse->height);
    contrast->enlarged_detail = tec_arena_map(arena, fine->width, fine->height);
    contrast->enlarge_detail = tec_resampler_new(arena, coarse->width, coarse->height, fine->width,
                                                 fine->height, (tec_filter){.shape = TEC_LINEAR});
}

/* ---- A batch: up to a vector's worth of cues that start at the same level ---- */

typedef struct {
    const tec_contrast *contrast;
    int finest, count;
    int next; /* Where the search for the next batch goes on. */
    int indices[TEC_MAX_LANES];
    const tec_feature *features[TEC_MAX_LANES];
    tec_difference_rule rule;
    tec_lanes floor;
} batch;

static int finest_level(const tec_cue *cue) {
    return cue->feature->levels[TEC_FINE_LEVEL] ? TEC_FINE_LEVEL : TEC_COARSE_LEVEL;
}

/* Moves on to the next cues. False once there are none. */
static bool next_batch(batch *some, const tec_cue cues[], int count) {
    for (some->count = 0; some->next < count && some->count < tec_isa_lanes(); some->next++) {
        const tec_cue *cue = &cues[some->next];
        if (finest_level(cue) != some->finest)
            continue;
        const int lane = some->count++;
        some->indices[lane] = some->next;
        some->features[lane] = cue->feature;
        some->rule.above.lane[lane] = (cue->polarity & TEC_ON) != 0;
        some->rule.below.lane[lane] = (cue->polarity & TEC_OFF) != 0;
        some->rule.dead_zone.lane[lane] = cue->dead_zone;
        some->floor.lane[lane] = cue->floor;
    }
    return some->count > 0;
}

static void halve_row(const tec_contrast *contrast, float *out, const tec_map *stack, const tec_halving *taps,
                      int y) {
    tec_filter_down(contrast->scratch.data, stack, &taps->y, y);
    TEC_KERNELS(tec_filter_kernels)->filter_stack(out, 1, contrast->scratch.data, 1, &taps->x);
}

static void replace_lane(const tec_map *stack, int lane, const tec_map *map) {
    const int lanes = tec_isa_lanes();
    for (int y = 0; y < map->height; y++) {
        const float *in = tec_map_row(map, y), *end = in + map->width;
        for (float *out = tec_map_row(stack, y) + lane; in < end; out += lanes)
            *out = *in++;
    }
}

static void build_pyramid(const batch *some) {
    const tec_contrast *contrast = some->contrast;
    const tec_map *maps[TEC_MAX_LANES], *finest = &contrast->levels[some->finest].stack;
    for (int i = 0; i < some->count; i++)
        maps[i] = some->features[i]->levels[some->finest];
    for (int y = 0; y < finest->height; y++)
        tec_stack_maps(tec_map_row(finest, y), maps, some->count, y);
    for (int l = some->finest + 1; l <= contrast->last; l++) {
        const tec_contrast_level *level = &contrast->levels[l];
        for (int y = 0; y < level->height; y++)
            halve_row(contrast, tec_map_row(&level->stack, y), &level[-1].stack, &level->halve, y);
        for (int i = 0; i < some->count; i++)
            if (some->features[i]->levels[l])
                replace_lane(&level->stack, i, some->features[i]->levels[l]);
    }
}

/* ---- One pair of scales ---- */

typedef struct {
    const batch *some;
    const tec_scale_pair *pair;
    const float **previous; /* The row before, while it is still in the normalizer's ring. */
} comparison;

static void difference_row(float *out, const batch *some, const tec_scale_pair *pair, int y) {
    const tec_contrast_level *center = &some->contrast->levels[pair->center];
    const tec_taps *taps = &pair->enlarge_y;
    const int lower = taps->count - 1; /* 0 if the surround has only one row. */
    const tec_contrast_row row = {.center = tec_map_row(&center->stack, y),
                                  .upper = tec_map_row(&pair->surround, taps->first[y]),
                                  .lower = tec_map_row(&pair->surround, taps->first[y] + lower),
                                  .down = taps->weights[y * taps->count + lower],
                                  .taper_x = center->taper_x,
                                  .taper_y = center->taper_y[y],
                                  .n = center->width};
    TEC_KERNELS(tec_contrast_kernels)->difference_row(out, &row, &some->rule);
}

static float *kept_row(const void *context, float *, int y) {
    const comparison *of = context;
    float *row = tec_map_row(&of->pair->differences, y);
    difference_row(row, of->some, of->pair, y);
    return row;
}

/* What follows N()'s gain is linear, so the finest maps can be reduced before the gain is known. */
static float *pooled_row(const void *context, float *spare, int y) {
    const comparison *of = context;
    difference_row(spare, of->some, of->pair, y);
    if (y % 2)
        TEC_KERNELS(tec_contrast_kernels)
            ->pool_rows(tec_map_row(&of->pair->differences, y / 2), *of->previous, spare,
                        of->some->contrast->levels[TEC_COARSE_LEVEL].width);
    *of->previous = spare;
    return spare;
}

/* Fills the pair's differences, and returns the gains of N() times `factor`. */
static tec_lanes compare(const batch *some, const tec_scale_pair *pair, float factor) {
    const tec_contrast *contrast = some->contrast;
    const tec_contrast_level *center = &contrast->levels[pair->center];
    for (int y = 0; y < pair->surround.height; y++)
        TEC_KERNELS(tec_filter_kernels)
            ->filter_stack(tec_map_row(&pair->surround, y), 1,
                           tec_map_row(&contrast->levels[pair->surround_level].stack, y), 1,
                           &pair->enlarge_x);
    const float *previous = nullptr;
    tec_lanes gains = tec_normalizer_gains(
        &contrast->normalizer, pair->center == TEC_FINE_LEVEL ? pooled_row : kept_row,
        &(comparison){some, pair, &previous}, center->width, center->height, &some->floor);
    for (int i = 0; i < TEC_MAX_LANES; i++)
        gains.lane[i] = i < some->count ? factor * gains.lane[i] : 0;
    return gains;
}

/* ---- Sums ---- */

/* Replaces a level's stack, which has served, by the sum of the normalized maps that are kept at its size. */
static void mix_level(const batch *some, int l, const tec_lanes gains[TEC_SCALE_PAIRS]) {
    const tec_contrast *contrast = some->contrast;
    const tec_contrast_level *level = &contrast->levels[l];
    const tec_map *maps[TEC_SCALE_PAIRS];
    tec_lanes used[TEC_SCALE_PAIRS];
    int count = 0;
    for (int p = 0; p < TEC_SCALE_PAIRS; p++)
        if (tec_max(PAIRS[p].center, TEC_COARSE_LEVEL) == l &&
            PAIRS[p].times[some->finest - TEC_FINE_LEVEL]) {
            maps[count] = &contrast->pairs[p].differences;
            used[count++] = gains[p];
        }
    for (int i = 0; i < TEC_MAX_LANES; i++)
        used[count].lane[i] = 1;
    for (int y = 0; y < level->height; y++) {
        const float *rows[TEC_SCALE_PAIRS];
        for (int i = 0; i < count; i++)
            rows[i] = tec_map_row(maps[i], y);
        float *finer = tec_map_row(&contrast->scratch, 1);
        if (l == TEC_CELL_LEVEL)
            halve_row(contrast, finer, &level[-1].stack, &contrast->halve_sum, y);
        rows[count] = finer;
        TEC_KERNELS(tec_contrast_kernels)
            ->mix_rows(tec_map_row(&level->stack, y), rows, used, count + (l == TEC_CELL_LEVEL),
                       level->width);
    }
}

static void sum_batch(const batch *some, const tec_map sums[]) {
    const tec_contrast *contrast = some->contrast;
    const tec_contrast_level *cells = &contrast->levels[TEC_CELL_LEVEL];
    tec_lanes gains[TEC_SCALE_PAIRS];
    build_pyramid(some);
    for (int p = 0; p < TEC_SCALE_PAIRS; p++) {
        const float times = PAIRS[p].times[some->finest - TEC_FINE_LEVEL];
        if (times > 0)
            gains[p] =
                compare(some, &contrast->pairs[p], PAIRS[p].center == TEC_FINE_LEVEL ? times / 4 : times);
    }
    mix_level(some, TEC_COARSE_LEVEL, gains);
    mix_level(some, TEC_CELL_LEVEL, gains);
    for (int y = 0; y < cells->height; y++) {
        float *rows[TEC_MAX_LANES];
        for (int i = 0; i < TEC_MAX_LANES; i++)
            rows[i] = tec_map_row(&sums[some->indices[tec_min(i, some->count - 1)]], y);
        TEC_KERNELS(tec_filter_kernels)->unstack_rows(rows, tec_map_row(&cells->stack, y), cells->width);
    }
}

typedef struct {
    const tec_contrast *contrasts;
    const tec_map *sums;
    batch batches[TEC_MAX_CUES / 4 + 1]; /* A vector has at least four lanes. */
} batch_list;

static void sum_listed_batch(void *context, int index, int member) {
    batch_list *list = context;
    list->batches[index].contrast = &list->contrasts[member];
    sum_batch(&list->batches[index], list->sums);
}

void tec_contrast_sums(const tec_contrast contrasts[], tec_team *team, const tec_map sums[],
                       const tec_cue cues[], int count) {
    batch_list list = {.contrasts = contrasts, .sums = sums};
    int batches = 0;
    for (int finest = TEC_FINE_LEVEL; finest <= TEC_COARSE_LEVEL; finest++)
        for (batch some = {.finest = finest}; next_batch(&some, cues, count);)
            list.batches[batches++] = some;
    tec_team_run(team, sum_listed_batch, &list, batches);
}

/* ---- Detail ---- */

/* Adds the batch's two finest maps to a map of its finest level. */
static void add_detail(const batch *some, const tec_map *detail, const float weights[]) {
    const tec_contrast_kernels *kernels = TEC_KERNELS(tec_contrast_kernels);
    const tec_map *scratch = &some->contrast->scratch;
    const tec_scale_pair *pairs = &some->contrast->pairs[2 * (some->finest - TEC_FINE_LEVEL)];
    build_pyramid(some);
    tec_lanes gains[2] = {compare(some, &pairs[0], 1), compare(some, &pairs[1], 1)};
    for (int i = 0; i < 2 * some->count; i++)
        gains[i % 2].lane[i / 2] *= weights[some->indices[i / 2]];
    const float *rows[2] = {tec_map_row(scratch, 0), tec_map_row(scratch, 1)};
    for (int y = 0; y < detail->height; y++) {
        for (int i = 0; i < 2; i++)
            difference_row(tec_map_row(scratch, i), some, &pairs[i], y);
        kernels->mix_rows(tec_map_row(scratch, 2), rows, gains, 2, detail->width);
        kernels->add_lanes(tec_map_row(detail, y), tec_map_row(scratch, 2), detail->width);
    }
}

void tec_contrast_detail(const tec_contrast *contrast, const tec_map *detail, const tec_cue cues[],
                         const float weights[], int count) {
    const tec_map *coarse = &contrast->coarse_detail;
    memset(coarse->data, 0, sizeof(float) * coarse->stride * coarse->height);
    for (int finest = TEC_FINE_LEVEL; finest <= TEC_COARSE_LEVEL; finest++)
        for (batch some = {.contrast = contrast, .finest = finest}; next_batch(&some, cues, count);)
            add_detail(&some, finest == TEC_FINE_LEVEL ? detail : coarse, weights);
    tec_resample(&contrast->enlarge_detail, &contrast->enlarged_detail, coarse);
    tec_map sum = *detail;
    tec_error unused;
    tec_map_combine(&sum, (tec_operand){.map = detail}, TEC_ADD,
                    (tec_operand){.map = &contrast->enlarged_detail}, &unused);
}
