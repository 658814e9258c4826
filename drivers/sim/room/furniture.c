/* Furniture, windows and the door. */
#include "sim/room/things.h"

enum { WHITE = 0xf1ece1, BRASS = 0xc9a24d, IRON = 0x2a2a2e };

/* Four legs, splayed a little, under a rectangle around the origin. */
static void legs(site at, double half_width, double half_depth, double height, double radius) {
    for (int i = 0; i < 4; i++) {
        const vec3 top = {i & 1 ? half_width : -half_width, height - radius,
                          i & 2 ? half_depth : -half_depth};
        room_rod(at, xyz(1.06 * top.x, radius, 1.06 * top.z), top, radius, walnut(at));
    }
}

static void cushion(site at, double turn, double roll) {
    const site leaning = room_tipped(room_at(at, xyz(0, 0, 0), turn), -16, roll);
    room_rounded(leaning, xyz(-0.19, 0, -0.055), xyz(0.19, 0.37, 0.055), 0.055, colorful(at, room_kilim));
}

void room_sofa(site at, int seats, int color) {
    const double seat = 0.6, half = seats * seat / 2;
    legs(room_at(at, xyz(0, 0, -0.44), 0), half + 0.04, 0.33, 0.14, 0.022);
    room_rounded(at, xyz(-half, 0.14, -0.84), xyz(half, 0.29, -0.14), 0.025, cloth(at, color));
    room_rounded(at, xyz(-half, 0.14, -0.14), xyz(half, 0.78, -0.02), 0.04, cloth(at, color));
    for (int side = -1; side <= 1; side += 2)
        room_rounded(at, xyz(side * half, 0.14, -0.86), xyz(side * (half + 0.16), 0.62, -0.02), 0.06,
                     cloth(at, color));
    for (int i = 0; i < seats; i++) {
        const double left = i * seat - half;
        room_rounded(at, xyz(left, 0.29, -0.88), xyz(left + seat, 0.45, -0.14), 0.055, cloth(at, color));
        room_rounded(at, xyz(left, 0.45, -0.32), xyz(left + seat, 0.88, -0.14), 0.075, cloth(at, color));
    }
    cushion(room_at(at, xyz(0.26 - half, 0.46, -0.48), 0), -12, 3);
    if (seats > 1)
        cushion(room_at(at, xyz(half - 0.26, 0.46, -0.48), 0), 12, -4);
}

void room_table(site at, double width, double depth, double height) {
    legs(at, width / 2 - 0.08, depth / 2 - 0.07, height - 0.035, 0.02);
    room_box(at, xyz(-width / 2, height - 0.035, -depth / 2), xyz(width / 2, height, depth / 2), walnut(at));
}

void room_round_table(site at, double radius, double height) {
    static const contour TOP[] = {{0, 0}, {0.95, 0}, {1, 0.04}, {1, 0.08}, {0, 0.08}};
    const double underside = height - 0.08 * radius - 0.01;
    legs(at, 0.5 * radius, 0.5 * radius, underside, 0.014);
    TURN(room_at(at, xyz(0, underside, 0), 0), TOP, radius, painted(at, 0xe6dfd0));
}

void room_sideboard(site at, double width, double height) {
    const int columns = (int)(width / 0.42), rows = 3;
    const double pitch = (width - 0.04) / columns, rise = (height - 0.2) / rows;
    legs(room_at(at, xyz(0, 0, -0.22), 0), width / 2 - 0.12, 0.14, 0.16, 0.02);
    room_box(at, xyz(-width / 2, 0.16, -0.42), xyz(width / 2, height, -0.02), walnut(at));
    for (int i = 0; i < columns * rows; i++) {
        const int row = i / columns;
        const vec3 low = {0.025 - width / 2 + i % columns * pitch, 0.185 + row * rise, -0.432};
        const material front = room_random(at, 0, 1) < 0.55 ? oak(at) : colorful(at, room_plain);
        room_box(at, low, plus(low, xyz(pitch - 0.01, rise - 0.01, 0.012)), front);
        room_ball(at, plus(low, xyz(pitch / 2, rise / 2, -0.016)), 0.016, glossy(painted(at, BRASS)));
    }
}

