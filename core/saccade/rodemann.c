/* Rodemann, Joublin and Goerick (2006): find where the new fovea lay in the old view, and teach that place
 * the move that was made. The equations are the paper's; D1 to D4 are the departures in docs/saccades.md. */
#include "kernels/pairs.h"
#include "saccade/learner.h"
#include "saccade/matcher.h"
#include "saccade/motor_map.h"

#include <math.h>

enum { ERROR_HISTORY = 10 };
static constexpr double SLOPE_RIDGE = 10; /* Px */
static constexpr double NARROWEST = 1e-3; /* Px. Eq. 5 can underflow. */
static constexpr double LARGEST = 1e18;   /* Of any stored number. */

typedef struct {
    tec_learner base;
    tec_rodemann_settings settings;
    tec_matcher matcher;
    tec_motor_map map;
    double errors[ERROR_HISTORY]; /* The latest, as shares of half the diagonal. */
    int next_error;
} rodemann;

static void configure(tec_learner *learner, const void *settings) {
    ((rodemann *)learner)->settings = *(const tec_rodemann_settings *)settings;
}

static void start(tec_learner *learner) {
    rodemann *self = (rodemann *)learner;
    const tec_learner_setup *setup = &learner->setup;
    self->matcher = tec_matcher_new(&learner->arena, setup->width, setup->height, self->settings.patch);
    self->map = tec_motor_map_new(&learner->arena, setup->width, setup->height, setup->seed);
    for (int i = 0; i < ERROR_HISTORY; i++)
        self->errors[i] = 1;
}

static tec_pose aim(const tec_learner *learner, tec_point point, tec_pose pose) {
    const rodemann *self = (const rodemann *)learner;
    const double margin = self->settings.slope ? (self->matcher.fovea.width - 1) / 2.0 : 0;
    const tec_pose move = tec_motor_map_read(&self->map, point, margin);
    return (tec_pose){pose.pan + move.pan, pose.tilt + move.tilt};
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

/* Section 3.4 */
static bool has_motion(const tec_rodemann_settings *settings, const tec_image frames[2]) {
    const int changed =
        TEC_KERNELS(tec_pair_kernels)->count_changed(&frames[0], &frames[1], (float)settings->gate_level);
    return changed > settings->gate * frames->width * frames->height;
}

/* Eq. 3 and 4 */
static double confidence(const tec_rodemann_settings *settings, const tec_match *match) {
    return sigmoid(settings->c_s * (match->score - settings->c_t)) / match->count;
}

/* Eq. 5, with D3 */
static double adaptation_width(const rodemann *self) {
    const tec_rodemann_settings *settings = &self->settings;
    double mean_error = 0;
    for (int i = 0; i < ERROR_HISTORY; i++)
        mean_error += self->errors[i] / ERROR_HISTORY;
    const double widest = settings->sigma_max * self->base.setup.width;
    return fmax(widest * sigmoid(settings->s * (mean_error - settings->t)),
                fmax(settings->sigma_min * self->matcher.scale, NARROWEST));
}

/* A saccade that the limits cut short misses with any map, so its error says nothing about this one. */
static void remember_error(rodemann *self, const tec_saccade *saccade, double error) {
    const tec_learner_setup *setup = &self->base.setup;
    const tec_pose goal = aim(&self->base, saccade->point, saccade->from);
    if (goal.pan < setup->limits.min.pan || goal.pan > setup->limits.max.pan ||
        goal.tilt < setup->limits.min.tilt || goal.tilt > setup->limits.max.tilt)
        return;
    self->errors[self->next_error] = error / (hypot(setup->width, setup->height) / 2);
    self->next_error = (self->next_error + 1) % ERROR_HISTORY;
}

static tec_point source_of(const rodemann *self, const tec_match *match) {
    const tec_point fovea = tec_fovea(&self->base);
    return (tec_point){fovea.x + match->offset.x, fovea.y + match->offset.y};
}

/* Eq. 2, with D2 */
static void adapt(rodemann *self, const tec_saccade *saccade, const tec_match *match,
                  const tec_lesson *lesson) {
    const tec_pose move = {saccade->to.pan - saccade->from.pan, saccade->to.tilt - saccade->from.tilt};
    if (saccade->has_point)
        remember_error(self, saccade, lesson->error);
    if (self->settings.slope)
        tec_motor_map_fit_slope(&self->map, match->offset, move, lesson->confidence,
                                SLOPE_RIDGE * self->matcher.scale);
    tec_motor_map_pull(&self->map, source_of(self, match), move, self->settings.alpha * lesson->confidence,
                       adaptation_width(self));
}

static tec_status observe(tec_learner *learner, const tec_saccade *saccade, bool learn, tec_lesson *lesson,
                          tec_error *err) {
    rodemann *self = (rodemann *)learner;
    const tec_rodemann_settings *settings = &self->settings;
    tec_match match = {.doubt = "no movement"};
    const bool moved = saccade->from.pan != saccade->to.pan || saccade->from.tilt != saccade->to.tilt;
    if (moved &&
        tec_matcher_find(&self->matcher, learner->correlator, saccade, settings, &match, err) != TEC_OK)
        return err->status;
    if (!match.doubt) {
        const tec_point source = source_of(self, &match);
        lesson->confidence = confidence(settings, &match);
        if (saccade->has_point)
            lesson->error = hypot(source.x - saccade->point.x, source.y - saccade->point.y);
    }
    if (moved && (has_motion(settings, saccade->before) || has_motion(settings, saccade->after)))
        lesson->reason = "motion";
    else if (match.doubt)
        lesson->reason = match.doubt;
    else if (!learn)
        lesson->reason = "frozen";
    else
        adapt(self, saccade, &match, lesson);
    lesson->learned = !lesson->reason;
    return TEC_OK;
}

static void archive_map(tec_archive *archive, const char *name, const tec_map *map) {
    archive->field(archive, name, (int64_t)map->width * map->height);
    for (int y = 0; y < map->height; y++)
        for (float *move = tec_map_row(map, y); move < tec_map_row(map, y) + map->width; move++)
            *move = (float)archive->number(archive, *move, -LARGEST, LARGEST, false);
}

static void archive(tec_learner *learner, tec_archive *archive) {
    rodemann *self = (rodemann *)learner;
    tec_motor_map *map = &self->map;
    archive_map(archive, "pan", &map->pan);
    archive_map(archive, "tilt", &map->tilt);
    tec_archive_pose(archive, "per_x", &map->per_x, LARGEST);
    tec_archive_pose(archive, "per_y", &map->per_y, LARGEST);
    tec_archive_number(archive, "sum_xx", &map->xx, 0, LARGEST);
    tec_archive_number(archive, "sum_yy", &map->yy, 0, LARGEST);
    const double correlated = sqrt(map->xx * map->yy) * (1 + 1e-12);
    tec_archive_number(archive, "sum_xy", &map->xy, -correlated, correlated);
    tec_archive_pose(archive, "sum_x_move", &map->x_move, LARGEST);
    tec_archive_pose(archive, "sum_y_move", &map->y_move, LARGEST);
    tec_archive_list(archive, "errors", self->errors, ERROR_HISTORY, 0, LARGEST);
    tec_archive_integer(archive, "next_error", &self->next_error, 0, ERROR_HISTORY - 1);
}

const tec_learner_kind tec_rodemann = {.size = sizeof(rodemann),
                                       .configure = configure,
                                       .start = start,
                                       .aim = aim,
                                       .observe = observe,
                                       .archive = archive};
