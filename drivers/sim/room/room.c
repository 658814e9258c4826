/* The built-in room: what stands where. The head is on the floor's origin, at the height of someone seated.
 */
#include "sim/room/things.h"

#define EYE_HEIGHT 1.15
#define CEILING 2.7
#define LEFT (-2.7)
#define RIGHT 2.8
#define FRONT 4.2
#define BACK (-2.0)
#define SILL 0.95
#define WINDOW_WIDTH 1.3
#define WINDOW_HEIGHT 1.35

/* Pictures are finer than the camera, so that sampling them blurs little; up to a limit on their memory. */
#define OVERSAMPLING 1.2
enum { LEAST_DENSITY = 60, MOST_DENSITY = 1400, SEED = 7 };

/* Each has its origin on the floor, where it is nearest to the head. */
typedef struct {
    site front, left, right, back;
} walls;

/* Where the windows are along their walls. */
#define FRONT_WINDOW (-0.05)
#define RIGHT_WINDOW (-0.95)

static void garden(site wall, double from, double to) {
    material view = room_material(wall, room_garden, xyz(0, 0, 0), xyz(0, 0, 0));
    view.glow = 1;
    room_box(wall, xyz(from, EYE_HEIGHT - 3, 6), xyz(to, EYE_HEIGHT + 6, 6), view);
}

static part *wall(site at, double from, double to, material look) {
    return room_box(at, xyz(from, 0, 0), xyz(to, CEILING, 0), look);
}

/* `middle` is measured from the wall's left end. */
static void cut_window(part *flat, double middle) {
    flat->hole = (extent){middle - WINDOW_WIDTH / 2, middle + WINDOW_WIDTH / 2, SILL, SILL + WINDOW_HEIGHT};
}

/* Each surface reaches a little way behind those that follow it. */
static void build_shell(site floor, const walls *sides) {
    const double lap = 0.06;
    const material limewash = room_material(floor, room_plaster, rgb(0x6c9a9a), rgb(0x93b7b0));
    garden(sides->front, -3.5, 3.5);
    garden(sides->right, -7, 1);
    room_box(floor, xyz(LEFT - lap, 0, BACK - lap), xyz(RIGHT + lap, 0, FRONT + lap),
             room_material(floor, room_planks, rgb(0xd2a26b), rgb(0x9a6637)));
    room_box(floor, xyz(LEFT - lap, CEILING, BACK - lap), xyz(RIGHT + lap, CEILING, FRONT + lap),
             room_material(floor, room_planks, rgb(0xfbf0da), rgb(0xd6b98e)));
    cut_window(wall(sides->front, LEFT - lap, RIGHT + lap, limewash), FRONT_WINDOW - LEFT + lap);
    wall(sides->back, -RIGHT - lap, -LEFT + lap, limewash);
    wall(sides->left, BACK, FRONT, room_material(floor, room_bricks, rgb(0xc4714c), rgb(0x96503c)));
    part *sunny =
        wall(sides->right, -FRONT, -BACK, room_material(floor, room_wallpaper, rgb(0xf2e8d2), rgb(0x6c8f62)));
    cut_window(sunny, RIGHT_WINDOW + FRONT);
    floor.room->sun = (sunlight){unit(xyz(0.72, 0.36, -0.6)), {2.2, 1.75, 1.1}, sunny};
}

static void skirting(site at, double from, double to) {
    room_box(at, xyz(from + 0.02, 0, -0.018), xyz(to - 0.02, 0.11, 0), painted(at, 0xf1ece1));
}

static void window(site at, double middle, double brightness) {
    room_window(room_at(at, xyz(middle, SILL, 0), 0), WINDOW_WIDTH, WINDOW_HEIGHT);
    room_lamp(at, xyz(middle, SILL + WINDOW_HEIGHT / 2, -0.2), times(xyz(0.92, 0.98, 1.08), brightness),
              0.65);
}

static site on(site base, double x, double y, double z) {
    return room_at(base, xyz(x, y, z), 0);
}

