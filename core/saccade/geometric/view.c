#include "saccade/geometric/view.h"

enum { MARGIN = 2 }; /* Samples at the border that the blur has mixed with their mirror image. */

/* The variance that rounding to 8 bits leaves after the blur, and a little more. */
static const double LEAST_NOISE = 0.03 / (255 * 255);
static const double LEAST_TEXTURE = 0.25;   /* Gradient energy per noise; noise alone gives 0.1. */
static const double LEAST_ROUNDNESS = 0.02; /* The weaker gradient's share: below it lie edges and stripes. */
static const double MOTION_SHARE = 0.4;     /* Of the change that a shift explains; noise alone gives 0.1. */
static const double LEAST_MOTION = 0.08;    /* Units a frame. */
static const double NEAREST = 11, FAR_APART = 60; /* Units between features. */

geo_picture geo_picture_new(tec_arena *arena, const tec_map *source, tec_point half, double step,
                            double blur) {
    const int width = tec_max(2, (int)lround(2 * half.x / step));
    const int height = tec_max(2, (int)lround(2 * half.y / step));
    const tec_filter filter = {TEC_GAUSSIAN, fmax(0.7, blur * source->width / width)};
    return (geo_picture){.map = tec_arena_map(arena, width, height),
                         .step = {2 * half.x / width, 2 * half.y / height},
                         .reduce =
                             tec_resampler_new(arena, source->width, source->height, width, height, filter)};
}

geo_view geo_view_new(tec_arena *arena, const tec_map *gray, tec_point half) {
    geo_view view = {0};
    size_t windows = 0;
    for (int i = 0; i < GEO_LEVELS; i++) {
        geo_level *level = &view.levels[i];
        level->picture = i == 0 ? geo_picture_new(arena, gray, half, 1, 0.99)
                                : geo_picture_new(arena, &level[-1].picture.map, half, 1 << i, 0.85);
        const tec_map *map = &level->picture.map;
        level->change = tec_arena_map(arena, map->width, map->height);
        level->columns = tec_max(0, (map->width - 2 * MARGIN) / TEC_BLOCK - 1);
        level->rows = tec_max(0, (map->height - 2 * MARGIN) / TEC_BLOCK - 1);
        level->windows = tec_arena_alloc(arena, (size_t)level->columns * level->rows, sizeof(geo_window));
        windows += (size_t)level->columns * level->rows;
    }
    view.features = tec_arena_alloc(arena, windows, sizeof(geo_feature));
    view.blocks = tec_arena_alloc(arena, 2 * (size_t)(view.levels[0].columns + 1), sizeof(tec_moments));
    return view;
}

/* The top left sample of the first window. The windows lie in the middle of the picture. */
static tec_box corner_of(const geo_level *level) {
    return (tec_box){.x = (level->picture.map.width - TEC_BLOCK * (level->columns + 1)) / 2,
                     .y = (level->picture.map.height - TEC_BLOCK * (level->rows + 1)) / 2};
}

/* Each window is judged against its own change, so noise need not be known, and fast movers count as noise.
 * Slow ones show in how much of the change a shift explains (Lucas and Kanade). */
static geo_window judge(tec_moments *upper, tec_moments *lower, double step) {
    double means[TEC_MOMENTS];
    for (int m = 0; m < TEC_MOMENTS; m++)
        means[m] = (upper[0][m] + upper[1][m] + lower[0][m] + lower[1][m]) / (GEO_PATCH * GEO_PATCH);
    const double noise = fmax(0, means[TEC_TT] - geo_square(means[TEC_T])) + LEAST_NOISE;
    const geo_tensor texture = {means[TEC_XX] + 1e-12, means[TEC_XY], means[TEC_YY] + 1e-12};
    const double weakest = geo_weakest(texture), total = texture.xx + texture.yy;
    const tec_point pull = {means[TEC_XT], means[TEC_YT]};
    const double explained = geo_dot(pull, geo_divide(pull, texture));

    geo_window window = {.change = (float)noise};
    window.moving = explained > MOTION_SHARE * (means[TEC_TT] + LEAST_NOISE) &&
                    explained > geo_square(LEAST_MOTION / step) * total / 2;
    if (!window.moving && weakest > LEAST_TEXTURE * noise && weakest > LEAST_ROUNDNESS * total)
        window.quality =
            (float)(1 / (step * (0.1 + 0.2 * sqrt(noise / weakest) + 0.01 * sqrt(total / weakest))));
    return window;
}

