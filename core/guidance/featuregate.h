/* FeatureGate (Ude et al., Eq. 7-11). With rho the distance from the target, and means over the neighbors y:
 *
 *     T(x) = mean max(0, rho(x) - rho(y))                Eq. 7, 8
 *     D(x) = mean |v(y) - v(x)|, summed over traits v    Eq. 9
 *     A(x) = alpha D(x) - beta T(x)                      Eq. 10
 *
 * Each 2x2 block passes its place of highest A up to the next level, until one is left (Eq. 11). The paper
 * sums D only over neighbors with a smaller rho, which leaves the best match with none. */
#ifndef TEC_FEATUREGATE_H
#define TEC_FEATUREGATE_H

#include "guidance/appearance.h"

typedef struct {
    tec_map activation;
    tec_map passed[1 + TEC_EDGES]; /* Rho and one channel's traits, at the level at hand. */
    int32_t *origins;              /* Where each of its places came from; indexed as the maps are. */
} tec_featuregate;

void tec_featuregate_init(tec_featuregate *gate, tec_arena *arena, tec_size size);

/** The winner's offset in `rho`, for a channel of up to TEC_EDGES traits. All maps have the gate's size. */
int tec_featuregate_winner(const tec_featuregate *gate, const tec_map *rho, const tec_map traits[], int count,
                           double alpha, double beta);

#endif
