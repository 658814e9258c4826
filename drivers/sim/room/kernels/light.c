/* Each lane holds one place. */
#include "sim/room/kernels/light.h"

#include "kernels/vector.h"

#define DARK 0.01F /* A shadow this deep gets no deeper. */

typedef struct {
    vf x, y, z;
} points;

TEC_INLINE points spread(vec3 v) {
    return (points){vsplat((float)v.x), vsplat((float)v.y), vsplat((float)v.z)};
}
TEC_INLINE points vminus(points a, points b) {
    return (points){a.x - b.x, a.y - b.y, a.z - b.z};
}
/* a + k b */
TEC_INLINE points valong(points a, points b, vf k) {
    return (points){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
}
TEC_INLINE vf vdot(points a, points b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
TEC_INLINE points vapply(const mat3 *m, points v) {
    return (points){vdot(spread(m->x), v), vdot(spread(m->y), v), vdot(spread(m->z), v)};
}
TEC_INLINE vf vease(vf t) {
    t = vclamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}
TEC_INLINE vf vbetween(vf x, double low, double high, vf blur) {
    return vclamp(0.5F + (x - (float)low) / blur, 0, 1) - vclamp(0.5F + (x - (float)high) / blur, 0, 1);
}

TEC_INLINE points vseen_by(const part *box, points point) {
    return vapply(&box->axes, vminus(point, spread(box->center)));
}

/* From a point to the nearest one of a part's box, both in the part's axes. */
TEC_INLINE points vto_box(const part *box, points p) {
    const points half = spread(box->half);
    return vminus((points){vmin(vmax(p.x, -half.x), half.x), vmin(vmax(p.y, -half.y), half.y),
                           vmin(vmax(p.z, -half.z), half.z)},
                  p);
}

/* Whether the way from a to a + d comes within `half` of 0. */
TEC_INLINE vi enters(vf a, vf d, vf half) {
    return (vmin(a, a + d) < half - 1e-4F) & (vmax(a, a + d) > 1e-4F - half);
}

/* The share of a beam that a box stops, judged along one axis of the box: there the beam passes through
 * (x, y) along (dx, dy), and the box is a rectangle. */
TEC_INLINE vf stopped(vf x, vf y, vf dx, vf dy, vf half_x, vf half_y, vf beam) {
    const vf offset = vabs(x * dy - y * dx), reach = half_x * vabs(dy) + half_y * vabs(dx);
    const vf sharpness = 1 / (2 * beam * vsqrt(dx * dx + dy * dy) + 1e-9F);
    return vease(0.5F + (reach - offset) * sharpness) - vease(0.5F - (reach + offset) * sharpness);
}

/* The share of a source at point + toward that the boxes leave, where `facing` holds; elsewhere 0. */
static vf unshadowed(const blockers *near, int source, points point, points toward, double radius,
                     vi facing) {
    const vf widening = (float)radius / vsqrt(vdot(toward, toward));
    vf share = vkeep(facing, vsplat(1));
    for (int i = 0; i < near->counts[source] && vany(share > DARK); i++) {
        const part *box = near->parts[source][i];
        const points p = vseen_by(box, point), d = vapply(&box->axes, toward);
        const points half = spread(times(box->half, box->shape == TURNED ? 0.85 : 1));
        const vi behind = enters(p.x, d.x, half.x) & enters(p.y, d.y, half.y) & enters(p.z, d.z, half.z);
        if (!vany(behind))
            continue;
        const points gap = vto_box(box, p);
        const vf beam = 0.008F + widening * vsqrt(vdot(gap, gap));
        const vf shadow = vmin(stopped(p.x, p.y, d.x, d.y, half.x, half.y, beam),
                               vmin(stopped(p.y, p.z, d.y, d.z, half.y, half.z, beam),
                                    stopped(p.z, p.x, d.z, d.x, half.z, half.x, beam)));
        share *= 1 - vkeep(behind & (share > DARK), (float)box->density * shadow);
    }
    return share;
}

/* A box hides more of the surroundings the nearer and broader it is, and the higher it rises off the surface.
 */
static vf openness(const blockers *near, points point, points normal) {
    vf share = vsplat(1);
    for (int i = 0; i < near->counts[AMBIENT]; i++) {
        const part *box = near->parts[AMBIENT][i];
        const points p = vseen_by(box, point), gap = vto_box(box, p), n = vapply(&box->axes, normal);
        const vf rise =
            vmax(vdot((points){vabs(n.x), vabs(n.y), vabs(n.z)}, spread(box->half)) - vdot(n, p), (vf){});
        const vf distance = vsqrt(vdot(gap, gap)), closeness = 1 - distance * (float)(1 / AMBIENT_REACH);
        const vf overhead = vmax(vdot(n, gap), (vf){}) / (distance + 0.01F);
        const float area = (float)breadth_of(box);
        share *= 1 - (float)box->density * (0.45F + 0.5F * overhead) * vease(closeness) * area * rise /
                         ((area + 3 * distance * distance + 0.002F) * (rise + distance + 0.01F));
    }
    return 0.16F + 0.84F * share;
}

/* The share of the sun that the window lets through to a point. */
static vf through_window(const sunlight *sun, points point) {
    const points p = vseen_by(sun->wall, point), d = spread(apply(sun->wall->axes, sun->toward));
    const points crossing = valong(p, d, -p.z / d.z), half = spread(sun->wall->half);
    const extent hole = sun->wall->hole;
    const vf blur = 0.01F + vabs(p.z / d.z) * (float)(2 * SUN_RADIUS / SUN_DISTANCE);
    return vbetween(crossing.x + half.x, hole.left, hole.right, blur) *
           vbetween(crossing.y + half.y, hole.bottom, hole.top, blur);
}

static points light_on(const room *model, const blockers *near, points point, points normal) {
    const vec3 from_below = {0.47, 0.42, 0.36}, from_above = {0.44, 0.45, 0.48};
    const points ambient =
        valong(spread(from_below), spread(minus(from_above, from_below)), 0.5F + 0.5F * normal.y);
    points light = valong((points){}, ambient, openness(near, point, normal));
    for (int i = 0; i < model->lamp_count; i++) {
        const lamp *source = &model->lamps[i];
        const points toward = vminus(spread(source->position), point);
        const vf squared = vdot(toward, toward);
        const vf strength = vdot(normal, toward) /
                            (vsqrt(squared) * (squared + (float)(4 * source->radius * source->radius)));
        light = valong(light, spread(source->power),
                       strength * unshadowed(near, i, point, toward, source->radius, strength > 0));
    }
    const sunlight *sun = &model->sun;
    const vf strength = vdot(normal, spread(sun->toward)) * through_window(sun, point);
    const points toward = spread(times(sun->toward, SUN_DISTANCE));
    return valong(light, spread(sun->power),
                  strength * unshadowed(near, SUN, point, toward, SUN_RADIUS, strength > 0));
}

TEC_INLINE void set_lane(points *all, int lane, vec3 v) {
    all->x[lane] = (float)v.x;
    all->y[lane] = (float)v.y;
    all->z[lane] = (float)v.z;
}

static void shine(vec3 *light, const room *model, const blockers *near, const probe *probes, int count) {
    for (int first = 0; first < count; first += TEC_LANES) {
        points point = {}, normal = {};
        for (int lane = 0; lane < TEC_LANES; lane++) {
            const probe *place = &probes[tec_min(first + lane, count - 1)];
            set_lane(&point, lane, place->point);
            set_lane(&normal, lane, place->normal);
        }
        const points found = light_on(model, near, point, normal);
        for (int lane = 0; lane < tec_min(TEC_LANES, count - first); lane++)
            light[first + lane] = xyz(found.x[lane], found.y[lane], found.z[lane]);
    }
}

TEC_DEFINE_KERNELS(room_light_kernels) = {shine};
