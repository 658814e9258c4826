#include "check.h"
#include "image/resample.h"

static const int SIZES[][2] = {{1, 1}, {3, 2}, {16, 16}, {17, 33}, {70, 5}, {97, 61}};

static double sample(const tec_map *map, int x, int y) {
    return tec_map_row(map, tec_mirror(y, map->height))[tec_mirror(x, map->width)];
}

static double triangle(double distance, double step) {
    return fmax(0, 1 - fabs(distance) / fmax(step, 1));
}

static double plain_resize(const tec_map *in, int width, int height, int x, int y) {
    const double step_x = (double)in->width / width, step_y = (double)in->height / height;
    const double center_x = (x + 0.5) * step_x - 0.5, center_y = (y + 0.5) * step_y - 0.5;
    double sum = 0, total = 0;
    for (int j = (int)(center_y - step_y) - 2; j < center_y + step_y + 2; j++)
        for (int i = (int)(center_x - step_x) - 2; i < center_x + step_x + 2; i++) {
            const double weight = triangle(i - center_x, step_x) * triangle(j - center_y, step_y);
            sum += weight * sample(in, i, j);
            total += weight;
        }
    return sum / total;
}

CHECK(map_resize_is_a_triangle_filter) {
    tec_error err;
    for (int i = 0; i < TEC_COUNT(SIZES) * TEC_COUNT(SIZES); i++) {
        const int *from = SIZES[i / TEC_COUNT(SIZES)], *to = SIZES[i % TEC_COUNT(SIZES)];
        const tec_map in = random_map(arena, random, from[0], from[1]);
        tec_map out = random_map(arena, random, to[0], to[1]);
        EXPECT(tec_map_resize(&out, &in, &err) == TEC_OK);
        for (int y = 0; y < out.height; y++)
            for (int x = 0; x < out.width; x++)
                EXPECT_NEAR(sample(&out, x, y), plain_resize(&in, out.width, out.height, x, y), 1e-6);
    }
}

CHECK(image_resize_filters_each_channel) {
    tec_error err;
    for (int i = 0; i < TEC_COUNT(SIZES) * TEC_COUNT(SIZES); i++) {
        const int *from = SIZES[i / TEC_COUNT(SIZES)], *to = SIZES[i % TEC_COUNT(SIZES)];
        const int channels = i % 5 ? 3 : 1, c = i % channels;
        const tec_image in = random_image(arena, random, from[0], from[1], channels);
        tec_image out = random_image(arena, random, to[0], to[1], channels);
        const tec_map plane = random_map(arena, random, in.width, in.height);
        for (int pixel = 0; pixel < in.width * in.height; pixel++)
            plane.data[pixel] = in.data[pixel * channels + c];
        EXPECT(tec_image_resize(&out, &in, &err) == TEC_OK);
        for (int y = 0; y < out.height; y++)
            for (int x = 0; x < out.width; x++)
                EXPECT_NEAR(tec_image_row(&out, y)[x * channels + c],
                            plain_resize(&plane, out.width, out.height, x, y), 0.501);
    }
}

CHECK(blur_is_a_gaussian_with_mirrored_borders) {
    enum { REACH = 5 };
    const double sigma = 1.5;
    tec_error err;
    for (int size = 0; size < TEC_COUNT(SIZES); size++) {
        const tec_map in = random_map(arena, random, SIZES[size][0], SIZES[size][1]);
        tec_map out = random_map(arena, random, in.width, in.height);
        EXPECT(tec_map_blur(&out, &in, sigma, &err) == TEC_OK);
        for (int pixel = 0; pixel < in.width * in.height; pixel++) {
            double sum = 0, total = 0;
            for (int j = -REACH; j <= REACH; j++)
                for (int i = -REACH; i <= REACH; i++) {
                    const double weight = exp(-(i * i + j * j) / (2 * sigma * sigma));
                    sum += weight * sample(&in, pixel % in.width + i, pixel / in.width + j);
                    total += weight;
                }
            EXPECT_NEAR(out.data[pixel], sum / total, 1e-6);
        }
    }
}

CHECK(smooth_resize_peaks_at_the_fitted_parabola) {
    float cells[] = {0, 0.2F, 1, 0.6F, 0};
    const tec_map in = {cells, 5, 1, 5};
    tec_map out = random_map(arena, random, 500, 1);
    tec_error err;
    EXPECT(tec_map_smooth_resize(&out, &in, &err) == TEC_OK);
    int best = 0;
    for (int x = 0; x < out.width; x++)
        best = out.data[x] > out.data[best] ? x : best;
    EXPECT_NEAR((best + 0.5) / 100 - 0.5, 2 + 0.5 * (0.2 - 0.6) / (0.2 - 2 + 0.6), 0.01);
    EXPECT(out.data[best] <= 1);
}
