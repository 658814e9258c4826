#include "guidance/featuregate.h"
#include "kernels/guidance.h"

#include <string.h>

void tec_featuregate_init(tec_featuregate *gate, tec_arena *arena, tec_size size) {
    gate->activation = tec_arena_map(arena, size.width, size.height);
    for (int i = 0; i < TEC_COUNT(gate->passed); i++)
        gate->passed[i] = tec_arena_map(arena, size.width, size.height);
    gate->origins = tec_arena_alloc(arena, (size_t)gate->activation.stride * size.height, sizeof(int32_t));
}

/* Ties go to the smaller rho, then to the first in reading order. */
static int best_of_block(const tec_featuregate *gate, tec_size level, int left, int top) {
    const float *activation = gate->activation.data, *rho = gate->passed[0].data;
    int best = top * gate->activation.stride + left;
    for (int y = top; y < tec_min(top + 2, level.height); y++)
        for (int x = left; x < tec_min(left + 2, level.width); x++) {
            const int i = y * gate->activation.stride + x;
            if (activation[i] > activation[best] || (activation[i] == activation[best] && rho[i] < rho[best]))
                best = i;
        }
    return best;
}

/* In place: no block is written over before it has been read. */
static tec_size pass_up(const tec_featuregate *gate, tec_size level, int map_count) {
    const tec_size next = {(level.width + 1) / 2, (level.height + 1) / 2};
    for (int y = 0; y < next.height; y++)
        for (int x = 0; x < next.width; x++) {
            const int from = best_of_block(gate, level, 2 * x, 2 * y), to = y * gate->activation.stride + x;
            gate->origins[to] = gate->origins[from];
            for (int i = 0; i < map_count; i++)
                gate->passed[i].data[to] = gate->passed[i].data[from];
        }
    return next;
}

int tec_featuregate_winner(const tec_featuregate *gate, const tec_map *rho, const tec_map traits[], int count,
                           double alpha, double beta) {
    const int places = rho->stride * rho->height;
    for (int i = 0; i <= count; i++)
        memcpy(gate->passed[i].data, i == 0 ? rho->data : traits[i - 1].data, sizeof(float) * places);
    for (int i = 0; i < places; i++)
        gate->origins[i] = i;
    for (tec_size level = {rho->width, rho->height}; level.width * level.height > 1;
         level = pass_up(gate, level, 1 + count)) {
        memset(gate->activation.data, 0, sizeof(float) * rho->stride * level.height);
        for (int i = 0; i <= count; i++) {
            const tec_map map = {gate->passed[i].data, level.width, level.height, rho->stride};
            TEC_KERNELS(tec_guidance_kernels)
                ->add_excess(&gate->activation, &map, (float)(i == 0 ? -beta : alpha),
                             i == 0 ? 0 : (float)alpha);
        }
    }
    return gate->origins[0];
}
