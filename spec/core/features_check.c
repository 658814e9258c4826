/* The features against their formulas, written out plainly. */
#include "check.h"
#include "features/channels.h"

static const tec_size SIZES[] = {{1, 1}, {3, 2}, {16, 12}, {33, 17}, {70, 9}, {97, 61}};

static double at(const tec_map *map, int x, int y) {
    return tec_map_row(map, tec_mirror(y, map->height))[tec_mirror(x, map->width)];
}

static double reduction_weight(tec_reduction reduction, double distance) {
    if (reduction == TEC_WINDOW)
        return distance < 4 ? exp(-distance * distance / (2 * 2.4 * 2.4)) : 0;
    return distance < 1 ? 10 : distance < 2 ? 5 : distance < 3 ? 1 : 0;
}

static double plain_reduction(const tec_map *in, tec_reduction reduction, int x, int y) {
    double sum = 0, total = 0;
    for (int j = -4; j <= 5; j++)
        for (int i = -4; i <= 5; i++) {
            const double weight =
                reduction_weight(reduction, fabs(i - 0.5)) * reduction_weight(reduction, fabs(j - 0.5));
            sum += weight * at(in, 2 * x + i, 2 * y + j);
            total += weight;
        }
    return sum / total;
}

CHECK(pyramids_reduce_whether_or_not_a_level_is_kept) {
    for (int i = 0; i < 2 * TEC_COUNT(SIZES); i++) {
        const tec_reduction reduction = i % 2;
        const tec_map in = random_map(arena, random, SIZES[i / 2].width, SIZES[i / 2].height);
        const tec_level *kept = tec_pyramid_new(arena, in.width, in.height, 0, 2, reduction);
        const tec_level *streamed = tec_pyramid_new(arena, in.width, in.height, 2, 2, reduction);
        tec_pyramid_load(kept, &in);
        tec_pyramid_load(streamed, &in);
        for (int y = 0; y < kept[1].map.height; y++)
            for (int x = 0; x < kept[1].map.width; x++) {
                EXPECT_NEAR(at(&kept[1].map, x, y), plain_reduction(&in, reduction, x, y), 1e-6);
                EXPECT_NEAR(at(&streamed[2].map, x / 2, y / 2),
                            plain_reduction(&kept[1].map, reduction, x / 2, y / 2), 1e-6);
            }
    }
}

CHECK(retina_gives_intensity_and_opponents) {
    for (int i = 0; i < 2 * TEC_COUNT(SIZES); i++) {
        const tec_image image =
            random_image(arena, random, SIZES[i / 2].width, SIZES[i / 2].height, i % 2 ? 3 : 1);
        const tec_level *planes[3];
        for (int c = 0; c < 3; c++)
            planes[c] = tec_pyramid_new(arena, image.width, image.height, 0, 0, TEC_HALVE);
        tec_retina retina = tec_retina_new(arena, image.width, image.height, image.width, image.height);
        tec_retina_look(&retina, &image, planes[0], planes[1], planes[2]);
        for (int pixel = 0; pixel < image.width * image.height; pixel++) {
            const uint8_t *rgb = image.data + pixel * image.channels;
            const double r = rgb[0] / 255.0, g = rgb[i % 2] / 255.0, b = rgb[i % 2 * 2] / 255.0;
            const double d = fmax(fmax(r, g), fmax(b, 0.25));
            const int x = pixel % image.width, y = pixel / image.width;
            EXPECT_NEAR(at(&planes[0]->map, x, y), (r + g + b) / 3, 1e-6);
            EXPECT_NEAR(at(&planes[1]->map, x, y), (r - g) / d, 1e-6);
            EXPECT_NEAR(at(&planes[2]->map, x, y), (b - (r + g) / 2) / d, 1e-6);
        }
    }
}

/* A color of the image at the working size, from 0 to 1. */
static tec_map color_of(tec_arena *arena, const tec_image *image, int c, tec_size size) {
    const tec_map color = tec_arena_map(arena, image->width, image->height);
    tec_map resized = tec_arena_map(arena, size.width, size.height);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            tec_map_row(&color, y)[x] =
                (float)tec_image_row(image, y)[x * image->channels + c % image->channels] / 255;
    tec_error err;
    EXPECT(tec_map_resize(&resized, &color, &err) == TEC_OK);
    return resized;
}

static void check_halving_retina(tec_arena *arena, const tec_image *image, tec_size size) {
    const tec_level *planes[4]; /* The last is the intensity alone. */
    tec_map colors[3];
    for (int i = 0; i < 4; i++)
        planes[i] = tec_pyramid_new(arena, size.width, size.height, 1, 1, TEC_HALVE);
    for (int c = 0; c < 3; c++)
        colors[c] = color_of(arena, image, c, size);
    tec_retina retina = tec_retina_new(arena, image->width, image->height, size.width, size.height);
    tec_retina_look(&retina, image, planes[3], nullptr, nullptr);
    const tec_fixed_plane *kept = tec_retina_keep_intensity(&retina, arena);
    tec_retina_look(&retina, image, planes[0], planes[1], planes[2]);
    for (int y = 0; y < size.height / 2; y++)
        for (int x = 0; x < size.width / 2; x++) {
            const double r = plain_reduction(&colors[0], TEC_HALVE, x, y),
                         g = plain_reduction(&colors[1], TEC_HALVE, x, y),
                         b = plain_reduction(&colors[2], TEC_HALVE, x, y),
                         d = fmax(fmax(r, g), fmax(b, 0.25));
            EXPECT_NEAR(at(&planes[0][1].map, x, y), (r + g + b) / 3, 4e-4);
            EXPECT_NEAR(at(&planes[1][1].map, x, y), (r - g) / d, 1e-3);
            EXPECT_NEAR(at(&planes[2][1].map, x, y), (b - (r + g) / 2) / d, 1e-3);
            EXPECT_NEAR(at(&planes[3][1].map, x, y), (r + g + b) / 3, 4e-4);
            EXPECT_NEAR(3 * (0.5 + (double)kept->rows[y][kept->odd + x] / TEC_PLANE_UNIT),
                        at(&colors[0], 2 * x + 1, y) + at(&colors[1], 2 * x + 1, y) +
                            at(&colors[2], 2 * x + 1, y),
                        2e-4);
        }
}