void room_bookcase(site at, double width, int shelves) {
    const double pitch = 0.35, board = 0.028, plinth = 0.08, depth = 0.3,
                 height = plinth + shelves * pitch + board;
    const int bays = (int)ceil(width / 0.85);
    const double bay = (width - board) / bays;
    room_box(at, xyz(-width / 2, 0, -0.03), xyz(width / 2, height, -0.02), walnut(at));
    for (int i = 0; i <= bays; i++)
        room_box(at, xyz(i * bay - width / 2, 0, -depth), xyz(i * bay - width / 2 + board, height, -0.03),
                 oak(at));
    for (int i = 0; i < bays; i++)
        for (int shelf = 0; shelf <= shelves; shelf++) {
            const site on =
                room_at(at, xyz(i * bay - width / 2 + board, plinth + board + shelf * pitch, -0.03), 0);
            room_box(on, xyz(0, shelf ? -board : -board - plinth, 0.03 - depth), xyz(bay - board, 0, 0),
                     oak(at));
            if (shelf < shelves)
                room_fill_shelf(on, bay - board, pitch - board);
        }
}

void room_wall_shelf(site at, double width) {
    room_box(at, xyz(-width / 2, -0.035, -0.25), xyz(width / 2, 0, 0), oak(at));
    room_fill_shelf(room_at(at, xyz(0.03 - width / 2, 0, 0), 0), width - 0.06, 0.3);
}

static void curtains(site at, double width, double height) {
    const double rail = height + 0.16, drop = height + 0.3;
    room_rod(at, xyz(-width / 2 - 0.34, rail, -0.12), xyz(width / 2 + 0.34, rail, -0.12), 0.012,
             painted(at, IRON));
    for (int side = -1; side <= 1; side += 2) {
        material linen = room_material(at, room_curtain, rgb(0xf0e4cc), rgb(0xb5482f));
        linen.glow = 0.4;
        room_sheet(room_at(at, xyz(side * (width / 2 + 0.13), rail - 0.012 - drop, -0.12), 0), 0.34, drop,
                   linen)
            ->density = 0.6;
    }
}

/* The origin is the middle of the opening's lower edge. */
void room_window(site at, double width, double height) {
    const double half = width / 2;
    const material white = painted(at, WHITE);
    room_box(at, xyz(-half - 0.08, -0.04, -0.1), xyz(half + 0.08, 0.01, 0), white);
    room_box(at, xyz(-half - 0.06, height - 0.02, -0.035), xyz(half + 0.06, height + 0.07, 0), white);
    for (int side = -1; side <= 1; side += 2) {
        room_box(at, xyz(side * (half - 0.02), 0.01, -0.035), xyz(side * (half + 0.06), height - 0.02, 0),
                 white);
        for (int bar = 1; bar <= 2; bar++)
            room_box(at, xyz(side * 0.025, bar * height / 3 - 0.013, -0.02),
                     xyz(side * (half - 0.02), bar * height / 3 + 0.013, 0), white);
    }
    room_box(at, xyz(-0.025, 0.01, -0.03), xyz(0.025, height - 0.02, 0), white);
    curtains(at, width, height);
}

void room_door(site at) {
    room_box(at, xyz(-0.52, 0, -0.025), xyz(0.52, 2.12, 0), painted(at, WHITE));
    room_box(at, xyz(-0.43, 0, -0.04), xyz(0.43, 2.03, -0.025), oak(at));
    for (int i = 0; i < 6; i++) {
        const int row = i / 2;
        const vec3 low = {i % 2 ? 0.04 : -0.32, 0.16 + 0.61 * row, -0.052};
        room_box(at, low, plus(low, xyz(0.28, 0.52, 0.012)), oak(at));
    }
    room_ball(at, xyz(0.375, 1.02, -0.085), 0.03, glossy(painted(at, BRASS)));
}
