#include "features/boolean_maps.h"

#include <string.h>

/* Bounds the time that a maze can take; its far end then counts as surrounded. */
enum { MAX_FLOOD_ROUNDS = 64 };

/* Counting and summing go through tables, eight maps at a time. */
enum { BYTES = TEC_BOOLEAN_PLANES * TEC_BOOLEAN_LEVELS / 8 };

tec_boolean_maps tec_boolean_maps_new(tec_arena *arena, int width, int height) {
    tec_boolean_maps maps = {.width = width, .height = height};
    maps.pixels = tec_arena_alloc(arena, (size_t)width * height, sizeof(tec_bits));
    maps.scratch = tec_arena_alloc(arena, (size_t)width * height, sizeof(tec_bits));
    return maps;
}

void tec_boolean_threshold(const tec_boolean_maps *maps, int plane, const tec_map *values, float first,
                           float step) {
    const float scale = 1 / step;
    for (int y = 0; y < maps->height; y++) {
        const float *row = tec_map_row(values, y);
        tec_bits *pixels = maps->pixels + (ptrdiff_t)y * maps->width;
        for (int x = 0; x < maps->width; x++) {
            const int passed = tec_max(0, tec_min((int)((row[x] - first) * scale + 1), TEC_BOOLEAN_LEVELS));
            pixels[x][plane] = (uint16_t)((1 << passed) - 1);
        }
    }
}

/* ---- Regions ---- */

/* Carries the flood from the corner pixel at which both arrays start to the opposite one. `next` is 1 for
 * reading order and -1 for its reverse. Returns whether anything new was reached. */
static bool sweep(tec_bits *reached, const tec_bits *white, int width, int height, ptrdiff_t next) {
    const ptrdiff_t down = next * width;
    tec_bits news = {};
    for (int y = 1; y < height - 1; y++) {
        tec_bits behind = reached[y * down];
        for (int x = 1; x < width - 1; x++) {
            const ptrdiff_t i = y * down + x * next;
            behind = (behind | reached[i - down] | reached[i]) & white[i];
            news |= behind ^ reached[i];
            reached[i] = behind;
        }
    }
    int any = 0;
    for (int plane = 0; plane < TEC_BOOLEAN_PLANES; plane++)
        any |= news[plane];
    return any != 0;
}

void tec_boolean_keep_surrounded(const tec_boolean_maps *maps) {
    const int width = maps->width, height = maps->height, last = width * height - 1;
    tec_bits *white = maps->pixels, *reached = maps->scratch;
    memcpy(reached, white, sizeof(tec_bits) * width * height);
    for (int y = 1; y < height - 1 && width > 2; y++)
        memset(reached + (ptrdiff_t)y * width + 1, 0, sizeof(tec_bits) * (width - 2));
    for (int round = 0; round < MAX_FLOOD_ROUNDS; round++) {
        sweep(reached, white, width, height, 1);
        if (!sweep(reached + last, white + last, width, height, -1))
            break;
    }
    for (int i = 0; i <= last; i++)
        white[i] &= ~reached[i];
}

void tec_boolean_dilate(const tec_boolean_maps *maps) {
    const ptrdiff_t width = maps->width;
    tec_bits *pixels = maps->pixels, *tall = maps->scratch;
    for (int y = 0; y < maps->height; y++) {
        const ptrdiff_t up = y > 0 ? width : 0, down = y < maps->height - 1 ? width : 0;
        for (ptrdiff_t i = y * width; i < (y + 1) * width; i++)
            tall[i] = pixels[i - up] | pixels[i] | pixels[i + down];
    }
    for (int y = 0; y < maps->height; y++, pixels += width, tall += width)
        for (int x = 0; x < width; x++)
            pixels[x] = tall[x - (x > 0)] | tall[x] | tall[x + (x < width - 1)];
}

/* ---- From bits to numbers. Byte b of a pixel holds maps 8 (b % 2) and on of plane b / 2. ---- */

tec_per_map tec_boolean_areas(const tec_boolean_maps *maps) {
    int32_t counts[BYTES][256] = {};
    for (int i = 0; i < maps->width * maps->height; i++) {
        const uint8_t *bytes = (const uint8_t *)&maps->pixels[i];
#pragma GCC unroll 16
        for (int b = 0; b < BYTES; b++)
            counts[b][bytes[b]]++;
    }
    tec_per_map areas = {};
    for (int b = 0; b < BYTES; b++)
        for (int byte = 1; byte < 256; byte++)
            for (int bit = 0; bit < 8 && counts[b][byte]; bit++)
                areas.of[b / 2][b % 2 * 8 + bit] += (float)((byte >> bit & 1) * counts[b][byte]);
    return areas;
}

void tec_boolean_sum(const tec_map *out, const tec_boolean_maps *maps, const tec_per_map *weights) {
    float sums[BYTES][256] = {};
    for (int b = 0; b < BYTES; b++)
        for (int bit = 0; bit < 8; bit++)
            for (int lower = 0; lower < 1 << bit; lower++)
                sums[b][(1 << bit) + lower] = sums[b][lower] + weights->of[b / 2][b % 2 * 8 + bit];
    for (int y = 0; y < maps->height; y++)
        for (int x = 0; x < maps->width; x++) {
            const uint8_t *bytes = (const uint8_t *)&maps->pixels[y * maps->width + x];
            float sum = 0;
#pragma GCC unroll 16
            for (int b = 0; b < BYTES; b++)
                sum += sums[b][bytes[b]];
            tec_map_row(out, y)[x] = sum;
        }
}
