/* The simulator's kernels, against plain arithmetic in double precision. */
#include "check.h"
#include "sim/camera.h"

#include <string.h>

enum { TILE_AREA = SIM_TILE * SIM_TILE };
constexpr sim_block_set EVERY_BLOCK = 0xffff;

static double channel(uint32_t texel, int index) {
    return texel >> 8 * index & 255;
}

static uint32_t random_texel(tec_random *random, double opacity) {
    const double red = tec_random_uniform(random, 0, 1), green = tec_random_uniform(random, 0, 1);
    return sim_texel(xyz(red, green, tec_random_uniform(random, 0, 1)), opacity);
}

static sim_picture random_picture(tec_arena *arena, tec_random *random, int width, int height, bool is_card) {
    const sim_picture picture = {
        .texels = tec_arena_alloc(arena, height, width * sizeof(uint32_t)), .width = width, .height = height};
    for (int y = is_card; y < height - is_card; y++)
        for (int x = is_card; x < width - is_card; x++)
            picture.texels[y * width + x] =
                random_texel(random, is_card ? tec_random_uniform(random, 0, 2) : 1);
    return picture;
}

typedef struct {
    sim_rays rays[SIM_TILE_BLOCKS];
    sim_block blocks[SIM_TILE_BLOCKS];
    sim_block_set open;
} tile;

static vec3 ray_at(const sim_rays *rays, int i) {
    return xyz(rays[i / SIM_BLOCK_AREA].x[i % SIM_BLOCK_AREA], rays[i / SIM_BLOCK_AREA].y[i % SIM_BLOCK_AREA],
               1);
}

static uint32_t pixel_at(const sim_block *blocks, int i) {
    return blocks[i / SIM_BLOCK_AREA].pixels[i % SIM_BLOCK_AREA];
}

static tile random_tile(tec_random *random) {
    tile made = {.open = EVERY_BLOCK};
    for (int i = 0; i < TILE_AREA; i++) {
        const int block = i / SIM_BLOCK_AREA, pixel = i % SIM_BLOCK_AREA;
        made.rays[block].x[pixel] = (float)tec_random_uniform(random, -1, 1);
        made.rays[block].y[pixel] = (float)(2.0 * i / TILE_AREA - 1);
        made.blocks[block].pixels[pixel] = random_texel(random, tec_random_uniform(random, -1, 2));
    }
    return made;
}

static tile drawn_on(tile front, sim_drawing *draw, const mat3 *matrix, const sim_picture *picture) {
    int blocks[SIM_TILE_BLOCKS];
    const sim_canvas canvas = {.blocks = front.blocks, .rays = front.rays, .open = &front.open};
    draw(&canvas, blocks, sim_list_blocks(blocks, 0, front.open), matrix, picture);
    return front;
}

static double interpolate(const sim_picture *picture, double u, double v, int index) {
    double sum = 0;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            sum += fmax(0, 1 - fabs(u - x)) * fmax(0, 1 - fabs(v - y)) *
                   channel(picture->texels[y * picture->width + x], index);
    return sum;
}

/* Weights are in 256ths, and three steps round. */
static void expect_behind(uint32_t drawn, uint32_t front, const sim_picture *picture, double u, double v) {
    for (int index = 0; index < 4; index++)
        EXPECT_NEAR(channel(drawn, index),
                    channel(front, index) + (1 - channel(front, 3) / 255) * interpolate(picture, u, v, index),
                    2.5);
}

CHECK(sim_cards_are_sampled_and_blended_behind) {
    for (int trial = 0; trial < 30; trial++) {
        const sim_picture picture = random_picture(arena, random, 3 + trial % 7, 3 + trial % 5, true);
        const mat3 to_texel =
            sim_projection(rolled(heading(0.1 * trial, 0.2), trial), 5, (tec_point){2.3, 1.8});
        const tile front = random_tile(random);
        const tile drawn = drawn_on(front, TEC_KERNELS(sim_draw_kernels)->draw_card, &to_texel, &picture);
        for (int i = 0; i < TILE_AREA; i++) {
            const vec3 texel = apply(to_texel, ray_at(front.rays, i));
            expect_behind(pixel_at(drawn.blocks, i), pixel_at(front.blocks, i), &picture,
                          texel.z > 0 ? texel.x / texel.z : -1, texel.y / texel.z);
        }
    }
}

CHECK(sim_a_card_closes_the_blocks_that_it_makes_opaque) {
    sim_picture picture = random_picture(arena, random, 9, 9, false);
    memset(picture.texels, 0, sizeof(uint32_t) * 9 * 4); /* It is opaque where a ray's y is at most 0. */
    const mat3 to_texel = sim_projection(IDENTITY, 3, (tec_point){4, 4});
    const tile drawn =
        drawn_on(random_tile(random), TEC_KERNELS(sim_draw_kernels)->draw_card, &to_texel, &picture);
    EXPECT(drawn.open == 0xff00);
}

