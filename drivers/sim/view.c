/* Draws what an eye sees, from front to back, leaving each tile alone once it is opaque. */
#include "sim/camera.h"

#include <string.h>

#define NO_RAYS ((sim_bundle){INFINITY, -INFINITY, INFINITY, -INFINITY})

static void widen(sim_bundle *bundle, sim_bundle other) {
    bundle->left = other.left < bundle->left ? other.left : bundle->left;
    bundle->right = other.right > bundle->right ? other.right : bundle->right;
    bundle->bottom = other.bottom < bundle->bottom ? other.bottom : bundle->bottom;
    bundle->top = other.top > bundle->top ? other.top : bundle->top;
}

static sim_bundle cast_tile(sim_rays *rays, const sim_optics *optics, int left, int top) {
    sim_bundle bundle = NO_RAYS;
    for (int i = 0; i < SIM_TILE_AREA; i++) {
        const int x = left + i % SIM_TILE, y = top + i / SIM_TILE;
        const vec3 ray = sim_ray_of(optics, (tec_point){x, y});
        rays->x[i] = (float)ray.x;
        rays->y[i] = (float)ray.y;
        widen(&bundle, (sim_bundle){ray.x, ray.x, ray.y, ray.y});
    }
    return bundle;
}

void sim_cast_rays(sim_camera *camera) {
    camera->whole = NO_RAYS;
    for (int row = 0, tile = 0; row < camera->rows; row++) {
        camera->strips[row] = NO_RAYS;
        for (int column = 0; column < camera->columns; column++, tile++) {
            camera->bundles[tile] =
                cast_tile(&camera->rays[tile], &camera->optics, column * SIM_TILE, row * SIM_TILE);
            widen(&camera->strips[row], camera->bundles[tile]);
        }
        widen(&camera->whole, camera->strips[row]);
    }
}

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
        sim_bundle span = camera->strips[row];
        if ((only_unfinished && !camera->unfinished_in_row[row]) || !narrow_to(&shape, &span))
            continue;
        for (int tile = row * camera->columns; tile < (row + 1) * camera->columns; tile++) {
            camera->found[count] = tile;
            count += overlap(&span, &camera->bundles[tile]) & (camera->unfinished[tile] | !only_unfinished);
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
static void track(sim_camera *camera, sim_eye *eye, int card, bool present, double time, bool all_open) {
    mat3 to_texel = eye->to_texel[card];
    bool in_view = false;
    if (present) {
        to_texel = sim_sight_of(camera, &camera->cards[card], eye->viewpoint, time).to_texel;
        const outline shape = outline_of(&to_texel, camera->cards[card].picture);
        sim_bundle span = camera->whole;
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
        if (kernels->draw_card(&eye->tiles[tile], &camera->rays[tile], &eye->to_texel[card], picture)) {
            camera->unfinished[tile] = false;
            camera->unfinished_in_row[tile / camera->columns]--;
        }
    }
}

static void finish_tiles(sim_camera *camera, sim_eye *eye) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    const sim_picture *panorama = &camera->scene->panorama;
    const mat3 to_world = relate(IDENTITY, eye->viewpoint.axes);
    for (int tile = 0; tile < camera->rows * camera->columns; tile++) {
        if (camera->unfinished[tile] && panorama->texels)
            kernels->draw_panorama(&eye->tiles[tile], &camera->rays[tile], &to_world, panorama);
        camera->unfinished[tile] = false;
    }
    memset(camera->unfinished_in_row, 0, camera->rows * sizeof(int));
}

void sim_render(sim_camera *camera, sim_side side, const sim_shot *shot) {
    sim_eye *eye = &camera->eyes[side];
    const sim_viewpoint viewpoint = sim_viewpoint_of(&camera->optics, side, shot->pose);
    const bool turned =
        !same_rows(viewpoint.axes, eye->viewpoint.axes) || !same(viewpoint.position, eye->viewpoint.position);
    eye->viewpoint = viewpoint;
    for (int tile = 0; turned && tile < camera->rows * camera->columns; tile++)
        reopen(camera, eye, tile);

    const int count = sim_cards_in(camera, shot);
    for (int card = 0; card < camera->count; card++)
        if (card < count ? turned || camera->cards[card].mover : eye->in_view[card])
            track(camera, eye, card, card < count && sim_is_present(camera, card, shot), shot->time, turned);
    for (int card = count - 1; card >= 0; card--)
        if (eye->in_view[card])
            draw_card(camera, eye, card);
    finish_tiles(camera, eye);
}
