#include "check.h"
#include "guidance/featuregate.h"
#include "kernels/guidance.h"

static const tec_size SIZES[] = {{1, 1}, {3, 2}, {17, 5}, {37, 21}};

static float at(const tec_map *map, int x, int y) {
    return tec_map_row(map, y)[x];
}

static void fill(tec_map maps[], int count, tec_arena *arena, tec_random *random, tec_size size) {
    for (int i = 0; i < count; i++) {
        maps[i] = tec_arena_map(arena, size.width, size.height);
        for (int k = 0; k < maps[i].stride * size.height; k++)
            maps[i].data[k] = (float)tec_random_uniform(random, 0, 1);
    }
}

CHECK(guidance_nearest_is_the_least_weighted_distance) {
    const float weights[TEC_TRAITS] = {0.5F, 1, 0, 1, 1, 1, 1};
    tec_traits prototypes[5];
    for (int i = 0; i < 5 * TEC_TRAITS; i++)
        prototypes[i / TEC_TRAITS].values[i % TEC_TRAITS] = (float)tec_random_uniform(random, 0, 1);
    for (int s = 0; s < TEC_COUNT(SIZES); s++) {
        tec_map traits[TEC_TRAITS], out;
        fill(traits, TEC_TRAITS, arena, random, SIZES[s]);
        fill(&out, 1, arena, random, SIZES[s]);
        TEC_KERNELS(tec_guidance_kernels)->nearest(&out, traits, weights, prototypes, 5);
        for (int i = 0; i < out.width * out.height; i++) {
            const int x = i % out.width, y = i / out.width;
            double least = INFINITY;
            for (int p = 0; p < 5; p++) {
                double squares = 0;
                for (int t = 0; t < TEC_TRAITS; t++)
                    squares += pow(weights[t] * (at(&traits[t], x, y) - prototypes[p].values[t]), 2);
                least = fmin(least, sqrt(squares));
            }
            EXPECT_NEAR(at(&out, x, y), least, 1e-4);
        }
    }
}

CHECK(guidance_excess_is_a_mean_over_the_neighbors_that_exist) {
    for (int s = 0; s < TEC_COUNT(SIZES); s++) {
        tec_map in, out = tec_arena_map(arena, SIZES[s].width, SIZES[s].height);
        fill(&in, 1, arena, random, SIZES[s]);
        TEC_KERNELS(tec_guidance_kernels)->add_excess(&out, &in, -2, 3);
        for (int i = 0; i < in.width * in.height; i++) {
            const int x = i % in.width, y = i / in.width;
            double total = 0, neighbors = 0;
            for (int k = 0; k < 9; k++) {
                const int u = x + k % 3 - 1, v = y + k / 3 - 1;
                if (k == 4 || u < 0 || v < 0 || u >= in.width || v >= in.height)
                    continue;
                const double excess = at(&in, x, y) - at(&in, u, v);
                total += -2 * fmax(0, excess) + 3 * fmax(0, -excess);
                neighbors++;
            }
            EXPECT_NEAR(at(&out, x, y), total / fmax(1, neighbors), 1e-5);
        }
    }
}

CHECK(guidance_similarity_follows_its_formula) {
    enum { WIDTH = 19, X = 17, Y = 1 };
    tec_map traits[TEC_TRAITS], out = tec_arena_map(arena, WIDTH, 2);
    fill(traits, TEC_TRAITS, arena, random, (tec_size){WIDTH + 8, 2 + 4});
    tec_layout layout = {.step_x = 2, .step_y = 1};
    double variance = 0;
    for (int t = 0; t < TEC_TRAITS;
         t++) { /* The layout is the place itself at half the contrast, and lighter. */
        double mean = 0;
        for (int p = 0; p < TEC_PARTS; p++)
            mean += at(&traits[t], X + 2 * (p % 5), Y + p / 5) / TEC_PARTS;
        for (int p = 0; p < TEC_PARTS; p++) {
            layout.deviations[t][p] = (float)(at(&traits[t], X + 2 * (p % 5), Y + p / 5) - mean) / 2;
            variance += pow(2 * layout.deviations[t][p], 2) / TEC_PARTS;
        }
        layout.weights[t] = 1;
        layout.mean[t] = (float)mean + 0.2F;
    }
    layout.variance = (float)variance / 4;
    TEC_KERNELS(tec_guidance_kernels)->similarity(&out, traits, &layout);
    EXPECT_NEAR(at(&out, X, Y), (variance + 0.001) / (1.25 * variance + TEC_TRAITS * 0.01 + 0.001), 1e-4);
}

CHECK(featuregate_without_distinctiveness_finds_the_least_rho) {
    for (int s = 0; s < TEC_COUNT(SIZES); s++) {
        tec_featuregate gate;
        tec_map rho;
        tec_featuregate_init(&gate, arena, SIZES[s]);
        fill(&rho, 1, arena, random, SIZES[s]);
        EXPECT(rho.data[tec_featuregate_winner(&gate, &rho, nullptr, 0, 0, 1)] == tec_map_range(&rho).low);
    }
}
