/* Whole-picture operations against plain loops, at every width up to several vectors. */
#include "check.h"

#include <string.h>

enum { MAX_WIDTH = 150, HEIGHT = 3 };

/* Values in -1..1 with a few NaN. Odd widths get padded rows, and even ones packed rows. */
static tec_map awkward_map(tec_arena *arena, tec_random *random, int width, int height) {
    tec_map map = random_map(arena, random, width + width % 2, height);
    for (int i = 0; i < map.stride * height; i++)
        map.data[i] = map.data[i] < 0.05F ? NAN : 2 * map.data[i] - 1;
    map.width = width;
    return map;
}

static bool same(float a, float b) {
    return a == b || (isnan(a) && isnan(b));
}

static float plain_operation(float a, tec_operation operation, float b) {
    const bool defined = !isnan(a) && !isnan(b);
    const float results[] = {
        a + b, a - b, a * b, a / b, defined ? fminf(a, b) : NAN, defined ? fmaxf(a, b) : NAN, a > b ? 1 : 0};
    return results[operation];
}

static float operand_at(tec_operand operand, int x, int y) {
    return operand.map ? tec_map_row(operand.map, y)[x] : operand.number;
}

static void expect_combination(tec_map *out, tec_operand a, tec_operation operation, tec_operand b) {
    tec_error err;
    EXPECT(tec_map_combine(out, a, operation, b, &err) == TEC_OK);
    for (int y = 0; y < out->height; y++)
        for (int x = 0; x < out->width; x++)
            EXPECT(same(tec_map_row(out, y)[x],
                        plain_operation(operand_at(a, x, y), operation, operand_at(b, x, y))));
}

CHECK(map_arithmetic_is_exact) {
    for (int width = 1; width <= MAX_WIDTH; width++) {
        const int height = width == MAX_WIDTH ? 61 : HEIGHT; /* More than one run of packed rows. */
        const tec_map a = awkward_map(arena, random, width, height),
                      b = awkward_map(arena, random, width, height);
        tec_map out = random_map(arena, random, width, height);
        const tec_operand first = {.map = &a}, second = {.map = &b}, number = {.number = 0.3F};
        for (tec_operation operation = TEC_ADD; operation <= TEC_ABOVE; operation++) {
            expect_combination(&out, first, operation, second);
            expect_combination(&out, first, operation, number);
            expect_combination(&out, number, operation, second);
        }
        tec_error err;
        EXPECT(tec_map_abs(&out, &a, &err) == TEC_OK);
        for (int i = 0; i < width * height; i++)
            EXPECT(same(out.data[i], fabsf(tec_map_row(&a, i / width)[i % width])));
    }
}

CHECK(map_sum_keeps_double_precision) {
    for (int width = 1; width <= MAX_WIDTH; width++) {
        tec_map map = random_map(arena, random, width + width % 2, 61);
        map.width = width;
        long double sum = 0;
        for (int i = 0; i < width * map.height; i++)
            sum += tec_map_row(&map, i / width)[i % width];
        EXPECT_NEAR(tec_map_sum(&map), (double)sum, 1e-10);
    }
}

CHECK(map_range_and_peak_see_every_pixel) {
    for (int width = 1; width <= MAX_WIDTH; width++) {
        const tec_map map = awkward_map(arena, random, width, 61);
        for (int x = 0; x < width; x++) {
            const int y = 1 + (int)(tec_random_bits(random) % 60);
            const float high = 2.0F + x, low = -2.0F - x;
            tec_map_row(&map, y)[x] = high;
            tec_map_row(&map, y - 1)[width - 1 - x] = low;
            const tec_range range = tec_map_range(&map);
            EXPECT(range.low == low && range.high == high);
            tec_point place = {-1, -1};
            float value = 0;
            EXPECT(tec_map_peak(&map, &place, &value) && place.x == x && place.y == y && value == high);
        }
    }
}

