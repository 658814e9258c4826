/* Quick tests of where a card can show. Each may say too much, and never says too little. */
#ifndef TEC_SIM_CULLING_H
#define TEC_SIM_CULLING_H

#include "sim/kernels/draw.h"

/** Holds a card that stays put. Each of its points is d / n, for a direction d within `spread` of `middle`
 * and an n no larger than `nearness`. */
typedef struct {
    vec3 middle;
    double spread, nearness;
    bool moves; /* Then the rest says nothing. */
} sim_cone;

/** Holds a view: the inward unit normals of its four sides, and the eye's distance from the origin. */
typedef struct {
    vec3 sides[4];
    double distance;
} sim_frustum;

sim_cone sim_cone_of(const sim_card *card);
sim_frustum sim_frustum_of(sim_bundle rays, mat3 axes, vec3 position);

/** From an eye at e, the point d / n lies along d - n e. */
static inline bool sim_may_show(const sim_cone *cone, const sim_frustum *view) {
    const double slack = cone->spread + cone->nearness * view->distance;
    for (int i = 0; i < TEC_COUNT(view->sides); i++)
        if (dot(view->sides[i], cone->middle) < -slack)
            return false;
    return true;
}

/** Bounds on the rays that meet a picture. They may be infinite, or hold no ray. */
sim_bundle sim_rays_to(const mat3 *to_texel, const sim_picture *picture);

static inline bool sim_overlap(const sim_bundle *a, const sim_bundle *b) {
    return (a->left <= b->right) & (b->left <= a->right) & (a->bottom <= b->top) & (b->bottom <= a->top);
}

#define SIM_NO_RAYS ((sim_bundle){INFINITY, -INFINITY, INFINITY, -INFINITY})

static inline void sim_widen(sim_bundle *bundle, sim_bundle other) {
    bundle->left = other.left < bundle->left ? other.left : bundle->left;
    bundle->right = other.right > bundle->right ? other.right : bundle->right;
    bundle->bottom = other.bottom < bundle->bottom ? other.bottom : bundle->bottom;
    bundle->top = other.top > bundle->top ? other.top : bundle->top;
}

#endif
