#include "saccade/geometric/measure.h"
#include "saccade/geometric/track.h"

enum { LEAST_MATCHES = 6, COARSE_PATCH = 10, PEAKS = GEO_MAX_CANDIDATES / GEO_MAX_MATCHES, PEAK_RADIUS = 3 };

static constexpr double COARSE_STEP = 3;
static constexpr double LEAST_COARSE_SCORE = 0.65;
/* Units. */
static constexpr double TOLERANCE = 2.5;
static constexpr double COARSE_TOLERANCE = 5;
/* What stays within this many units is fixed to the camera: a caption, dirt, or the robot's own body. */
static constexpr double FIXED = 3;
static constexpr double MUCH_MOTION = 0.2; /* A share of the view. */
static constexpr double WIDEST_SHAKE = 3;  /* Units a frame. */
/* A pan turns the image when the head looks up or down. Radians. */
static const double TURNS[] = {0, 0.4, -0.4};

geo_matcher geo_matcher_new(tec_arena *arena, int width, int height, tec_point half) {
    geo_matcher matcher = {.gray = tec_arena_map(arena, width, height)};
    matcher.before = geo_view_new(arena, &matcher.gray, half);
    matcher.after = geo_view_new(arena, &matcher.gray, half);
    const tec_map *finest = &matcher.before.levels[0].picture.map;
    matcher.coarse_before = geo_picture_new(arena, finest, half, COARSE_STEP, 0.6);
    matcher.coarse_after = geo_picture_new(arena, finest, half, COARSE_STEP, 0.6);
    const int columns = tec_max(0, matcher.coarse_after.map.width - COARSE_PATCH + 1);
    const int rows = tec_max(0, matcher.coarse_after.map.height - COARSE_PATCH + 1);
    matcher.scores = tec_arena_map(arena, columns, rows);
    matcher.norms = tec_arena_map(arena, columns, rows);
    return matcher;
}

/* Takes a shift of the whole view for the camera's shake, if that frees most of its features. */
static void steady(geo_view *view, tec_point shift) {
    const int before = view->feature_count;
    if (view->moving < MUCH_MOTION || geo_length(shift) > WIDEST_SHAKE)
        return;
    geo_view_judge(view, shift);
    if (view->feature_count < 2 * before)
        geo_view_judge(view, (tec_point){0, 0});
}

/* Shake differs from one fixation to the next. A shift that does not is one large mover. */
void geo_matcher_load(geo_matcher *matcher, const tec_saccade *saccade) {
    geo_view_load(&matcher->before, saccade->before, &matcher->gray);
    geo_view_load(&matcher->after, saccade->after, &matcher->gray);
    const tec_point earlier = geo_view_shift(&matcher->before), later = geo_view_shift(&matcher->after);
    if (geo_distance(earlier, later) > 0.5 * fmax(geo_length(earlier), geo_length(later))) {
        steady(&matcher->before, earlier);
        steady(&matcher->after, later);
    }
}

static bool lacks_features(const geo_matcher *matcher) {
    return tec_min(matcher->before.feature_count, matcher->after.feature_count) < LEAST_MATCHES;
}

bool geo_matcher_ends_blank(const geo_matcher *matcher) {
    return matcher->after.feature_count < 2 * LEAST_MATCHES;
}

const char *geo_matcher_excuse(const geo_matcher *matcher) {
    if (fmax(matcher->before.moving, matcher->after.moving) > MUCH_MOTION)
        return "motion";
    return lacks_features(matcher) ? "no texture" : "no match";
}

/* ---- Near a guess ---- */

/* Moves the features that the later view should show to the front, and returns how many. */
static int gather_visible(geo_matcher *matcher, const geo_warp *warp) {
    geo_feature *features = matcher->before.features;
    int visible = 0;
    for (int i = 0; i < matcher->before.feature_count; i++) {
        const geo_feature feature = features[i];
        if (geo_view_shows(&matcher->after, &feature, geo_warp_point(warp, feature.point))) {
            features[i] = features[visible];
            features[visible++] = feature;
        }
    }
    return visible;
}

static geo_measurement follow(geo_matcher *matcher, geo_warp warp) {
    geo_feature *features = matcher->before.features;
    geo_measurement out = {.warp = warp};
    out.tried = geo_choose(features, gather_visible(matcher, &warp), GEO_MAX_MATCHES);
    for (int i = 0; i < out.tried; i++)
        out.count +=
            geo_track(&matcher->before, &matcher->after, &warp, &features[i], &out.matches[out.count]);
    out.count = geo_find_consensus(&out.warp, out.matches, out.count, TOLERANCE, 0);
    return out;
}

static geo_measurement vetted(geo_measurement measurement) {
    if (measurement.count < LEAST_MATCHES || measurement.count < 0.3 * measurement.tried)
        measurement.count = 0;
    return measurement;
}

geo_measurement geo_measure_near(geo_matcher *matcher, const geo_model *model, geo_stance from,
                                 geo_stance to) {
    return vetted(follow(matcher, (geo_warp){model, geo_motion_of(model, from, to), GEO_IDENTITY}));
}

