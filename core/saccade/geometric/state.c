/* The geometric learner's stored form. docs/calibration.md says what each field means. */
#include "saccade/geometric/geometric.h"

#include <stdio.h>

/* Degrees, units, and anything else. */
static constexpr double FARTHEST_POSE = 1e9;
static constexpr double FARTHEST_POINT = 1e5;
static constexpr double LARGEST = 1e30;

typedef struct {
    char text[48];
} field_name;

static field_name name_of(const char *owner, const char *part) {
    field_name name;
    snprintf(name.text, sizeof name.text, "%s_%s", owner, part);
    return name;
}

static void archive_point(tec_archive *archive, tec_point *point) {
    tec_archive_item(archive, &point->x, FARTHEST_POINT);
    tec_archive_item(archive, &point->y, FARTHEST_POINT);
}

static void archive_stance(tec_archive *archive, geo_stance *stance) {
    tec_archive_item(archive, &stance->pose.pan, FARTHEST_POSE);
    tec_archive_item(archive, &stance->pose.tilt, FARTHEST_POSE);
    tec_archive_item(archive, &stance->move.pan, 2 * FARTHEST_POSE);
    tec_archive_item(archive, &stance->move.tilt, 2 * FARTHEST_POSE);
    tec_archive_item(archive, &stance->side.pan, 1);
    tec_archive_item(archive, &stance->side.tilt, 1);
}

static void archive_model(tec_archive *archive, const char *owner, geo_model *model) {
    tec_archive_integer(archive, name_of(owner, "mirrored").text, &model->mirrored, 0, 1);
    for (int i = 0; i < GEO_GRID; i++) {
        const geo_prior *prior = geo_prior_of(i);
        tec_archive_number(archive, name_of(owner, prior->name).text, &model->values[i], prior->low,
                           prior->high);
    }
    const geo_prior *grid = geo_prior_of(GEO_GRID);
    tec_archive_list(archive, name_of(owner, grid->name).text, model->values + GEO_GRID, 2 * GEO_NODES,
                     grid->low, grid->high);
}

static void archive_match(tec_archive *archive, geo_match *match) {
    geo_tensor *spread = &match->spread;
    archive_point(archive, &match->from);
    archive_point(archive, &match->to);
    spread->xx = archive->number(archive, spread->xx, 0, 100, false);
    spread->yy = archive->number(archive, spread->yy, 0, 100, false);
    tec_archive_item(archive, &spread->xy, sqrt(spread->xx * spread->yy) + 1e-9);
}

static void archive_records(tec_archive *archive, const char *owner, geo_estimate *estimate) {
    tec_archive_integer(archive, name_of(owner, "kept").text, &estimate->count, 0, GEO_YOUTH);
    geo_record *const end = estimate->records + estimate->count;
    int64_t matches = 0;
    archive->field(archive, name_of(owner, "saccades").text, 13 * (int64_t)estimate->count);
    for (geo_record *record = estimate->records; record < end; record++) {
        archive_stance(archive, &record->from);
        archive_stance(archive, &record->to);

        record->count = (int32_t)archive->number(archive, record->count, 1, GEO_MAX_MATCHES, true);
        matches += record->count;
    }
    archive->field(archive, name_of(owner, "matches").text, 7 * matches);
    for (geo_record *record = estimate->records; record < end; record++)
        for (int i = 0; i < record->count; i++)
            archive_match(archive, &record->matches[i]);
}

static void archive_memory(tec_archive *archive, const char *owner, geo_cost *memory) {
    archive->field(archive, name_of(owner, "memory").text, (GEO_CONSTANT + 1) * (GEO_CONSTANT + 2) / 2);
    for (int i = 0; i <= GEO_CONSTANT; i++)
        for (int j = 0; j <= i; j++)
            tec_archive_item(archive, &memory->rows[i][j], LARGEST);
}

static void archive_estimate(tec_archive *archive, const char *owner, geo_estimate *estimate, int oldest) {
    tec_archive_integer(archive, name_of(owner, "age").text, &estimate->age, 0, oldest);
    archive_records(archive, owner, estimate);
    if (geo_has_model(estimate))
        archive_model(archive, owner, &estimate->model);
    if (estimate->age >= GEO_YOUTH)
        archive_memory(archive, owner, &estimate->memory);
}

static void archive_jury(tec_archive *archive, geo_jury *jury) {
    archive_estimate(archive, "model", &jury->trusted, GEO_OLDEST);
    archive_estimate(archive, "scout", &jury->scout, GEO_OLDEST);
    archive_estimate(archive, "challenger", &jury->challenger, GEO_YOUTH - 1);
    tec_archive_number(archive, "lead", &jury->lead, 0, 100);
    tec_archive_number(archive, "evidence", &jury->evidence, 0, 100);
    tec_archive_integer(archive, "calm", &jury->calm, 0, 100);
    archive->field(archive, "last_miss", 2);
    archive_point(archive, &jury->last_miss);
    tec_archive_integer(archive, "miss_count", &jury->miss_count, 0, GEO_HISTORY);
    tec_archive_list(archive, "misses", jury->misses, jury->miss_count, 0, 100);
}

void geo_archive(tec_learner *learner, tec_archive *archive) {
    geo_learner *self = (geo_learner *)learner;
    archive_jury(archive, &self->jury);
    archive->field(archive, "stance", 6);
    archive_stance(archive, &self->stance);
    tec_archive_number(archive, "probe_heading", &self->probe.heading, -4, 4);
    tec_archive_number(archive, "probe_size", &self->probe.size, 0.01, 100);
    tec_archive_integer(archive, "probe_failures", &self->probe.failures, 0, GEO_RETRIES - 1);
    tec_archive_integer(archive, "probe_blanks", &self->probe.blanks, 0, 2);
}
