/* Paints a card's picture. Patterns and edges are worked out at every texel; light, which is dear and changes
 * slowly, on a coarser grid. */
#include "sim/room/kernels/light.h"

#define FILTER 1.15 /* The width over which a texel averages, in texels. */
enum {
    FLAT_GRID = 6,
    ROUND_GRID = 2,
    BLOCK = 31 /* cells, between whole vectors of nodes */,
    MAX_STEPS = 64
};

/* What a ray finds. If it misses, that is the nearest point of the surface. */
typedef struct {
    vec3 point, normal;
    spot at;
    double coverage;
    double miss; /* In texels. */
} sample;

/* A face reaches a little past its edges, so that nothing shows through where it meets the next. */
static double covered(double x, double size, double blur) {
    const double lap = 0.25 * smaller(blur, size);
    return between(x, -lap, size + lap, blur);
}

[[gnu::always_inline]] static inline sample meet_face(const subject *shown, vec3 d) {
    const face *side = &shown->face;
    const vec3 eye = shown->eye, right = shown->to_ray.x, down = shown->to_ray.y;
    const double slope = 1 / smaller(d.z, -1e-4), t = -eye.z * slope, x = d.x * slope, y = d.y * slope;
    const double u = eye.x + t * d.x, v = eye.y + t * d.y;
    const double du = FILTER * t * norm(right.x - x * right.z, down.x - x * down.z);
    const double dv = FILTER * t * norm(right.y - y * right.z, down.y - y * down.z);

    const extent piece = shown->piece, hole = shown->part->hole;
    sample found = {.normal = side->axes.z};
    found.at = (spot){tec_clamp(u, 0, side->width),
                      tec_clamp(v, 0, side->height),
                      du,
                      dv,
                      side->width,
                      side->height,
                      side->level};
    found.point = plus(side->corner, unapply(side->axes, xyz(found.at.u, found.at.v, 0.002)));
    found.miss =
        larger(larger(piece.left - u, u - piece.right) / du, larger(piece.bottom - v, v - piece.top) / dv);
    if (found.miss < 2) /* Pieces overlap too. */
        found.coverage = covered(u, side->width, du) * covered(v, side->height, dv);
    if (hole.right > 0)
        found.coverage *= 1 - between(u, hole.left, hole.right, du) * between(v, hole.bottom, hole.top, dv);
    return found;
}

/* A rounded part is all that lies within its rounding of a core. This is the way from that core to p. */
static vec3 from_core(const part *solid, vec3 p) {
    if (solid->shape == ROUNDED) {
        const vec3 core = minus(solid->half, xyz(solid->rounding, solid->rounding, solid->rounding));
        return minus(p, xyz(tec_clamp(p.x, -core.x, core.x), tec_clamp(p.y, -core.y, core.y),
                            tec_clamp(p.z, -core.z, core.z)));
    }
    const double radius = norm(p.x, p.z) + 1e-12;
    double least = INFINITY, outward = 0, upward = 0;
    for (const contour *a = solid->outline; a + 1 < solid->outline + solid->contours; a++) {
        const double run = a[1].radius - a->radius, rise = a[1].height - a->height;
        const double x = radius - a->radius, y = p.y - a->height;
        const double t = tec_clamp((x * run + y * rise) / (run * run + rise * rise), 0, 1);
        const double dx = x - t * run, dy = y - t * rise;
        if (dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            outward = dx;
            upward = dy;
        }
    }
    return xyz(outward * p.x / radius, upward, outward * p.z / radius);
}

/* Turned parts are wrapped in their pattern; rounded boxes take it from the side that faces most that way. */
static spot spot_on(const part *solid, vec3 p, vec3 normal, double blur) {
    const vec3 size = times(solid->half, 2), from_corner = plus(p, solid->half);
    if (solid->shape == TURNED)
        return (spot){(atan2(p.x, -p.z) + TEC_PI) * solid->half.x,
                      from_corner.y,
                      blur,
                      blur,
                      TEC_PI * size.x,
                      size.y,
                      false};
    if (fabs(normal.y) > larger(fabs(normal.x), fabs(normal.z)))
        return (spot){from_corner.x, from_corner.z, blur, 2 * blur, size.x, size.z, false};
    if (fabs(normal.x) > fabs(normal.z))
        return (spot){from_corner.z, from_corner.y, 2 * blur, blur, size.z, size.y, false};
    return (spot){from_corner.x, from_corner.y, blur, blur, size.x, size.y, false};
}

