#include "check.h"
#include "features/boolean_maps.h"
#include "features/corners.h"
#include "features/feature.h"
#include "kernels/structure.h"

static const int SIZES[][2] = {{1, 1}, {2, 5}, {3, 3}, {17, 9}, {40, 31}};

/* Blackens the white region at a pixel. */
static void erase(const tec_map *white, int x, int y) {
    if (x < 0 || y < 0 || x >= white->width || y >= white->height || !tec_map_row(white, y)[x])
        return;
    tec_map_row(white, y)[x] = 0;
    erase(white, x - 1, y);
    erase(white, x + 1, y);
    erase(white, x, y - 1);
    erase(white, x, y + 1);
}

/* Adds one map, the plain way, to `sum`. Returns its area. */
static int add_surrounded(const tec_map *sum, const tec_map *white, const tec_map *values, float level,
                          float weight) {
    const int width = sum->width, height = sum->height;
    int area = 0;
    for (int i = 0; i < width * height; i++)
        tec_map_row(white, i / width)[i % width] = values->data[i] >= level;
    for (int i = 0; i < width * height; i++)
        if (i % width == 0 || i % width == width - 1 || i < width || i / width == height - 1)
            erase(white, i % width, i / width);
    for (int i = 0; i < width * height; i++) {
        bool near = false;
        for (int k = 0; k < 9; k++)
            near |= tec_map_row(white, tec_mirror(i / width + k / 3 - 1,
                                                  height))[tec_mirror(i % width + k % 3 - 1, width)] > 0;
        area += near;
        tec_map_row(sum, i / width)[i % width] += near ? weight : 0;
    }
    return area;
}

CHECK(boolean_maps_match_a_flood_fill_of_each) {
    for (int s = 0; s < TEC_COUNT(SIZES); s++) {
        const int width = SIZES[s][0], height = SIZES[s][1];
        const tec_boolean_maps maps = tec_boolean_maps_new(arena, width, height);
        const tec_map expected = tec_arena_map(arena, width, height),
                      white = tec_arena_map(arena, width, height);
        tec_per_map weights, areas;
        for (int plane = 0; plane < TEC_BOOLEAN_PLANES; plane++) {
            const tec_map values = random_map(arena, random, width, height);
            tec_boolean_threshold(&maps, plane, &values, 0.25F, 1.F / 32);
            for (int l = 0; l < TEC_BOOLEAN_LEVELS; l++) {
                weights.of[plane][l] = (float)tec_random_uniform(random, 1, 2);
                areas.of[plane][l] = (float)add_surrounded(&expected, &white, &values, 0.25F + (float)l / 32,
                                                           weights.of[plane][l]);
            }
        }
        tec_boolean_keep_surrounded(&maps);
        tec_boolean_dilate(&maps);
        const tec_per_map counted = tec_boolean_areas(&maps);
        for (int plane = 0; plane < TEC_BOOLEAN_PLANES; plane++)
            for (int l = 0; l < TEC_BOOLEAN_LEVELS; l++)
                EXPECT(counted.of[plane][l] == areas.of[plane][l]);
        const tec_map sum = random_map(arena, random, width, height);
        tec_boolean_sum(&sum, &maps, &weights);
        for (int i = 0; i < width * height; i++)
            EXPECT_NEAR(sum.data[i], tec_map_row(&expected, i / width)[i % width], 1e-3);
    }
}

CHECK(structure_kernels_match_plain_loops) {
    const tec_structure_kernels *kernels = TEC_KERNELS(tec_structure_kernels);
    for (int n = 1; n <= 40; n++) {
        const tec_map in = tec_arena_map(arena, 2 * n, 3), out = tec_arena_map(arena, n, 4);
        float *const rows[] = {tec_map_row(&in, 0), tec_map_row(&in, 1), tec_map_row(&in, 2)};
        float *const tensor[] = {tec_map_row(&out, 1), tec_map_row(&out, 2), tec_map_row(&out, 3)};
        for (int i = 0; i < 3 * in.stride; i++)
            in.data[i] = (float)tec_random_normal(random);
        kernels->pool_row(out.data, rows, -1, n);
        kernels->tensor_row(tensor, rows + 1, n);
        float largest = 0;
        for (int x = 0; x < n; x++) {
            const float *upper = rows[0] + 2 * x, *lower = rows[1] + 2 * x;
            EXPECT(out.data[x] == -fminf(fminf(upper[0], upper[1]), fminf(lower[0], lower[1])));
            const double across = (rows[1][tec_mirror(x + 1, n)] - rows[1][tec_mirror(x - 1, n)]) / 2;
            const double down = (rows[2][x] - rows[0][x]) / 2;
            EXPECT_NEAR(tensor[0][x], across * across, 1e-5);
            EXPECT_NEAR(tensor[1][x], down * down, 1e-5);
            EXPECT_NEAR(tensor[2][x], across * down, 1e-5);
            largest = fmaxf(largest, fabsf(rows[0][x] - rows[1][x]));
        }
        EXPECT(kernels->largest_difference(rows[0], rows[1], n) == largest);
    }
}

/* In the bowl k (x^2 + y^2) / 2 the gradient is k (x, y). Averaged with a variance v along each axis, its
 * tensor has the eigenvalues k^2 v and k^2 (v + x^2 + y^2). Two halvings have v = 1.25 + 4 * 1.25. */
CHECK(corners_of_a_bowl_are_its_curvature) {
    const double k = 0.01, variance = 6.25;
    const tec_level *intensity = tec_pyramid_new(arena, 72, 56, 0, TEC_FINE_LEVEL, TEC_HALVE);
    for (int y = 0; y < 56; y++)
        for (int x = 0; x < 72; x++)
            intensity->rows[y][x] = (float)(k / 2 * (pow(x - 30, 2) + pow(y - 25, 2)));
    tec_corners corners;
    tec_corners_init(&corners, arena, intensity);
    tec_corners_update(&corners);
    for (int y = 3; y < 11; y++)
        for (int x = 3; x < 15; x++) {
            const double squared_radius = pow(4 * x + 1.5 - 30, 2) + pow(4 * y + 1.5 - 25, 2);
            EXPECT_NEAR(tec_map_row(&corners.corners, y)[x], k * sqrt(variance), 1e-5);
            EXPECT_NEAR(tec_map_row(&corners.edges, y)[x], k * sqrt(variance + squared_radius), 1e-5);
        }
}
