/* A camera's memory, and its sensor. */
#include "sim/camera.h"

/* Each row of each frame takes its noise from a random place in one table of Gaussian samples. */
enum { NOISE_PLACES = 1 << 15 };
enum { LONGEST_HEAD_START = 1000 /* s */, STREAM = 0x51ca };

static int noise_length(const sim_camera *camera) {
    return NOISE_PLACES + 3 * camera->columns * SIM_TILE;
}

static void allocate(sim_camera *camera) {
    tec_arena *arena = &camera->arena;
    const size_t tiles = (size_t)camera->columns * camera->rows;
    camera->cards = tec_arena_alloc(arena, camera->count, sizeof *camera->cards);
    camera->rays = tec_arena_alloc(arena, tiles, sizeof *camera->rays);
    camera->strips = tec_arena_alloc(arena, camera->rows, sizeof *camera->strips);
    camera->bundles = tec_arena_alloc(arena, tiles, sizeof *camera->bundles);
    camera->unfinished = tec_arena_alloc(arena, tiles, sizeof *camera->unfinished);
    camera->unfinished_in_row = tec_arena_alloc(arena, camera->rows, sizeof *camera->unfinished_in_row);
    camera->found = tec_arena_alloc(arena, tiles, sizeof *camera->found);
    camera->noise = tec_arena_alloc(arena, noise_length(camera), sizeof *camera->noise);
    for (int side = 0; side < (camera->optics.baseline > 0 ? 2 : 1); side++) {
        sim_eye *eye = &camera->eyes[side];
        eye->tiles = tec_arena_alloc(arena, tiles, sizeof *eye->tiles);
        eye->to_texel = tec_arena_alloc(arena, camera->count, sizeof *eye->to_texel);
        eye->in_view = tec_arena_alloc(arena, camera->count, sizeof *eye->in_view);
    }
}

tec_status sim_camera_new(sim_camera **out, sim_scene *scene, const sim_optics *optics, tec_error *err) {
    sim_camera draft = {.optics = *optics,
                        .scene = scene,
                        .count = scene->count + sim_crowd_size(SIM_MAX_CROWD),
                        .columns = tec_round_up(optics->width, SIM_TILE) / SIM_TILE,
                        .rows = tec_round_up(optics->height, SIM_TILE) / SIM_TILE,
                        .random = tec_random_seeded(optics->seed, STREAM)};
    allocate(&draft);
    const sim_card *crowd = sim_crowd_new(&draft.arena, optics->focal, optics->seed);
    sim_camera *camera = tec_arena_alloc(&draft.arena, 1, sizeof *camera);
    if (!camera) {
        tec_arena_free(draft.arena);
        return tec_arena_status(&draft.arena, "the simulated camera", err);
    }

    *camera = draft;
    for (int i = 0; i < camera->count; i++)
        camera->cards[i] = i < scene->count ? scene->cards[i] : crowd[i - scene->count];
    camera->head_start = tec_random_uniform(&camera->random, 0, LONGEST_HEAD_START);
    for (int i = 0; i < noise_length(camera); i++)
        camera->noise[i] = (float)tec_random_normal(&camera->random);
    sim_cast_rays(camera);
    scene->users++;
    *out = camera;
    return TEC_OK;
}

void sim_camera_free(sim_camera *camera) {
    sim_scene_release(camera->scene);
    tec_arena_free(camera->arena);
}

const sim_optics *sim_camera_optics(const sim_camera *camera) {
    return &camera->optics;
}

void sim_camera_expose(sim_camera *camera, sim_side side, const sim_shot *shot, double noise,
                       tec_image *image) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    sim_render(camera, side, shot);
    for (int y = 0; y < image->height; y++) {
        const sim_tile *strip = camera->eyes[side].tiles + (ptrdiff_t)(y / SIM_TILE) * camera->columns;
        const float *samples = camera->noise + tec_random_bits(&camera->random) % NOISE_PLACES;
        kernels->read_out(tec_image_row(image, y), image->width, strip, y % SIM_TILE, samples, (float)noise);
    }
}
