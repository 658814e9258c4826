/* Finds the few parts that can darken a card. */
#include "sim/room/kernels/light.h"

#include <string.h>

/* From a sphere to a source of light. */
typedef struct {
    vec3 direction;
    double length, radius, source_radius;
} beam;

static beam beam_to(vec3 way, double radius, double source_radius) {
    return (beam){unit(way), length(way), radius, source_radius};
}

/* Whether a box, `size` in radius and at `offset` from the sphere, may reach into a beam, and be large enough
 * there to matter. */
static inline bool may_block(const part *box, vec3 offset, double size, const beam *light) {
    const double run = tec_clamp(dot(offset, light->direction), 0, light->length);
    const double width = light->radius + run / light->length * (light->source_radius - light->radius);
    const vec3 aside = along(offset, light->direction, -run);
    if (dot(aside, aside) >= (width + size) * (width + size))
        return false;
    const double blur =
        light->source_radius * larger(0, length(offset) - size - light->radius) / light->length;
    return breadth_of(box) > 0.3 * blur * blur;
}

static bool is_within(const part *box, vec3 offset, double distance) {
    const vec3 p = apply(box->axes, offset);
    const vec3 gap = {larger(0, fabs(p.x) - box->half.x), larger(0, fabs(p.y) - box->half.y),
                      larger(0, fabs(p.z) - box->half.z)};
    return dot(gap, gap) < distance * distance;
}

static void note(blockers *found, int source, const part *box) {
    if (found->counts[source] < MAX_BLOCKERS)
        found->parts[source][found->counts[source]++] = box;
}

void room_find_blockers(blockers *found, const room *model, const part *lit, vec3 center, double radius) {
    memset(found->counts, 0, sizeof found->counts);
    beam to_lamps[MAX_LAMPS] = {};
    for (int i = 0; i < model->lamp_count; i++)
        to_lamps[i] = beam_to(minus(model->lamps[i].position, center), radius, model->lamps[i].radius);
    const beam to_sun = beam_to(times(model->sun.toward, SUN_DISTANCE), radius, radius);
    for (const part *box = model->parts; box < model->parts + model->count; box++) {
        if (box == lit || box->density == 0)
            continue;
        const vec3 offset = minus(box->center, center);
        const double size = length(box->half);
        if (is_within(box, offset, radius + smaller(AMBIENT_REACH, 3 * size)))
            note(found, AMBIENT, box);
        for (int i = 0; i < model->lamp_count; i++)
            if (may_block(box, offset, size, &to_lamps[i]))
                note(found, i, box);
        if (box != model->sun.wall && may_block(box, offset, size, &to_sun))
            note(found, SUN, box);
    }
}