/* Steps along the ray by the distance to the surface, and keeps the closest approach. */
static sample meet_solid(const subject *shown, vec3 ray) {
    const part *solid = shown->part;
    const vec3 eye = shown->eye, d = unit(ray);
    const double middle = -dot(eye, d), blur = FILTER * middle / shown->room->density;
    const double radius = larger(solid->rounding - blur / 2, 0), end = middle + shown->radius;
    double least = INFINITY, closest = middle, t = middle - shown->radius;
    for (int step = 0; step < MAX_STEPS && t < end && least > 0.15 * blur; step++) {
        const double distance = length(from_core(solid, along(eye, d, t))) - radius;
        if (distance < least) {
            least = distance;
            closest = t;
        }
        t += distance;
    }
    sample found = {.miss = least / blur};
    if (found.miss > 2 * ROUND_GRID)
        return found;
    const vec3 p = along(eye, d, closest), normal = unit(along(from_core(solid, p), d, -0.1 * blur));
    found.point = plus(solid->center, unapply(solid->axes, along(p, normal, -least)));
    found.normal = unapply(solid->axes, normal);
    found.at = spot_on(solid, p, normal, blur);
    found.coverage = tec_clamp(1.15 - found.miss, 0, 1) * smaller(1, 2 * solid->rounding / blur);
    return found;
}

[[gnu::always_inline]] static inline sample meet(const subject *shown, int x, int y) {
    const vec3 ray = unapply(shown->to_ray, xyz(x, y, 1));
    return shown->part->shape == BOX ? meet_face(shown, ray) : meet_solid(shown, ray);
}

/* A point of the light's grid. */
typedef struct {
    vec3 gain; /* What the colors of the display are multiplied by: the root of the light. */
    bool near;
} node;

static void light_row(node *nodes, int count, const subject *shown, const blockers *near, int left, int y,
                      int grid) {
    const double glow = shown->part->look.glow;
    probe probes[BLOCK + 1];
    node *lit[BLOCK + 1];
    int found = 0;
    for (int i = 0; i < count; i++) {
        const sample met = meet(shown, left + i * grid, y);
        nodes[i] = (node){{1, 1, 1}, met.miss < grid + 2};
        if (met.miss <= 2 * grid && glow < 1) {
            probes[found] = (probe){met.point, met.normal};
            lit[found++] = &nodes[i];
        }
    }
    vec3 light[BLOCK + 1];
    TEC_KERNELS(room_light_kernels)->shine(light, shown->room, near, probes, found);
    for (int i = 0; i < found; i++) {
        const vec3 total = mix(light[i], xyz(1, 1, 1), glow);
        lit[i]->gain = xyz(sqrt(total.x), sqrt(total.y), sqrt(total.z));
    }
}

/* Bright light fades to white instead of clipping. */
static double shoulder(double level) {
    const double excess = level - 0.8;
    return excess > 0 ? 0.8 + excess / sqrt(1 + 22 * excess * excess) : level;
}

static uint32_t paint_texel(const subject *shown, int x, int y, vec3 gain) {
    const sample found = meet(shown, x, y);
    if (found.coverage <= 0)
        return 0;
    const material *look = &shown->part->look;
    const tint surface = look->draw(look, &found.at);
    double highlight = 0;
    if (look->gloss > 0) {
        const vec3 halfway = unit(minus(shown->room->sun.toward, unit(found.point)));
        highlight = look->gloss * ease((dot(found.normal, halfway) - 0.93) / 0.08);
    }
    const vec3 color = {shoulder(surface.color.x * gain.x + highlight),
                        shoulder(surface.color.y * gain.y + highlight),
                        shoulder(surface.color.z * gain.z + highlight)};
    return sim_texel(color, found.coverage * surface.opacity);
}

static void paint_cell(const sim_picture *picture, int left, int top, int grid, const node *upper,
                       const node *lower) {
    if (!upper[0].near && !upper[1].near && !lower[0].near && !lower[1].near)
        return;
    for (int y = top; y < tec_min(top + grid, picture->height - 2); y++) {
        const double down = (double)(y - top) / grid;
        const vec3 first = mix(upper[0].gain, lower[0].gain, down),
                   last = mix(upper[1].gain, lower[1].gain, down);
        for (int x = left; x < tec_min(left + grid, picture->width - 2); x++)
            picture->texels[y * picture->width + x] =
                paint_texel(picture->subject, x, y, mix(first, last, (double)(x - left) / grid));
    }
}

void room_paint(const sim_picture *picture) {
    const subject *shown = picture->subject;
    const int grid = shown->part->shape == BOX ? FLAT_GRID : ROUND_GRID;
    blockers near;
    room_find_blockers(&near, shown->room, shown->part, shown->center, shown->radius);
    for (int left = 1; left < picture->width - 2; left += BLOCK * grid) {
        const int cells = tec_min(BLOCK, (picture->width - 3 - left) / grid + 1);
        node rows[2][BLOCK + 1];
        for (int row = 0, y = 1; y < picture->height - 2 + grid; row++, y += grid) {
            node *lower = rows[row % 2], *upper = rows[1 - row % 2];
            light_row(lower, cells + 1, shown, &near, left, y, grid);
            for (int i = 0; row > 0 && i < cells; i++)
                paint_cell(picture, left + i * grid, y - grid, grid, upper + i, lower + i);
        }
    }
}
