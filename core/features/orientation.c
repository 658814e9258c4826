#include "features/orientation.h"

#include <math.h>
#include <string.h>

/* An odd tap never makes a product that ends in exactly a half, so rounding treats both signs alike. */
static void set_tap(tec_gabor_filter *filter, int k, double weight) {
    for (int lane = 0; lane < TEC_COUNT(filter->tap[k]); lane++)
        filter->tap[k][lane] = (int16_t)(2 * floor(16384 * weight) + 1);
}

/* Each cosine filter has its response to a flat image taken out, in place of Eq. 1's exp(-sigma^2 / 2),
 * which is exact only for a kernel without end. */
static tec_gabor_taps gabor_taps() {
    const double axis_k = TEC_PI / 2, diagonal_k = axis_k / sqrt(2), sigma = 2;
    double envelope[TEC_GABOR_PAIRS], total = 0, axis_mean = 0, diagonal_mean = 0;
    for (int k = 0; k < TEC_GABOR_PAIRS; k++) {
        envelope[k] = exp(-(k + 0.5) * (k + 0.5) / (2 * sigma * sigma));
        total += 2 * envelope[k];
        axis_mean += 2 * envelope[k] * cos(axis_k * (k + 0.5));
        diagonal_mean += 2 * envelope[k] * cos(diagonal_k * (k + 0.5));
    }
    tec_gabor_taps taps;
    for (int k = 0; k < TEC_GABOR_PAIRS; k++) {
        const double weight = envelope[k] / total, offset = k + 0.5;
        set_tap(&taps.envelope, k, weight);
        set_tap(&taps.axis_cos, k, weight * (cos(axis_k * offset) - axis_mean / total));
        set_tap(&taps.axis_sin, k, weight * sin(axis_k * offset));
        set_tap(&taps.diagonal_cos, k, weight * cos(diagonal_k * offset));
        set_tap(&taps.diagonal_sin, k, weight * sin(diagonal_k * offset));
        set_tap(&taps.diagonal_mean, k, weight * pow(diagonal_mean / total, 2));
    }
    return taps;
}

static void init_octave(tec_octave *octave, tec_arena *arena, const tec_level *intensity, int v) {
    const int width = tec_level_size(intensity->map.width, v + 1);
    const int height = tec_level_size(intensity->map.height, v + 1);
    if (v <= TEC_FINE_LEVEL) {
        octave->source = &intensity[v];
    } else {
        const tec_map *finer = &octave[-1].source->map;
        octave->source = tec_pyramid_new(arena, 2 * width, 2 * height, 0, 0, TEC_HALVE);
        octave->shrink = tec_resampler_new(arena, finer->width, finer->height, 2 * width, 2 * height,
                                           (tec_filter){.shape = TEC_BINOMIAL});
    }
    if (v > 0)
        octave->plane = tec_fixed_plane_new(arena, 2 * width, 2 * height, 2 * height);
    const int steps = v == 0;
    for (int a = 0; a < TEC_ANGLES; a++)
        octave->energy[a] = tec_pyramid_new(arena, width, height, steps, steps, TEC_HALVE);
}

/* The two fine octaves start at the fine level, and the others at the next. */
static tec_feature feature_of(tec_octave *octave, tec_arena *arena, int v, int angle) {
    const tec_map *energy = &octave->energy[angle][v == 0].map;
    if (v < TEC_FINE_LEVEL)
        return (tec_feature){.levels[TEC_FINE_LEVEL] = energy};
    if (v < TEC_COARSE_LEVEL)
        return (tec_feature){.levels[TEC_COARSE_LEVEL] = energy};
    const tec_map *coarse = &octave[-1].energy[angle]->map;
    if (angle == 0)
        octave->enlarge = tec_resampler_new(arena, energy->width, energy->height, coarse->width,
                                            coarse->height, (tec_filter){.shape = TEC_LINEAR});
    octave->enlarged[angle] = tec_arena_map(arena, coarse->width, coarse->height);
    return (tec_feature){.levels[TEC_COARSE_LEVEL] = &octave->enlarged[angle]};
}

