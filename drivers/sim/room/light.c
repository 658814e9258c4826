/* Lamps, sun and ambient light, with soft shadows worked out from the box around each part. */
#include "sim/room/room.h"

#define AMBIENT_REACH 0.7 /* m */
#define SUN_DISTANCE 12   /* The sun is a lamp this far away, */
#define SUN_RADIUS 0.2    /* and this large. */

/* From a point to the nearest one of a part's box, both in the part's axes. */
static inline vec3 to_box(const part *box, vec3 point) {
    return minus(xyz(tec_clamp(point.x, -box->half.x, box->half.x),
                     tec_clamp(point.y, -box->half.y, box->half.y),
                     tec_clamp(point.z, -box->half.z, box->half.z)),
                 point);
}

static inline vec3 seen_by(const part *box, vec3 point) {
    return apply(box->axes, minus(point, box->center));
}

static bool both_beyond(double a, double b, double half) {
    return smaller(a, b) >= half - 1e-4 || larger(a, b) <= 1e-4 - half;
}

/* The share of a beam that a box stops, judged along one axis of the box: there the beam passes through (x,
 * y) along (dx, dy), and the box is a rectangle. */
static inline double stopped(double x, double y, double dx, double dy, double half_x, double half_y,
                             double beam) {
    const double offset = fabs(x * dy - y * dx), reach = half_x * fabs(dy) + half_y * fabs(dx);
    const double blur = 2 * beam * norm(dx, dy) + 1e-9;
    return ease(0.5 + (reach - offset) / blur) - ease(0.5 - (reach + offset) / blur);
}

static double shadow_of(const part *box, vec3 point, vec3 source, double radius) {
    const vec3 p = seen_by(box, point), s = seen_by(box, source);
    const vec3 half = times(box->half, box->shape == TURNED ? 0.85 : 1);
    if (both_beyond(p.x, s.x, half.x) || both_beyond(p.y, s.y, half.y) || both_beyond(p.z, s.z, half.z))
        return 0;
    const vec3 d = minus(s, p);
    const double beam = 0.008 + radius * length(to_box(box, p)) / length(d);
    return box->density * smaller(stopped(p.x, p.y, d.x, d.y, half.x, half.y, beam),
                                  smaller(stopped(p.y, p.z, d.y, d.z, half.y, half.z, beam),
                                          stopped(p.z, p.x, d.z, d.x, half.z, half.x, beam)));
}

static double unshadowed(const blockers *near, int source, vec3 point, vec3 position, double radius) {
    double share = 1;
    for (int i = 0; i < near->counts[source] && share > 0.01; i++)
        share *= 1 - shadow_of(near->parts[source][i], point, position, radius);
    return share;
}

/* A box hides more of the surroundings the nearer and broader it is, and the higher it rises off the surface.
 */
static double openness(const blockers *near, vec3 point, vec3 normal) {
    double share = 1;
    for (int i = 0; i < near->counts[AMBIENT]; i++) {
        const part *box = near->parts[AMBIENT][i];
        const vec3 p = seen_by(box, point), gap = to_box(box, p), half = box->half;
        if (dot(gap, gap) >= AMBIENT_REACH * AMBIENT_REACH)
            continue;
        const vec3 n = apply(box->axes, normal);
        const double rise = fabs(n.x) * half.x + fabs(n.y) * half.y + fabs(n.z) * half.z - dot(n, p);
        const double distance = length(gap), area = half.x * half.y + half.y * half.z + half.z * half.x;
        const double closeness = 1 - distance / AMBIENT_REACH,
                     overhead = larger(0, dot(n, gap)) / (distance + 0.01);
        if (rise > 0)
            share *= 1 - box->density * (0.45 + 0.5 * overhead) * ease(closeness) * area /
                             (area + 3 * distance * distance + 0.002) * rise / (rise + distance + 0.01);
    }
    return 0.16 + 0.84 * share;
}

/* The share of the sun that the window lets through to a point. */
static double through_window(const sunlight *sun, vec3 point) {
    const vec3 p = seen_by(sun->wall, point), d = apply(sun->wall->axes, sun->toward);
    const vec3 crossing = plus(along(p, d, -p.z / d.z), sun->wall->half);
    const extent hole = sun->wall->hole;
    const double blur = 0.01 + 2 * fabs(p.z / d.z) * SUN_RADIUS / SUN_DISTANCE;
    return between(crossing.x, hole.left, hole.right, blur) *
           between(crossing.y, hole.bottom, hole.top, blur);
}

vec3 room_light(const room *model, const blockers *near, vec3 point, vec3 normal) {
    const vec3 from_below = {0.47, 0.42, 0.36}, from_above = {0.44, 0.45, 0.48};
    vec3 light = times(mix(from_below, from_above, 0.5 + 0.5 * normal.y), openness(near, point, normal));
    for (int i = 0; i < model->lamp_count; i++) {
        const lamp *source = &model->lamps[i];
        const vec3 toward = minus(source->position, point);
        const double squared = dot(toward, toward);
        const double strength =
            dot(normal, toward) / sqrt(squared) / (squared + 4 * source->radius * source->radius);
        if (strength > 0)
            light = along(light, source->power,
                          strength * unshadowed(near, i, point, source->position, source->radius));
    }
    const sunlight *sun = &model->sun;
    const double strength = dot(normal, sun->toward) * through_window(sun, point);
    if (strength > 0)
        light = along(light, sun->power,
                      strength *
                          unshadowed(near, SUN, point, along(point, sun->toward, SUN_DISTANCE), SUN_RADIUS));
    return light;
}

static void note(blockers *found, int source, const part *box) {
    if (found->counts[source] < MAX_BLOCKERS)
        found->parts[source][found->counts[source]++] = box;
}

/* Whether a box may reach into the beam from a sphere to a source, and be large enough there to matter. */
static bool may_block(const part *box, vec3 center, double radius, vec3 source, double source_radius) {
    const vec3 beam = minus(source, center), half = box->half;
    const double t = tec_clamp(dot(minus(box->center, center), beam) / dot(beam, beam), 0, 1);
    const double width = radius + t * (source_radius - radius);
    const double gap = larger(0, length(minus(box->center, center)) - length(half) - radius);
    const double blur = source_radius * gap / length(beam);
    return length(minus(box->center, along(center, beam, t))) < width + length(half) &&
           half.x * half.y + half.y * half.z + half.z * half.x > 0.3 * blur * blur;
}

void room_find_blockers(blockers *found, const room *model, const part *lit, vec3 center, double radius) {
    *found = (blockers){};
    for (const part *box = model->parts; box < model->parts + model->count; box++) {
        if (box == lit || box->density == 0)
            continue;
        if (length(to_box(box, seen_by(box, center))) <
            radius + smaller(AMBIENT_REACH, 3 * length(box->half)))
            note(found, AMBIENT, box);
        for (int i = 0; i < model->lamp_count; i++)
            if (may_block(box, center, radius, model->lamps[i].position, model->lamps[i].radius))
                note(found, i, box);
        if (box != model->sun.wall &&
            may_block(box, center, radius, along(center, model->sun.toward, SUN_DISTANCE), radius))
            note(found, SUN, box);
    }
}
