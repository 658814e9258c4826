/* The simulator's kernels, against plain arithmetic in double precision. */
#include "check.h"
#include "sim/kernels/draw.h"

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

static void randomize(sim_rays *rays, sim_tile *tile, tec_random *random) {
    for (int i = 0; i < SIM_TILE_AREA; i++) {
        rays->x[i] = (float)tec_random_uniform(random, -1, 1);
        rays->y[i] = (float)(2.0 * i / SIM_TILE_AREA - 1);
        tile->pixels[i] = random_texel(random, tec_random_uniform(random, -1, 2));
    }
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
        sim_rays rays;
        sim_tile front;
        randomize(&rays, &front, random);
        sim_tile tile = front;
        EXPECT(!TEC_KERNELS(sim_draw_kernels)->draw_card(&tile, &rays, &to_texel, &picture));
        for (int i = 0; i < SIM_TILE_AREA; i++) {
            const vec3 texel = apply(to_texel, xyz(rays.x[i], rays.y[i], 1));
            expect_behind(tile.pixels[i], front.pixels[i], &picture, texel.z > 0 ? texel.x / texel.z : -1,
                          texel.y / texel.z);
        }
    }
}

CHECK(sim_an_opaque_card_finishes_a_tile) {
    const sim_picture picture = random_picture(arena, random, 9, 9, false);
    const mat3 to_texel = sim_projection(IDENTITY, 3, (tec_point){4, 4});
    sim_rays rays;
    sim_tile tile;
    randomize(&rays, &tile, random);
    EXPECT(TEC_KERNELS(sim_draw_kernels)->draw_card(&tile, &rays, &to_texel, &picture));
}

CHECK(sim_panoramas_are_sampled_by_longitude_and_latitude) {
    enum { ROWS = 7 };
    const sim_picture picture = random_picture(arena, random, 2 * ROWS + 2, ROWS + 2, false);
    for (int trial = 0; trial < 30; trial++) {
        const mat3 to_world = relate(IDENTITY, heading(trial, 0.1 * (trial - 15)));
        sim_rays rays;
        sim_tile front;
        randomize(&rays, &front, random);
        sim_tile tile = front;
        TEC_KERNELS(sim_draw_kernels)->draw_panorama(&tile, &rays, &to_world, &picture);
        for (int i = 0; i < SIM_TILE_AREA; i++) {
            const vec3 d = unit(apply(to_world, xyz(rays.x[i], rays.y[i], 1)));
            expect_behind(tile.pixels[i], front.pixels[i], &picture,
                          0.5 + ROWS * (1 + atan2(d.x, d.z) / TEC_PI), 0.5 + ROWS * acos(d.y) / TEC_PI);
        }
    }
}

CHECK(sim_rows_are_read_out_smeared_and_developed_at_any_width) {
    enum { TILES = 70, ROW = 5, SAMPLES = 3 * (TILES + 1) * SIM_TILE };
    static const int WIDTHS[] = {1, 15, 16, 17, 348, 1111};
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    sim_tile *tiles = tec_arena_alloc(arena, TILES, sizeof *tiles);
    const tec_map noise = random_map(arena, random, SAMPLES, 1);
    const uint8_t *before = random_image(arena, random, SAMPLES, 1, 1).data;
    const uint8_t *after = random_image(arena, random, SAMPLES, 1, 1).data;
    for (int i = 0; i < TILES * SIM_TILE_AREA; i++)
        tiles[i / SIM_TILE_AREA].pixels[i % SIM_TILE_AREA] = random_texel(random, 1);
    for (int i = 0; i < TEC_COUNT(WIDTHS); i++) {
        const tec_image row = random_image(arena, random, WIDTHS[i], 1, 3);
        const float sigma = i % 2 ? 40 : -40;
        uint8_t film[SAMPLES] = {}, smeared[SAMPLES];
        kernels->read_out(film, row.width, tiles, ROW);
        kernels->smear(smeared, film, before, after, 3 * row.width, 0.2F);
        kernels->develop(row.data, film, 3 * row.width, 1.25F, noise.data, sigma);
        for (int sample = 0; sample < 3 * row.width; sample++) {
            const int x = sample / 3;
            const double level =
                channel(tiles[x / SIM_TILE].pixels[ROW * SIM_TILE + x % SIM_TILE], sample % 3);
            EXPECT_NEAR(smeared[sample], 0.6 * level + 0.2 * (before[sample] + after[sample]), 0.501);
            EXPECT_NEAR(row.data[sample], tec_clamp(1.25 * level + sigma * noise.data[sample], 0, 255),
                        0.501);
        }
    }
}

CHECK(sim_each_row_of_rays_is_turned_and_bounded) {
    const sim_draw_kernels *kernels = TEC_KERNELS(sim_draw_kernels);
    sim_rays rays[2], turned[2];
    sim_tile tile;
    mat3 turns[SIM_TILE];
    for (int y = 0; y < SIM_TILE; y++)
        turns[y] = heading(0.02 * y, -0.01 * y);
    randomize(&rays[0], &tile, random);
    randomize(&rays[1], &tile, random);
    kernels->turn_rows(turned, rays, 2, turns);
    sim_bundle expected = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int i = 0; i < SIM_TILE_AREA; i++) {
        const vec3 ray = apply(turns[i / SIM_TILE], xyz(rays[1].x[i], rays[1].y[i], 1));
        const double x = turned[1].x[i], y = turned[1].y[i];
        EXPECT_NEAR(x, ray.x / ray.z, 1e-5);
        EXPECT_NEAR(y, ray.y / ray.z, 1e-5);
        expected = (sim_bundle){fmin(expected.left, x), fmax(expected.right, x), fmin(expected.bottom, y),
                                fmax(expected.top, y)};
    }
    const sim_bundle found = kernels->bound(&turned[1]);
    EXPECT(found.left == expected.left && found.right == expected.right);
    EXPECT(found.bottom == expected.bottom && found.top == expected.top);
}

CHECK(sim_rays_stop_at_the_nearest_panel_or_the_dome) {
    const vec3 eye = {0.1, -0.15, 0.05};
    /* 1 m ahead, over 0 < x < 0.5; and 2 m ahead, over 0 < x < 1. Both over -0.51 < y < 0.49. */
    const sim_sight panels[] = {{{{2, 0, 0}, {0, 1, 0.51}, {0, 0, 1}}, {0, 0, 1}},
                                {{{1, 0, 0}, {0, 1, 0.51}, {0, 0, 1}}, {0, 0, 0.5}}};
    sim_rays rays, met;
    sim_tile tile;
    randomize(&rays, &tile, random);
    TEC_KERNELS(sim_draw_kernels)->meet_relief(&met, &rays, eye, panels, 2);
    for (int i = 0; i < SIM_TILE_AREA; i++) {
        const vec3 ray = xyz(rays.x[i], rays.y[i], 1);
        double z = 0;
        for (int halving = 0; halving < 30; halving++)
            z += length(along(eye, ray, z + ldexp(2, -halving))) < SIM_DOME_RADIUS ? ldexp(2, -halving) : 0;
        if (ray.x > 0 && fabs(ray.y + 0.01) < 0.5)
            z = fmin(z, ray.x < 0.5 ? 1 : 2);
        const vec3 point = along(eye, ray, z);
        EXPECT_NEAR(met.x[i], point.x / point.z, 1e-5);
        EXPECT_NEAR(met.y[i], point.y / point.z, 1e-5);
    }
}
