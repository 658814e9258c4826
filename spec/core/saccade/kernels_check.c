#include "check.h"
#include "kernels/motor.h"
#include "kernels/pairs.h"
#include "saccade/motor_map.h"
#include "saccade/similarity.h"

#include <stdlib.h>

enum { WIDEST = 70, TALL = 300 };

CHECK(saccade_moments_are_exact_inside_a_larger_image) {
    for (int width = 1; width <= WIDEST; width++) {
        const int channels = width % 2 ? 3 : 1, channel = width / 2 % channels;
        const tec_image whole = random_image(arena, random, width + 5, TALL, channels);
        const tec_image a = tec_window(&whole, (tec_box){2, 0, width, TALL});
        const tec_image b = random_image(arena, random, width, TALL, channels);
        tec_moments plain = {};
        for (int y = 0; y < TALL; y++)
            for (int i = channel; i < width * channels; i += channels) {
                const double u = tec_image_row(&a, y)[i], v = tec_image_row(&b, y)[i];
                plain = (tec_moments){plain.a + u, plain.b + v, plain.aa + u * u, plain.ab + u * v,
                                      plain.bb + v * v};
            }
        const tec_moments sums = TEC_KERNELS(tec_pair_kernels)->moments(&a, &b, channel);
        EXPECT(sums.a == plain.a && sums.b == plain.b);
        EXPECT(sums.aa == plain.aa && sums.ab == plain.ab && sums.bb == plain.bb);
    }
}

CHECK(saccade_gate_counts_the_pixels_that_changed) {
    for (int width = 1; width <= WIDEST; width++)
        for (int channels = 1; channels <= 3; channels += 2) {
            const tec_image a = random_image(arena, random, width, 9, channels);
            const tec_image b = random_image(arena, random, width, 9, channels);
            int plain = 0;
            for (int pixel = 0; pixel < width * 9; pixel++) {
                int difference = 0;
                for (int i = pixel * channels; i < (pixel + 1) * channels; i++)
                    difference += a.data[i] - b.data[i];
                plain += abs(difference) > 40 * channels;
            }
            EXPECT(TEC_KERNELS(tec_pair_kernels)->count_changed(&a, &b, 40) == plain);
        }
}

CHECK(saccade_rivals_are_counted_from_a_level) {
    for (int width = 1; width <= WIDEST; width++) {
        const tec_map row = random_map(arena, random, width, 1);
        const float level = width % 3 ? row.data[width / 2] : -2;
        int plain = 0;
        for (int x = 0; x < width; x++)
            plain += row.data[x] >= level;
        EXPECT(TEC_KERNELS(tec_motor_kernels)->count_from(row.data, width, level) == plain);
    }
}

CHECK(saccade_map_moves_by_equation_2_toward_a_plane) {
    for (int width = 1; width <= WIDEST; width += 3) {
        const tec_motor_map old = tec_motor_map_new(arena, width, 11, width);
        tec_motor_map map = tec_motor_map_new(arena, width, 11, width);
        map.per_x = (tec_pose){0.15, 0.01};
        map.per_y = (tec_pose){0.02, -0.14};
        tec_motor_map_pull(&map, (tec_point){7.5, 4}, (tec_pose){3, -2}, 0.8, 20);
        for (int y = 0; y < 11; y++)
            for (int x = 0; x < width; x++) {
                const double dx = x - 7.5, dy = y - 4, rate = 0.8 * exp(-(dx * dx + dy * dy) / 400);
                const double pan = tec_map_row(&old.pan, y)[x], tilt = tec_map_row(&old.tilt, y)[x];
                EXPECT_NEAR(tec_map_row(&map.pan, y)[x], pan - rate * (pan - (3 + 0.15 * dx + 0.02 * dy)),
                            1e-4);
                EXPECT_NEAR(tec_map_row(&map.tilt, y)[x], tilt - rate * (tilt - (-2 + 0.01 * dx - 0.14 * dy)),
                            1e-4);
            }
    }
}

CHECK(saccade_slope_is_found_and_outlasts_moves_along_one_axis) {
    tec_motor_map map = tec_motor_map_new(arena, 1, 1, 1);
    for (int i = 0; i < 100; i++) {
        const double x = tec_random_uniform(random, -150, 150),
                     y = i < 20 ? tec_random_uniform(random, -100, 100) : 0;
        tec_motor_map_fit_slope(&map, (tec_point){x, y}, (tec_pose){0.1 * x + 0.03 * y, -0.2 * y}, 1, 10);
    }
    EXPECT_NEAR(map.per_x.pan, 0.1, 1e-6);
    EXPECT_NEAR(map.per_x.tilt, 0, 1e-6);
    EXPECT_NEAR(map.per_y.pan, 0.03, 1e-6);
    EXPECT_NEAR(map.per_y.tilt, -0.2, 1e-6);
}
