/* The kinds of field that learners store. */
#include "saccade/learner.h"

void tec_learner_archive(tec_learner *learner, tec_archive *archive) {
    if (learner->kind->archive)
        learner->kind->archive(learner, archive);
}

void tec_archive_number(tec_archive *archive, const char *name, double *value, double low, double high) {
    archive->field(archive, name, -1);
    *value = archive->number(archive, *value, low, high, false);
}

void tec_archive_integer(tec_archive *archive, const char *name, int32_t *value, int32_t low, int32_t high) {
    archive->field(archive, name, -1);
    *value = (int32_t)archive->number(archive, *value, low, high, true);
}

void tec_archive_list(tec_archive *archive, const char *name, double *values, int count, double low,
                      double high) {
    archive->field(archive, name, count);
    for (int i = 0; i < count; i++)
        values[i] = archive->number(archive, values[i], low, high, false);
}

void tec_archive_pose(tec_archive *archive, const char *name, tec_pose *pose, double limit) {
    archive->field(archive, name, 2);
    tec_archive_item(archive, &pose->pan, limit);
    tec_archive_item(archive, &pose->tilt, limit);
}
