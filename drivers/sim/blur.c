/* Motion blur. An even streak of length L is the same as splitting each pixel in two, L / 4 to either side,
 * then again at L / 8, and so on, which takes log L passes. */
#include "sim/camera.h"

#include <stdlib.h>
#include <string.h>

#define FINEST_SPLIT 0.125 /* px */

tec_point sim_streak(const sim_camera *camera, const sim_shot *shot, const tec_pose exposure[2]) {
    if (sim_same_pose(exposure[0], exposure[1]))
        return (tec_point){0, 0};
    const sim_build *build = &camera->build;
    const vec3 ahead =
        unapply(sim_viewpoint_of(shot, shot->pose).axes, sim_ray_of(build, &shot->lens, sim_fovea(build)));
    tec_point ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = sim_pixel_of(build, &shot->lens, apply(sim_viewpoint_of(shot, exposure[i]).axes, ahead));
    return (tec_point){ends[1].x - ends[0].x, ends[1].y - ends[0].y};
}

static double extent(tec_point v) {
    return fmax(fabs(v.x), fabs(v.y));
}

/* The row of a film that starts at (x, y). The film's edges continue outward. */
static const uint8_t *shifted_row(uint8_t *row, const tec_image *film, int x, int y) {
    const uint8_t *source = tec_image_row(film, tec_max(0, tec_min(y, film->height - 1)));
    const ptrdiff_t width = film->width, shift = tec_min(abs(x), film->width), kept = width - shift;
    memcpy(row + (x < 0 ? 3 * shift : 0), source + (x < 0 ? 0 : 3 * shift), 3 * kept);
    for (ptrdiff_t i = 0; i < shift; i++)
        memcpy(row + 3 * (x < 0 ? i : kept + i), source + (x < 0 ? 0 : 3 * (width - 1)), 3);
    return row;
}

/* A split between whole pixels: to the next ones out, with the weight that gives the same variance. */
static void split(sim_camera *camera, tec_image *out, const tec_image *film, tec_point reach) {
    const sim_film_kernels *kernels = TEC_KERNELS(sim_film_kernels);
    const double stretch = ceil(extent(reach)) / extent(reach);
    const int dx = (int)lround(stretch * reach.x), dy = (int)lround(stretch * reach.y);
    const int weight = (int)lround(128 / (stretch * stretch));
    for (int y = 0; y < film->height; y++)
        kernels->smear(tec_image_row(out, y), tec_image_row(film, y),
                       shifted_row(camera->shifted_rows[0], film, -dx, y - dy),
                       shifted_row(camera->shifted_rows[1], film, dx, y + dy), 3 * film->width, weight);
}

bool sim_blurs(tec_point streak) {
    return extent(streak) / 4 >= FINEST_SPLIT;
}

const tec_image *sim_blur(sim_camera *camera, tec_point streak) {
    int current = 0;
    for (; sim_blurs(streak); streak = (tec_point){streak.x / 2, streak.y / 2}) {
        split(camera, &camera->films[!current], &camera->films[current],
              (tec_point){streak.x / 4, streak.y / 4});
        current = !current;
    }
    return &camera->films[current];
}
