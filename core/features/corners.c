#include "features/corners.h"
#include "features/feature.h"
#include "kernels/structure.h"

void tec_corners_init(tec_corners *corners, tec_arena *arena, const tec_level *intensity) {
    const tec_map *fine = &intensity[TEC_FINE_LEVEL].map;
    corners->intensity = intensity;
    for (int i = 0; i < 3; i++)
        corners->tensor[i] = tec_pyramid_new(arena, intensity->map.width, intensity->map.height,
                                             TEC_FINE_LEVEL, TEC_FINE_LEVEL, TEC_HALVE);
    corners->corners = tec_arena_map(arena, fine->width, fine->height);
    corners->edges = tec_arena_map(arena, fine->width, fine->height);
}

static void list_rows(float *rows[3], const tec_corners *corners, int level, int y) {
    for (int i = 0; i < 3; i++)
        rows[i] = corners->tensor[i][level].rows[y];
}

void tec_corners_update(const tec_corners *corners) {
    const tec_structure_kernels *kernels = TEC_KERNELS(tec_structure_kernels);
    const tec_level *intensity = corners->intensity;
    float *tensor[3];
    for (int y = 0; y < intensity->map.height; y++) {
        list_rows(tensor, corners, 0, y);
        kernels->tensor_row(tensor, &intensity->rows[y], intensity->map.width);
        for (int i = 0; i < 3; i++)
            tec_pyramid_push(corners->tensor[i], y);
    }
    for (int y = 0; y < corners->edges.height; y++) {
        list_rows(tensor, corners, TEC_FINE_LEVEL, y);
        kernels->eigen_row(tec_map_row(&corners->corners, y), tec_map_row(&corners->edges, y), tensor,
                           corners->edges.width);
    }
}
