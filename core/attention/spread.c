#include "attention/spread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLANES = 3,
    SURROUND = 18, /* The distance of the ring that stands for the background. */
    RING = 64,     /* Its samples. */
    SEED_REACH = 2,
    FALLBACK_REACH = 4,
};

/* A spread goes on while the contrast is this share of the seed's. If it leaks, the next is tried. */
static const float SHARES[] = {0.3F, 0.5F, 0.7F};
/* Times the ring's median contrast. */
static constexpr float LEAST_CONTRAST = 0.03F;
static constexpr float CLUTTER = 2;

/* A thing's box takes at most this share of the view, is at least this full, and has a rim at most this busy.
 */
static constexpr double LARGEST = 0.3;
static constexpr double LEAST_FILL = 0.35;
static constexpr double BUSIEST_RIM = 0.1;
static constexpr double LARGEST_SALIENT =
    0.04; /* Saliency has no outline, and soon runs into its neighbors. */

typedef struct {
    int x, y;
} place;

tec_spreader tec_spreader_new(tec_arena *arena, int width, int height) {
    const tec_map contrast = tec_arena_map(arena, width, height);
    const size_t places = (size_t)width * height;
    int32_t *queue = tec_arena_alloc(arena, places, sizeof *queue);
    return (tec_spreader){contrast, queue, tec_arena_alloc(arena, places, 1)};
}

static float at(const tec_map *map, place p) {
    return tec_map_row(map, p.y)[p.x];
}

static place inside(const tec_map *map, double x, double y) {
    return (place){(int)lround(tec_clamp(x, 0, map->width - 1)),
                   (int)lround(tec_clamp(y, 0, map->height - 1))};
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float median_on(const tec_map *map, const place ring[RING]) {
    float values[RING];
    for (int i = 0; i < RING; i++)
        values[i] = at(map, ring[i]);
    qsort(values, RING, sizeof *values, ascending);
    return values[RING / 2];
}

/* Fills in the distance from the background, and returns the least that counts as a thing. */
static float measure_contrast(const tec_map *contrast, const tec_channels *channels, tec_point point) {
    const tec_feature *features[PLANES] = {&channels->intensity, &channels->opponents[0],
                                           &channels->opponents[1]};
    place ring[RING];
    for (int i = 0; i < RING; i++) {
        const double angle = 2 * TEC_PI * i / RING;
        ring[i] = inside(contrast, point.x + SURROUND * cos(angle), point.y + SURROUND * sin(angle));
    }
    float background[PLANES];
    for (int p = 0; p < PLANES; p++)
        background[p] = median_on(features[p]->levels[TEC_FINE_LEVEL], ring);
    for (int y = 0; y < contrast->height; y++)
        for (int x = 0; x < contrast->width; x++) {
            float squares = 0;
            for (int p = 0; p < PLANES; p++) {
                const float difference =
                    at(features[p]->levels[TEC_FINE_LEVEL], (place){x, y}) - background[p];
                squares += difference * difference;
            }
            tec_map_row(contrast, y)[x] = sqrtf(squares);
        }
    return fmaxf(LEAST_CONTRAST, CLUTTER * median_on(contrast, ring));
}

static place highest_near(const tec_map *map, place center) {
    place best = center;
    for (int j = -SEED_REACH; j <= SEED_REACH; j++)
        for (int i = -SEED_REACH; i <= SEED_REACH; i++) {
            const place candidate = inside(map, center.x + i, center.y + j);
            best = at(map, candidate) > at(map, best) ? candidate : best;
        }
    return best;
}

static tec_box including(tec_box box, place p) {
    const int left = tec_min(box.x, p.x), top = tec_min(box.y, p.y);
    return (tec_box){left, top, tec_max(box.x + box.width, p.x + 1) - left,
                     tec_max(box.y + box.height, p.y + 1) - top};
}

/* Grows `box` over all that is above `least` and joined to the seed. Returns how many samples that is. */
static int flood(const tec_spreader *spreader, tec_box *box, const tec_map *map, place seed, float least) {
    static const place STEPS[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const int width = map->width, height = map->height;
    memset(spreader->reached, 0, (size_t)width * height);
    spreader->queue[0] = seed.y * width + seed.x;
    spreader->reached[spreader->queue[0]] = true;
    *box = (tec_box){seed.x, seed.y, 1, 1};
    int count = 1;
    for (int next = 0; next < count; next++) {
        const place from = {spreader->queue[next] % width, spreader->queue[next] / width};
        *box = including(*box, from);
        for (int i = 0; i < TEC_COUNT(STEPS); i++) {
            const place to = {tec_mirror(from.x + STEPS[i].x, width),
                              tec_mirror(from.y + STEPS[i].y, height)};
            if (!spreader->reached[to.y * width + to.x] && at(map, to) > least) {
                spreader->reached[to.y * width + to.x] = true;
                spreader->queue[count++] = to.y * width + to.x;
            }
        }
    }
    return count;
}

static double share_of(const tec_map *map, tec_box box) {
    return (double)box.width * box.height / map->width / map->height;
}

/* The share of the samples just around the box that are above `least`. */
static double busy_rim(const tec_map *map, tec_box box, float least) {
    const int left = box.x - 1, right = box.x + box.width, top = box.y - 1, bottom = box.y + box.height;
    int busy = 0, all = 0;
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x += y == top || y == bottom ? 1 : right - left) {
            busy += x >= 0 && y >= 0 && x < map->width && y < map->height && at(map, (place){x, y}) > least;
            all++;
        }
    return (double)busy / all;
}

static bool find_thing(const tec_spreader *spreader, tec_box *box, place seed, float least) {
    const tec_map *contrast = &spreader->contrast;
    const int count = flood(spreader, box, contrast, seed, least);
    return share_of(contrast, *box) <= LARGEST && count >= LEAST_FILL * box->width * box->height &&
           busy_rim(contrast, *box, least) <= BUSIEST_RIM;
}

tec_box tec_spread(const tec_spreader *spreader, const tec_channels *channels, const tec_map *saliency,
                   tec_point point) {
    const tec_map *contrast = &spreader->contrast;
    const float least = measure_contrast(contrast, channels, point), middle = SHARES[1];
    const place center = inside(contrast, point.x, point.y), seed = highest_near(contrast, center);
    const float peak = at(contrast, seed);
    tec_box box;
    for (int i = 0; i < TEC_COUNT(SHARES) && peak > least; i++)
        if (find_thing(spreader, &box, seed, fmaxf(SHARES[i] * peak, fminf(least, middle * peak))))
            return including(box, center);
    flood(spreader, &box, saliency, center, SHARES[2] * at(saliency, center));
    if (share_of(saliency, box) <= LARGEST_SALIENT)
        return box;
    box = including((tec_box){center.x, center.y, 1, 1},
                    inside(contrast, point.x - FALLBACK_REACH, point.y - FALLBACK_REACH));
    return including(box, inside(contrast, point.x + FALLBACK_REACH, point.y + FALLBACK_REACH));
}
