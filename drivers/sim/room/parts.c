/* Adds parts to the room. */
#include "sim/room/room.h"

#include <assert.h>

/* Parts smaller than this cast no shadow worth its cost. */
#define LEAST_SHADOW 0.03

vec3 room_point(site base, vec3 offset) {
    return plus(base.origin, unapply(base.axes, offset));
}

site room_at(site base, vec3 offset, double turn) {
    base.origin = room_point(base, offset);
    base.axes = compose(heading(tec_radians(turn), 0), base.axes);
    return base;
}

site room_tipped(site base, double lift, double roll) {
    base.axes = compose(rolled(heading(0, tec_radians(lift)), tec_radians(roll)), base.axes);
    return base;
}

double room_random(site base, double low, double high) {
    return tec_random_uniform(&base.room->random, low, high);
}

material room_material(site base, pattern *draw, vec3 color, vec3 accent) {
    return (material){
        .draw = draw, .color = color, .accent = accent, .seed = (int)(1e6 * chance(base.room->count, 0, 1))};
}

part *room_box(site base, vec3 low, vec3 high, material look) {
    assert(base.room->count < MAX_PARTS);
    part *box = &base.room->parts[base.room->count++];
    const vec3 half = times(xyz(fabs(high.x - low.x), fabs(high.y - low.y), fabs(high.z - low.z)), 0.5);
    *box = (part){.shape = BOX,
                  .axes = base.axes,
                  .center = room_point(base, mix(low, high, 0.5)),
                  .half = half,
                  .look = look,
                  .density = !base.mover && length(half) > LEAST_SHADOW && look.glow == 0,
                  .mover = base.mover,
                  .sweep = base.sweep};
    return box;
}

part *room_rounded(site base, vec3 low, vec3 high, double rounding, material look) {
    part *box = room_box(base, low, high, look);
    box->shape = ROUNDED;
    box->rounding = smaller(rounding, smaller(box->half.x, smaller(box->half.y, box->half.z)));
    return box;
}

part *room_ball(site base, vec3 center, double radius, material look) {
    const vec3 half = {radius, radius, radius};
    return room_rounded(base, minus(center, half), plus(center, half), radius, look);
}

static part *spin(site base, const contour *outline, int count, double size, double rounding, material look) {
    assert(count <= MAX_CONTOURS);
    double radius = 0, height = 0;
    for (int i = 0; i < count; i++) {
        radius = larger(radius, size * outline[i].radius);
        height = larger(height, size * outline[i].height);
    }
    radius += rounding;
    part *shell =
        room_box(base, xyz(-radius, -rounding, -radius), xyz(radius, height + rounding, radius), look);
    shell->shape = TURNED;
    shell->rounding = rounding;
    shell->contours = count;
    for (int i = 0; i < count; i++)
        shell->outline[i] = (contour){size * outline[i].radius, size * outline[i].height - height / 2};
    return shell;
}

part *room_turned(site base, const contour *outline, int count, double size, material look) {
    const double rounding = 0.005;
    return spin(room_at(base, xyz(0, rounding, 0), 0), outline, count, size, rounding, look);
}

part *room_rod(site base, vec3 from, vec3 to, double radius, material look) {
    const mat3 ahead = facing(unapply(base.axes, minus(to, from)));
    base.origin = room_point(base, from);
    base.axes = (mat3){ahead.x, ahead.z, times(ahead.y, -1)};
    part *rod = spin(base, (const contour[]){{0, 0}, {0, 1}}, 2, length(minus(to, from)), radius, look);
    rod->density *= radius >= 0.01;
    return rod;
}

part *room_sheet(site base, double width, double height, material look) {
    part *sheet = room_box(base, xyz(-width / 2, 0, 0), xyz(width / 2, height, 0), look);
    sheet->density = 0;
    return sheet;
}

void room_lamp(site base, vec3 position, vec3 power, double radius) {
    assert(base.room->lamp_count < MAX_LAMPS);
    base.room->lamps[base.room->lamp_count++] = (lamp){room_point(base, position), power, radius};
}
