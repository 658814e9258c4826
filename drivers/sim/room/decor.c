/* Pictures, books, pottery and lamps. */
#include "sim/room/things.h"

enum { PAPER = 0xf4efe2, BRASS = 0xc9a24d, IRON = 0x2a2a2e };

/* The origin is its center. */
void room_picture(site at, double width, double height, pattern *art) {
    const double frame = 0.022, mount = frame + 0.08 * smaller(width, height);
    const double choice = room_random(at, 0, 3);
    room_box(at, xyz(-width / 2, -height / 2, -0.03), xyz(width / 2, height / 2, 0),
             choice < 1   ? painted(at, IRON)
             : choice < 2 ? oak(at)
                          : walnut(at));
    room_sheet(room_at(at, xyz(0, frame - height / 2, -0.031), 0), width - 2 * frame, height - 2 * frame,
               painted(at, PAPER));
    material canvas = colorful(at, art);
    canvas.color = mix(canvas.color, rgb(0x16263d), 0.6);
    room_sheet(room_at(at, xyz(0, mount - height / 2, -0.032), 0), width - 2 * mount, height - 2 * mount,
               canvas);
}

static material binding(site at) {
    material look = colorful(at, room_book);
    look.accent = rgb(look.color.y > 0.6 ? 0x33302e : 0xead9a6);
    return look;
}

site room_book_pile(site at, int count) {
    for (int i = 0; i < count; i++) {
        const double thickness = room_random(at, 0.022, 0.042), half = 0.115 - 0.007 * i;
        const site lying = room_tipped(room_at(at, xyz(0, 0, 0), room_random(at, -9, 9)), 0, 90);
        room_box(lying, xyz(0, -half, -0.7 * half), xyz(thickness, half, 0.7 * half), binding(at));
        at = room_at(at, xyz(0, thickness, 0), 0);
    }
    return at;
}

/* Stands books side by side from x to `end` at most, and returns where they stop. */
static double book_row(site at, double x, double end, double headroom) {
    const double tallest = room_random(at, 0.75, 0.93) * headroom;
    for (;;) {
        const double thickness = room_random(at, 0.024, 0.056), height = tallest * room_random(at, 0.75, 1);
        if (x + thickness > end)
            return x;
        const double front = room_random(at, -0.245, -0.215);
        room_box(at, xyz(x, 0, front), xyz(x + thickness, height, -0.05), binding(at))->density = 0;
        x += thickness;
    }
}

void room_fill_shelf(site at, double width, double headroom) {
    const double gap = 0.27, start = room_random(at, 0, 1) * (width - gap), choice = room_random(at, 0, 4);
    if (choice < 0.7) {
        book_row(at, 0, width, headroom);
        return;
    }
    const double x = book_row(at, 0, start, headroom);
    const site middle = room_at(at, xyz(x + gap / 2, 0, -0.15), 0);
    if (choice < 1.8)
        room_book_pile(middle, (int)room_random(at, 3, 6));
    else if (choice < 3.2)
        room_vase(middle, room_random(at, 0.6, 0.85) * headroom);
    else
        room_picture(room_tipped(room_at(middle, xyz(0, 0.115, 0), 0), -8, 0), 0.19, 0.22, room_mountains);
    book_row(at, x + gap, width, headroom);
}

void room_vase(site at, double height) {
    static const contour OUTLINES[][8] = {
        {{0.14, 0},
         {0.25, 0.12},
         {0.31, 0.28},
         {0.31, 0.42},
         {0.24, 0.58},
         {0.11, 0.74},
         {0.09, 0.9},
         {0.13, 1}},
        {{0.2, 0},
         {0.33, 0.16},
         {0.4, 0.36},
         {0.41, 0.54},
         {0.36, 0.72},
         {0.27, 0.85},
         {0.19, 0.92},
         {0.21, 1}},
        {{0.13, 0},
         {0.17, 0.2},
         {0.22, 0.45},
         {0.25, 0.62},
         {0.23, 0.75},
         {0.16, 0.85},
         {0.12, 0.92},
         {0.15, 1}},
    };
    const int choice = (int)room_random(at, 0, TEC_COUNT(OUTLINES));
    TURN(at, OUTLINES[choice], height, glossy(colorful(at, room_glaze)));
}

void room_mug(site at) {
    static const contour CUP[] = {{0, 0}, {0.34, 0}, {0.42, 0.2}, {0.44, 1}, {0.4, 0.8}, {0, 0.8}};
    static const contour RING[] = {{0.026, 0}, {0.026, 0.006}};
    const material glaze = glossy(colorful(at, room_glaze));
    TURN(at, CUP, 0.09, glaze);
    TURN(room_tipped(room_at(at, xyz(0.06, 0.052, 0), 0), 90, 0), RING, 1, glaze);
}

void room_fruit_bowl(site at) {
    static const contour BOWL[] = {{0, 0}, {0.4, 0}, {0.72, 0.12}, {0.92, 0.28}, {1, 0.4}};
    static const int FRUIT[] = {0xf08c1e, 0xc8302a, 0x9dbb3c, 0xf0a020, 0xe8cf3a};
    TURN(at, BOWL, 0.14, glossy(painted(at, 0x24466b)));
    for (int i = 0; i < TEC_COUNT(FRUIT); i++) {
        const vec3 center =
            i == 0 ? xyz(0, 0.135, 0) : xyz(0.062 * cos(1.57 * i), 0.088, 0.062 * sin(1.57 * i));
        room_ball(at, center, 0.038, glossy(painted(at, FRUIT[i])));
    }
}

