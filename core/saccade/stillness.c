/* Compares consecutive frames in tiles, at half size or less. A shift of s px leaves a squared change of
 * about s^2 / 2 times a tile's squared gradient. A tile is still if its change, less what a little gain and
 * offset explain, is within the noise and a shift of STILL_PX. */
#include "kernels/stillness.h"
#include "features/retina.h"

#include <math.h>

enum { TILE = 8, WIDEST_LEVEL = 256, NOISE_BINS = 128 };
static constexpr double STILL_PX = 0.05;    /* Of the level. */
static constexpr double LEAST_NOISE = 2e-7; /* The variance that rounding to 8 bits leaves. */
static constexpr double MOST_GAIN = 0.03;   /* By which the exposure may change from one frame to the next. */

typedef struct {
    float change, texture; /* Means per pixel. */
} tile;

struct tec_stillness {
    tec_arena arena;
    int width, height, level;
    tec_level *earlier, *later;
    tec_map sums;
    tile *tiles;
    int columns, rows;
    double noise;
};

tec_status tec_stillness_new(tec_stillness **out, int width, int height, tec_error *err) {
    if (tec_check_size(width, height, err) != TEC_OK)
        return err->status;
    tec_stillness made = {.width = width, .height = height, .level = 1, .noise = LEAST_NOISE};
    while (tec_max(width, height) >> made.level > WIDEST_LEVEL)
        made.level++;
    made.columns = tec_max(0, (width >> made.level) - 2) / TILE;
    made.rows = (height >> made.level) / TILE;
    made.earlier = tec_pyramid_new(&made.arena, width, height, made.level, made.level, TEC_HALVE);
    made.later = tec_pyramid_new(&made.arena, width, height, made.level, made.level, TEC_HALVE);
    made.sums = tec_arena_map(&made.arena, (width >> made.level) + 1, TEC_BAND_SUMS);
    made.tiles = tec_arena_alloc(&made.arena, (size_t)made.columns * made.rows, sizeof(tile));
    tec_stillness *stillness = tec_arena_alloc(&made.arena, 1, sizeof made);
    if (!stillness) {
        tec_arena_free(made.arena);
        return tec_arena_status(&made.arena, "watching the view", err);
    }
    *stillness = made;
    *out = stillness;
    return TEC_OK;
}

void tec_stillness_free(tec_stillness *stillness) {
    if (stillness)
        tec_arena_free(stillness->arena);
}

static tile tile_at(float *const sums[TEC_BAND_SUMS], int left) {
    double mean[TEC_BAND_SUMS] = {};
    for (int i = 0; i < TEC_BAND_SUMS; i++)
        for (int x = left; x < left + TILE; x++)
            mean[i] += sums[i][x] / (double)(TILE * TILE);
    const double contrast = fmax(1e-9, mean[TEC_SUM_AA] - mean[TEC_SUM_A] * mean[TEC_SUM_A]);
    const double covariance = mean[TEC_SUM_AD] - mean[TEC_SUM_A] * mean[TEC_SUM_D];
    const double gain = tec_clamp(covariance / contrast, -MOST_GAIN, MOST_GAIN);
    const double change = mean[TEC_SUM_DD] - mean[TEC_SUM_D] * mean[TEC_SUM_D];
    return (tile){(float)(change - gain * (2 * covariance - gain * contrast)), (float)mean[TEC_SUM_TEXTURE]};
}

static void compare_tiles(tec_stillness *stillness) {
    const tec_level *earlier = &stillness->earlier[stillness->level],
                    *later = &stillness->later[stillness->level];
    float *sums[TEC_BAND_SUMS];
    for (int i = 0; i < TEC_BAND_SUMS; i++)
        sums[i] = tec_map_row(&stillness->sums, i);
    for (int row = 0; row < stillness->rows; row++) {
        TEC_KERNELS(tec_stillness_kernels)
            ->band_sums(sums, earlier->rows + row * TILE, later->rows + row * TILE, later->map.width, TILE);
        for (int column = 0; column < stillness->columns; column++)
            stillness->tiles[row * stillness->columns + column] = tile_at(sums, 1 + column * TILE);
    }
}

/* Twice the change of the calmest tenth of the tiles, to a quarter of an octave. Tiles that do not change at
 * all are burnt out or black, and say nothing about the others. */
static double noise_of(const tec_stillness *stillness) {
    int counts[NOISE_BINS] = {}, noisy = 0, bin = 0;
    for (int i = 0; i < stillness->columns * stillness->rows; i++)
        if (stillness->tiles[i].change > 1e-12F) {
            counts[(int)tec_clamp(4 * log2(2 * stillness->tiles[i].change / LEAST_NOISE), 0,
                                  NOISE_BINS - 1)]++;
            noisy++;
        }
    if (2 * noisy < stillness->columns * stillness->rows) /* A camera without noise, and some movers. */
        return LEAST_NOISE;
    for (int seen = counts[0]; 10 * seen < noisy; seen += counts[bin])
        bin++;
    return LEAST_NOISE * exp2(bin / 4.0);
}

tec_status tec_stillness_push(tec_stillness *stillness, double *share, const tec_image *image, bool at_rest,
                              tec_error *err) {
    if (image->width != stillness->width || image->height != stillness->height)
        return tec_fail(err, TEC_EINVAL, "camera: a frame is %dx%d but the stream is %dx%d", image->width,
                        image->height, stillness->width, stillness->height);
    tec_level *oldest = stillness->earlier;
    stillness->earlier = stillness->later;
    stillness->later = oldest;
    tec_retina retina = {.resamples = false};
    tec_retina_look(&retina, image, stillness->later, nullptr, nullptr);
    compare_tiles(stillness);
    if (at_rest)
        stillness->noise = noise_of(stillness);

    double textured = 0, still = 0;
    for (int i = 0; i < stillness->columns * stillness->rows; i++) {
        const tile seen = stillness->tiles[i];
        const double weight = sqrt(fmax(0, seen.texture - 4 * stillness->noise));
        textured += weight;
        still += seen.change <= 2 * stillness->noise + STILL_PX * STILL_PX / 2 * seen.texture ? weight : 0;
    }
    *share = textured > 0 ? still / textured : -1;
    return TEC_OK;
}
