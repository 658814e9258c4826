/* Center-surround and the winner-take-all against plain versions that take one map at a time, in doubles. */
#include "attention/contrast.h"
#include "check.h"

#include <stdlib.h>

typedef struct {
    double *data;
    int width, height;
} plain;

static plain plain_new(tec_arena *arena, int width, int height) {
    return (plain){tec_arena_alloc(arena, (size_t)width * height, sizeof(double)), width, height};
}

static plain plain_of(tec_arena *arena, const tec_map *map) {
    const plain copy = plain_new(arena, map->width, map->height);
    for (int i = 0; i < map->width * map->height; i++)
        copy.data[i] = tec_map_row(map, i / map->width)[i % map->width];
    return copy;
}

static double at(plain map, int x, int y) {
    return map.data[tec_mirror(y, map.height) * map.width + tec_mirror(x, map.width)];
}

static plain convolve(tec_arena *arena, plain in, const double *taps, int reach) {
    const plain out = plain_new(arena, in.width, in.height);
    double total = 0;
    for (int k = -reach; k <= reach; k++)
        total += taps[abs(k)];
    for (int i = 0; i < in.width * in.height; i++)
        for (int dy = -reach; dy <= reach; dy++)
            for (int dx = -reach; dx <= reach; dx++)
                out.data[i] += taps[abs(dx)] * taps[abs(dy)] * at(in, i % in.width + dx, i / in.width + dy) /
                               (total * total);
    return out;
}

static plain resize(tec_arena *arena, plain in, int width, int height) {
    const plain out = plain_new(arena, width, height);
    for (int i = 0; i < width * height; i++) {
        const int column = i % width, row = i / width;
        const double x = (column + 0.5) * in.width / width - 0.5, y = (row + 0.5) * in.height / height - 0.5;
        for (int corner = 0; corner < 4; corner++) {
            const int cx = (int)floor(x) + corner % 2, cy = (int)floor(y) + corner / 2;
            out.data[i] += (1 - fabs(x - cx)) * (1 - fabs(y - cy)) * at(in, cx, cy);
        }
    }
    return out;
}

static plain halve(tec_arena *arena, plain in) {
    static const double BINOMIAL[] = {6, 4, 1};
    return resize(arena, convolve(arena, in, BINOMIAL, 2), (in.width + 1) / 2, (in.height + 1) / 2);
}

/* ---- Center-surround ---- */

static double gain_of(plain map, tec_normalization kind, double floor) {
    double highest = 0, squares = 0, others = 0, energy = 0;
    int count = -1;
    for (int i = 0; i < map.width * map.height; i++)
        highest = fmax(highest, map.data[i]);
    for (int i = 0; i < map.width * map.height; i++) {
        bool is_peak = map.data[i] > 0;
        for (int near = 0; near < 9; near++)
            is_peak &= map.data[i] >= at(map, i % map.width + near % 3 - 1, i / map.width + near / 3 - 1);
        const double p = is_peak ? map.data[i] / highest : 0;
        energy += pow(map.data[i] / highest, 2) / fmax(1, 0.08 * map.width * map.height);
        squares += p * p;
        others += p >= 0.1 ? p : 0;
        count += p >= 0.1;
    }
    const double weight = kind == TEC_NORMALIZE_PEAKS ? 1 / fmax(squares, energy)
                          : count                     ? pow(1 - (others - 1) / count, 2)
                                                      : 1;
    return highest > 0 ? weight / fmax(highest, floor) : 0;
}

static double taper(int i, int n, double slope) {
    return fmin(1, fmin(i + 0.5, n - i - 0.5) / (0.05 * n)) * (1 - slope * fabs(i + 0.5 - n / 2.0));
}

static plain difference(tec_arena *arena, plain center, plain surround, const tec_cue *cue) {
    const plain map = resize(arena, surround, center.width, center.height);
    for (int i = 0; i < map.width * map.height; i++) {
        const double d = center.data[i] - map.data[i];
        const double rectified = cue->polarity == TEC_ON ? d : cue->polarity == TEC_OFF ? -d : fabs(d);
        map.data[i] = fmax(0, rectified * taper(i % map.width, map.width, 1e-5) *
                                      taper(i / map.width, map.height, 2e-5) -
                                  cue->dead_zone);
    }
    return map;
}