void tec_orientation_init(tec_orientation *orientation, tec_arena *arena, const tec_level *intensity,
                          const tec_fixed_plane *finest) {
    const bool multiscale = finest != nullptr;
    *orientation = (tec_orientation){
        .taps = gabor_taps(),
        .scratch = tec_fixed_plane_new(arena, intensity->map.width, TEC_GABOR_ROWS, TEC_GABOR_ROWS),
        .octaves[0].plane = multiscale ? *finest : (tec_fixed_plane){},
        .first = multiscale ? 0 : TEC_FINE_LEVEL - 1,
        .last = multiscale ? TEC_SCALES - 1 : TEC_LEVELS - 2,
        .feature_count = multiscale ? TEC_ANGLES * TEC_SCALES : TEC_ANGLES,
    };
    for (int v = orientation->first; v <= orientation->last; v++) {
        tec_octave *octave = &orientation->octaves[v];
        init_octave(octave, arena, intensity, v);
        if (arena->failed)
            return;
        for (int a = 0; a < TEC_ANGLES; a++)
            if (multiscale)
                orientation->features[a * TEC_SCALES + v] = feature_of(octave, arena, v, a);
            else
                orientation->features[a].levels[v + 1] = &octave->energy[a]->map;
    }
}

/* Where the kernel overhangs the border, the mirror breaks the phase of a texture and the border would stand
 * out. There the nearest sample that is clear of it stands in; on a tiny level none is. */
static int clear_of_border(int i, int n) {
    const int rim = n >= 12 ? 2 : 0;
    return tec_max(rim, tec_min(i, n - 1 - rim));
}

static void filter_row(const tec_orientation *orientation, const tec_octave *octave, int y) {
    const int width = octave->plane.width / 2, rim = clear_of_border(0, width);
    float *out[TEC_ANGLES];
    for (int a = 0; a < TEC_ANGLES; a++)
        out[a] = octave->energy[a]->rows[y];
    TEC_KERNELS(tec_plane_kernels)
        ->gabor_row(out, &octave->plane, clear_of_border(y, octave->plane.height / 2), &orientation->taps,
                    &orientation->scratch);
    for (int a = 0; a < TEC_ANGLES && rim > 0; a++) {
        out[a][0] = out[a][1] = out[a][rim];
        out[a][width - 1] = out[a][width - 2] = out[a][width - 1 - rim];
    }
}

static void filter_octave(const tec_orientation *orientation, const tec_octave *octave) {
    const int width = octave->plane.width / 2, height = octave->plane.height / 2;
    for (int y = 0; y < height; y++) {
        const bool repeats = y > 0 && clear_of_border(y, height) == clear_of_border(y - 1, height);
        if (!repeats)
            filter_row(orientation, octave, y);
        for (int a = 0; a < TEC_ANGLES; a++) {
            if (repeats)
                memcpy(octave->energy[a]->rows[y], octave->energy[a]->rows[y - 1], sizeof(float) * width);
            tec_pyramid_push(octave->energy[a], y);
        }
    }
}

void tec_orientation_update(tec_orientation *orientation) {
    for (int v = orientation->first; v <= orientation->last; v++) {
        tec_octave *octave = &orientation->octaves[v];
        if (v > TEC_FINE_LEVEL)
            tec_resample(&octave->shrink, &octave->source->map, &octave[-1].source->map);
        for (int y = 0; y < octave->plane.height && v > 0; y++)
            TEC_KERNELS(tec_plane_kernels)->from_intensity(&octave->plane, y, octave->source->rows[y]);
        filter_octave(orientation, octave);
        for (int a = 0; a < TEC_ANGLES && octave->enlarged[a].data; a++)
            tec_resample(&octave->enlarge, &octave->enlarged[a], &octave->energy[a]->map);
    }
}
