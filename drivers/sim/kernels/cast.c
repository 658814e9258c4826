#include "sim/kernels/cast.h"

#include "sim/kernels/rows.h"

enum { TILE_VECTORS = SIM_TILE_BLOCKS * BLOCK_VECTORS };

/* A row of a matrix that differs from lane to lane. */
typedef struct {
    vf x, y, z;
} lane_rows;

/* These two count vectors on from one block into the next. */
TEC_INLINE vf x_of(const sim_rays *rays, unsigned vector) {
    return vload(rays[vector / BLOCK_VECTORS].x + vector % BLOCK_VECTORS * TEC_LANES);
}
TEC_INLINE vf y_of(const sim_rays *rays, unsigned vector) {
    return vload(rays[vector / BLOCK_VECTORS].y + vector % BLOCK_VECTORS * TEC_LANES);
}

TEC_INLINE void store_rays(sim_rays *rays, unsigned vector, vf x, vf y, vf z) {
    const vf scale = 1 / vmax(z, vsplat(0.01F));
    vstore(rays[vector / BLOCK_VECTORS].x + vector % BLOCK_VECTORS * TEC_LANES, x * scale);
    vstore(rays[vector / BLOCK_VECTORS].y + vector % BLOCK_VECTORS * TEC_LANES, y * scale);
}

static sim_bundle bound(sim_beams *beams, const sim_rays rays[SIM_TILE_BLOCKS]) {
    vf radius = {}, left = x_of(rays, 0), right = left, bottom = y_of(rays, 0), top = bottom;
    for (int block = 0; block < SIM_TILE_BLOCKS; block++) {
        const sim_rays *own = &rays[block];
        const float middle_x = (own->x[0] + own->x[SIM_BLOCK_AREA - 1]) / 2;
        const float middle_y = (own->y[0] + own->y[SIM_BLOCK_AREA - 1]) / 2;
        for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const vf x = x_of(own, vector), y = y_of(own, vector);
            radius = vmax(radius, vmax(vabs(x - middle_x), vabs(y - middle_y)));
            left = vmin(left, x);
            right = vmax(right, x);
            bottom = vmin(bottom, y);
            top = vmax(top, y);
        }
        beams->x[block] = middle_x;
        beams->y[block] = middle_y;
    }
    beams->radius = vlargest(radius);
    return (sim_bundle){-vlargest(-left), vlargest(right), -vlargest(-bottom), vlargest(top)};
}

TEC_INLINE void set_lane(lane_rows *rows, int lane, vec3 v) {
    rows->x[lane] = (float)v.x;
    rows->y[lane] = (float)v.y;
    rows->z[lane] = (float)v.z;
}
TEC_INLINE vf project_lanes(lane_rows m, vf x, vf y) {
    return m.x * x + (m.y * y + m.z);
}

typedef struct {
    lane_rows right, up, ahead;
} lane_turns;

static void turn_rows(sim_rays *out, const sim_rays *rays, int tiles, const mat3 turns[SIM_TILE]) {
    lane_turns down_a_tile[SIM_TILE_SIDE * BLOCK_VECTORS];
    for (int i = 0; i < SIM_TILE * SIM_BLOCK; i++) {
        lane_turns *turn = &down_a_tile[i / TEC_LANES];
        set_lane(&turn->right, i % TEC_LANES, turns[i / SIM_BLOCK].x);
        set_lane(&turn->up, i % TEC_LANES, turns[i / SIM_BLOCK].y);
        set_lane(&turn->ahead, i % TEC_LANES, turns[i / SIM_BLOCK].z);
    }
    for (int band = 0; band < tiles * SIM_TILE_SIDE; band++, rays += SIM_TILE_SIDE, out += SIM_TILE_SIDE) {
        TEC_UNROLL
        for (int i = 0; i < SIM_TILE_SIDE * BLOCK_VECTORS; i++) {
            const lane_turns *turn = &down_a_tile[band % SIM_TILE_SIDE * BLOCK_VECTORS + i % BLOCK_VECTORS];
            const vf x = x_of(rays, i), y = y_of(rays, i);
            store_rays(out, i, project_lanes(turn->right, x, y), project_lanes(turn->up, x, y),
                       project_lanes(turn->ahead, x, y));
        }
    }
}

/* A ray r meets a surface at eye + r / n. On the dome, |n eye + r| = n R gives the nearness n. */
static void meet_relief(sim_rays out[SIM_TILE_BLOCKS], const sim_rays rays[SIM_TILE_BLOCKS], vec3 eye,
                        const sim_sight *panels, int count) {
    const row from = narrow(eye);
    const float room = (float)(SIM_DOME_RADIUS * SIM_DOME_RADIUS - dot(eye, eye));
    vf nearness[TILE_VECTORS];
    for (int i = 0; i < TILE_VECTORS; i++) {
        const vf x = x_of(rays, i), y = y_of(rays, i), outward = project(from, x, y);
        nearness[i] = (outward + vsqrt(outward * outward + room * (x * x + y * y + 1))) * (1 / room);
    }
    for (const sim_sight *panel = panels; panel < panels + count; panel++) {
        const row to_u = narrow(panel->to_texel.x), to_v = narrow(panel->to_texel.y);
        const row to_w = narrow(panel->to_texel.z), to_nearness = narrow(panel->nearness);
        for (int i = 0; i < TILE_VECTORS; i++) {
            const vf x = x_of(rays, i), y = y_of(rays, i);
            const vf u = project(to_u, x, y), v = project(to_v, x, y), w = project(to_w, x, y);
            const vi inside = vmin(vmin(u, w - u), vmin(v, w - v)) > 0;
            nearness[i] = vmax(nearness[i], vkeep(inside, project(to_nearness, x, y)));
        }
    }
    for (int i = 0; i < TILE_VECTORS; i++) {
        const vf n = nearness[i];
        store_rays(out, i, x_of(rays, i) + n * from.x, y_of(rays, i) + n * from.y, 1 + n * from.z);
    }
}

TEC_DEFINE_KERNELS(sim_cast_kernels) = {bound, turn_rows, meet_relief};
