#include "saccade/geometric/view.h"

enum { MARGIN = 2 }; /* Samples at the border that the blur has mixed with their mirror image. */

/* The variance that rounding to 8 bits leaves after the blur, and a little more. */
static constexpr double LEAST_NOISE = 0.03 / (255 * 255);
static constexpr double LEAST_TEXTURE = 0.25; /* Gradient energy per noise; noise alone gives 0.1. */
static constexpr double LEAST_ROUNDNESS =
    0.02;                                   /* The weaker gradient's share: below it lie edges and stripes. */
static constexpr double MOTION_SHARE = 0.4; /* Of the change that a shift explains; noise alone gives 0.1. */
static constexpr double LEAST_MOTION = 0.08; /* Units a frame. */
/* Units between features. */
static constexpr double NEAREST = 11;
static constexpr double FAR_APART = 60;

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

static int count_of(const geo_level *level) {
    return level->columns * level->rows;
}

geo_view geo_view_new(tec_arena *arena, const tec_map *gray, tec_point half) {
    geo_view view = {};
    size_t windows = 0;
    for (int i = 0; i < GEO_LEVELS; i++) {
        geo_level *level = &view.levels[i];
        level->picture = i == 0 ? geo_picture_new(arena, gray, half, 1, 0.99)
                                : geo_picture_new(arena, &level[-1].picture.map, half, 1 << i, 0.85);
        const tec_map *map = &level->picture.map;
        level->change = tec_arena_map(arena, map->width, map->height);
        level->columns = tec_max(0, (map->width - 2 * MARGIN) / TEC_BLOCK - 1);
        level->rows = tec_max(0, (map->height - 2 * MARGIN) / TEC_BLOCK - 1);
        level->windows = tec_arena_alloc(arena, count_of(level), sizeof(geo_window));
        windows += count_of(level);
    }
    view.features = tec_arena_alloc(arena, windows, sizeof(geo_feature));
    view.blocks = tec_arena_alloc(arena, 2 * (size_t)(view.levels[0].columns + 1), sizeof(tec_block_moments));
    return view;
}

/* The top left sample of the first window. The windows lie in the middle of the picture. */
static tec_box corner_of(const geo_level *level) {
    return (tec_box){.x = (level->picture.map.width - TEC_BLOCK * (level->columns + 1)) / 2,
                     .y = (level->picture.map.height - TEC_BLOCK * (level->rows + 1)) / 2};
}

/* ---- Loading ---- */

static geo_window window_of(tec_block_moments *upper, tec_block_moments *lower) {
    double m[TEC_MOMENTS];
    for (int i = 0; i < TEC_MOMENTS; i++)
        m[i] = (upper[0][i] + upper[1][i] + lower[0][i] + lower[1][i]) / (GEO_PATCH * GEO_PATCH);
    const tec_point slope = {m[TEC_X], m[TEC_Y]};
    return (geo_window){
        .texture = geo_add_outer(
            (geo_tensor){m[TEC_XX] + LEAST_NOISE / 100, m[TEC_XY], m[TEC_YY] + LEAST_NOISE / 100}, slope, -1),
        .pull = geo_minus((tec_point){m[TEC_XT], m[TEC_YT]}, geo_times(slope, m[TEC_T])),
        .change = fmax(0, m[TEC_TT] - geo_square(m[TEC_T])) + LEAST_NOISE};
}

static void measure_windows(geo_level *level, tec_block_moments *blocks) {
    const tec_box corner = corner_of(level);
    const ptrdiff_t count = level->columns + 1;
    for (int row = 0; row <= level->rows && count_of(level) > 0; row++) {
        tec_block_moments *lower = blocks + row % 2 * count, *upper = blocks + (row + 1) % 2 * count;
        TEC_KERNELS(tec_patch_kernels)
            ->block_moments(lower, (int)count, &level->picture.map, &level->change, corner.x,
                            corner.y + row * TEC_BLOCK);
        for (int column = 0; row > 0 && column < level->columns; column++)
            level->windows[(row - 1) * level->columns + column] = window_of(upper + column, lower + column);
    }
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
        measure_windows(level, view->blocks);
    }
    geo_view_judge(view, (tec_point){0, 0});
}

