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

static tec_map stack_new(tec_arena *arena, int width, int height) {
    const int lanes = tec_isa_lanes();
    tec_map stack = tec_arena_map(arena, tec_round_up(width, lanes) * lanes, height);
    stack.width = width * lanes;
    return stack;
}

void tec_contrast_init(tec_contrast *contrast, tec_arena *arena, int width, int height, int gap,
                       tec_normalization normalization) {
    const tec_filter halve = {.shape = TEC_BINOMIAL}, enlarge = {.shape = TEC_LINEAR};
    const int widest = tec_level_size(width, TEC_FINE_LEVEL);
    contrast->gap = gap;
    contrast->last = TEC_CELL_LEVEL + gap + 1;
    contrast->normalizer = tec_normalizer_new(arena, normalization, widest);
    for (int i = 0; i < 2; i++) {
        contrast->surrounds[i] = stack_new(arena, widest, tec_level_size(height, TEC_FINE_LEVEL + gap + i));
        contrast->scratch[i] = stack_new(arena, widest, 1).data;
    }
    for (int l = TEC_FINE_LEVEL; l <= contrast->last; l++) {
        tec_contrast_level *level = &contrast->levels[l];
        level->width = tec_level_size(width, l);
        level->height = tec_level_size(height, l);
        level->stack = stack_new(arena, level->width, level->height);
        if (l > TEC_FINE_LEVEL) {
            level->halve_sum = (tec_halving){tec_taps_new(arena, level[-1].width, level->width, halve),
                                             tec_taps_new(arena, level[-1].height, level->height, halve)};
            level->halve_feature = (tec_halving){feature_taps(arena, level[-1].width, l),
                                                 feature_taps(arena, level[-1].height, l)};
        }
        if (l > TEC_CELL_LEVEL)
            continue;
        level->taper_x = taper_new(arena, level->width, 1e-5);
        level->taper_y = taper_new(arena, level->height, 2e-5);
        for (int i = 0; i < 2; i++) {
            level->enlarge_x[i] =
                tec_taps_new(arena, tec_level_size(width, l + gap + i), level->width, enlarge);
            level->enlarge_y[i] =
                tec_taps_new(arena, tec_level_size(height, l + gap + i), level->height, enlarge);
        }
    }
}

/* As many cues as a vector has lanes. */
typedef struct {
    const tec_contrast *contrast;
    const tec_cue *cues;
    int count;
    tec_lanes above, below, dead_zone, floor;
} batch;

static batch batch_of(const tec_contrast *contrast, const tec_cue cues[], int count) {
    batch made = {.contrast = contrast, .cues = cues, .count = tec_min(count, tec_isa_lanes())};
    for (int i = 0; i < TEC_MAX_LANES; i++) {
        const tec_cue *cue = &cues[tec_min(i, made.count - 1)];
        made.above.lane[i] = (cue->polarity & TEC_ON) != 0;
        made.below.lane[i] = (cue->polarity & TEC_OFF) != 0;
        made.dead_zone.lane[i] = cue->dead_zone;
        made.floor.lane[i] = cue->floor;
    }
    return made;
}

/* Row y of `level`, from the stack of the level before. */
static void halve_row(const tec_contrast *contrast, float *out, const tec_contrast_level *level,
                      const tec_halving *taps, int y) {
    tec_filter_down(contrast->scratch[0], &level[-1].stack, &taps->y, y);
    TEC_KERNELS(tec_filter_kernels)->filter_stack(out, 1, contrast->scratch[0], 1, &taps->x);
}

static void replace_lane(const tec_map *stack, int lane, const tec_map *map) {
    const int lanes = tec_isa_lanes();
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            tec_map_row(stack, y)[x * lanes + lane] = tec_map_row(map, y)[x];
}

static void build_pyramid(const batch *cues) {
    const tec_contrast *contrast = cues->contrast;
    const tec_contrast_level *fine = &contrast->levels[TEC_FINE_LEVEL];
    const tec_map *maps[TEC_MAX_LANES];
    for (int i = 0; i < cues->count; i++)
        maps[i] = cues->cues[i].feature->levels[TEC_FINE_LEVEL];
    for (int y = 0; y < fine->height; y++)
        tec_stack_maps(tec_map_row(&fine->stack, y), maps, cues->count, y);
    for (int l = TEC_FINE_LEVEL + 1; l <= contrast->last; l++) {
        const tec_contrast_level *level = &contrast->levels[l];
        for (int y = 0; y < level->height; y++)
            halve_row(contrast, tec_map_row(&level->stack, y), level, &level->halve_feature, y);
        for (int i = 0; i < cues->count; i++)
            if (cues->cues[i].feature->levels[l])
                replace_lane(&level->stack, i, cues->cues[i].feature->levels[l]);
    }
}