CHECK(sim_panoramas_are_sampled_by_longitude_and_latitude) {
    enum { ROWS = 7 };
    const sim_picture picture = random_picture(arena, random, 2 * ROWS + 2, ROWS + 2, false);
    for (int trial = 0; trial < 30; trial++) {
        const mat3 to_world = relate(IDENTITY, heading(trial, 0.1 * (trial - 15)));
        const tile front = random_tile(random);
        const tile drawn = drawn_on(front, TEC_KERNELS(sim_draw_kernels)->draw_panorama, &to_world, &picture);
        for (int i = 0; i < TILE_AREA; i++) {
            const vec3 d = unit(apply(to_world, ray_at(front.rays, i)));
            expect_behind(pixel_at(drawn.blocks, i), pixel_at(front.blocks, i), &picture,
                          0.5 + ROWS * (1 + atan2(d.x, d.z) / TEC_PI), 0.5 + ROWS * acos(d.y) / TEC_PI);
        }
    }
}

CHECK(sim_rows_are_read_out_smeared_and_developed_at_any_width) {
    enum { TILES = 70, ROW = 5, SAMPLES = 3 * TILES * SIM_TILE + SIM_FILM_SLACK };
    static const int WIDTHS[] = {1, 15, 16, 17, 348, 1111};
    const sim_film_kernels *kernels = TEC_KERNELS(sim_film_kernels);
    sim_block *blocks = tec_arena_alloc(arena, TILES, SIM_TILE_BLOCKS * sizeof *blocks);
    const tec_map noise = random_map(arena, random, SAMPLES, 1);
    const uint8_t *before = random_image(arena, random, SAMPLES, 1, 1).data;
    const uint8_t *after = random_image(arena, random, SAMPLES, 1, 1).data;
    for (int i = 0; i < TILES * TILE_AREA; i++)
        blocks[i / SIM_BLOCK_AREA].pixels[i % SIM_BLOCK_AREA] = random_texel(random, 1);
    for (int i = 0; i < TEC_COUNT(WIDTHS); i++) {
        const tec_image row = random_image(arena, random, WIDTHS[i], 1, 3);
        const float sigma = i % 2 ? 40 : -40;
        uint8_t film[SAMPLES] = {}, smeared[SAMPLES];
        kernels->read_out(film, TILES, blocks, ROW);
        kernels->smear(smeared, film, before, after, 3 * row.width, 48);
        kernels->develop(row.data, film, 3 * row.width, 1.25F, noise.data, sigma);
        for (int sample = 0; sample < 3 * row.width; sample++) {
            const int x = sample / 3;
            const sim_block *block = &blocks[sim_block_at(x, ROW, TILES)];
            const double level =
                channel(block->pixels[ROW % SIM_BLOCK * SIM_BLOCK + x % SIM_BLOCK], sample % 3);
            EXPECT(smeared[sample] == rint(0.625 * level + 0.1875 * (before[sample] + after[sample])));
            EXPECT_NEAR(row.data[sample], tec_clamp(1.25 * level + sigma * noise.data[sample], 0, 255),
                        0.501);
        }
    }
}

CHECK(sim_each_row_of_rays_is_turned_and_bounded) {
    const sim_cast_kernels *kernels = TEC_KERNELS(sim_cast_kernels);
    sim_rays rays[2 * SIM_TILE_BLOCKS], turned[2 * SIM_TILE_BLOCKS];
    mat3 turns[SIM_TILE];
    for (int y = 0; y < SIM_TILE; y++)
        turns[y] = heading(0.02 * y, -0.01 * y);
    const tile first = random_tile(random), second = random_tile(random);
    memcpy(rays, first.rays, sizeof first.rays);
    memcpy(rays + SIM_TILE_BLOCKS, second.rays, sizeof second.rays);
    kernels->turn_rows(turned, rays, 2, turns);
    sim_beams beams;
    const sim_bundle found = kernels->bound(&beams, turned + SIM_TILE_BLOCKS);
    sim_bundle expected = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    double radius = 0;
    for (int i = 0; i < TILE_AREA; i++) {
        const int block = i / SIM_BLOCK_AREA,
                  row = block / SIM_TILE_SIDE * SIM_BLOCK + i % SIM_BLOCK_AREA / SIM_BLOCK;
        const vec3 ray = apply(turns[row], ray_at(second.rays, i));
        const double x = ray_at(turned, TILE_AREA + i).x, y = ray_at(turned, TILE_AREA + i).y;
        radius = fmax(radius, fmax(fabs(x - beams.x[block]), fabs(y - beams.y[block])));
        EXPECT_NEAR(x, ray.x / ray.z, 1e-5);
        EXPECT_NEAR(y, ray.y / ray.z, 1e-5);
        expected = (sim_bundle){fmin(expected.left, x), fmax(expected.right, x), fmin(expected.bottom, y),
                                fmax(expected.top, y)};
    }
    EXPECT_NEAR(beams.radius, radius, 1e-6);
    EXPECT(found.left == expected.left && found.right == expected.right);
    EXPECT(found.bottom == expected.bottom && found.top == expected.top);
}

