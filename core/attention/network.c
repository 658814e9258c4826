/* Time integration, and two layers of leaky integrate-and-fire neurons. With G_s a Gaussian of s cells, S the
 * saliency, R the inhibition of return and d the frames elapsed at 30 Hz:
 *
 *     integrated = gamma^d integrated + (1 - gamma^d) G_0.5 S                        Eq. 3
 *     drive      = G_0.5 (integrated (1 - R) + guided R / 2)
 *     du1/dt     = -u1 / tau1 + drive - c_in^2 G_6 u2 + c_ex^2 G_1 u2                Eq. 4-6
 *     du2/dt     = -u2 / tau2 + G_0.5 u1
 *
 * `guided` is the top-down part of `integrated`. Were it fully inhibited, a target would lose every other
 * firing. Both layers are kept from going negative; the linear form is unstable for stronger coupling. */
#include "kernels/network.h"
#include "attention/peak.h"
#include "image/resample.h"
#include "image/sizes.h"

#include <math.h>
#include <string.h>

static constexpr double STEP_S = 0.01;
static constexpr double LONGEST_RUN_S = 1;
static constexpr float TAU1 = 0.025F;
static constexpr float TAU2 = 0.1F;
static constexpr float C_IN = 30;
static constexpr float C_EX = 15;

/* The threshold is the highest of three terms, in units of the drive. */
/* Falls from this share of the drive, whatever its contrast. */
static constexpr double PATIENCE = 0.7;
static constexpr double PATIENCE_S = 0.5;
static constexpr double LEAST_SHARE = 0.15;  /* Of the best place, inhibited or not. */
static constexpr double LEAST_DRIVE = 0.002; /* Noise stays below it. */

static constexpr double INHIBITED_RADIUS = 2; /* Cells. A soft rim lies beyond. */
static constexpr double INHIBITED_MARGIN =
    0.5; /* Around a thing, since its saliency reaches past its outline. */
/* It leaves more than the threshold's least share, so that a lone large thing is still explored at the usual
 * rate.
 */
static constexpr double AREA_STRENGTH = 0.8;

struct tec_network {
    tec_arena arena;
    tec_resampler narrow, excite, inhibit;
    tec_map integrated, guided, inhibition, drive, u1, u2, scratch[3];
    int size;          /* Floats in a map. The padding stays 0. */
    double behind_s;   /* Time that has not yet made up a step. */
    double resting_s;  /* What is left of the hold. */
    double charging_s; /* Since the hold ended. */
};

tec_status tec_network_new(tec_network **out, int columns, int rows, tec_error *err) {
    if (tec_check_size(columns, rows, err) != TEC_OK)
        return err->status;
    tec_network made = {};
    tec_arena *arena = &made.arena;
    made.narrow = tec_resampler_new(arena, columns, rows, columns, rows, (tec_filter){TEC_GAUSSIAN, 0.5});
    made.excite = tec_resampler_new(arena, columns, rows, columns, rows, (tec_filter){TEC_GAUSSIAN, 1});
    made.inhibit = tec_resampler_new(arena, columns, rows, columns, rows, (tec_filter){TEC_GAUSSIAN, 6});
    tec_map *maps[] = {&made.integrated, &made.guided,     &made.inhibition, &made.drive,     &made.u1,
                       &made.u2,         &made.scratch[0], &made.scratch[1], &made.scratch[2]};
    for (int i = 0; i < TEC_COUNT(maps); i++)
        *maps[i] = tec_arena_map(arena, columns, rows);
    made.size = made.u1.stride * rows;
    tec_network *network = tec_arena_alloc(arena, 1, sizeof *network);
    if (!network) {
        tec_arena_free(made.arena);
        return tec_arena_status(arena, "a winner-take-all network", err);
    }
    *network = made;
    *out = network;
    return TEC_OK;
}

void tec_network_free(tec_network *network) {
    if (network)
        tec_arena_free(network->arena);
}