static void furnish_front(site at) {
    skirting(at, LEFT, RIGHT);
    window(at, FRONT_WINDOW, 1.5);
    room_bookcase(on(at, -1.85, 0, 0), 1.5, 6);
    room_ivy(on(at, -1.3, 2.21, -0.16), 0.7);
    room_vase(on(at, -1.85, 2.21, -0.16), 0.27);
    room_book_pile(on(at, -2.3, 2.21, -0.17), 4);
    room_sofa(on(at, 0.85, 0, -0.16), 3, 0xd9a036);
    room_picture(on(at, 1.42, 1.78, 0), 0.74, 0.54, room_mountains);
    room_picture(on(at, 1.22, 1.24, 0), 0.34, 0.38, room_bubbles);
    room_picture(on(at, 1.63, 1.27, 0), 0.36, 0.32, room_tiles);
    room_picture(on(at, 2.1, 2.06, 0), 0.42, 0.54, room_bubbles);
    room_picture(on(at, 2.55, 1.95, 0), 0.3, 0.38, room_mountains);
    room_sheet(on(at, 1.42, 2.15, -0.02), 0.32, 0.32,
               room_material(at, room_dial, rgb(0xf7f3e8), rgb(0x25252a)));
    room_standing_lamp(on(at, 2.2, 0, -0.5), 1.62, 0.3);
    room_fig(on(at, -0.72, 0, -0.75), 1.55);
}

static void furnish_left(site at) {
    skirting(at, BACK, FRONT);
    room_sideboard(on(at, 1.35, 0, 0), 1.75, 0.8);
    room_standing_lamp(on(at, 0.72, 0.8, -0.24), 0.55, 0.22);
    room_vase(room_book_pile(on(at, 1.2, 0.8, -0.24), 3), 0.16);
    room_fruit_bowl(on(at, 1.58, 0.8, -0.25));
    room_palm(on(at, 2, 0.8, -0.27), 0.55);
    room_picture(on(at, 1.4, 1.72, 0), 1.05, 0.76, room_tiles);
    room_picture(on(at, 0.35, 1.8, 0), 0.48, 0.64, room_mountains);
    room_wall_shelf(on(at, 2.85, 1.35, 0), 1.1);
    room_wall_shelf(on(at, 2.85, 1.85, 0), 1.1);
    room_palm(on(at, -0.15, 0, -0.55), 1.3);
    room_picture(on(at, -0.9, 1.6, 0), 0.7, 0.9, room_bubbles);
}

static void furnish_right(site at) {
    skirting(at, -FRONT, -BACK);
    window(at, RIGHT_WINDOW, 3);
    room_table(on(at, RIGHT_WINDOW, 0, -0.34), 1.3, 0.64, 0.72);
    room_book_pile(room_at(at, xyz(RIGHT_WINDOW - 0.42, 0.72, -0.42), 15), 5);
    room_mug(on(at, RIGHT_WINDOW, 0.72, -0.52));
    room_palm(on(at, RIGHT_WINDOW + 0.42, 0.72, -0.4), 0.45);
    room_sideboard(on(at, -2.6, 0, 0), 0.92, 0.95);
    room_vase(on(at, -2.85, 0.95, -0.22), 0.36);
    room_ivy(on(at, -2.35, 0.95, -0.28), 0.5);
    room_picture(on(at, -2.6, 1.85, 0), 0.85, 0.65, room_bubbles);
    room_picture(on(at, -3.55, 1.55, 0), 0.5, 0.66, room_tiles);
    room_bookcase(on(at, 0.6, 0, 0), 0.84, 5);
}

static void furnish_back(site at) {
    room_door(on(at, 0.9, 0, 0));
    skirting(at, -RIGHT, 0.4);
    skirting(at, 1.4, -LEFT);
    room_sideboard(on(at, -1.1, 0, 0), 1.4, 0.85);
    room_bouquet(on(at, -1.4, 0.85, -0.22));
    room_picture(on(at, -1.1, 1.75, 0), 1.2, 0.75, room_mountains);
    room_picture(on(at, 2, 1.6, 0), 0.6, 0.8, room_tiles);
    room_picture(on(at, -0.05, 1.55, 0), 0.45, 0.6, room_bubbles);
}

static void furnish_ceiling(site at) {
    for (int i = 0; i < 5; i++)
        room_box(on(at, 0, 0, 3.55 - 1.15 * i), xyz(LEFT, -0.13, -0.06), xyz(RIGHT, 0, 0.06), walnut(at));
    room_pendant_lamp(on(at, 0.75, 0, 2.75), 0.62, 0xc4552f);
    room_pendant_lamp(on(at, -1.5, 0, 0.8), 0.55, 0x2f7470);
    room_bunting(at, xyz(LEFT, -0.15, 2.9), xyz(0.3, -0.15, 1.25));
    room_bunting(at, xyz(0.3, -0.15, 1.25), xyz(RIGHT, -0.15, 0.1));
    room_ivy(room_at(at, xyz(1.85, -0.62, 1.95), 20), 0.55);
    room_rod(at, xyz(1.85, -0.45, 1.95), xyz(1.85, 0, 1.95), 0.004, painted(at, 0x2a2a2e));
}

