/* Draws what an eye sees, from front to back, leaving each block alone once it is opaque. */
#include "sim/camera.h"

#include <string.h>

/* Lists the tiles that some rays may fall in, only the open ones if asked, and returns how many. */
static int find_tiles(const sim_camera *camera, sim_bundle rays, bool only_open) {
    const sim_fan *fan = camera->fan;
    const int columns = camera->columns;
    int left = 0, right = columns - 1, top = 0, bottom = camera->rows - 1;
    while (left <= right && fan->columns[left].right < rays.left)
        left++;
    while (left <= right && fan->columns[right].left > rays.right)
        right--;
    while (top <= bottom && fan->rows[top].bottom > rays.top)
        top++;
    while (top <= bottom && fan->rows[bottom].top < rays.bottom)
        bottom--;
    int count = 0;
    for (int row = top; row <= bottom; row++)
        for (int tile = row * columns + left; tile <= row * columns + right; tile++) {
            camera->found_tiles[count] = tile;
            count += !only_open | (camera->open[tile] != 0);
        }
    return count;
}

static void reopen(sim_camera *camera, sim_eye *eye, int tile) {
    if (camera->open[tile])
        return;
    camera->open[tile] = (sim_block_set)-1;
    sim_widen(&camera->open_rays, camera->fan->bundles[tile]);
    memset(&eye->blocks[(ptrdiff_t)tile * SIM_TILE_BLOCKS], 0, SIM_TILE_BLOCKS * sizeof(sim_block));
}

static void reopen_under(sim_camera *camera, sim_eye *eye, int card) {
    const int count = eye->in_view[card] ? find_tiles(camera, eye->showings[card].rays, false) : 0;
    for (int i = 0; i < count; i++)
        reopen(camera, eye, camera->found_tiles[i]);
}

/* Notes how the eye now sees a card. If that changed, the tiles that it left and entered are reopened. */
static void track(sim_camera *camera, sim_eye *eye, int card, bool present, const sim_world *world,
                  bool all_open) {
    sim_showing now = eye->showings[card];
    if (present) {
        now.to_texel = sim_sight_of(camera, &camera->cards[card], eye->viewpoint, world).to_texel;
        now.rays = sim_rays_to(&now.to_texel, camera->cards[card].picture);
    }
    const bool in_view = present && sim_overlap(&now.rays, &camera->fan->whole);
    const bool changed = !all_open && (in_view != eye->in_view[card] ||
                                       !same_rows(now.to_texel, eye->showings[card].to_texel));
    if (changed)
        reopen_under(camera, eye, card);
    eye->showings[card] = now;
    eye->in_view[card] = in_view;
    if (changed)
        reopen_under(camera, eye, card);
}

static void track_cards(sim_camera *camera, sim_eye *eye, const sim_world *world, bool all_open) {
    const sim_frustum view = sim_frustum_of(camera->fan->whole, eye->viewpoint.axes, eye->viewpoint.position);
    const int count = sim_cards_in(camera, world);
    for (int card = 0; card < tec_max(count, eye->cards); card++) {
        if (card >= camera->scene->count || camera->cones[card].moves) {
            const bool present = card < count && sim_is_present(camera, card, world);
            if (present || eye->in_view[card])
                track(camera, eye, card, present, world, all_open);
        } else if (all_open && sim_may_show(&camera->cones[card], &view)) {
            track(camera, eye, card, true, world, true);
        } else if (all_open) {
            eye->in_view[card] = false;
        }
    }
    eye->cards = count;
}

static void draw_card(const sim_camera *camera, const sim_canvas *canvas, sim_picture *picture,
                      const sim_showing *showing) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    int count = find_tiles(camera, showing->rays, true);
    if (count > 0)
        count = kernels->find_blocks(camera->found_blocks, canvas, camera->found_tiles, count,
                                     &showing->to_texel, picture);
    if (count > 0)
        kernels->draw_card(canvas, camera->found_blocks, count, &showing->to_texel, sim_painted(picture));
}

