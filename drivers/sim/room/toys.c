/* The things that move. Each goes to and fro, and rests for most of the time. */
#include "sim/room/things.h"

typedef struct {
    vec3 reach;            /* From home to one end of its path. */
    double moving, period; /* Seconds that one trip takes, and from the start of one to that of the next. */
    double bob;            /* How high it rises on the way. */
    double spin;           /* Radians that it rolls from home to the end. */
} errand;

static sim_placement place_toy(const sim_mover *mover, const sim_world *world) {
    const double time = world->time;
    const errand *route = mover->route;
    const double trip = floor(time / route->period),
                 progress = ease((time - trip * route->period) / route->moving);
    const double position = (fmod(trip, 2) == 0 ? 1 : -1) * (2 * progress - 1);
    const vec3 shift = along(xyz(0, route->bob * (1 - position * position), 0), route->reach, position);
    if (route->spin == 0)
        return (sim_placement){IDENTITY, shift};
    const mat3 home = facing(mover->center);
    return (sim_placement){compose(relate(IDENTITY, home), rolled(home, -route->spin * position)), shift};
}

/* The same site, for parts that run an errand. They lie within `radius` of `center`. */
static site moving(site at, const char *name, vec3 center, double radius, errand route) {
    struct {
        sim_mover mover;
        errand route;
    } *kept = tec_arena_alloc(&at.room->scene->arena, 1, sizeof *kept);
    if (kept) {
        kept->route = route;
        kept->mover = (sim_mover){name, room_point(at, center), radius, place_toy, &kept->route};
        at.mover = &kept->mover;
        at.sweep = route.reach;
    }
    return at;
}

static material unlit(site at, pattern *draw, int color) {
    material look = room_material(at, draw, rgb(color), rgb(color));
    look.glow = 1;
    return look;
}

static void shadow(site at, double half_width, double half_depth) {
    room_box(at, xyz(-half_width, 0.001, -half_depth), xyz(half_width, 0.001, half_depth),
             unlit(at, room_shadow, 0x140c06));
}

/* A square sheet around a point, which faces the head from `nearer` meters in front of it. */
static part *disc(site at, vec3 center, double radius, double nearer, material look) {
    at.origin = room_point(at, center);
    at.axes = facing(at.origin);
    return room_sheet(room_at(at, xyz(0, -radius, -nearer), 0), 2 * radius, 2 * radius, look);
}

void room_beach_ball(site at, double reach) {
    const double radius = 0.13;
    const vec3 center = {0, radius, 0};
    errand route = {.reach = times(at.axes.x, reach), .moving = 2.6, .period = 11};
    const site gliding = moving(at, "ball", center, radius, route);
    route.spin = reach / radius;
    shadow(gliding, 1.4 * radius, 1.4 * radius);
    disc(moving(at, "ball", center, radius, route), center, radius, 0, unlit(at, room_segments, 0xf2eee4))
        ->names_mover = true;
    disc(gliding, center, radius, 0.001, unlit(at, room_roundness, 0xffffff));
}

/* The origin is its center. */
void room_balloon(site at, double reach) {
    static const contour KNOT[] = {{0.012, 0}, {0.002, 0.018}, {0.045, 0.06}};
    const double radius = 0.125;
    const errand route = {.reach = times(at.axes.x, reach), .moving = 3.5, .period = 13, .bob = 0.14};
    material rubber = glossy(painted(at, 0xe5232b));
    rubber.glow = 0.25;
    at = moving(at, "balloon", xyz(0, 0, 0), 1.15 * radius, route);
    room_rod(at, xyz(0.015, -0.62, 0), xyz(0, -0.18, 0), 0.002, painted(at, 0xf1ece1));
    TURN(room_at(at, xyz(0, -0.18, 0), 0), KNOT, 1, rubber);
    room_rounded(at, xyz(-radius, -1.1 * radius, -radius), xyz(radius, 1.1 * radius, radius), radius, rubber)
        ->names_mover = true;
}

static void wagon(site at, int color) {
    static const contour WHEEL[] = {{0, 0}, {0.024, 0}, {0.024, 0.004}};
    room_box(at, xyz(-0.08, 0.022, -0.036), xyz(0.08, 0.05, 0.036), painted(at, color));
    for (int side = -1; side <= 1; side += 2)
        TURN(room_tipped(room_at(at, xyz(0.048 * side, 0.029, -0.052), 0), -90, 0), WHEEL, 1,
             painted(at, 0x2a2a2e));
}

void room_train(site at, double reach) {
    const errand route = {.reach = times(at.axes.x, reach), .moving = 3, .period = 17};
    at = moving(at, "train", xyz(0, 0.07, 0), 0.19, route);
    const site engine = room_at(at, xyz(0.09, 0, 0), 0), tender = room_at(at, xyz(-0.09, 0, 0), 0);
    shadow(at, 0.25, 0.1);
    wagon(engine, 0xd8342a);
    wagon(tender, 0x2373c8);
    room_box(engine, xyz(-0.08, 0.05, -0.034), xyz(-0.02, 0.13, 0.034), painted(at, 0xf6c431))->names_mover =
        true;
    room_box(engine, xyz(-0.088, 0.13, -0.04), xyz(-0.012, 0.142, 0.04), painted(at, 0xd8342a));
    room_rounded(engine, xyz(-0.02, 0.05, -0.03), xyz(0.08, 0.106, 0.03), 0.024,
                 glossy(painted(at, 0x2f9150)));
    room_rod(engine, xyz(0.048, 0.116, 0), xyz(0.048, 0.135, 0), 0.011, painted(at, 0x2a2a2e));
    room_box(tender, xyz(-0.068, 0.05, -0.03), xyz(0.068, 0.105, 0.03), oak(at));
}