static material lit_shade(site at) {
    material look = room_material(at, room_glaze, rgb(0xffe7b0), rgb(0xffd48a));
    look.glow = 0.9;
    look.color = times(look.color, 1.15);
    return look;
}

/* `shade` is the height of the shade. */
void room_standing_lamp(site at, double height, double shade) {
    static const contour FOOT[] = {{0.42, 0}, {0.4, 0.05}, {0.1, 0.1}, {0, 0.16}};
    static const contour SHADE[] = {{0.72, 0}, {0.48, 1}};
    const material brass = glossy(painted(at, BRASS));
    TURN(at, FOOT, shade, brass);
    room_rod(at, xyz(0, 0.16 * shade + 0.02, 0), xyz(0, height - shade + 0.03, 0), 0.0099, brass);
    TURN(room_at(at, xyz(0, height - shade, 0), 0), SHADE, shade, lit_shade(at));
    room_lamp(at, xyz(0, height - shade / 2, 0), times(xyz(1, 0.62, 0.26), 1.5 * shade), 0.5 * shade);
}

/* The origin is on the ceiling. */
void room_pendant_lamp(site at, double drop, int color) {
    static const contour DOME[] = {{1, 0},       {0.95, 0.25}, {0.8, 0.5}, {0.55, 0.7},
                                   {0.22, 0.82}, {0.16, 1.05}, {0, 1.05}};
    static const contour ROSE[] = {{0, 0}, {0.8, 0.1}, {1, 0.5}};
    const double radius = 0.19;
    material enamel = glossy(painted(at, color)), bulb = painted(at, 0xfff2cf);
    enamel.glow = 0.45;
    bulb.color = times(bulb.color, 1.5);
    bulb.glow = 1;
    TURN(room_at(at, xyz(0, -0.04, 0), 0), ROSE, 0.06, painted(at, IRON));
    room_rod(at, xyz(0, 1.1 * radius - drop, 0), xyz(0, -0.045, 0), 0.005, painted(at, IRON));
    TURN(room_at(at, xyz(0, -drop, 0), 0), DOME, radius, enamel)->density = 0.5;
    room_ball(at, xyz(0, -drop - 0.005, 0), 0.045, bulb);
    room_lamp(at, xyz(0, -drop - 0.3, 0), xyz(0.55, 0.42, 0.26), 0.2);
}

/* A parabola that sags by a twelfth of its span. */
static vec3 on_string(vec3 from, vec3 to, double t) {
    return minus(mix(from, to, t), xyz(0, length(minus(to, from)) / 3 * t * (1 - t), 0));
}

void room_bunting(site at, vec3 from, vec3 to) {
    const int flags = (int)(length(minus(to, from)) / 0.21);
    for (int i = 0; i < flags; i++) {
        const vec3 a = on_string(from, to, (double)i / flags), b = on_string(from, to, (i + 1.0) / flags);
        const vec3 run = minus(b, a);
        const site hung = room_tipped(room_at(at, mix(a, b, 0.5), tec_degrees(atan2(-run.z, run.x))), 0,
                                      tec_degrees(atan2(run.y, norm(run.x, run.z))));
        material flag = colorful(at, room_pennant);
        flag.glow = 0.3;
        room_rod(at, a, b, 0.003, painted(at, IRON));
        room_sheet(room_at(hung, xyz(0, -0.19, 0), 0), 0.16, 0.19, flag);
    }
}

/* A sheet that lies flat, with its crayons beside it. */
void room_drawing(site at, pattern *art) {
    room_box(at, xyz(-0.15, 0.001, -0.11), xyz(0.15, 0.001, 0.11), painted(at, PAPER))->density = 0;
    room_box(at, xyz(-0.135, 0.002, -0.095), xyz(0.135, 0.002, 0.095), colorful(at, art))->density = 0;
    for (int i = 0; i < 3; i++) {
        const site crayon =
            room_at(at, xyz(0.2 + 0.04 * i, 0.008, 0.08 * i - 0.09), room_random(at, -60, 60));
        room_rod(crayon, xyz(0, 0, -0.04), xyz(0, 0, 0.04), 0.006, glossy(colorful(at, room_plain)));
    }
}

/* A small tower, and the rest strewn around it. */
void room_blocks(site at, int count) {
    static const int COLORS[] = {0x2f6fb5, 0xe9b92f, 0xd04434, 0x3d9457, 0xeadfc8};
    const double side = 0.07;
    for (int i = 0; i < count; i++) {
        const double distance = 0.04 * i;
        const vec3 place =
            i < 3 ? xyz(0, i * side, 0) : xyz(distance * cos(2.4 * i), 0, distance * sin(2.4 * i));
        room_box(room_at(at, place, room_random(at, 0, 90)), xyz(-side / 2, 0, -side / 2),
                 xyz(side / 2, side, side / 2), painted(at, COLORS[i % TEC_COUNT(COLORS)]));
    }
}
