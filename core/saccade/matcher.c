#include "saccade/matcher.h"
#include "kernels/motor.h"
#include "saccade/similarity.h"

#include <math.h>

static constexpr double PAPER_DIAGONAL = 432;
static constexpr double SCORE_ROUNDING = 1e-6;
static constexpr double LEAST_TEXTURE =
    0.1; /* ZNCC of the fovea in two frames: the share of it that is not noise. */
static constexpr double LEAST_LEAD = 0.1; /* In agreement, over the best match elsewhere. */
static constexpr double VERIFIED_COUNT =
    2; /* The most that N can be once the overlap has ruled the rivals out. */

tec_matcher tec_matcher_new(tec_arena *arena, int width, int height, int patch) {
    const double scale = hypot(width, height) / PAPER_DIAGONAL;
    const int side = (int)tec_clamp(round(patch * scale), 1, ceil(tec_min(width, height) / 2.0));
    return (tec_matcher){.scale = scale,
                         .fovea = {(width - side) / 2, (height - side) / 2, side, side},
                         .scores = tec_arena_map(arena, width - side + 1, height - side + 1),
                         .overlap = tec_overlap_new(arena, width, height)};
}

static tec_match best_match(const tec_matcher *self) {
    tec_point place = {0, 0};
    float score = self->scores.data[0];
    tec_map_peak(&self->scores, &place, &score);
    return (tec_match){.offset = {floor(place.x) - self->fovea.x, floor(place.y) - self->fovea.y},
                       .score = score};
}

/* Takes the scores within `radius` px of a match, on both axes, out of the contest. */
static void erase_around(tec_matcher *self, const tec_match *match, int radius) {
    const int column = self->fovea.x + (int)match->offset.x, row = self->fovea.y + (int)match->offset.y;
    for (int y = tec_max(0, row - radius); y <= tec_min(row + radius, self->scores.height - 1); y++)
        for (int x = tec_max(0, column - radius); x <= tec_min(column + radius, self->scores.width - 1); x++)
            tec_map_row(&self->scores, y)[x] = -INFINITY;
}

/* The denominator of Eq. 4. With D1, a rival must be apart from the peak, and miss 1 by hardly more. */
static double count_matches(tec_matcher *self, const tec_match *match,
                            const tec_rodemann_settings *settings) {
    const double ratio = settings->rival_ratio;
    const double level = settings->peak_radius > 0 ? 1 - (1 - match->score) / ratio : ratio * match->score;
    erase_around(self, match, (int)round(settings->peak_radius * self->scale));
    int rivals = 0;
    for (int y = 0; y < self->scores.height; y++)
        rivals += TEC_KERNELS(tec_motor_kernels)
                      ->count_from(tec_map_row(&self->scores, y), self->scores.width,
                                   (float)(level - SCORE_ROUNDING));
    return 1 + rivals / (self->scale * self->scale);
}

/* There the scores may still be rising toward a place where no patch fits. */
static bool is_on_border(const tec_matcher *self, const tec_match *match) {
    const double x = self->fovea.x + match->offset.x, y = self->fovea.y + match->offset.y;
    return x == 0 || y == 0 || x == self->scores.width - 1 || y == self->scores.height - 1;
}

/* D4 */
static const char *find_doubt(tec_matcher *self, const tec_saccade *saccade, const tec_match *match,
                              double least_agreement) {
    const tec_image fovea = tec_window(&saccade->after[0], self->fovea);
    const tec_image fovea_again = tec_window(&saccade->after[1], self->fovea);
    if (tec_compare(&fovea, &fovea_again, TEC_ZNCC) < LEAST_TEXTURE)
        return "no texture";
    tec_overlap_load(&self->overlap, &saccade->before[1], &saccade->after[0]);
    if (tec_overlap_is_striped(&self->overlap))
        return "ambiguous";
    const double agreement = tec_overlap_agreement(&self->overlap, match->offset);
    if (agreement < least_agreement || is_on_border(self, match))
        return "no match";
    erase_around(self, match, self->fovea.width / 2);
    if (tec_overlap_agreement(&self->overlap, best_match(self).offset) > agreement - LEAST_LEAD)
        return "ambiguous";
    return match->offset.x == 0 && match->offset.y == 0 ? "no movement" : nullptr;
}

tec_status tec_matcher_find(tec_matcher *matcher, tec_correlator *correlator, const tec_saccade *saccade,
                            const tec_rodemann_settings *settings, tec_match *match, tec_error *err) {
    const tec_image fovea = tec_window(&saccade->after[0], matcher->fovea);
    if (tec_correlate(correlator, &matcher->scores, &saccade->before[1], &fovea, TEC_COSINE, err) != TEC_OK)
        return err->status;
    *match = best_match(matcher);
    match->count = count_matches(matcher, match, settings);
    if (settings->verify > 0) {
        match->doubt = find_doubt(matcher, saccade, match, settings->verify);
        match->count = fmin(match->count, VERIFIED_COUNT);
    }
    return TEC_OK;
}
