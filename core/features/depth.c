#include "features/depth.h"

#include <math.h>
#include <string.h>

/* Strict: one false match on a blank wall would be the most salient thing in view. */
static const tec_stereo_plan PLAN = {.radius = 3, .uniqueness = 1.1F, .leftover = 0.55F, .margin = 1};

void tec_depth_init(tec_depth *depth, tec_arena *arena, int width, int height, double max, int last,
                    int bands) {
    const int count = tec_max(2, (int)lround(max / 2));
    const int first_kept = bands > 1 ? 0 : 2; /* Only the first band can pass its rows on at once. */
    *depth = (tec_depth){
        .band_count = bands,
        .right = tec_pyramid_new(arena, width, height, 1, 1, TEC_HALVE),
        .matched = tec_pyramid_new(arena, width / 2, height / 2, first_kept, 2, TEC_HALVE),
        .known = tec_pyramid_new(arena, width / 2, height / 2, first_kept, 2, TEC_HALVE),
        .last = last,
    };
    for (int band = 0; band < bands; band++) {
        depth->bands[band] = tec_stereo_new(arena, width / 2, height / 2, count, PLAN);
        depth->bands[band].top = band * (height / 2) / bands;
    }
    for (int l = TEC_COARSE_LEVEL; l <= last && !arena->failed; l++) {
        const int w = tec_level_size(width, l), h = tec_level_size(height, l);
        depth->p[l] = l == TEC_COARSE_LEVEL ? depth->matched[2].map : tec_arena_map(arena, w, h);
        depth->q[l] = l == TEC_COARSE_LEVEL ? depth->known[2].map : tec_arena_map(arena, w, h);
        depth->filled[l] = tec_arena_map(arena, w, h);
        depth->feature.levels[l] = &depth->filled[l];
        depth->halve[l] =
            tec_resampler_new(arena, w, h, (w + 1) / 2, (h + 1) / 2, (tec_filter){.shape = TEC_BINOMIAL});
        depth->enlarge[l] =
            tec_resampler_new(arena, (w + 1) / 2, (h + 1) / 2, w, h, (tec_filter){.shape = TEC_LINEAR});
    }
}

static int band_end(const tec_depth *depth, int band) {
    return band + 1 < depth->band_count ? depth->bands[band + 1].top : depth->matched->map.height;
}

static void pass_on(const tec_depth *depth, int y) {
    tec_pyramid_push(depth->matched, y);
    tec_pyramid_push(depth->known, y);
}

void tec_depth_match(const tec_depth *depth, const tec_level *left, int band) {
    for (int y = depth->bands[band].top; y < band_end(depth, band); y++) {
        tec_stereo_row(&depth->bands[band], left, &depth->right[1], y, depth->matched->rows[y],
                       depth->known->rows[y]);
        if (band == 0)
            pass_on(depth, y);
    }
}

void tec_depth_fill(const tec_depth *depth) {
    for (int y = band_end(depth, 0); y < depth->matched->map.height; y++)
        pass_on(depth, y);
    for (int l = TEC_COARSE_LEVEL; l < depth->last; l++) {
        tec_resample(&depth->halve[l], &depth->p[l + 1], &depth->p[l]);
        tec_resample(&depth->halve[l], &depth->q[l + 1], &depth->q[l]);
    }
    for (int l = depth->last; l >= TEC_COARSE_LEVEL; l--) {
        const tec_map *filled = &depth->filled[l];
        const int n = filled->stride * filled->height;
        if (l == depth->last)
            memset(filled->data, 0, sizeof(float) * n);
        else
            tec_resample(&depth->enlarge[l], filled, &depth->filled[l + 1]);
        TEC_KERNELS(tec_stereo_kernels)
            ->fill_holes(filled->data, depth->p[l].data, depth->q[l].data, l == depth->last ? 1e-9F : 0.05F,
                         n);
    }
}