/* One center with one of its two surrounds. */
typedef struct {
    const batch *cues;
    const tec_contrast_level *center;
    int surround;
} scale_pair;

static tec_center_row center_row(scale_pair pair, int y) {
    const tec_contrast_level *level = pair.center;
    return (tec_center_row){.center = tec_map_row(&level->stack, y),
                            .n = level->width,
                            .taper_x = level->taper_x,
                            .taper_y = level->taper_y[y],
                            .above = &pair.cues->above,
                            .below = &pair.cues->below,
                            .dead_zone = &pair.cues->dead_zone};
}

static tec_surround_row surround_row(scale_pair pair, int y) {
    const tec_taps *taps = &pair.center->enlarge_y[pair.surround];
    const tec_map *rows = &pair.cues->contrast->surrounds[pair.surround];
    const int lower = taps->count - 1; /* 0 if the surround has only one row. */
    return (tec_surround_row){tec_map_row(rows, taps->first[y]), tec_map_row(rows, taps->first[y] + lower),
                              taps->weights[y * taps->count + lower]};
}

static void difference_row(const void *context, float *out, int y) {
    const scale_pair *pair = context;
    const tec_center_row center = center_row(*pair, y);
    const tec_surround_row surround = surround_row(*pair, y);
    TEC_KERNELS(tec_contrast_kernels)->difference_row(out, &center, &surround);
}

/* Replaces center c by the sum of its two normalized maps and of all finer ones. What follows N()'s gain is
 * linear, so the maps can be added before they are reduced. They are cheaper to compute twice than to store.
 */
static void sum_center(const batch *cues, int c) {
    const tec_contrast *contrast = cues->contrast;
    const tec_contrast_level *level = &contrast->levels[c];
    const scale_pair pairs[2] = {{cues, level, 0}, {cues, level, 1}};
    tec_lanes gains[2];
    for (int i = 0; i < 2; i++) {
        const tec_map *surround = &level[contrast->gap + i].stack;
        for (int y = 0; y < surround->height; y++)
            TEC_KERNELS(tec_filter_kernels)
                ->filter_stack(tec_map_row(&contrast->surrounds[i], y), 1, tec_map_row(surround, y), 1,
                               &level->enlarge_x[i]);
        gains[i] = tec_normalizer_gains(&contrast->normalizer, difference_row, &pairs[i], level->width,
                                        level->height, &cues->floor);
    }
    float *finer = c > TEC_FINE_LEVEL ? contrast->scratch[1] : nullptr;
    for (int y = 0; y < level->height; y++) {
        const tec_center_row center = center_row(pairs[0], y);
        const tec_surround_row surrounds[2] = {surround_row(pairs[0], y), surround_row(pairs[1], y)};
        if (finer)
            halve_row(contrast, finer, level, &level->halve_sum, y);
        TEC_KERNELS(tec_contrast_kernels)->weigh_row(&center, surrounds, gains, finer);
    }
}

void tec_contrast_sums(const tec_contrast *contrast, const tec_map sums[], const tec_cue cues[], int count) {
    const tec_contrast_level *cells = &contrast->levels[TEC_CELL_LEVEL];
    for (int first = 0; first < count; first += tec_isa_lanes()) {
        const batch some = batch_of(contrast, cues + first, count - first);
        build_pyramid(&some);
        for (int c = TEC_FINE_LEVEL; c <= TEC_CELL_LEVEL; c++)
            sum_center(&some, c);
        for (int y = 0; y < cells->height; y++) {
            float *rows[TEC_MAX_LANES];
            for (int i = 0; i < TEC_MAX_LANES; i++)
                rows[i] = tec_map_row(&sums[first + tec_min(i, some.count - 1)], y);
            TEC_KERNELS(tec_filter_kernels)->unstack_rows(rows, tec_map_row(&cells->stack, y), cells->width);
        }
    }
}

void tec_contrast_detail(const tec_contrast *contrast, const tec_map *detail, const tec_cue cues[],
                         const float weights[], int count) {
    const tec_contrast_level *fine = &contrast->levels[TEC_FINE_LEVEL];
    for (int first = 0; first < count; first += tec_isa_lanes()) {
        const batch some = batch_of(contrast, cues + first, count - first);
        tec_lanes some_weights = {};
        memcpy(some_weights.lane, weights + first, sizeof(float) * some.count);
        build_pyramid(&some);
        sum_center(&some, TEC_FINE_LEVEL);
        for (int y = 0; y < fine->height; y++)
            TEC_KERNELS(tec_contrast_kernels)
                ->add_lanes(tec_map_row(detail, y), tec_map_row(&fine->stack, y), &some_weights, fine->width);
    }
}