static void clear(const tec_network *network, const tec_map *map) {
    memset(map->data, 0, sizeof(float) * network->size);
}

/* map = keep * map + gain * input, but not below 0. Returns the new maximum. */
static double leak(const tec_network *network, const tec_map *map, double keep, double gain,
                   const tec_map *input) {
    return TEC_KERNELS(tec_network_kernels)
        ->leak(map->data, (float)keep, (float)gain, input->data, network->size);
}

static double blurred_maximum(const tec_network *network, const tec_map *map) {
    const tec_map *blurred = &network->scratch[1];
    tec_resample(&network->narrow, blurred, map);
    return leak(network, blurred, 1, 0, blurred);
}

static void take_in(tec_network *network, const tec_map *saliency, const tec_map *guided, double elapsed_s,
                    const tec_network_settings *settings) {
    const tec_map *scratch = &network->scratch[0];
    const double kept = pow(settings->gamma, 30 * elapsed_s);
    const double inhibition_kept = settings->inhibition_s > 0 ? exp(-elapsed_s / settings->inhibition_s) : 0;
    tec_resample(&network->narrow, scratch, saliency);
    leak(network, &network->integrated, kept, 1 - kept, scratch);
    if (guided)
        tec_resample(&network->narrow, scratch, guided);
    leak(network, &network->guided, kept, guided ? 1 - kept : 0, scratch);
    leak(network, &network->inhibition, inhibition_kept, 0, scratch);
    TEC_KERNELS(tec_network_kernels)
        ->damp(scratch->data, network->integrated.data, network->guided.data, network->inhibition.data,
               network->size);
    tec_resample(&network->narrow, &network->drive, scratch);
}

/* One Euler step, both derivatives from the old state. Returns the maximum of u2. */
static double charge(tec_network *network) {
    const tec_map *inhibited = &network->scratch[0], *excited = &network->scratch[1],
                  *fed = &network->scratch[2];
    tec_resample(&network->inhibit, inhibited, &network->u2);
    tec_resample(&network->excite, excited, &network->u2);
    tec_resample(&network->narrow, fed, &network->u1);
    TEC_KERNELS(tec_network_kernels)
        ->couple(excited->data, C_EX * C_EX, inhibited->data, C_IN * C_IN, network->drive.data,
                 network->size);
    leak(network, &network->u1, 1 - STEP_S / TAU1, STEP_S, excited);
    network->charging_s += STEP_S;
    network->behind_s -= STEP_S;
    return leak(network, &network->u2, 1 - STEP_S / TAU2, STEP_S, fed);
}

/* While the second layer is held at 0, the first runs on. */
static void rest(tec_network *network) {
    leak(network, &network->u1, 1 - STEP_S / TAU1, STEP_S, &network->drive);
    network->resting_s -= STEP_S;
    network->behind_s -= STEP_S;
}

static tec_firing fire(tec_network *network, const tec_network_settings *settings) {
    const tec_point cell = tec_parabola_peak(&network->u2);
    clear(network, &network->u2);
    if (settings->inhibition_s > 0)
        tec_network_inhibit(network, cell, 1);
    network->resting_s = settings->hold_s;
    network->charging_s = 0;
    return (tec_firing){true, cell, tec_map_sample(&network->integrated, cell),
                        tec_map_sample(&network->guided, cell)};
}

static tec_firing run(tec_network *network, const tec_network_settings *settings) {
    const double slack_s = 1e-6;
    while (network->behind_s > STEP_S - slack_s && network->resting_s > slack_s)
        rest(network);
    if (network->behind_s <= STEP_S - slack_s)
        return (tec_firing){.fired = false};

    tec_resample(&network->narrow, &network->scratch[0], &network->integrated);
    const double least = fmax(LEAST_DRIVE, LEAST_SHARE * blurred_maximum(network, &network->scratch[0]));
    const double strongest = blurred_maximum(network, &network->drive);
    while (network->behind_s > STEP_S - slack_s) {
        const double highest = charge(network);
        if (highest >=
            TAU1 * TAU2 * fmax(least, PATIENCE * exp(-network->charging_s / PATIENCE_S) * strongest))
            return fire(network, settings);
    }
    return (tec_firing){.fired = false};
}

