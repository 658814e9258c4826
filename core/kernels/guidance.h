/* The loops behind top-down guidance. Maps come from an arena, so their rows are whole vectors. */
#ifndef TEC_GUIDANCE_KERNELS_H
#define TEC_GUIDANCE_KERNELS_H

#include "base/base.h"
#include "base/isa.h"

/** What the parts of a layout are compared with. Part (i, j) of a place lies i and j steps from it. */
typedef struct {
    float weights[TEC_TRAITS], mean[TEC_TRAITS];
    float deviations[TEC_TRAITS][TEC_PARTS]; /* From the mean. */
    float variance;                          /* Weighted, and summed over the traits. */
    int step_x, step_y;
} tec_layout;

typedef struct {
    /** The gradient's size at 0, 45, 90 and 135 degrees, by central differences between rows[-1] and rows[1].
     *  The first and the last sample are not valid. */
    void (*edge_row)(float *const out[4], float *const rows[], int n);
    /** values = gain * sqrt(values) */
    void (*root)(float *values, float gain, int n);
    /** The weighted Euclidean distance from each place to the nearest of `count` prototypes. */
    void (*nearest)(const tec_map *out, const tec_map traits[TEC_TRAITS], const float weights[TEC_TRAITS],
                    const tec_traits prototypes[], int count);
    /** near = max(0, far - near) / (far + near + 0.02) */
    void (*evidence)(float *near, const float *far, int n);
    /** max(0, 2 cov + e) / (var + layout's var + |mean - layout's mean|^2 / 4 + e) over the parts, with
     *  e = 0.001. The traits reach beyond `out` on the right and below, by the layout's extent. */
    void (*similarity)(const tec_map *out, const tec_map traits[TEC_TRAITS], const tec_layout *layout);
    /** evidence = sqrt(min(1, (evidence + least) / (own + least))) * (floor + (1 - floor) * similarity) */
    void (*join)(float *evidence, float own, float least, const float *similarity, float floor, int n);
    /** out = height * (in / best)^4 */
    void (*sharpen)(float *out, const float *in, float best, float height, int n);
    /** out += the mean over the neighbors y of x of above * max(0, x - y) + below * max(0, y - x) */
    void (*add_excess)(const tec_map *out, const tec_map *in, float above, float below);
} tec_guidance_kernels;

TEC_DECLARE_KERNELS(tec_guidance_kernels);

#endif