/* ---- Anywhere ---- */

/* To a mean of 0 and a norm of 1. */
static void normalize(const tec_map *patch) {
    const double mean = tec_map_sum(patch) / (patch->width * patch->height);
    double squares = 1e-12;
    for (int y = 0; y < patch->height; y++)
        for (int x = 0; x < patch->width; x++)
            squares += geo_square(tec_map_row(patch, y)[x] - mean);
    const double factor = 1 / sqrt(squares);
    for (int y = 0; y < patch->height; y++)
        for (int x = 0; x < patch->width; x++)
            tec_map_row(patch, y)[x] = (float)((tec_map_row(patch, y)[x] - mean) * factor);
}

static void suppress(const tec_map *scores, int x, int y) {
    for (int j = tec_max(0, y - PEAK_RADIUS); j <= tec_min(scores->height - 1, y + PEAK_RADIUS); j++)
        for (int i = tec_max(0, x - PEAK_RADIUS); i <= tec_min(scores->width - 1, x + PEAK_RADIUS); i++)
            tec_map_row(scores, j)[i] = -1;
}

/* The few places of the later view that look most like the surroundings of a point, once turned. */
static int find_lookalikes(const geo_matcher *matcher, tec_point point, double turn, geo_match *out) {
    const tec_patch_kernels *kernels = TEC_KERNELS(tec_patch_kernels);
    const geo_picture *before = &matcher->coarse_before, *after = &matcher->coarse_after;
    const double middle = (COARSE_PATCH - 1) / 2.0;
    tec_point center = geo_sample_at(before, point);
    center.x = tec_clamp(center.x, middle, before->map.width - 1 - middle);
    center.y = tec_clamp(center.y, middle, before->map.height - 1 - middle);
    tec_lattice lattice = {.across = {cos(turn), -sin(turn)}, .down = {sin(turn), cos(turn)}};
    lattice.origin = geo_minus(center, geo_times(geo_plus(lattice.across, lattice.down), middle));

    float samples[COARSE_PATCH * TEC_MAX_LANES];
    const tec_map patch = {samples, COARSE_PATCH, COARSE_PATCH, TEC_MAX_LANES};
    kernels->sample(&patch, &before->map, &lattice);
    normalize(&patch);
    kernels->correlate(&matcher->scores, &after->map, &patch, &matcher->norms);
    int count = 0, x, y;
    for (int peak = 0; peak < PEAKS && kernels->highest(&matcher->scores, &x, &y) > LEAST_COARSE_SCORE;
         peak++) {
        suppress(&matcher->scores, x, y);
        out[count] = (geo_match){.from = geo_point_at(before, center),
                                 .to = geo_point_at(after, (tec_point){x + middle, y + middle})};
        count += geo_distance(out[count].from, out[count].to) > FIXED;
    }
    return count;
}

/* Tests the two largest groups of lookalikes by following the features under the warp that each implies. */
static geo_measurement measure_turned(geo_matcher *matcher, double turn) {
    geo_match candidates[GEO_MAX_CANDIDATES];
    geo_feature *features = matcher->before.features;
    const int chosen = geo_choose(features, matcher->before.feature_count, GEO_MAX_MATCHES);
    int count = 0;
    for (int i = 0; i < chosen; i++)
        count += find_lookalikes(matcher, features[i].point, turn, candidates + count);

    geo_measurement best = {};
    for (int group = 0, used = 0; group < 2 && !geo_is_convincing(&best); group++) {
        geo_warp warp = {.correction = GEO_IDENTITY};
        const int size = geo_find_consensus(&warp, candidates + used, count - used, COARSE_TOLERANCE, turn);
        if (size < 3)
            break;
        used += size;
        const geo_measurement first = follow(matcher, warp);
        if (first.count < 4)
            continue;
        const geo_measurement second = vetted(follow(matcher, first.warp));
        if (second.count > best.count)
            best = second;
    }
    return best;
}

geo_measurement geo_measure_anywhere(geo_matcher *matcher) {
    geo_measurement best = {};
    if (lacks_features(matcher) || matcher->scores.width == 0 || matcher->scores.height == 0)
        return best;
    /* If the view did not move, a repeating pattern would offer false matches in place of the true one. */
    const geo_measurement unmoved = vetted(follow(matcher, (geo_warp){.correction = GEO_IDENTITY}));
    if (unmoved.count > 0.8 * unmoved.tried)
        return unmoved;
    const geo_picture *before = &matcher->coarse_before, *after = &matcher->coarse_after;
    tec_resample(&before->reduce, &before->map, &matcher->before.levels[0].picture.map);
    tec_resample(&after->reduce, &after->map, &matcher->after.levels[0].picture.map);
    TEC_KERNELS(tec_patch_kernels)->inverse_norms(&matcher->norms, &after->map, COARSE_PATCH, 1e-4f);
    for (int i = 0; i < TEC_COUNT(TURNS) && !geo_is_convincing(&best); i++) {
        const geo_measurement next = measure_turned(matcher, TURNS[i]);
        if (next.count > best.count)
            best = next;
    }
    return best;
}
