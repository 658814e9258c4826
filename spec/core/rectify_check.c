#include "check.h"
#include "kernels/remap.h"

static double bilinear(const tec_image *in, double x, double y, int channel) {
    const int left = tec_min((int)x, in->width - 2), top = tec_min((int)y, in->height - 2);
    double sum = 0;
    for (int row = top; row <= top + 1; row++)
        for (int column = left; column <= left + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   tec_image_row(in, row)[column * in->channels + channel];
    return sum;
}

/* Two roundings to a level, and two weights that are off by up to 1/512. */
CHECK(remap_is_bilinear_up_to_the_last_pixel) {
    for (int channels = 1; channels <= 3; channels += 2)
        for (int width = 1; width <= 35; width++) {
            const tec_image in = random_image(arena, random, width + 1, 5, channels);
            const tec_image out = random_image(arena, random, width, 1, channels);
            const tec_map xs = tec_arena_map(arena, width, 1), ys = tec_arena_map(arena, width, 1);
            for (int i = 0; i < width; i++) {
                xs.data[i] = (float)tec_clamp(tec_random_uniform(random, -2, width + 2), 0, width);
                ys.data[i] = (float)tec_clamp(tec_random_uniform(random, -1, 5), 0, 4);
            }
            TEC_KERNELS(tec_remap_kernels)->row(out.data, &in, xs.data, ys.data, width);
            for (int i = 0; i < width * channels; i++)
                EXPECT_NEAR(out.data[i],
                            bilinear(&in, xs.data[i / channels], ys.data[i / channels], i % channels), 2);
        }
}

CHECK(rectify_survives_a_meaningless_calibration) {
    const tec_image in = random_image(arena, random, 19, 7, 3);
    tec_image out = random_image(arena, random, 19, 7, 3), small = random_image(arena, random, 18, 7, 3);
    tec_rectifier *rectifier;
    tec_error err;
    EXPECT(tec_rectifier_create(&rectifier, &(tec_lens_calibration){.width = 19}, 19, 7, &err) == TEC_OK);
    EXPECT(tec_rectify(rectifier, &out, &in, &err) == TEC_OK && out.data[19 * 7 * 3 - 1] == in.data[2]);
    EXPECT(tec_rectify(rectifier, &small, &in, &err) == TEC_EINVAL);
    tec_rectifier_destroy(rectifier);
}
