/* Draws what an eye sees, from front to back, leaving each tile alone once it is opaque. */
#include "sim/camera.h"

#include <string.h>

/* The rays that meet a picture are those with edge . ray > 0 for all four edges. */
typedef struct {
    vec3 edges[4];
} outline;

static inline outline outline_of(const mat3 *to_texel, const sim_picture *picture) {
    return (outline){{to_texel->x, minus(times(to_texel->z, picture->width - 1), to_texel->x), to_texel->y,
                      minus(times(to_texel->z, picture->height - 1), to_texel->y)}};
}

/* Narrows a bundle sideways to the rays that may meet a picture. False if there are none. */
static inline bool narrow_to(const outline *shape, sim_bundle *rays) {
    for (int i = 0; i < 4; i++) {
        const vec3 edge = shape->edges[i];
        const double reach = fabs(edge.y) * (rays->top - rays->bottom) + edge.y * (rays->top + rays->bottom);
        const double limit = -(reach / 2 + edge.z) / edge.x;
        rays->left = !signbit(edge.x) && limit > rays->left ? limit : rays->left;
        rays->right = signbit(edge.x) && limit < rays->right ? limit : rays->right;
    }
    return rays->left <= rays->right;
}

static inline bool overlap(const sim_bundle *a, const sim_bundle *b) {
    return (a->left <= b->right) & (b->left <= a->right);
}

/* Lists the tiles in which a card may show, only the unfinished ones if asked, and returns how many. */
static int find_tiles(sim_camera *camera, const sim_eye *eye, int card, bool only_unfinished) {
    const outline shape = outline_of(&eye->to_texel[card], camera->cards[card].picture);
    int count = 0;
    for (int row = 0; row < camera->rows; row++) {
        sim_bundle span = camera->fan->strips[row];
        if ((only_unfinished && !camera->unfinished_in_row[row]) || !narrow_to(&shape, &span))
            continue;
        for (int tile = row * camera->columns; tile < (row + 1) * camera->columns; tile++) {
            camera->found[count] = tile;
            count +=
                overlap(&span, &camera->fan->bundles[tile]) & (camera->unfinished[tile] | !only_unfinished);
        }
    }
    return count;
}

static void reopen(sim_camera *camera, sim_eye *eye, int tile) {
    if (camera->unfinished[tile])
        return;
    camera->unfinished[tile] = true;
    camera->unfinished_in_row[tile / camera->columns]++;
    memset(&eye->tiles[tile], 0, sizeof(sim_tile));
}

static void reopen_under(sim_camera *camera, sim_eye *eye, int card) {
    const int count = eye->in_view[card] ? find_tiles(camera, eye, card, false) : 0;
    for (int i = 0; i < count; i++)
        reopen(camera, eye, camera->found[i]);
}

/* Notes how the eye now sees a card. If that changed, the tiles that it left and entered are reopened. */
static void track(sim_camera *camera, sim_eye *eye, int card, bool present, const sim_world *world,
                  bool all_open) {
    mat3 to_texel = eye->to_texel[card];
    bool in_view = false;
    if (present) {
        to_texel = sim_sight_of(camera, &camera->cards[card], eye->viewpoint, world).to_texel;
        const outline shape = outline_of(&to_texel, camera->cards[card].picture);
        sim_bundle span = camera->fan->whole;
        in_view = narrow_to(&shape, &span);
    }
    const bool changed =
        !all_open && (in_view != eye->in_view[card] || !same_rows(to_texel, eye->to_texel[card]));
    if (changed)
        reopen_under(camera, eye, card);
    eye->to_texel[card] = to_texel;
    eye->in_view[card] = in_view;
    if (changed)
        reopen_under(camera, eye, card);
}

static void draw_card(sim_camera *camera, sim_eye *eye, int card) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    const int count = find_tiles(camera, eye, card, true);
    for (int i = 0; i < count; i++) {
        const int tile = camera->found[i];
        const sim_picture *picture = sim_painted(camera->cards[card].picture);
        if (kernels->draw_card(&eye->tiles[tile], &camera->fan->rays[tile], &eye->to_texel[card], picture)) {
            camera->unfinished[tile] = false;
            camera->unfinished_in_row[tile / camera->columns]--;
        }
    }
}

/* Copies the panels that may show along some rays, and returns how many. */
static int cull_panels(sim_sight *kept, const sim_sight *panels, int count, sim_bundle rays) {
    static const sim_picture UNIT_SQUARE = {.width = 2, .height = 2};
    int found = 0;
    for (int i = 0; i < count; i++) {
        const outline shape = outline_of(&panels[i].to_texel, &UNIT_SQUARE);
        sim_bundle span = rays;
        if (narrow_to(&shape, &span))
            kept[found++] = panels[i];
    }
    return found;
}

static int see_panels(sim_sight *panels, const sim_camera *camera, const sim_eye *eye,
                      const sim_world *world) {
    for (int i = 0; i < SIM_PANELS; i++)
        panels[i] = sim_sight_of(camera, &camera->panels[i], eye->viewpoint, world);
    return cull_panels(panels, panels, SIM_PANELS, camera->fan->whole);
}

static void draw_panorama(sim_camera *camera, sim_eye *eye, const sim_shot *shot) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    const mat3 to_world = relate(IDENTITY, eye->viewpoint.axes);
    const vec3 position = apply(eye->viewpoint.axes, eye->viewpoint.position);
    const bool relief = sim_has_relief(camera, shot);
    sim_sight in_view[SIM_PANELS], in_tile[SIM_PANELS];
    const int count = relief ? see_panels(in_view, camera, eye, &shot->world) : 0;
    for (int tile = 0; tile < camera->rows * camera->columns; tile++) {
        if (!camera->unfinished[tile])
            continue;
        sim_rays from_origin;
        const sim_rays *rays = &camera->fan->rays[tile];
        if (relief)
            kernels->meet_relief(&from_origin, rays, position, in_tile,
                                 cull_panels(in_tile, in_view, count, camera->fan->bundles[tile]));
        kernels->draw_panorama(&eye->tiles[tile], relief ? &from_origin : rays, &to_world,
                               &camera->scene->panorama);
    }
}

void sim_render(sim_camera *camera, sim_eye *eye, const sim_shot *shot) {
    const sim_world *world = &shot->world;
    const sim_viewpoint viewpoint = sim_viewpoint_of(shot, shot->pose);
    const bool straight = camera->fan == &camera->straight;
    const bool anew = !straight || !eye->reusable || !same_rows(viewpoint.axes, eye->viewpoint.axes) ||
                      !same(viewpoint.position, eye->viewpoint.position);
    eye->viewpoint = viewpoint;
    eye->reusable = straight;
    const int tiles = camera->rows * camera->columns;
    for (int tile = 0; anew && tile < tiles; tile++)
        reopen(camera, eye, tile);

    const int count = sim_cards_in(camera, world);
    for (int card = 0; card < camera->count; card++)
        if (card < count ? anew || camera->cards[card].mover : eye->in_view[card])
            track(camera, eye, card, card < count && sim_is_present(camera, card, world), world, anew);
    for (int card = count - 1; card >= 0; card--)
        if (eye->in_view[card])
            draw_card(camera, eye, card);
    if (camera->scene->panorama.texels)
        draw_panorama(camera, eye, shot);
    memset(camera->unfinished, 0, tiles * sizeof *camera->unfinished);
    memset(camera->unfinished_in_row, 0, camera->rows * sizeof *camera->unfinished_in_row);
}