static void judge_windows(geo_level *level, tec_moments *blocks) {
    const tec_box corner = corner_of(level);
    const ptrdiff_t count = level->columns + 1;
    for (int row = 0; row <= level->rows && level->rows * level->columns > 0; row++) {
        tec_moments *lower = blocks + row % 2 * count, *upper = blocks + (row + 1) % 2 * count;
        TEC_KERNELS(tec_patch_kernels)
            ->block_moments(lower, (int)count, &level->picture.map, &level->change, corner.x,
                            corner.y + row * TEC_BLOCK);
        for (int column = 0; row > 0 && column < level->columns; column++)
            level->windows[(row - 1) * level->columns + column] =
                judge(upper + column, lower + column, level->picture.step.x);
    }
}

/* The best of the 2x2 windows from (left, top). */
static geo_feature best_feature(const geo_view *view, int index, int left, int top) {
    const geo_level *level = &view->levels[index];
    const tec_box corner = corner_of(level);
    geo_feature best = {0};
    for (int row = top; row < tec_min(top + 2, level->rows); row++)
        for (int column = left; column < tec_min(left + 2, level->columns); column++) {
            const geo_window *window = &level->windows[row * level->columns + column];
            if (window->quality > best.quality)
                best = (geo_feature){.level = index,
                                     .x = corner.x + column * TEC_BLOCK,
                                     .y = corner.y + row * TEC_BLOCK,
                                     .quality = window->quality,
                                     .change = window->change};
        }
    const double middle = (GEO_PATCH - 1) / 2.0;
    best.point = geo_point_at(&level->picture, (tec_point){best.x + middle, best.y + middle});
    return best;
}

static void list_features(geo_view *view) {
    view->feature_count = 0;
    for (int i = 0; i < GEO_LEVELS; i++)
        for (int top = 0; top < view->levels[i].rows; top += 2)
            for (int left = 0; left < view->levels[i].columns; left += 2) {
                const geo_feature feature = best_feature(view, i, left, top);
                if (feature.quality > 0)
                    view->features[view->feature_count++] = feature;
            }
}

static double share_moving(const geo_level *level) {
    int moving = 0;
    for (int i = 0; i < level->columns * level->rows; i++)
        moving += level->windows[i].moving;
    return (double)moving / tec_max(1, level->columns * level->rows);
}

void geo_view_load(geo_view *view, const tec_image frames[2], tec_map *gray) {
    geo_level *finest = view->levels;
    for (int i = 0; i < 2; i++) {
        tec_error unused; /* The sizes have been checked. */
        tec_image_plane(gray, &frames[i], TEC_PLANE_INTENSITY, &unused);
        tec_resample(&finest->picture.reduce, i == 0 ? &finest->picture.map : &finest->change, gray);
    }
    TEC_KERNELS(tec_patch_kernels)->mean_and_change(&finest->picture.map, &finest->change);
    for (geo_level *level = finest; level < finest + GEO_LEVELS; level++) {
        if (level > finest) {
            tec_resample(&level->picture.reduce, &level->picture.map, &level[-1].picture.map);
            tec_resample(&level->picture.reduce, &level->change, &level[-1].change);
        }
        judge_windows(level, view->blocks);
    }
    list_features(view);
    view->moving = share_moving(&finest[GEO_LEVELS - 1]);
}

bool geo_view_shows(const geo_view *view, const geo_feature *feature, tec_point point) {
    const geo_level *level = &view->levels[feature->level];
    const tec_point at = geo_sample_at(&level->picture, point);
    const double reach = GEO_PATCH / 2.0 + 1;
    if (!(at.x > reach && at.y > reach && at.x < level->picture.map.width - 1 - reach &&
          at.y < level->picture.map.height - 1 - reach))
        return false;
    const tec_box corner = corner_of(level);
    const int column = (int)tec_clamp((at.x - corner.x) / TEC_BLOCK - 0.5, 0, level->columns - 1);
    const int row = (int)tec_clamp((at.y - corner.y) / TEC_BLOCK - 0.5, 0, level->rows - 1);
    const geo_window *window = &level->windows[row * level->columns + column];
    return !window->moving && (window->quality > 0 || window->change < 10 * feature->change);
}

int geo_choose(geo_feature *features, int count, int wanted) {
    for (int i = 0; i < count; i++)
        features[i].merit = features[i].quality;
    int chosen = 0;
    for (; chosen < tec_min(count, wanted); chosen++) {
        geo_feature *best = &features[chosen];
        for (geo_feature *other = best + 1; other < features + count; other++)
            best = other->merit > best->merit ? other : best;
        if (best->merit == 0)
            break;
        const geo_feature choice = *best;
        *best = features[chosen];
        features[chosen] = choice;
        for (geo_feature *other = features + chosen + 1; other < features + count; other++) {
            const double distance = geo_distance(other->point, choice.point);
            const float merit = distance < NEAREST ? 0 : (float)(other->quality * distance * (1 / FAR_APART));
            other->merit = merit < other->merit ? merit : other->merit;
        }
    }
    return chosen;
}