tec_status tec_network_step(tec_network *network, tec_firing *firing, const tec_map *saliency,
                            const tec_map *guided, double elapsed_s, const tec_network_settings *settings,
                            tec_error *err) {
    if (saliency->width != network->u1.width || saliency->height != network->u1.height)
        return tec_fail(err, TEC_EINVAL, "winner-take-all: the map is %dx%d but the network is %dx%d",
                        saliency->width, saliency->height, network->u1.width, network->u1.height);
    if (guided && TEC_SIZES_DIFFER(guided, saliency, err))
        return err->status;
    if (!(elapsed_s >= 0 && settings->gamma >= 0 && settings->gamma < 1 && settings->hold_s >= 0))
        return tec_fail(err, TEC_EINVAL, "winner-take-all: times must not be negative, and gamma in [0, 1)");
    const unsigned float_mode = tec_flush_denormals();
    take_in(network, saliency, guided, elapsed_s, settings);
    const double skipped_s = fmax(0, network->behind_s + elapsed_s - LONGEST_RUN_S);
    network->behind_s = fmin(network->behind_s + elapsed_s, LONGEST_RUN_S);
    network->resting_s -= skipped_s;
    *firing = run(network, settings);
    tec_restore_denormals(float_mode);
    return TEC_OK;
}

void tec_network_reset(tec_network *network) {
    clear(network, &network->integrated);
    clear(network, &network->guided);
    clear(network, &network->u1);
    clear(network, &network->u2);
    network->behind_s = network->resting_s = network->charging_s = 0;
}

void tec_network_shift(tec_network *network, tec_point offset) {
    const tec_map *maps[] = {&network->integrated, &network->guided, &network->u1, &network->u2};
    const tec_map *old = &network->scratch[0];
    for (int i = 0; i < TEC_COUNT(maps); i++) {
        memcpy(old->data, maps[i]->data, sizeof(float) * network->size);
        for (int y = 0; y < old->height; y++)
            for (int x = 0; x < old->width; x++)
                tec_map_row(maps[i], y)[x] =
                    (float)tec_map_sample(old, (tec_point){x - offset.x, y - offset.y});
    }
}

const tec_map *tec_network_inhibition(const tec_network *network) {
    return &network->inhibition;
}

void tec_network_clear_inhibition(tec_network *network) {
    clear(network, &network->inhibition);
}

/* Full within `radius` of a rectangle, with a soft rim beyond. */
static void inhibit_around(const tec_map *map, tec_point first, tec_point last, double radius,
                           double strength) {
    const double reach = radius + 2.5;
    for (int y = (int)tec_clamp(first.y - reach, 0, map->height); y < fmin(last.y + reach, map->height); y++)
        for (int x = (int)tec_clamp(first.x - reach, 0, map->width); x < fmin(last.x + reach, map->width);
             x++) {
            const double distance =
                hypot(x - tec_clamp(x, first.x, last.x), y - tec_clamp(y, first.y, last.y));
            const double beyond = fmax(0, distance - radius);
            float *value = tec_map_row(map, y) + x;
            *value = fmaxf(*value, (float)(tec_clamp(strength, 0, 1) * exp(-2 * beyond * beyond)));
        }
}

void tec_network_inhibit(tec_network *network, tec_point cell, double strength) {
    inhibit_around(&network->inhibition, cell, cell, INHIBITED_RADIUS, strength);
}

void tec_network_inhibit_area(tec_network *network, tec_point first, tec_point last, double strength) {
    inhibit_around(&network->inhibition, first, last, INHIBITED_MARGIN, AREA_STRENGTH * strength);
}
