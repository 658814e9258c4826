/* Runs the C checks, or those whose name contains the argument. */
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHECKS = 512, MAX_REPORTED = 5 };

static struct {
    const char *name;
    void (*body)(tec_arena *, tec_random *);
} checks[MAX_CHECKS];
static int check_count, misses;

void check_register(const char *name, void (*body)(tec_arena *, tec_random *)) {
    if (check_count == MAX_CHECKS)
        abort();
    checks[check_count].name = name;
    checks[check_count++].body = body;
}

void check_that(bool holds, const char *file, int line, const char *text) {
    if (!holds && misses++ < MAX_REPORTED)
        printf("%s:%d: expected %s\n", file, line, text);
}

void check_near(double actual, double expected, double tolerance, const char *file, int line,
                const char *text) {
    if (!(fabs(actual - expected) <= tolerance) && misses++ < MAX_REPORTED)
        printf("%s:%d: %s is %.9g, not %.9g +- %g\n", file, line, text, actual, expected, tolerance);
}

tec_map random_map(tec_arena *arena, tec_random *random, int width, int height) {
    const tec_map map = {tec_arena_alloc(arena, (size_t)width * height, sizeof(float)), width, height, width};
    for (int i = 0; i < width * height; i++)
        map.data[i] = (float)tec_random_uniform(random, 0, 1);
    return map;
}

tec_image random_image(tec_arena *arena, tec_random *random, int width, int height, int channels) {
    const int stride = width * channels;
    const tec_image image = {tec_arena_alloc(arena, stride, height), width, height, stride, channels};
    for (int i = 0; i < stride * height; i++)
        image.data[i] = (uint8_t)tec_random_bits(random);
    return image;
}

int main(int argc, char **argv) {
    int passed = 0, failed = 0;
    for (int i = 0; i < check_count; i++) {
        if (argc > 1 && !strstr(checks[i].name, argv[1]))
            continue;
        tec_arena arena = {};
        tec_random random = tec_random_seeded(1, 0);
        misses = 0;
        checks[i].body(&arena, &random);
        tec_arena_free(arena);
        if (misses)
            printf("FAILED %s\n", checks[i].name);
        *(misses ? &failed : &passed) += 1;
    }
    printf("%s: %d passed, %d failed\n", tec_isa_name(), passed, failed);
    return failed || !passed;
}