CHECK(retina_halves_the_colors_for_level_1) {
    static const tec_size WORKING[] = {{2, 2}, {16, 16}, {64, 8}, {200, 24}};
    for (int i = 0; i < 4 * TEC_COUNT(WORKING); i++) {
        const tec_size size = WORKING[i / 4];
        const int larger = i / 2 % 2 * 7;
        const tec_image image =
            random_image(arena, random, size.width + larger, size.height + larger, i % 2 ? 3 : 1);
        check_halving_retina(arena, &image, size);
    }
}

/* ---- Gabor ---- */

static constexpr double GABOR_ROUNDING = 5e-4; /* Six steps of the fixed point; a tenth of the dead zone. */

static tec_orientation *orientation_of(tec_arena *arena, const tec_map *picture) {
    const tec_level *intensity = tec_pyramid_new(arena, picture->width, picture->height, 0, 2, TEC_HALVE);
    tec_orientation *orientation = tec_arena_alloc(arena, 1, sizeof *orientation);
    tec_pyramid_load(intensity, picture);
    const tec_fixed_plane finest =
        tec_fixed_plane_new(arena, picture->width, picture->height, picture->height);
    for (int y = 0; y < picture->height; y++)
        TEC_KERNELS(tec_plane_kernels)->from_intensity(&finest, y, intensity->rows[y]);
    tec_orientation_init(orientation, arena, intensity, &finest);
    tec_orientation_update(orientation);
    return orientation;
}

/* Eq. 1 as one 12x12 complex kernel, with its response to a flat image taken out. */
static double plain_gabor(const tec_map *in, int angle, int x, int y) {
    double real = 0, imaginary = 0, mean = 0, flat = 0, total = 0;
    for (int j = -5; j <= 6; j++)
        for (int i = -5; i <= 6; i++) {
            const double dx = i - 0.5, dy = j - 0.5, value = at(in, 2 * x + i, 2 * y + j);
            const double envelope = exp(-(dx * dx + dy * dy) / 8);
            const double phase = TEC_PI / 2 * (dx * cos(angle * TEC_PI / 4) + dy * sin(angle * TEC_PI / 4));
            real += envelope * cos(phase) * value;
            imaginary += envelope * sin(phase) * value;
            flat += envelope * cos(phase);
            mean += envelope * value;
            total += envelope;
        }
    return 2 * hypot(real - flat * mean / total, imaginary) / total;
}

/* The two outermost samples repeat the third, where there is room. */
static int inside(int i, int n) {
    return n < 12 ? i : (int)tec_clamp(i, 2, n - 3);
}

CHECK(gabor_energy_is_equation_1) {
    static const tec_size WORKING[] = {{16, 16}, {24, 40}, {136, 16}};
    for (int size = 0; size < TEC_COUNT(WORKING); size++) {
        const tec_map picture = random_map(arena, random, WORKING[size].width, WORKING[size].height);
        const tec_orientation *orientation = orientation_of(arena, &picture);
        for (int map = TEC_ANGLES; map < TEC_ANGLES * TEC_SCALES; map++) {
            const tec_octave *octave = &orientation->octaves[map / TEC_ANGLES];
            const tec_map *energy = &octave->energy[map % TEC_ANGLES]->map;
            for (int y = 0; y < energy->height; y++)
                for (int x = 0; x < energy->width; x++)
                    EXPECT_NEAR(at(energy, x, y),
                                plain_gabor(&octave->source->map, map % TEC_ANGLES, inside(x, energy->width),
                                            inside(y, energy->height)),
                                GABOR_ROUNDING);
        }
    }
}

static double response_to_grating(tec_arena *arena, double amplitude, int grating_angle, int filter_angle) {
    const tec_map picture = tec_arena_map(arena, 64, 64);
    const double turn = grating_angle * TEC_PI / 4;
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64; x++)
            tec_map_row(&picture, y)[x] =
                (float)(0.5 + amplitude * sin(TEC_PI / 2 * (x * cos(turn) + y * sin(turn))));
    return at(orientation_of(arena, &picture)->features[filter_angle * TEC_SCALES].levels[TEC_FINE_LEVEL], 8,
              8);
}

CHECK(gabor_energy_is_a_gratings_amplitude) {
    const double at_45_degrees = 0.25 * exp(-2 * pow(TEC_PI / 2, 2) * (2 - sqrt(2))); /* 0.014 */
    for (int angle = 0; angle < TEC_ANGLES; angle++) {
        EXPECT_NEAR(response_to_grating(arena, 0.25, angle, angle), 0.25, 1e-3);
        EXPECT_NEAR(response_to_grating(arena, 0.25, angle + 1, angle), at_45_degrees, 1e-3);
        /* On a diagonal, the cut at 3 sigma leaves a side lobe of 0.1%. */
        EXPECT_NEAR(response_to_grating(arena, 0.25, angle + 2, angle), 0,
                    (angle % 2 ? 3e-4 : 0) + GABOR_ROUNDING);
        EXPECT_NEAR(response_to_grating(arena, 0, angle, angle), 0, GABOR_ROUNDING);
    }
}