CHECK(image_flips_move_whole_pixels) {
    for (int width = 1; width <= MAX_WIDTH; width++)
        for (int channels = 1; channels <= 3; channels += 2)
            for (tec_flip flip = TEC_FLIP_NONE; flip <= TEC_FLIP_XY; flip++) {
                const tec_image in = random_image(arena, random, width, HEIGHT, channels);
                tec_image out = random_image(arena, random, width, HEIGHT, channels);
                tec_error err;
                EXPECT(tec_image_flip(&out, &in, flip, &err) == TEC_OK);
                for (int i = 0; i < width * HEIGHT; i++) {
                    const int x = flip & TEC_FLIP_X ? width - 1 - i % width : i % width;
                    const int y = flip & TEC_FLIP_Y ? HEIGHT - 1 - i / width : i / width;
                    EXPECT(memcmp(out.data + i * channels, tec_image_row(&in, y) + x * channels, channels) ==
                           0);
                }
            }
}

static double plain_level(const tec_image *image, int pixel, tec_plane plane) {
    const uint8_t *samples = image->data + pixel * image->channels;
    if (image->channels == 1)
        return samples[0];
    return plane == TEC_PLANE_INTENSITY ? (samples[0] + samples[1] + samples[2]) / 3.0 : samples[plane];
}

CHECK(image_planes_and_gray_are_rounded_to_nearest) {
    for (int width = 1; width <= MAX_WIDTH; width++)
        for (int channels = 1; channels <= 3; channels += 2) {
            const tec_image in = random_image(arena, random, width, HEIGHT, channels);
            tec_image gray = random_image(arena, random, width, HEIGHT, 1);
            tec_map out = random_map(arena, random, width, HEIGHT);
            tec_error err;
            for (tec_plane plane = TEC_PLANE_R; plane <= TEC_PLANE_INTENSITY; plane++) {
                EXPECT(tec_image_plane(&out, &in, plane, &err) == TEC_OK);
                for (int i = 0; i < width * HEIGHT; i++)
                    EXPECT(out.data[i] == (float)(plain_level(&in, i, plane) / 255));
            }
            EXPECT(tec_image_gray(&gray, &in, &err) == TEC_OK);
            for (int i = 0; i < width * HEIGHT; i++)
                EXPECT(gray.data[i] == round(plain_level(&in, i, TEC_PLANE_INTENSITY)));
        }
}

CHECK(map_to_image_clips_and_rounds) {
    for (int width = 1; width <= MAX_WIDTH; width++) {
        const tec_map in = awkward_map(arena, random, width, HEIGHT);
        in.data[0] = width % 2 ? INFINITY : -INFINITY;
        tec_image out = random_image(arena, random, width, HEIGHT, 1);
        tec_error err;
        EXPECT(tec_map_to_image(&out, &in, -0.5, 0.75, &err) == TEC_OK);
        for (int i = 0; i < width * HEIGHT; i++) {
            const double value = tec_map_row(&in, i / width)[i % width];
            EXPECT_NEAR(out.data[i], isnan(value) ? 0 : 255 * tec_clamp((value + 0.5) / 1.25, 0, 1), 0.5001);
        }
    }
}

CHECK(picture_operations_refuse_mismatches) {
    tec_map small = random_map(arena, random, 4, 3), wide = random_map(arena, random, 5, 3);
    tec_image gray = random_image(arena, random, 4, 3, 1), rgb = random_image(arena, random, 4, 3, 3);
    tec_error err;
    EXPECT(tec_map_copy(&small, &wide, &err) == TEC_EINVAL);
    EXPECT(tec_map_abs(&small, &wide, &err) == TEC_EINVAL);
    EXPECT(tec_image_plane(&wide, &rgb, TEC_PLANE_R, &err) == TEC_EINVAL);
    EXPECT(tec_image_flip(&gray, &rgb, TEC_FLIP_X, &err) == TEC_EINVAL);
    EXPECT(tec_image_gray(&rgb, &gray, &err) == TEC_EINVAL);
    EXPECT(tec_map_to_image(&gray, &small, 1, 1, &err) == TEC_EINVAL);
    EXPECT(tec_map_view(&wide, &small, (tec_box){INT32_MAX, 0, INT32_MAX, 1}, &err) == TEC_EINVAL);
}
