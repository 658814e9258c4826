/* Rodemann, Joublin and Goerick (2006): find where the new fovea lay in the old view, and teach that place
 * the move that was made. The equation numbers are the paper's; D1 to D4 are the departures in
 * docs/saccades.md. */
#include "image/pictures.h"
#include "kernels/motor.h"
#include "kernels/pairs.h"
#include "saccade/learner.h"
#include "saccade/motor_map.h"
#include "saccade/similarity.h"

#include <math.h>

enum { ERROR_HISTORY = 10 };
static const double PAPER_DIAGONAL = 432, SLOPE_RIDGE = 10;

typedef struct {
    tec_learner base;
    tec_rodemann_settings settings;
    double scale; /* Our px per px of the paper. */
    tec_box fovea;
    tec_map scores;
    tec_motor_map map;
    double errors[ERROR_HISTORY]; /* The latest, as shares of half the diagonal. */
    int next_error;
} rodemann;

typedef struct {
    int x, y;
    float score;
} peak;

static void configure(tec_learner *learner, const void *settings) {
    ((rodemann *)learner)->settings = *(const tec_rodemann_settings *)settings;
}

static void start(tec_learner *learner) {
    rodemann *self = (rodemann *)learner;
    const int width = learner->setup.width, height = learner->setup.height;
    self->scale = hypot(width, height) / PAPER_DIAGONAL;
    const int side =
        (int)tec_clamp(round(self->settings.patch * self->scale), 1, (tec_min(width, height) + 1) / 2);
    self->fovea = (tec_box){(width - side) / 2, (height - side) / 2, side, side};
    self->scores = tec_arena_map(&learner->arena, width - side + 1, height - side + 1);
    self->map = tec_motor_map_new(&learner->arena, width, height, learner->setup.seed);
    for (int i = 0; i < ERROR_HISTORY; i++)
        self->errors[i] = 1;
}

