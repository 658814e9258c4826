/* The life of a scene, and scenes made of a photograph. */
#include "sim/scene.h"

#include <stdlib.h>
#include <string.h>

/* Degrees that an ordinary photograph covers at least: all that the default camera sees on the default head.
 */
enum { COVERED_PAN = 180, COVERED_TILT = 100 };
enum { MAX_PANORAMA_HEIGHT = 4096 };

sim_scene *sim_scene_new() {
    tec_arena arena = {};
    sim_scene *scene = tec_arena_alloc(&arena, 1, sizeof *scene);
    if (scene)
        *scene = (sim_scene){.arena = arena, .users = 1};
    return scene;
}

void sim_scene_release(sim_scene *scene) {
    if (scene && --scene->users == 0)
        tec_arena_free(scene->arena);
}

tec_status sim_scene_finish(sim_scene **out, sim_scene *scene, tec_error *err) {
    if (!scene || scene->arena.failed) {
        sim_scene_release(scene);
        return tec_fail(err, TEC_ENOMEM, "not enough memory for the simulator's scene");
    }
    *out = scene;
    return TEC_OK;
}

/* Interpolation spreads a texel by one to either side, along u and along v. */
static void find_margins(sim_picture *picture) {
    int margins[SIM_SIDES];
    for (int side = 0; side < SIM_SIDES; side++)
        margins[side] = picture->width + picture->height;
    for (int y = 0; y < picture->height; y++) {
        const uint32_t *row = picture->texels + (ptrdiff_t)y * picture->width;
        int first = 0, last = picture->width - 1;
        while (first <= last && !row[first])
            first++;
        while (first < last && !row[last])
            last--;
        for (int side = 0; first <= last && side < SIM_SIDES; side++) {
            const int u = (int)SIM_INWARD_U[side], v = (int)SIM_INWARD_V[side];
            const int reach = u * (u > 0 ? first : last) + v * y - abs(u) - abs(v);
            margins[side] = tec_min(margins[side], reach - sim_side_start(picture, side));
        }
    }
    memcpy(picture->margins, margins, sizeof margins);
}

const sim_picture *sim_painted(sim_picture *picture) {
    if (picture->paint) {
        picture->paint(picture);
        picture->paint = nullptr;
        find_margins(picture);
    }
    return picture;
}

static uint32_t opaque_texel(const uint8_t *pixel, int channels) {
    return 0xff000000U | pixel[0] | pixel[channels / 2] << 8 | pixel[channels - 1] << 16;
}

/* Centers the photograph, mirrors it outward, and closes the seam behind the head. */
static void spread(const sim_picture *panorama, const tec_image *photograph) {
    const int left = (panorama->width - photograph->width) / 2,
              top = (panorama->height - photograph->height) / 2;
    for (int y = 0; y < panorama->height; y++) {
        const uint8_t *pixels = tec_image_row(photograph, tec_mirror(y - top, photograph->height));
        uint32_t *row = panorama->texels + (ptrdiff_t)y * panorama->width;
        for (int x = 0; x < panorama->width; x++) {
            const ptrdiff_t column = tec_mirror(x - left, photograph->width);
            row[x] = opaque_texel(pixels + column * photograph->channels, photograph->channels);
        }
        row[0] = row[panorama->width - 2];
        row[panorama->width - 1] = row[1];
    }
}

static double degrees_per_pixel(const tec_image *photograph) {
    const double all_around = 360.0 / photograph->width;
    if (fabs(photograph->width / (2.0 * photograph->height) - 1) < 0.01)
        return all_around;
    return fmin(all_around,
                fmax((double)COVERED_PAN / photograph->width, (double)COVERED_TILT / photograph->height));
}

tec_status sim_scene_photograph(sim_scene **out, const tec_image *photograph, double detail, tec_error *err) {
    /* Detail that the camera cannot resolve would alias, so it is filtered away. */
    const double own_height = 180 / degrees_per_pixel(photograph);
    const int height = (int)ceil(fmin(own_height, fmin(TEC_PI * detail, MAX_PANORAMA_HEIGHT)) - 1e-6);
    const double scale = fmin(1, height / own_height);

    tec_arena scratch = {};
    tec_image fitted = *photograph;
    tec_status status = TEC_OK;
    if (scale < 1 - 1e-9) {
        fitted.width = tec_max(1, (int)lround(scale * photograph->width));
        fitted.height = tec_max(1, (int)lround(scale * photograph->height));
        fitted.stride = fitted.width * fitted.channels;
        fitted.data = tec_arena_alloc(&scratch, fitted.height, fitted.stride);
        status = fitted.data ? tec_image_resize(&fitted, photograph, err)
                             : tec_arena_status(&scratch, "the simulator's photograph", err);
    }
    if (status == TEC_OK && fitted.data) {
        sim_scene *scene = sim_scene_new();
        if (scene) {
            sim_picture *panorama = &scene->panorama;
            *panorama = (sim_picture){.width = 2 * height + 2, .height = height + 2};
            panorama->texels =
                tec_arena_alloc(&scene->arena, panorama->height, panorama->width * sizeof(uint32_t));
            if (panorama->texels)
                spread(panorama, &fitted);
        }
        status = sim_scene_finish(out, scene, err);
    }
    tec_arena_free(scratch);
    return status;
}