static void furnish_floor(site at) {
    const site table = room_at(at, xyz(0.75, 0, 2.45), 4), stand = on(at, -1.35, 0, 0.75);
    room_table(table, 1.05, 0.55, 0.42);
    room_bouquet(on(table, -0.28, 0.42, 0.05));
    room_book_pile(room_at(table, xyz(0.3, 0.42, 0.03), -15), 2);
    room_mug(on(table, 0.03, 0.42, -0.14));
    room_sofa(room_at(at, xyz(-2.05, 0, 2.75), -52), 1, 0x35607f);
    room_round_table(stand, 0.27, 0.56);
    room_mug(room_at(stand, xyz(0.1, 0.56, -0.1), -60));
    room_book_pile(room_at(stand, xyz(-0.04, 0.56, 0.08), -50), 3);
    room_rounded(room_at(at, xyz(1.55, 0, 0.85), 35), xyz(-0.24, 0, -0.24), xyz(0.24, 0.36, 0.24), 0.1,
                 room_material(at, room_kilim, rgb(0x2f7470), rgb(0xeadfc8)));
    room_blocks(on(at, -1.2, 0, 1.62), 8);
    room_drawing(room_at(at, xyz(-0.3, 0, 1.02), 24), room_bubbles);
    room_drawing(room_at(at, xyz(0.42, 0, 0.95), -14), room_mountains);
    room_drawing(room_at(at, xyz(-0.98, 0, 0.3), -50), room_tiles);
    room_drawing(room_at(at, xyz(1.02, 0, 0.22), 98), room_bubbles);
    room_book_pile(room_at(at, xyz(0.88, 0, 0.78), 60), 2);
    room_book_pile(room_at(at, xyz(-0.74, 0, 0.92), -20), 1);
    room_beach_ball(on(at, -0.45, 0, 2.75), 0.45);
    room_train(on(at, 0.1, 0, 1.36), 0.45);
    room_balloon(on(at, -0.55, 1.62, 2.6), 0.45);
}

static void build(room *model) {
    const site floor = {.room = model, .origin = {0, -EYE_HEIGHT, 0}, .axes = IDENTITY};
    const walls sides = {room_at(floor, xyz(0, 0, FRONT), 0), room_at(floor, xyz(LEFT, 0, 0), -90),
                         room_at(floor, xyz(RIGHT, 0, 0), 90), room_at(floor, xyz(0, 0, BACK), 180)};
    build_shell(floor, &sides);
    room_box(room_at(floor, xyz(0.65, 0, 2.4), 3), xyz(-1.21, 0, -0.87), xyz(1.21, 0, 0.87),
             room_material(floor, room_kilim, rgb(0x9c3528), rgb(0x22385a)))
        ->density = 0;
    const int backdrop = model->count;
    furnish_front(sides.front);
    furnish_left(sides.left);
    furnish_right(sides.right);
    furnish_back(sides.back);
    furnish_ceiling(on(floor, 0, CEILING, 0));
    furnish_floor(floor);

    int order[MAX_PARTS];
    room_order(model, backdrop, order);
    for (int i = 0; i < model->count; i++)
        room_add_cards(model, &model->parts[order[i]]);
}

tec_status sim_scene_room(sim_scene **out, double detail, tec_error *err) {
    sim_scene *scene = sim_scene_new();
    room *model = scene ? tec_arena_alloc(&scene->arena, 1, sizeof *model) : nullptr;
    if (model) {
        scene->cards = tec_arena_alloc(&scene->arena, MAX_CARDS, sizeof *scene->cards);
        model->pictures = tec_arena_alloc(&scene->arena, MAX_CARDS, sizeof *model->pictures);
        model->scene = scene;
        model->density = tec_clamp(OVERSAMPLING * detail, LEAST_DENSITY, MOST_DENSITY);
        model->random = tec_random_seeded(SEED, 0);
        build(model);
    }
    return sim_scene_finish(out, scene, err);
}
