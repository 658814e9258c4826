/* The things in the room. Each stands on its site's origin, or hangs there; those that belong against a wall
 * have their backs at z = 0. */
#ifndef TEC_ROOM_THINGS_H
#define TEC_ROOM_THINGS_H

#include "sim/room/room.h"

static inline material painted(site at, int color) {
    return room_material(at, room_plain, rgb(color), rgb(color));
}
static inline material cloth(site at, int color) {
    return room_material(at, room_fabric, rgb(color), rgb(color));
}
static inline material oak(site at) {
    return room_material(at, room_wood, rgb(0xd9ae78), rgb(0xa87642));
}
static inline material walnut(site at) {
    return room_material(at, room_wood, rgb(0x966239), rgb(0x54321c));
}

static inline material glossy(material look) {
    look.gloss = 0.35;
    return look;
}

/** A material in two colors of the palette. */
static inline material colorful(site at, pattern *draw) {
    material look = room_material(at, draw, xyz(0, 0, 0), xyz(0, 0, 0));
    const double choice = chance(0, 0, look.seed + 1);
    look.color = palette(choice);
    look.accent = palette(fmod(choice + 0.1 + 0.8 * chance(1, 0, look.seed + 1), 1));
    return look;
}

/* furniture.c */
void room_sofa(site at, int seats, int color);
void room_table(site at, double width, double depth, double height);
void room_round_table(site at, double radius, double height);
void room_sideboard(site at, double width, double height);
void room_bookcase(site at, double width, int shelves);
void room_wall_shelf(site at, double width);
void room_window(site at, double width, double height);
void room_door(site at);

/* decor.c */
void room_picture(site at, double width, double height, pattern *art);
/** Books and ornaments from the origin to x = `width`, with their backs at z = 0. */
void room_fill_shelf(site at, double width, double headroom);
/** Returns the site on top of the pile. */
site room_book_pile(site at, int count);
void room_vase(site at, double height);
void room_mug(site at);
void room_fruit_bowl(site at);
void room_standing_lamp(site at, double height, double shade);
void room_pendant_lamp(site at, double drop, int color);
void room_bunting(site at, vec3 from, vec3 to);
void room_drawing(site at, pattern *art);
void room_blocks(site at, int count);

/* plants.c */
void room_fig(site at, double height);
void room_palm(site at, double height);
void room_ivy(site at, double trail);
void room_bouquet(site at);

/* toys.c: the things that move, up to `reach` either way along x. */
void room_beach_ball(site at, double reach);
void room_balloon(site at, double reach);
void room_train(site at, double reach);

#endif
