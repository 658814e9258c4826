/* Turns parts into cards, each with a picture that just holds it as the head sees it. */
#include "sim/room/room.h"

#include <assert.h>

/* Larger faces are cut into pieces: a wide picture wastes texels on its corners, and is slow to first paint.
 */
#define WIDEST_PIECE 0.42 /* rad */
enum { MARGIN = 3 /* texels */ };

static extent bounds_of(mat3 axes, const vec3 *corners, int count) {
    extent bounds = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        const vec3 seen = apply(axes, corners[i]);
        bounds = (extent){smaller(bounds.left, seen.x / seen.z), larger(bounds.right, seen.x / seen.z),
                          smaller(bounds.bottom, seen.y / seen.z), larger(bounds.top, seen.y / seen.z)};
    }
    return bounds;
}

/* `lengthwise` is the direction that the picture's rows follow; `normal` is that of the card. */
static void add_card(subject shown, const vec3 *corners, int count, vec3 lengthwise, vec3 normal) {
    sim_scene *scene = shown.room->scene;
    const double density = shown.room->density;
    const vec3 ahead = unit(shown.center), up = unit(cross(ahead, lengthwise));
    const mat3 axes = {cross(up, ahead), up, ahead};
    const extent bounds = bounds_of(axes, corners, count);
    const int width = (int)ceil(density * (bounds.right - bounds.left)) + 2 * MARGIN + 2;
    const int height = (int)ceil(density * (bounds.top - bounds.bottom)) + 2 * MARGIN + 2;
    const tec_point middle = {MARGIN - density * bounds.left, MARGIN + density * bounds.top};
    const mat3 to_ray = {times(axes.x, 1 / density), times(up, -1 / density),
                         unapply(axes, xyz(-middle.x / density, middle.y / density, 1))};
    const bool flat = shown.part->shape == BOX;
    const mat3 own_axes = flat ? shown.face.axes : shown.part->axes;
    shown.to_ray = relate(to_ray, own_axes);
    shown.eye = times(apply(own_axes, flat ? shown.face.corner : shown.part->center), -1);
    for (int i = 0; i < count; i++)
        shown.radius = larger(shown.radius, length(minus(corners[i], shown.center)));

    subject *kept = tec_arena_alloc(&scene->arena, 1, sizeof *kept);
    uint32_t *texels = tec_arena_alloc(&scene->arena, height, width * sizeof *texels);
    if (!texels)
        return;
    assert(scene->count < MAX_CARDS);
    *kept = shown;
    sim_picture *picture = &shown.room->pictures[scene->count];
    *picture = (sim_picture){texels, width, height, room_paint, kept, {}};
    scene->cards[scene->count++] =
        (sim_card){picture, sim_projection(axes, density, middle),
                   times(normal, 1 / dot(normal, shown.center)), shown.part->mover, false};
}

static vec3 point_on(const face *side, double u, double v) {
    return plus(side->corner, unapply(side->axes, xyz(u, v, 0)));
}

static double angle_between(vec3 a, vec3 b) {
    return atan2(length(cross(a, b)), dot(a, b));
}

static void add_piece(subject shown, extent piece) { // NOLINT(misc-no-recursion)
    const face *side = &shown.face;
    const double u = (piece.left + piece.right) / 2, v = (piece.bottom + piece.top) / 2;
    const double wide = angle_between(point_on(side, piece.left, v), point_on(side, piece.right, v));
    const double tall = angle_between(point_on(side, u, piece.bottom), point_on(side, u, piece.top));
    if (wide > WIDEST_PIECE && wide >= tall) {
        add_piece(shown, (extent){piece.left, u, piece.bottom, piece.top});
        add_piece(shown, (extent){u, piece.right, piece.bottom, piece.top});
    } else if (tall > WIDEST_PIECE) {
        add_piece(shown, (extent){piece.left, piece.right, piece.bottom, v});
        add_piece(shown, (extent){piece.left, piece.right, v, piece.top});
    } else {
        const vec3 corners[] = {
            point_on(side, piece.left, piece.bottom), point_on(side, piece.right, piece.bottom),
            point_on(side, piece.left, piece.top), point_on(side, piece.right, piece.top)};
        shown.piece = piece;
        shown.center = point_on(side, u, v);
        add_card(shown, corners, TEC_COUNT(corners), wide >= tall ? side->axes.x : side->axes.y,
                 side->axes.z);
    }
}

/* Of the two faces across axes.z, the one that the head sees, if any. `half` follows `axes`. */
static void add_face(subject shown, mat3 axes, vec3 half, bool level) {
    const double offset = dot(shown.part->center, axes.z);
    if (half.x == 0 || half.y == 0 || fabs(offset) < half.z + 0.02)
        return;
    axes.z = times(axes.z, offset > 0 ? -1 : 1);
    const vec3 corner = plus(shown.part->center, unapply(axes, xyz(-half.x, -half.y, half.z)));
    shown.face = (face){corner, axes, 2 * half.x, 2 * half.y, level};
    add_piece(shown, (extent){0, 2 * half.x, 0, 2 * half.y});
}

/* One card through the middle, turned like the faces of the part's box in proportion to how large they look.
 */
static void add_solid(subject shown) {
    const part *solid = shown.part;
    const vec3 half = solid->half, ahead = apply(solid->axes, unit(solid->center));
    vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        const vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
        corners[i] = plus(solid->center, unapply(solid->axes, corner));
    }
    shown.center = solid->center;
    const vec3 normal = unapply(solid->axes, xyz(ahead.x / half.x, ahead.y / half.y, ahead.z / half.z));
    add_card(shown, corners, TEC_COUNT(corners), half.x > half.y ? solid->axes.x : solid->axes.y, normal);
}

void room_add_cards(const room *model, const part *thing) {
    const subject shown = {.room = model, .part = thing};
    const mat3 axes = thing->axes;
    const vec3 half = thing->half;
    const int first = model->scene->count;
    if (thing->shape == BOX) {
        add_face(shown, (mat3){axes.z, axes.y, axes.x}, xyz(half.z, half.y, half.x), false);
        add_face(shown, (mat3){axes.x, axes.z, axes.y}, xyz(half.x, half.z, half.y), true);
        add_face(shown, axes, half, false);
    } else {
        add_solid(shown);
    }
    if (model->scene->count > first)
        model->scene->cards[first].names_mover = thing->names_mover;
}
