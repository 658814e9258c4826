/* The room's light, against plain arithmetic in double precision. */
#include "check.h"
#include "sim/room/kernels/light.h"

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

static double through_window(const sunlight *sun, vec3 point) {
    const vec3 p = seen_by(sun->wall, point), d = apply(sun->wall->axes, sun->toward);
    const vec3 crossing = plus(along(p, d, -p.z / d.z), sun->wall->half);
    const extent hole = sun->wall->hole;
    const double blur = 0.01 + 2 * fabs(p.z / d.z) * SUN_RADIUS / SUN_DISTANCE;
    return between(crossing.x, hole.left, hole.right, blur) *
           between(crossing.y, hole.bottom, hole.top, blur);
}

static vec3 light_on(const room *model, const blockers *near, vec3 point, vec3 normal) {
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

static vec3 random_point(tec_random *random, double low, double high) {
    const double x = tec_random_uniform(random, low, high), y = tec_random_uniform(random, low, high);
    return xyz(x, y, tec_random_uniform(random, low, high));
}

/* Boxes and two lamps in a cube of 2 m, and a wall with a window beside it. */
static void furnish(room *model, blockers *all, tec_random *random) {
    enum { BOXES = 12 };
    for (int i = 0; i < BOXES; i++) {
        part *box = &model->parts[i];
        *box = (part){.shape = i % 3, .axes = sim_random_axes(random), .density = i % 2 ? 1 : 0.6};
        box->center = random_point(random, -1, 1);
        box->half = random_point(random, 0.02, 0.3);
        for (int source = 0; source < SOURCES; source++)
            all->parts[source][all->counts[source]++] = box;
    }
    model->parts[BOXES] =
        (part){.axes = IDENTITY, .center = {0, 0, 1.5}, .half = {2, 2, 0}, .hole = {1.5, 3, 1.8, 3.2}};
    model->sun = (sunlight){unit(xyz(0.2, 0.3, 1)), {2, 1.7, 1}, &model->parts[BOXES]};
    model->lamps[0] = (lamp){random_point(random, -1, 1), {1, 0.8, 0.6}, 0.1};
    model->lamps[1] = (lamp){random_point(random, -1, 1), {0.5, 1, 2}, 0.6};
    model->lamp_count = 2;
}

CHECK(room_light_falls_as_worked_out_one_place_at_a_time) {
    enum { MOST = 40 };
    room *model = tec_arena_alloc(arena, 1, sizeof *model);
    for (int count = 0; count <= MOST; count++) {
        blockers all = {};
        furnish(model, &all, random);
        probe probes[MOST];
        for (int i = 0; i < count; i++) {
            probes[i].point = random_point(random, -1, 1);
            probes[i].normal = sim_random_axes(random).z;
        }
        vec3 *light = tec_arena_alloc(arena, count, sizeof *light);
        TEC_KERNELS(room_light_kernels)->shine(light, model, &all, probes, count);
        for (int i = 0; i < count; i++)
            EXPECT_NEAR(length(minus(light[i], light_on(model, &all, probes[i].point, probes[i].normal))), 0,
                        1e-3);
    }
}
