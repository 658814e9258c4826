/* The trusted model in the terms that other programs use. */
#include "saccade/geometric/geometric.h"

/* The k1 and k2 that come nearest to the lens over the whole image, by least squares. */
static tec_point plumb_bob(const geo_lens *lens, tec_point half) {
    enum { STEPS = 8 };
    geo_tensor normal = {1e-12, 0, 1e-12};
    tec_point pull = {0, 0};
    for (int row = -STEPS; row <= STEPS; row++)
        for (int column = -STEPS; column <= STEPS; column++) {
            const tec_point offset = {half.x * column / STEPS, half.y * row / STEPS};
            const geo_ray ray = geo_ray_of(lens, geo_plus(lens->center, offset));
            const double seen = hypot(offset.x / lens->focal.x, offset.y / lens->focal.y);
            const double r = hypot(ray.x, ray.y) / ray.z;
            if (ray.z < 0.2) /* The polynomial cannot follow a fisheye's rim. */
                continue;
            const tec_point terms = {pow(r, 3), pow(r, 5)};
            normal = geo_add_outer(normal, terms, 1);
            pull = geo_plus(pull, geo_times(terms, seen - r));
        }
    return geo_divide(pull, normal);
}

static double horizontal_view(const geo_lens *lens, tec_point half) {
    const geo_ray left = geo_ray_of(lens, (tec_point){-half.x, lens->center.y});
    const geo_ray right = geo_ray_of(lens, (tec_point){half.x, lens->center.y});
    return tec_degrees(fabs(atan2(right.x, right.z) - atan2(left.x, left.z)));
}

bool tec_learner_report(const tec_learner *learner, tec_calibration *calibration) {
    const geo_learner *self = (const geo_learner *)learner;
    if (learner->kind != &tec_geometric || !geo_has_model(&self->jury.trusted))
        return false;
    const geo_model *model = &self->jury.trusted.model;
    const double *values = model->values;
    const geo_lens lens = geo_lens_of(model);
    const tec_point center = geo_plus(tec_fovea(learner), geo_times(lens.center, self->unit));
    const tec_point radial = plumb_bob(&lens, model->half);
    *calibration = (tec_calibration){
        .fov = horizontal_view(&lens, model->half),
        .fx = fabs(lens.focal.x) * self->unit,
        .fy = fabs(lens.focal.y) * self->unit,
        .cx = center.x,
        .cy = center.y,
        .k1 = radial.x,
        .k2 = radial.y,
        .roll = remainder(-tec_degrees(values[GEO_ROLL]), 360),
        .mirrored = model->mirrored,
        .gain = {exp(values[GEO_PAN_GAIN]), exp(values[GEO_TILT_GAIN])},
        .backlash = {fmax(0, values[GEO_PAN_BACKLASH]), fmax(0, values[GEO_TILT_BACKLASH])},
        .tilt_offset = tec_degrees(values[GEO_TILT_OFFSET]),
        .residual = geo_usual_miss(&self->jury) * self->unit,
    };
    return true;
}