/* In the centers, the outermost samples repeat the next ones, where there are at least eight. */
static plain halve_feature(tec_arena *arena, plain in, int level) {
    const plain halved = halve(arena, in), out = plain_new(arena, halved.width, halved.height);
    const int rim_x = level <= TEC_CELL_LEVEL && out.width >= 8,
              rim_y = level <= TEC_CELL_LEVEL && out.height >= 8;
    for (int i = 0; i < out.width * out.height; i++)
        out.data[i] = at(halved, tec_max(rim_x, tec_min(i % out.width, out.width - 1 - rim_x)),
                         tec_max(rim_y, tec_min(i / out.width, out.height - 1 - rim_y)));
    return out;
}

static plain mean_of_blocks(tec_arena *arena, plain in) {
    return resize(arena, in, in.width / 2, in.height / 2);
}

static plain plain_sum(tec_arena *arena, const tec_cue *cue, int gap, tec_normalization kind) {
    const int finest = cue->feature->levels[TEC_FINE_LEVEL] ? TEC_FINE_LEVEL : TEC_COARSE_LEVEL;
    plain levels[TEC_LEVELS];
    for (int l = finest; l < TEC_LEVELS; l++)
        levels[l] = cue->feature->levels[l] ? plain_of(arena, cue->feature->levels[l])
                                            : halve_feature(arena, levels[l - 1], l);
    const plain sum = plain_new(arena, levels[TEC_CELL_LEVEL].width, levels[TEC_CELL_LEVEL].height);
    for (int pair = 0; pair < 6; pair++) {
        const int c = tec_max(finest, TEC_FINE_LEVEL + pair / 2), s = TEC_FINE_LEVEL + gap + (pair + 1) / 2;
        plain map = difference(arena, levels[c], levels[s], cue);
        const double gain = gain_of(map, kind, cue->floor);
        for (int l = c; l < TEC_CELL_LEVEL; l++)
            map = l == TEC_FINE_LEVEL ? mean_of_blocks(arena, map) : halve(arena, map);
        for (int i = 0; i < sum.width * sum.height; i++)
            sum.data[i] += gain * map.data[i];
    }
    return sum;
}

CHECK(center_surround_is_the_plain_sum_of_six_maps) {
    enum { CUES = 25 }; /* More fine ones than any vector holds, with some left over. */
    static const int SIZES[][2] = {{16, 16}, {136, 24}, {88, 152}};
    for (int i = 0; i < 2 * TEC_COUNT(SIZES); i++) {
        const int width = SIZES[i / 2][0], height = SIZES[i / 2][1], gap = 2 + i % 2;
        tec_map fine[CUES], sums[CUES];
        tec_feature features[CUES] = {};
        tec_cue cues[CUES];
        for (int c = 0; c < CUES; c++) {
            const int finest = c % 4 == 2 ? TEC_COARSE_LEVEL : TEC_FINE_LEVEL;
            fine[c] = random_map(arena, random, width >> finest, height >> finest);
            sums[c] = tec_arena_map(arena, tec_level_size(width, 4), tec_level_size(height, 4));
            features[c].levels[finest] = &fine[c];
            cues[c] = (tec_cue){&features[c], 1 + c % 3, 0.001F * (float)c, 0.05F * (float)(c + 1)};
        }
        const tec_map own_level = random_map(arena, random, width / 8, height / 8);
        features[5].levels[3] = &own_level;
        tec_contrast contrast;
        tec_contrast_init(&contrast, arena, width, height, gap, i % 2);
        tec_contrast_sums(&contrast, &(tec_team){}, sums, cues, CUES);
        for (int c = 0; c < CUES; c++) {
            const plain expected = plain_sum(arena, &cues[c], gap, i % 2), actual = plain_of(arena, &sums[c]);
            for (int cell = 0; cell < expected.width * expected.height; cell++)
                EXPECT_NEAR(actual.data[cell], expected.data[cell], 1e-4);
        }
    }
}

