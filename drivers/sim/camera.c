/* A camera's memory, and its sensor. */
#include "sim/camera.h"

/* Each row of each frame takes its noise from a random place in one table of Gaussian samples. */
enum { NOISE_PLACES = 1 << 15 };
enum { LONGEST_HEAD_START = 1000 /* s */, STREAM = 0x51ca };
#define ROOM_DISTANCE 3.4 /* m: the harmonic mean of what the default camera and head see. */

static int noise_length(const sim_camera *camera) {
    return NOISE_PLACES + 3 * camera->columns * SIM_TILE;
}

static sim_fan new_fan(sim_camera *camera) {
    const size_t tiles = (size_t)camera->columns * camera->rows;
    return (sim_fan){.rays = tec_arena_alloc(&camera->arena, tiles * SIM_TILE_BLOCKS, sizeof(sim_rays)),
                     .columns = tec_arena_alloc(&camera->arena, camera->columns, sizeof(sim_bundle)),
                     .rows = tec_arena_alloc(&camera->arena, camera->rows, sizeof(sim_bundle)),
                     .bundles = tec_arena_alloc(&camera->arena, tiles, sizeof(sim_bundle)),
                     .beams = tec_arena_alloc(&camera->arena, tiles, sizeof(sim_beams))};
}

static void allocate(sim_camera *camera) {
    tec_arena *arena = &camera->arena;
    const size_t tiles = (size_t)camera->columns * camera->rows;
    camera->cards = tec_arena_alloc(arena, camera->count, sizeof *camera->cards);
    camera->cones = tec_arena_alloc(arena, camera->scene->count, sizeof *camera->cones);
    camera->straight = new_fan(camera);
    camera->skewed = new_fan(camera);
    camera->open = tec_arena_alloc(arena, tiles, sizeof *camera->open);
    camera->found_tiles = tec_arena_alloc(arena, tiles, sizeof *camera->found_tiles);
    camera->found_blocks = tec_arena_alloc(arena, tiles * SIM_TILE_BLOCKS, sizeof *camera->found_blocks);
    camera->noise = tec_arena_alloc(arena, noise_length(camera), sizeof *camera->noise);
    const int stride = 3 * camera->columns * SIM_TILE + SIM_FILM_SLACK;
    for (int i = 0; i < 2; i++) {
        camera->films[i] = (tec_image){.data = tec_arena_alloc(arena, camera->build.height, stride),
                                       .width = camera->build.width,
                                       .height = camera->build.height,
                                       .stride = stride,
                                       .channels = 3};
        camera->shifted_rows[i] = tec_arena_alloc(arena, 1, stride);
    }
    for (int side = 0; side < 2; side++) {
        sim_eye *eye = &camera->eyes[side];
        eye->blocks = tec_arena_alloc(arena, tiles * SIM_TILE_BLOCKS, sizeof *eye->blocks);
        eye->showings = tec_arena_alloc(arena, camera->count, sizeof *eye->showings);
        eye->in_view = tec_arena_alloc(arena, camera->count, sizeof *eye->in_view);
    }
}

tec_status sim_camera_new(sim_camera **out, sim_scene *scene, const sim_build *build, tec_error *err) {
    sim_camera draft = {.build = *build,
                        .scene = scene,
                        .count = scene->count + 1 + sim_crowd_size(SIM_MAX_CROWD),
                        .columns = tec_round_up(build->width, SIM_TILE) / SIM_TILE,
                        .rows = tec_round_up(build->height, SIM_TILE) / SIM_TILE,
                        .random = tec_random_seeded(build->seed, STREAM)};
    allocate(&draft);
    const sim_card *crowd = sim_crowd_new(&draft.arena, build->detail, build->seed);
    const sim_card target = sim_target_new(&draft.arena, build->detail, build->target_size);
    sim_camera *camera = tec_arena_alloc(&draft.arena, 1, sizeof *camera);
    if (!camera) {
        tec_arena_free(draft.arena);
        return tec_arena_status(&draft.arena, "the simulated camera", err);
    }

    *camera = draft;
    for (int i = 0; i < camera->count; i++)
        camera->cards[i] = i < scene->count           ? scene->cards[i]
                           : sim_is_target(camera, i) ? target
                                                      : crowd[i - scene->count - 1];
    for (int i = 0; i < scene->count; i++)
        camera->cones[i] = sim_cone_of(&scene->cards[i]);
    sim_relief_fill(camera->panels, build->seed);
    camera->typical_distance = scene->panorama.texels ? sim_relief_distance(camera->panels) : ROOM_DISTANCE;
    camera->head_start = tec_random_uniform(&camera->random, 0, LONGEST_HEAD_START);
    for (int i = 0; i < noise_length(camera); i++)
        camera->noise[i] = (float)tec_random_normal(&camera->random);
    scene->users++;
    *out = camera;
    return TEC_OK;
}

void sim_camera_free(sim_camera *camera) {
    sim_scene_release(camera->scene);
    tec_arena_free(camera->arena);
}

const sim_build *sim_camera_build(const sim_camera *camera) {
    return &camera->build;
}

void sim_camera_expose(sim_camera *camera, const sim_shot *shot, const sim_sensor *sensor, tec_image *image) {
    const sim_film_kernels *kernels = TEC_KERNELS(sim_film_kernels);
    sim_eye *eye = &camera->eyes[shot->baseline > 0];
    sim_cast_rays(camera, shot, sensor->shutter);
    sim_render(camera, eye, shot);

    /* A sharp picture needs only one row of film, which then stays in the cache. */
    const tec_point streak = sim_streak(camera, shot, sensor->exposure);
    const bool blurred = sim_blurs(streak);
    const tec_image *film = &camera->films[0];
    for (int y = 0; blurred && y < film->height; y++)
        kernels->read_out(tec_image_row(film, y), camera->columns, eye->blocks, y);
    film = sim_blur(camera, streak);
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = tec_image_row(film, blurred ? y : 0);
        if (!blurred)
            kernels->read_out(row, camera->columns, eye->blocks, y);
        const float *samples = camera->noise + tec_random_bits(&camera->random) % NOISE_PLACES;
        kernels->develop(tec_image_row(image, y), row, 3 * image->width, (float)sensor->brightness, samples,
                         (float)sensor->noise);
    }
}