CHECK(sim_rays_stop_at_the_nearest_panel_or_the_dome) {
    const vec3 eye = {0.1, -0.15, 0.05};
    /* 1 m ahead, over 0 < x < 0.5; and 2 m ahead, over 0 < x < 1. Both over -0.51 < y < 0.49. */
    const sim_sight panels[] = {{{{2, 0, 0}, {0, 1, 0.51}, {0, 0, 1}}, {0, 0, 1}},
                                {{{1, 0, 0}, {0, 1, 0.51}, {0, 0, 1}}, {0, 0, 0.5}}};
    const tile start = random_tile(random);
    sim_rays met[SIM_TILE_BLOCKS];
    TEC_KERNELS(sim_cast_kernels)->meet_relief(met, start.rays, eye, panels, 2);
    for (int i = 0; i < TILE_AREA; i++) {
        const vec3 ray = ray_at(start.rays, i);
        double z = 0;
        for (int halving = 0; halving < 30; halving++)
            z += length(along(eye, ray, z + ldexp(2, -halving))) < SIM_DOME_RADIUS ? ldexp(2, -halving) : 0;
        if (ray.x > 0 && fabs(ray.y + 0.01) < 0.5)
            z = fmin(z, ray.x < 0.5 ? 1 : 2);
        const vec3 point = along(eye, ray, z);
        EXPECT_NEAR(ray_at(met, i).x, point.x / point.z, 1e-5);
        EXPECT_NEAR(ray_at(met, i).y, point.y / point.z, 1e-5);
    }
}

/* Draws every card over every block, and counts the blocks that the eye has otherwise. */
static int blocks_lost(tec_arena *arena, const sim_camera *camera, const sim_shot *shot) {
    const int tiles = camera->rows * camera->columns;
    const sim_canvas canvas = {.blocks = tec_arena_alloc(arena, tiles, SIM_TILE_BLOCKS * sizeof(sim_block)),
                               .rays = camera->fan->rays,
                               .open = tec_arena_alloc(arena, tiles, sizeof(sim_block_set))};
    int *all = tec_arena_alloc(arena, tiles, SIM_TILE_BLOCKS * sizeof *all), count = 0, lost = 0;
    for (int i = 0; i < tiles; i++)
        count += sim_list_blocks(all + count, i, EVERY_BLOCK);
    const sim_eye *eye = &camera->eyes[shot->baseline > 0];
    for (int i = sim_cards_in(camera, &shot->world) - 1; i >= 0; i--) {
        const sim_card *card = &camera->cards[i];
        const mat3 to_texel = sim_sight_of(camera, card, eye->viewpoint, &shot->world).to_texel;
        TEC_KERNELS(sim_draw_kernels)->draw_card(&canvas, all, count, &to_texel, sim_painted(card->picture));
    }
    for (int i = 0; i < count; i++)
        lost += memcmp(&canvas.blocks[i], &eye->blocks[i], sizeof(sim_block)) != 0;
    return lost;
}

static sim_shot random_shot(tec_random *random) {
    sim_shot shot = {.lens = {.aspect = 1.2, .center = {20, 17}, .waviness = 1, .offset = 0.2},
                     .world = {.residents = true, .crowd = 0.1}};
    shot.lens.focal = exp(tec_random_uniform(random, log(8), log(300)));
    shot.lens.distortion = tec_random_uniform(random, -0.5, 0.5);
    shot.lens.roll = tec_random_uniform(random, -180, 180);
    shot.lens.mirror = tec_random_bits(random) % 2;
    shot.baseline = fmax(0, tec_random_uniform(random, -1, 1));
    shot.pose.pan = tec_random_uniform(random, -180, 180);
    shot.pose.tilt = tec_random_uniform(random, -60, 60);
    shot.world.target = shot.pose;
    return shot;
}

CHECK(sim_culling_and_reuse_lose_nothing) {
    sim_scene *scene = nullptr;
    sim_camera *camera = nullptr;
    tec_error err;
    EXPECT(sim_scene_room(&scene, 50, &err) == TEC_OK);
    EXPECT(sim_camera_new(&camera, scene, &(sim_build){45, 30, 50, 5, 1}, &err) == TEC_OK);
    tec_image image = random_image(arena, random, 45, 30, 3);
    for (int trial = 0; trial < 12; trial++) {
        sim_shot shot = random_shot(random);
        sim_sensor sensor = {.exposure = {shot.pose, shot.pose}, .shutter = {shot.pose, shot.pose}};
        sensor.shutter[trial % 2].pan += trial % 3 * 10;
        sensor.shutter[1].tilt -= trial % 3 * 20;
        sim_camera_expose(camera, &shot, &sensor, &image);
        shot.world.time += 0.7;
        sim_camera_expose(camera, &shot, &sensor, &image);
        EXPECT(blocks_lost(arena, camera, &shot) == 0);
    }
    sim_camera_free(camera);
    sim_scene_release(scene);
}
