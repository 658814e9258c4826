#include "check.h"
#include "kernels/algebra.h"
#include "kernels/patches.h"

static tec_map noise(tec_arena *arena, tec_random *random, int width, int height) {
    const tec_map map = tec_arena_map(arena, width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            tec_map_row(&map, y)[x] = (float)tec_random_uniform(random, 0, 1);
    return map;
}

static double at(const tec_map *map, int x, int y) {
    return tec_map_row(map, y)[x];
}

CHECK(patch_mean_and_change_replace_the_two_frames) {
    const tec_map a = noise(arena, random, 19, 3), b = noise(arena, random, 19, 3);
    const double first = at(&a, 18, 2), second = at(&b, 18, 2);
    TEC_KERNELS(tec_patch_kernels)->mean_and_change(&a, &b);
    EXPECT_NEAR(at(&a, 18, 2), (first + second) / 2, 1e-6);
    EXPECT_NEAR(at(&b, 18, 2), second - first, 1e-6);
}

CHECK(patch_block_moments_are_plain_sums) {
    for (int count = 1; count <= 5; count++) {
        const int width = count * TEC_BLOCK + 4, height = TEC_BLOCK + 2;
        const tec_map picture = noise(arena, random, width, height),
                      change = noise(arena, random, width, height);
        tec_block_moments *sums = tec_arena_alloc(arena, count, sizeof *sums);
        TEC_KERNELS(tec_patch_kernels)->block_moments(sums, count, &picture, &change, 3, 1);
        for (int block = 0; block < count; block++) {
            double plain[TEC_MOMENTS] = {};
            for (int i = 0; i < TEC_BLOCK * TEC_BLOCK; i++) {
                const int u = 3 + block * TEC_BLOCK + i % TEC_BLOCK, v = 1 + i / TEC_BLOCK;
                const double x = (at(&picture, u + 1, v) - at(&picture, u - 1, v)) / 2;
                const double y = (at(&picture, u, v + 1) - at(&picture, u, v - 1)) / 2, t = at(&change, u, v);
                const double terms[TEC_MOMENTS] = {x, y, t, x * x, x * y, y * y, x * t, y * t, t * t};
                for (int m = 0; m < TEC_MOMENTS; m++)
                    plain[m] += terms[m];
            }
            for (int m = 0; m < TEC_MOMENTS; m++)
                EXPECT_NEAR(sums[block][m], plain[m], 1e-4);
        }
    }
}

CHECK(patch_sampling_interpolates_and_continues_the_edges) {
    const tec_map in = noise(arena, random, 13, 9), out = tec_arena_map(arena, 21, 14);
    const tec_lattice lattice = {{-2.3, 1.1}, {0.9, -0.2}, {0.25, 0.95}};
    TEC_KERNELS(tec_patch_kernels)->sample(&out, &in, &lattice);
    for (int j = 0; j < out.height; j++)
        for (int i = 0; i < out.width; i++) {
            const tec_point place = {-2.3 + 0.9 * i + 0.25 * j, 1.1 - 0.2 * i + 0.95 * j};
            EXPECT_NEAR(at(&out, i, j), tec_map_sample(&in, place), 1e-5);
        }
}

static double plain_score(const tec_map *in, const tec_map *patch, int x, int y) {
    const int side = patch->width, area = side * side;
    double sum = 0, squares = 0, product = 0;
    for (int i = 0; i < area; i++) {
        const double value = at(in, x + i % side, y + i / side);
        sum += value, squares += value * value, product += value * at(patch, i % side, i / side);
    }
    return product / sqrt(0.01 + squares - sum * sum / area);
}

CHECK(patch_correlation_divides_by_each_windows_deviation) {
    const tec_patch_kernels *kernels = TEC_KERNELS(tec_patch_kernels);
    for (int width = 1; width <= 35; width += 2) {
        const int side = width % 4 == 1 ? 10 : 16, height = 1 + width / 2;
        const tec_map in = noise(arena, random, width + side - 1, height + side - 1);
        const tec_map patch = noise(arena, random, side, side);
        const tec_map norms = tec_arena_map(arena, width, height), out = tec_arena_map(arena, width, height);
        kernels->inverse_norms(&norms, &in, side, 0.01f);
        kernels->correlate(&out, &in, &patch, &norms);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                EXPECT_NEAR(at(&out, x, y), plain_score(&in, &patch, x, y), 1e-3);
    }
}

CHECK(patch_highest_is_the_first_and_ignores_the_padding) {
    for (int width = 1; width <= 35; width++) {
        const tec_map map = noise(arena, random, width, 4);
        for (int x = width; x < map.stride; x++)
            map.data[x] = 9;
        tec_map_row(&map, 1)[width - 1] = tec_map_row(&map, 2)[0] = 2;
        int x, y;
        EXPECT(TEC_KERNELS(tec_patch_kernels)->highest(&map, &x, &y) == 2 && x == width - 1 && y == 1);
    }
}

CHECK(patch_rows_multiply_and_add) {
    const tec_patch_kernels *kernels = TEC_KERNELS(tec_patch_kernels);
    const tec_map a = noise(arena, random, 48, 1), b = noise(arena, random, 48, 1);
    double plain = 0;
    for (int i = 0; i < 48; i++)
        plain += (at(&a, i, 0) - 3 * at(&b, i, 0)) * at(&b, i, 0);
    kernels->add_scaled(a.data, b.data, -3, 48);
    EXPECT_NEAR(kernels->dot(a.data, b.data, 48), plain, 1e-4);
}

static double *normals(tec_arena *arena, tec_random *random, int count) {
    double *values = tec_arena_alloc(arena, count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = tec_random_normal(random);
    return values;
}

CHECK(algebra_rows_multiply_and_add_at_any_length) {
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    for (int n = 0; n <= 19; n++) {
        double *a = normals(arena, random, n + 1), plain = 0;
        const double *b = normals(arena, random, n + 1), beyond = a[n];
        for (int i = 0; i < n; i++)
            plain += (a[i] - 3 * b[i]) * b[i];
        kernels->add_scaled(a, b, -3, n);
        EXPECT_NEAR(kernels->dot(a, b, n), plain, 1e-12);
        EXPECT(a[n] == beyond);
    }
}

CHECK(algebra_gram_adds_to_the_lower_triangle) {
    enum { N = 24, ROWS = 7 };
    const double *rows = normals(arena, random, N * ROWS);
    double sum[N][N] = {};
    for (int round = 0; round < 2; round++)
        TEC_KERNELS(tec_algebra_kernels)->add_gram(&sum[0][0], rows, ROWS, N);
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++) {
            double plain = 0;
            for (int k = 0; k < ROWS; k++)
                plain += rows[k * N + i] * rows[k * N + j];
            EXPECT_NEAR(sum[i][j], 2 * plain, 1e-12);
        }
}
