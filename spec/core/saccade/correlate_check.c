#include "check.h"
#include "saccade/similarity.h"

static double mean_of(const tec_image *image, int channel) {
    double sum = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            sum += tec_image_row(image, y)[x * image->channels + channel];
    return sum / (image->width * image->height);
}

static double plain_score(const tec_image *window, const tec_image *patch, tec_similarity similarity) {
    double ww = 0, wp = 0, pp = 0;
    for (int channel = 0; channel < patch->channels; channel++) {
        const double window_mean = similarity == TEC_ZNCC ? mean_of(window, channel) : 0;
        const double patch_mean = similarity == TEC_ZNCC ? mean_of(patch, channel) : 0;
        for (int y = 0; y < patch->height; y++)
            for (int i = channel; i < patch->width * patch->channels; i += patch->channels) {
                const double w = tec_image_row(window, y)[i] - window_mean;
                const double p = tec_image_row(patch, y)[i] - patch_mean;
                ww += w * w, wp += w * p, pp += p * p;
            }
    }
    return ww * pp > 0 ? wp / sqrt(ww * pp) : 0;
}

/* Compares about a thousand scores spread over the map with the plain sum, by both methods. */
static void expect_plain_scores(tec_arena *arena, tec_random *random, const tec_image *image,
                                const tec_image *patch) {
    tec_error err;
    tec_correlator *correlator;
    EXPECT(tec_correlator_new(&correlator, &err) == TEC_OK);
    tec_map scores =
        random_map(arena, random, image->width - patch->width + 1, image->height - patch->height + 1);
    const int count = scores.width * scores.height;
    for (tec_similarity similarity = TEC_COSINE; similarity <= TEC_ZNCC; similarity++) {
        EXPECT(tec_correlate(correlator, &scores, image, patch, similarity, &err) == TEC_OK);
        for (int i = count - 1; i >= 0; i -= 1 + (int)tec_random_uniform(random, 0, count / 500.0)) {
            const tec_box box = {i % scores.width, i / scores.width, patch->width, patch->height};
            const tec_image window = tec_window(image, box);
            EXPECT_NEAR(scores.data[i], plain_score(&window, patch, similarity), 1e-5);
            EXPECT(fabsf(scores.data[i]) <= 1);
        }
    }
    tec_correlator_free(correlator);
}

static void fill(const tec_image *image, tec_box box, tec_random *random, int level, double speckle) {
    const tec_image part = tec_window(image, box);
    for (int y = 0; y < part.height; y++)
        for (int i = 0; i < part.width * part.channels; i++)
            tec_image_row(&part, y)[i] = level + (tec_random_uniform(random, 0, 1) < speckle);
}

CHECK(correlation_equals_the_plain_sum_at_awkward_sizes) {
    static const int SIZES[][4] = {{1, 1, 1, 1},       {37, 23, 1, 1},    {33, 17, 2, 1},
                                   {70, 45, 9, 9},     {64, 64, 64, 64},  {67, 35, 66, 33},
                                   {348, 256, 51, 51}, {900, 3, 17, 2},   {3, 900, 3, 33},
                                   {131, 129, 32, 16}, {640, 480, 15, 7}, {150, 140, 65, 70}};
    for (int i = 0; i < TEC_COUNT(SIZES); i++)
        for (int channels = 1; channels <= 3; channels += 2) {
            const tec_image image = random_image(arena, random, SIZES[i][0], SIZES[i][1], channels);
            const tec_image patch = random_image(arena, random, SIZES[i][2], SIZES[i][3], channels);
            expect_plain_scores(arena, random, &image, &patch);
        }
}

CHECK(correlation_stays_accurate_in_faint_regions_beside_strong_edges) {
    static const double SPECKLES[] = {0, 0.001, 0.5};
    for (int i = 0; i < TEC_COUNT(SPECKLES); i++)
        for (int channels = 1; channels <= 3; channels += 2) {
            const tec_image image = random_image(arena, random, 200, 120, channels);
            fill(&image, (tec_box){0, 0, 80, 120}, random, 0, SPECKLES[i]);
            fill(&image, (tec_box){80, 0, 80, 120}, random, 254, SPECKLES[i]);
            for (int x = 0; x < 160; x += 50) {
                const tec_image patch = tec_window(&image, (tec_box){x, 7, 37, 31});
                expect_plain_scores(arena, random, &image, &patch);
            }
        }
}

/* The hardest case for single precision: every window is just strong enough to be left to it. */
CHECK(correlation_is_accurate_for_dim_noise_beside_white) {
    for (int level = 4; level <= 32; level += 2) {
        const tec_image image = random_image(arena, random, 256, 128, 1);
        for (int i = 0; i < image.width * image.height; i++) {
            const int noise = image.data[i] % 2 * 2 * level;
            image.data[i] = i % image.width % 128 < 64 ? noise : 255 - noise;
        }
        const tec_image patch = tec_window(&image, (tec_box){44, 9, 40, 40});
        expect_plain_scores(arena, random, &image, &patch);
    }
}

CHECK(correlation_of_a_faint_patch_with_a_strong_image_is_accurate) {
    const tec_image image = random_image(arena, random, 160, 120, 1);
    const tec_image patch = random_image(arena, random, 40, 40, 1);
    fill(&patch, (tec_box){0, 0, 40, 40}, random, 250, 0);
    patch.data[99]++;
    expect_plain_scores(arena, random, &image, &patch);
}

CHECK(correlation_refuses_scores_of_the_wrong_size) {
    const tec_image image = random_image(arena, random, 9, 9, 1),
                    patch = random_image(arena, random, 3, 3, 1);
    tec_map scores = random_map(arena, random, 7, 6);
    tec_error err;
    tec_correlator *correlator;
    EXPECT(tec_correlator_new(&correlator, &err) == TEC_OK);
    EXPECT(tec_correlate(correlator, &scores, &image, &patch, TEC_COSINE, &err) == TEC_EINVAL);
    tec_correlator_free(correlator);
}
