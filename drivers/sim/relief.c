/* Depth for a photograph: slanted panels, scattered all around. Seen from the origin they do not show. */
#include "sim/scene.h"

#define NEAREST 1.1 /* m, to a panel's middle */
#define FARTHEST 2.5
#define SLANT 0.3 /* rad */
enum { NARROWEST = 12, WIDEST = 30 /* degrees */, STREAM = 0x51c1 };
enum { PAN_REACH = 70, TILT_REACH = 40, SPACING = 5 /* degrees */ };

static sim_card random_panel(tec_random *random) {
    const mat3 axes = sim_random_axes(random);
    const double width = tec_radians(tec_random_uniform(random, NARROWEST, WIDEST));
    const double height = tec_radians(tec_random_uniform(random, NARROWEST, WIDEST));
    const double distance = tec_random_uniform(random, NEAREST, FARTHEST);
    const vec3 normal = along(axes.z, axes.x, tec_random_uniform(random, -SLANT, SLANT));
    const mat3 stretched = {times(axes.x, 1 / width), times(axes.y, 1 / height), axes.z};
    return (sim_card){.to_texel = sim_projection(stretched, 1, (tec_point){0.5, 0.5}),
                      .plane = times(normal, 1 / distance)};
}

void sim_relief_fill(sim_card panels[SIM_PANELS], uint64_t seed) {
    tec_random random = tec_random_seeded(seed, STREAM);
    for (int i = 0; i < SIM_PANELS; i++)
        panels[i] = random_panel(&random);
}

static double nearness_toward(const sim_card panels[SIM_PANELS], vec3 direction) {
    double nearness = 1 / SIM_DOME_RADIUS;
    for (int i = 0; i < SIM_PANELS; i++)
        if (sim_is_on_panel(apply(panels[i].to_texel, direction)))
            nearness = fmax(nearness, dot(panels[i].plane, direction));
    return nearness;
}

double sim_relief_distance(const sim_card panels[SIM_PANELS]) {
    double sum = 0;
    int count = 0;
    for (int tilt = -TILT_REACH; tilt <= TILT_REACH; tilt += SPACING)
        for (int pan = -PAN_REACH; pan <= PAN_REACH; pan += SPACING, count++)
            sum += nearness_toward(panels, heading(tec_radians(pan), tec_radians(tilt)).z);
    return count / sum;
}
