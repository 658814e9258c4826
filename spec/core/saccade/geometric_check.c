#include "check.h"
#include "saccade/geometric/estimate.h"
#include "saccade/geometric/warp.h"

static geo_model odd_model(tec_random *random) {
    geo_model model = {.half = {160, 120}, .mirrored = tec_random_uniform(random, 0, 1) < 0.5};
    for (int i = 0; i < GEO_PARAMETERS; i++) {
        const geo_prior *prior = geo_prior_of(i);
        model.values[i] = prior->usual + tec_random_uniform(random, -0.4, 0.4) * prior->spread;
    }
    return model;
}

CHECK(geometric_pinhole_pans_by_the_arctangent) {
    const geo_model model = {.half = {160, 120}, .values = {[GEO_FOCAL] = log(300), [GEO_PAN_GAIN] = log(2)}};
    const geo_stance from = {.pose = {10, 0}}, to = {.pose = {15, 0}};
    EXPECT_NEAR(geo_aim(&model, (tec_point){100, 0}, from).pan, 10 + tec_degrees(atan(1.0 / 3)) / 2, 1e-9);
    EXPECT_NEAR(geo_aim(&model, (tec_point){0, -100}, from).tilt, tec_degrees(atan(1.0 / 3)), 1e-9);
    const geo_motion motion = geo_motion_of(&model, from, to);
    EXPECT_NEAR(geo_transfer(&model, &motion, (tec_point){0, 0}).x, -300 * tan(tec_radians(10)), 1e-9);
}

CHECK(geometric_aim_brings_any_point_to_the_fovea) {
    for (int trial = 0; trial < 200; trial++) {
        const geo_model model = odd_model(random);
        const geo_stance from = {
            .pose = {tec_random_uniform(random, -60, 60), tec_random_uniform(random, -20, 20)}};
        const tec_point point = {tec_random_uniform(random, -160, 160),
                                 tec_random_uniform(random, -120, 120)};
        const geo_motion motion =
            geo_motion_of(&model, from, (geo_stance){.pose = geo_aim(&model, point, from)});
        EXPECT_NEAR(geo_length(geo_transfer(&model, &motion, point)), 0, 0.01);
    }
}

CHECK(geometric_solver_solves_or_refuses) {
    double a[] = {4, 0, 0, 2, 5, 0, -2, 1, 6}, b[] = {2, 15, 18};
    EXPECT(geo_solve(a, 3, b, 3));
    for (int i = 0; i < 3; i++)
        EXPECT_NEAR(b[i], i + 1, 1e-12);
    EXPECT(!geo_solve((double[]){1, 0, 2, 1}, 2, b, 2));
}

CHECK(geometric_consensus_finds_a_homography_among_twice_as_many_strays) {
    enum { COUNT = 72 };
    geo_match candidates[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const tec_point p = {tec_random_uniform(random, -160, 160), tec_random_uniform(random, -120, 120)};
        const tec_point q =
            geo_times((tec_point){p.x + 0.1 * p.y + 40, p.y - 0.1 * p.x}, 1 / (1 + 3e-4 * p.x));
        const double heading = tec_random_uniform(random, -TEC_PI, TEC_PI), stray = i % 3 ? 30 + i : 0;
        candidates[i] =
            (geo_match){.from = p, .to = {q.x + stray * cos(heading), q.y + stray * sin(heading)}};
    }
    geo_warp warp = {.correction = GEO_IDENTITY};
    EXPECT(geo_find_consensus(&warp, candidates, COUNT, 2.5, 0) == COUNT / 3);
    for (int i = 0; i < COUNT / 3; i++)
        EXPECT_NEAR(geo_distance(geo_warp_point(&warp, candidates[i].from), candidates[i].to), 0, 0.2);
}
