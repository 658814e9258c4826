#include "check.h"
#include "image/pyramid.h"
#include "kernels/stillness.h"

CHECK(stillness_sums_a_band_as_plain_loops_do) {
    enum { HEIGHT = 8 };
    for (int width = 3; width < 60; width += 7) {
        const tec_map a = random_map(arena, random, width, HEIGHT),
                      b = random_map(arena, random, width, HEIGHT);
        const tec_level *earlier = tec_pyramid_new(arena, width, HEIGHT, 0, 0, TEC_HALVE);
        const tec_level *later = tec_pyramid_new(arena, width, HEIGHT, 0, 0, TEC_HALVE);
        tec_pyramid_load(earlier, &a);
        tec_pyramid_load(later, &b);
        float *sums[TEC_BAND_SUMS];
        for (int i = 0; i < TEC_BAND_SUMS; i++)
            sums[i] = tec_arena_map(arena, width, 1).data;
        TEC_KERNELS(tec_stillness_kernels)->band_sums(sums, earlier->rows, later->rows, width, HEIGHT);
        for (int x = 1; x < width - 1; x++) {
            double expected[TEC_BAND_SUMS] = {};
            for (int y = 0; y < HEIGHT; y++) {
                const double old = tec_map_row(&a, y)[x] - 0.5, change = tec_map_row(&b, y)[x] - 0.5 - old;
                const double gx = (tec_map_row(&b, y)[x + 1] - tec_map_row(&b, y)[x - 1]) / 2;
                const double gy = (tec_map_row(&b, tec_mirror(y + 1, HEIGHT))[x] -
                                   tec_map_row(&b, tec_mirror(y - 1, HEIGHT))[x]) /
                                  2;
                const double terms[] = {old,          change,          old * old,
                                        old * change, change * change, gx * gx + gy * gy};
                for (int i = 0; i < TEC_BAND_SUMS; i++)
                    expected[i] += terms[i];
            }
            for (int i = 0; i < TEC_BAND_SUMS; i++)
                EXPECT_NEAR(sums[i][x], expected[i], 1e-5);
        }
    }
}

/* Waves that are shifted right of `from_x`, with noise of one gray level. */
static double stillness_after(tec_stillness *stillness, tec_image *image, tec_random *random, double shift,
                              int from_x, double gain, bool at_rest) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            const double wave = sin(0.4 * (x + (x >= from_x ? shift : 0))) * cos(0.3 * y);
            tec_image_row(image, y)[x] =
                (uint8_t)lround(gain * (120 + 80 * wave) + tec_random_normal(random));
        }
    double share = NAN;
    tec_error err;
    EXPECT(tec_stillness_push(stillness, &share, image, at_rest, &err) == TEC_OK);
    return share;
}

CHECK(stillness_tells_a_turn_from_a_mover_and_a_change_of_exposure) {
    tec_image image = random_image(arena, random, 333, 251, 1);
    tec_stillness *stillness;
    tec_error err;
    EXPECT(tec_stillness_new(&stillness, image.width, image.height, &err) == TEC_OK);
    stillness_after(stillness, &image, random, 0, 0, 1, false);
    EXPECT_NEAR(stillness_after(stillness, &image, random, 0, 0, 1, true), 1, 0.02);
    EXPECT_NEAR(stillness_after(stillness, &image, random, 0, 0, 1.02, false), 1, 0.02);
    EXPECT_NEAR(stillness_after(stillness, &image, random, 0.3, 0, 1.02, false), 0, 0.02);
    EXPECT_NEAR(stillness_after(stillness, &image, random, 0.3, 222, 1.02, false), 1 / 3.0, 0.06);
    tec_stillness_free(stillness);
}
