/* Plants. Leaves follow each other at the golden angle, as real ones do. */
#include "sim/room/things.h"

#define GOLDEN_ANGLE 137.5

static material foliage(site at, pattern *draw) {
    material look = room_material(at, draw, rgb(0x27602f), rgb(0xa9c96a));
    look.color = mix(look.color, rgb(0x6ba43f), chance(0, 0, look.seed + 1));
    look.glow = 0.3; /* Light shines through a leaf. */
    return look;
}

/* A leaf that leans out from the vertical by `droop` degrees, toward the site's z. */
static void sprout(site at, double droop, double width, double length, pattern *draw) {
    const site stalk = room_tipped(at, -droop, 0);
    part *leaf =
        room_sheet(room_at(stalk, xyz(0, 0, 0), room_random(at, -50, 50)), width, length, foliage(at, draw));
    leaf->density = width > 0.1 ? 0.2 : 0;
}

/* Returns the site on the soil. */
static site pot(site at, double height) {
    static const contour POT[] = {{0.36, 0}, {0.47, 0.45}, {0.52, 1}, {0.48, 0.95}};
    static const contour SOIL[] = {{0, 0}, {0.45, 0}};
    const material clay =
        room_material(at, room_glaze, rgb(room_random(at, 0, 1) < 0.5 ? 0xc1683f : 0xe9e1d0), rgb(0x2f4a5e));
    TURN(at, POT, height, clay);
    TURN(room_at(at, xyz(0, height, 0), 0), SOIL, height, cloth(at, 0x3a2a1e))->density = 0;
    return room_at(at, xyz(0, height + 0.01, 0), 0);
}

void room_fig(site at, double height) {
    const site soil = pot(at, 0.2 * height);
    for (int stem = 0; stem < 3; stem++) {
        const site base = room_tipped(room_at(soil, xyz(0, 0, 0), 120.0 * stem + 20), -4 - 5 * stem, 0);
        const double length = (0.68 - 0.13 * stem) * height;
        const int leaves = (int)(length / 0.05);
        room_rod(base, xyz(0, 0, 0), xyz(0, length, 0), 0.009, painted(at, 0x5a4630));
        for (int i = 0; i < leaves; i++) {
            const double t = (i + 1.0) / leaves, size = room_random(at, 0.2, 0.29);
            sprout(room_at(base, xyz(0, (0.3 + 0.7 * t) * length, 0), GOLDEN_ANGLE * i),
                   100 - 70 * t + room_random(at, -15, 15), 0.66 * size, size, room_leaf);
        }
    }
}

void room_palm(site at, double height) {
    const site soil = pot(at, 0.24 * height);
    const int fronds = 17;
    for (int i = 0; i < fronds; i++) {
        const double length = height * room_random(at, 0.6, 0.8);
        sprout(room_at(soil, xyz(0, 0, 0), GOLDEN_ANGLE * i), 5 + 42.0 * i / fronds, 0.42 * length, length,
               room_frond);
    }
}

/* Its shoots hang down in front of the pot, by up to `trail`. */
void room_ivy(site at, double trail) {
    const site soil = pot(at, 0.15);
    for (int i = 0; i < 12; i++)
        sprout(room_at(soil, xyz(0, 0, 0), GOLDEN_ANGLE * i), 5 + 4.0 * i, 0.085, 0.14, room_leaf);
    for (int shoot = -2; shoot <= 2; shoot++) {
        const int leaves = (int)(room_random(at, 0.4, 1) * trail / 0.055);
        for (int i = 0; i < leaves; i++) {
            const vec3 node = {0.055 * shoot + 0.02 * sin(0.8 * i + shoot), -0.055 * i,
                               -0.17 - 0.002 * i - 0.01 * shoot * shoot};
            const double roll = 180 + (i % 2 ? 1 : -1) * room_random(at, 20, 65);
            room_sheet(room_tipped(room_at(soil, node, 0), 0, roll), 0.06, 0.08, foliage(at, room_leaf));
        }
    }
}

void room_bouquet(site at) {
    static const int PETALS[] = {0xf2c230, 0xe8563f, 0xf7f1e4, 0xe98aa2};
    const double neck = 0.21;
    room_vase(at, neck);
    for (int i = 0; i < 11; i++) {
        const site stem =
            room_tipped(room_at(at, xyz(0, neck + 0.012, 0), GOLDEN_ANGLE * i), -6 - 3.2 * i, 0);
        const vec3 tip = {0, room_random(at, 0.14, 0.25), 0};
        room_rod(stem, xyz(0, 0, 0), tip, 0.003, painted(at, 0x4c7a35));
        site head = stem;
        head.origin = times(room_point(stem, tip), 0.99);
        head.axes = facing(head.origin);
        material petals = room_material(at, room_blossom, rgb(PETALS[i % TEC_COUNT(PETALS)]), rgb(0x6b4218));
        petals.glow = 0.5;
        room_sheet(room_at(head, xyz(0, -0.04, 0), room_random(at, -35, 35)), 0.08, 0.08, petals);
        if (i % 2)
            sprout(stem, 25, 0.05, 0.15, room_leaf);
    }
}