/* ---- Judging ---- */

/* Each window has one vote, which is weaker the more it changed. */
tec_point geo_view_shift(const geo_view *view) {
    const geo_level *level = &view->levels[1];
    geo_tensor texture = {1e-9, 0, 1e-9};
    tec_point pull = {0, 0};
    for (const geo_window *w = level->windows; w < level->windows + count_of(level); w++) {
        const double weight = 1 / (w->texture.xx + w->texture.yy + w->change);
        texture.xx += weight * w->texture.xx, texture.xy += weight * w->texture.xy,
            texture.yy += weight * w->texture.yy;
        pull = geo_plus(pull, geo_times(w->pull, weight));
    }
    return geo_times(geo_divide(pull, texture), -level->picture.step.x);
}

/* A window is judged against its own change, so noise need not be known, and fast movers count as noise.
 * Slow ones show in how much of the change a shift explains (Lucas and Kanade). `shake` is in samples. */
static void judge(geo_window *window, tec_point shake, double step) {
    const geo_tensor texture = window->texture;
    const tec_point pull = geo_plus(window->pull, geo_multiply(texture, shake));
    const double noise = fmax(LEAST_NOISE, window->change + geo_dot(shake, geo_plus(window->pull, pull)));
    const double weakest = geo_weakest(texture), total = texture.xx + texture.yy;
    const double explained = geo_dot(pull, geo_divide(pull, texture));
    const double least_motion = LEAST_MOTION / step + 0.3 * geo_length(shake);
    window->noise = noise;
    window->moving = explained > MOTION_SHARE * noise && explained > geo_square(least_motion) * total / 2;
    window->quality = 0;
    if (!window->moving && weakest > LEAST_TEXTURE * noise && weakest > LEAST_ROUNDNESS * total)
        window->quality =
            (float)(1 / (step * (0.1 + (0.2 * sqrt(noise) + 0.01 * sqrt(total)) / sqrt(weakest))));
}

/* The best of the 2x2 windows from (left, top). */
static geo_feature best_feature(const geo_view *view, int index, int left, int top) {
    const geo_level *level = &view->levels[index];
    const tec_box corner = corner_of(level);
    geo_feature best = {};
    for (int row = top; row < tec_min(top + 2, level->rows); row++)
        for (int column = left; column < tec_min(left + 2, level->columns); column++) {
            const geo_window *window = &level->windows[row * level->columns + column];
            if (window->quality > best.quality)
                best = (geo_feature){.level = index,
                                     .x = corner.x + column * TEC_BLOCK,
                                     .y = corner.y + row * TEC_BLOCK,
                                     .quality = window->quality,
                                     .noise = (float)window->noise};
        }
    const double middle = (GEO_PATCH - 1) / 2.0;
    best.point = geo_point_at(&level->picture, (tec_point){best.x + middle, best.y + middle});
    return best;
}

static void list_features(geo_view *view, int index) {
    for (int top = 0; top < view->levels[index].rows; top += 2)
        for (int left = 0; left < view->levels[index].columns; left += 2) {
            const geo_feature feature = best_feature(view, index, left, top);
            if (feature.quality > 0)
                view->features[view->feature_count++] = feature;
        }
}

void geo_view_judge(geo_view *view, tec_point shake) {
    view->feature_count = 0;
    view->moving = 0;
    for (int i = 0; i < GEO_LEVELS; i++) {
        const geo_level *level = &view->levels[i];
        const double step = level->picture.step.x;
        int moving = 0;
        for (geo_window *window = level->windows; window < level->windows + count_of(level); window++) {
            judge(window, geo_times(shake, 1 / step), step);
            moving += window->moving;
        }
        view->moving = fmax(view->moving, (double)moving / tec_max(1, count_of(level)));
        list_features(view, i);
    }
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
    return !window->moving && (window->quality > 0 || window->noise < 10 * feature->noise);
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
