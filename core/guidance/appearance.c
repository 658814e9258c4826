#include "guidance/appearance.h"
#include "kernels/guidance.h"

/* The root keeps faint texture from being drowned by strong edges. The gain gives edges about the spread that
 * intensity has in photographs. */
static constexpr float EDGE_GAIN = 0.8F;

void tec_appearance_init(tec_appearance *appearance, tec_arena *arena, tec_size image) {
    const tec_size working = tec_working_size(image, false);
    appearance->image = image;
    appearance->size = (tec_size){working.width >> TEC_FINE_LEVEL, working.height >> TEC_FINE_LEVEL};
    appearance->retina = tec_retina_new(arena, image.width, image.height, working.width, working.height);
    for (int i = 0; i < TEC_FIRST_EDGE; i++)
        appearance->pyramids[i] = tec_pyramid_new(arena, working.width, working.height,
                                                  i == 0 ? 1 : TEC_FINE_LEVEL, TEC_FINE_LEVEL, TEC_HALVE);
    for (int i = 0; i < TEC_EDGES; i++)
        appearance->edges[i] = tec_pyramid_new(arena, working.width / 2, working.height / 2, 1, 1, TEC_HALVE);
}

static void find_edges(tec_appearance *appearance, const tec_level *intensity) {
    const tec_guidance_kernels *kernels = TEC_KERNELS(tec_guidance_kernels);
    const int width = intensity->map.width;
    for (int y = 0; y < intensity->map.height; y++) {
        float *out[TEC_EDGES];
        for (int i = 0; i < TEC_EDGES; i++)
            out[i] = appearance->edges[i]->rows[y];
        kernels->edge_row(out, intensity->rows + y, width);
        for (int i = 0; i < TEC_EDGES; i++) {
            out[i][0] = out[i][1];
            out[i][width - 1] = out[i][width - 2];
            tec_pyramid_push(appearance->edges[i], y);
        }
    }
    for (int i = 0; i < TEC_EDGES; i++) {
        const tec_map *edges = &appearance->edges[i][1].map;
        kernels->root(edges->data, EDGE_GAIN, edges->stride * edges->height);
        appearance->traits[TEC_FIRST_EDGE + i] = *edges;
    }
}

void tec_appearance_update(tec_appearance *appearance, const tec_image *image, const tec_channels *seen) {
    const tec_level *pyramids[] = {appearance->pyramids[0], appearance->pyramids[1], appearance->pyramids[2]};
    const tec_map *fine = seen ? &seen->intensity_pyramid[TEC_FINE_LEVEL].map : nullptr;
    if (fine && fine->width == appearance->size.width && fine->height == appearance->size.height) {
        pyramids[0] = seen->intensity_pyramid;
        pyramids[1] = seen->opponent_pyramids[0];
        pyramids[2] = seen->opponent_pyramids[1];
    } else {
        tec_retina_look(&appearance->retina, image, pyramids[0], pyramids[1], pyramids[2]);
    }
    for (int i = 0; i < TEC_FIRST_EDGE; i++)
        appearance->traits[i] = pyramids[i][TEC_FINE_LEVEL].map;
    find_edges(appearance, &pyramids[0][1]);
    appearance->is_gray = image->channels == 1;
}

tec_traits tec_example_weights(const tec_example *example, bool is_gray) {
    tec_traits weights = example->weights;
    for (int t = 1; t < TEC_FIRST_EDGE && is_gray; t++)
        weights.values[t] = 0;
    return weights;
}