CHECK(normalization_counts_a_plateau_once) {
    const tec_map map = tec_arena_map(arena, 19, 9);
    for (int i = 0; i < 12; i++)
        tec_map_row(&map, 2 + i / 4)[3 + i % 4] = 0.8F;
    tec_map_row(&map, 8)[18] = 0.4F;
    float gain;
    const tec_normalizer peaks = tec_normalizer_new(arena, TEC_NORMALIZE_PEAKS, map.width, map.height);
    tec_normalizer_map_gains(&peaks, &gain, &map, 1, 0.25F);
    EXPECT_NEAR(gain, 1 / 0.8 / (1 + 0.25), 1e-6);
    const tec_normalizer itti = tec_normalizer_new(arena, TEC_NORMALIZE_ITTI, map.width, map.height);
    tec_normalizer_map_gains(&itti, &gain, &map, 1, 0.25F);
    EXPECT_NEAR(gain, 1 / 0.8 * 0.25, 1e-6);
}

/* ---- Winner-take-all ---- */

static plain gaussian(tec_arena *arena, plain in, double sigma) {
    double taps[19];
    for (int k = 0; k < TEC_COUNT(taps); k++)
        taps[k] = exp(-k * k / (2 * sigma * sigma));
    return convolve(arena, in, taps, (int)ceil(3 * sigma));
}

static int highest_of(plain map) {
    int best = 0;
    for (int i = 0; i < map.width * map.height; i++)
        best = map.data[i] > map.data[best] ? i : best;
    return best;
}

/* Eq. 4-6 on a steady input. Returns the number of steps to the first firing. */
static int plain_firing(tec_arena *arena, plain saliency, int *cell) {
    const plain drive = gaussian(arena, gaussian(arena, saliency, 0.5), 0.5),
                settled = gaussian(arena, drive, 0.5);
    const plain u1 = plain_new(arena, drive.width, drive.height),
                u2 = plain_new(arena, drive.width, drive.height);
    for (int step = 1;; step++) {
        const plain far = gaussian(arena, u2, 6), near = gaussian(arena, u2, 1),
                    fed = gaussian(arena, u1, 0.5);
        for (int i = 0; i < drive.width * drive.height; i++) {
            u1.data[i] = fmax(0, u1.data[i] + 0.01 * (drive.data[i] - u1.data[i] / 0.025 - 900 * far.data[i] +
                                                      225 * near.data[i]));
            u2.data[i] = fmax(0, u2.data[i] + 0.01 * (fed.data[i] - u2.data[i] / 0.1));
        }
        *cell = highest_of(u2);
        if (u2.data[*cell] >=
            0.025 * 0.1 * fmax(0.15, 0.7 * exp(-0.01 * step / 0.5)) * settled.data[highest_of(settled)])
            return step;
    }
}

CHECK(network_fires_when_and_where_the_equations_do) {
    static const int SIZES[][2] = {{1, 1}, {7, 5}, {20, 15}};
    const tec_network_settings settings = {.gamma = 0, .hold_s = 0.35, .inhibition_s = 5};
    for (int i = 0; i < TEC_COUNT(SIZES); i++) {
        const tec_map saliency = random_map(arena, random, SIZES[i][0], SIZES[i][1]);
        tec_network *network;
        tec_firing firing = {.fired = false};
        tec_error err;
        int steps = 0, cell;
        EXPECT(tec_network_new(&network, saliency.width, saliency.height, &err) == TEC_OK);
        for (; !firing.fired && steps < 1000; steps++)
            EXPECT(tec_network_step(network, &firing, &saliency, nullptr, 0.01, &settings, &err) == TEC_OK);
        tec_network_free(network);
        EXPECT_NEAR(steps, plain_firing(arena, plain_of(arena, &saliency), &cell), 0);
        const int column = cell % saliency.width, row = cell / saliency.width;
        EXPECT_NEAR(firing.cell.x, column, 0.5);
        EXPECT_NEAR(firing.cell.y, row, 0.5);
    }
}