static tec_pose aim(const tec_learner *learner, tec_point point, tec_pose pose) {
    const rodemann *self = (const rodemann *)learner;
    const double margin = self->settings.slope ? (self->fovea.width - 1) / 2.0 : 0;
    const tec_pose move = tec_motor_map_read(&self->map, point, margin);
    return (tec_pose){pose.pan + move.pan, pose.tilt + move.tilt};
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

/* Section 3.4 */
static bool has_motion(const rodemann *self, const tec_image frames[2]) {
    const int changed = TEC_KERNELS(tec_pair_kernels)
                            ->count_changed(&frames[0], &frames[1], (float)self->settings.gate_level);
    return changed > self->settings.gate * frames->width * frames->height;
}

static peak find_peak(const tec_map *scores) {
    tec_point place = {0, 0};
    float score = scores->data[0];
    tec_map_peak(scores, &place, &score);
    return (peak){(int)place.x, (int)place.y, score};
}

/* The denominator of Eq. 4. With D1, only what is distinct from the peak and nearly as good counts against
 * it. */
static int count_matches(const rodemann *self, peak best) {
    const tec_motor_kernels *kernels = TEC_KERNELS(tec_motor_kernels);
    const double ratio = self->settings.rival_ratio;
    const float level =
        (float)(self->settings.peak_radius > 0 ? 1 - (1 - best.score) / ratio : ratio * best.score);
    const int radius = (int)round(self->settings.peak_radius * self->scale);
    const int left = tec_max(0, best.x - radius), right = tec_min(self->scores.width, best.x + radius + 1);
    int count = 1;
    for (int y = 0; y < self->scores.height; y++) {
        const float *row = tec_map_row(&self->scores, y);
        count += kernels->count_from(row, self->scores.width, level);
        if (y >= best.y - radius && y <= best.y + radius)
            count -= kernels->count_from(row + left, right - left, level);
    }
    return count;
}

/* Eq. 5, with D3. */
static double adaptation_width(const rodemann *self) {
    const tec_rodemann_settings *settings = &self->settings;
    double mean_error = 0;
    for (int i = 0; i < ERROR_HISTORY; i++)
        mean_error += self->errors[i] / ERROR_HISTORY;
    const double sigma =
        settings->sigma_max * self->base.setup.width * sigmoid(settings->s * (mean_error - settings->t));
    return fmax(sigma, fmax(settings->sigma_min * self->scale, 1e-3));
}

static bool is_reachable(const rodemann *self, const tec_saccade *saccade) {
    const tec_limits *limits = &self->base.setup.limits;
    const tec_pose goal = aim(&self->base, saccade->point, saccade->from);
    return goal.pan >= limits->min.pan && goal.pan <= limits->max.pan && goal.tilt >= limits->min.tilt &&
           goal.tilt <= limits->max.tilt;
}

static void adapt(rodemann *self, const tec_saccade *saccade, tec_point source, const tec_lesson *lesson) {
    const tec_point fovea = tec_fovea(&self->base), offset = {source.x - fovea.x, source.y - fovea.y};
    const tec_pose move = {saccade->to.pan - saccade->from.pan, saccade->to.tilt - saccade->from.tilt};
    if (saccade->has_point && is_reachable(self, saccade)) { /* A clipped saccade misses with any map. */
        self->errors[self->next_error] = lesson->error / (self->scale * PAPER_DIAGONAL / 2);
        self->next_error = (self->next_error + 1) % ERROR_HISTORY;
    }
    if (self->settings.slope)
        tec_motor_map_fit_slope(&self->map, offset, move, lesson->confidence, SLOPE_RIDGE * self->scale);
    tec_motor_map_pull(&self->map, source, move, self->settings.alpha * lesson->confidence,
                       adaptation_width(self));
}

static const char *doubt(const rodemann *self, const tec_saccade *saccade, peak best, int matches) {
    const tec_image patch = tec_window(&saccade->after[0], self->fovea);
    const tec_image window =
        tec_window(&saccade->before[1], (tec_box){best.x, best.y, patch.width, patch.height});
    if (tec_map_row(&self->scores, self->fovea.y)[self->fovea.x] > best.score - 1e-6)
        return "no movement";
    if (matches > 20)
        return "ambiguous";
    return tec_compare(&patch, &window, TEC_ZNCC) < 0.7 ? "no match" : NULL;
}

static tec_status observe(tec_learner *learner, const tec_saccade *saccade, bool learn, tec_lesson *lesson,
                          tec_error *err) {
    rodemann *self = (rodemann *)learner;
    if (saccade->from.pan == saccade->to.pan && saccade->from.tilt == saccade->to.tilt) {
        lesson->reason = "no movement";
        return TEC_OK;
    }
    const tec_image patch = tec_window(&saccade->after[0], self->fovea);
    if (tec_correlate(learner->correlator, &self->scores, &saccade->before[1], &patch, TEC_COSINE, err) !=
        TEC_OK)
        return err->status;
    const peak best = find_peak(&self->scores);
    const int matches = count_matches(self, best);
    const tec_point fovea = tec_fovea(learner);
    const tec_point source = {fovea.x + best.x - self->fovea.x, fovea.y + best.y - self->fovea.y};
    if (self->settings.verify)
        lesson->reason = doubt(self, saccade, best, matches);
    if (!lesson->reason) {
        lesson->confidence = sigmoid(self->settings.c_s * (best.score - self->settings.c_t)) / matches;
        if (saccade->has_point)
            lesson->error = hypot(source.x - saccade->point.x, source.y - saccade->point.y);
    }
    if (has_motion(self, saccade->before) || has_motion(self, saccade->after))
        lesson->reason = "motion";
    if (!lesson->reason && !learn)
        lesson->reason = "frozen";
    lesson->learned = !lesson->reason;
    if (lesson->learned)
        adapt(self, saccade, source, lesson);
    return TEC_OK;
}

const tec_learner_kind tec_rodemann = {
    .size = sizeof(rodemann), .configure = configure, .start = start, .aim = aim, .observe = observe};