/* The panels in an eye's view. */
typedef struct {
    sim_sight sights[SIM_PANELS];
    sim_bundle rays[SIM_PANELS];
    int count;
} relief;

static void see_relief(relief *seen, const sim_camera *camera, const sim_eye *eye, const sim_world *world) {
    static const sim_picture UNIT_SQUARE = {.width = 2, .height = 2};
    seen->count = 0;
    for (int i = 0; i < SIM_PANELS; i++) {
        seen->sights[seen->count] = sim_sight_of(camera, &camera->panels[i], eye->viewpoint, world);
        seen->rays[seen->count] = sim_rays_to(&seen->sights[seen->count].to_texel, &UNIT_SQUARE);
        seen->count += sim_overlap(&seen->rays[seen->count], &camera->fan->whole);
    }
}

/* The rays from the origin to what a tile shows of the relief. */
static void meet_relief(sim_rays out[SIM_TILE_BLOCKS], const relief *seen, const sim_fan *fan, ptrdiff_t tile,
                        vec3 position) {
    sim_sight panels[SIM_PANELS];
    int count = 0;
    for (int i = 0; i < seen->count; i++)
        if (sim_overlap(&seen->rays[i], &fan->bundles[tile]))
            panels[count++] = seen->sights[i];
    TEC_KERNELS(sim_cast_kernels)
        ->meet_relief(out, &fan->rays[tile * SIM_TILE_BLOCKS], position, panels, count);
}

static void draw_panorama(sim_camera *camera, sim_eye *eye, const sim_shot *shot) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    const mat3 to_world = relate(IDENTITY, eye->viewpoint.axes);
    const vec3 position = apply(eye->viewpoint.axes, eye->viewpoint.position);
    const bool has_relief = sim_has_relief(camera, shot);
    relief seen;
    if (has_relief)
        see_relief(&seen, camera, eye, &shot->world);
    for (ptrdiff_t tile = 0; tile < (ptrdiff_t)camera->rows * camera->columns; tile++) {
        if (!camera->open[tile])
            continue;
        sim_rays from_origin[SIM_TILE_BLOCKS];
        if (has_relief)
            meet_relief(from_origin, &seen, camera->fan, tile, position);
        const sim_canvas one_tile = {.blocks = &eye->blocks[tile * SIM_TILE_BLOCKS],
                                     .rays = has_relief ? from_origin
                                                        : &camera->fan->rays[tile * SIM_TILE_BLOCKS],
                                     .open = &camera->open[tile]};
        int blocks[SIM_TILE_BLOCKS];
        const int count = sim_list_blocks(blocks, 0, camera->open[tile]);
        kernels->draw_panorama(&one_tile, blocks, count, &to_world, &camera->scene->panorama);
    }
}

void sim_render(sim_camera *camera, sim_eye *eye, const sim_shot *shot) {
    const sim_viewpoint viewpoint = sim_viewpoint_of(shot, shot->pose);
    const bool straight = camera->fan == &camera->straight;
    const bool anew = !straight || !eye->reusable || !same_rows(viewpoint.axes, eye->viewpoint.axes) ||
                      !same(viewpoint.position, eye->viewpoint.position);
    eye->viewpoint = viewpoint;
    eye->reusable = straight;
    const int tiles = camera->rows * camera->columns;
    camera->open_rays = SIM_NO_RAYS;
    for (int tile = 0; anew && tile < tiles; tile++)
        reopen(camera, eye, tile);
    track_cards(camera, eye, &shot->world, anew);

    const sim_canvas canvas = {eye->blocks, camera->fan->rays, camera->fan->beams, camera->open};
    for (int card = eye->cards - 1; card >= 0; card--)
        if (eye->in_view[card] && sim_overlap(&eye->showings[card].rays, &camera->open_rays))
            draw_card(camera, &canvas, camera->cards[card].picture, &eye->showings[card]);
    if (camera->scene->panorama.texels)
        draw_panorama(camera, eye, shot);
    memset(camera->open, 0, tiles * sizeof *camera->open);
}
