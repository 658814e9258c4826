/* C checks. Every spec/.../NAME_check.c is linked into one program, which runs once per instruction set. */
#ifndef TEC_CHECK_H
#define TEC_CHECK_H

#include "base/base.h"

#include <math.h>

/** Defines a check. Its body has `arena`, which is freed afterwards, and a seeded `random`. */
#define CHECK(name)                                                                                          \
    static void name(tec_arena *arena, tec_random *random);                                                  \
    [[gnu::constructor]] static void register_##name() {                                                     \
        check_register(#name, name);                                                                         \
    }                                                                                                        \
    static void name([[maybe_unused]] tec_arena *arena, [[maybe_unused]] tec_random *random)

#define EXPECT(condition) check_that(condition, __FILE__, __LINE__, #condition)
#define EXPECT_NEAR(actual, expected, tolerance)                                                             \
    check_near(actual, expected, tolerance, __FILE__, __LINE__, #actual)

void check_register(const char *name, void (*body)(tec_arena *, tec_random *));
void check_that(bool holds, const char *file, int line, const char *text);
void check_near(double actual, double expected, double tolerance, const char *file, int line,
                const char *text);

/** Uniform noise, with rows packed tightly so that the sanitizers see any overrun. */
tec_map random_map(tec_arena *arena, tec_random *random, int width, int height);
tec_image random_image(tec_arena *arena, tec_random *random, int width, int height, int channels);

#endif
