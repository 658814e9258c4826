#include "check.h"

CHECK(random_bits_are_splitmix64) {
    tec_random zero = {}; /* The published first outputs for state 0. */
    EXPECT(tec_random_bits(&zero) == 0xe220a8397b1dcdafU);
    EXPECT(tec_random_bits(&zero) == 0x6e789e6aa1b965f4U);
}

CHECK(random_normal_has_unit_variance) {
    enum { DRAWS = 100000 };
    double sum = 0, squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        const double value = tec_random_normal(random);
        sum += value;
        squares += value * value;
    }
    EXPECT_NEAR(sum / DRAWS, 0, 0.015);
    EXPECT_NEAR(squares / DRAWS, 1, 0.02);
}
