/* SplitMix64 (Steele, Lea and Flood 2014). */
#include "base/base.h"

#include <math.h>

uint64_t tec_random_bits(tec_random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

tec_random tec_random_seeded(uint64_t seed, uint64_t stream) {
    tec_random mixer = {seed};
    mixer.state = tec_random_bits(&mixer) ^ stream;
    return (tec_random){tec_random_bits(&mixer)};
}

double tec_random_uniform(tec_random *random, double low, double high) {
    return low + (high - low) * ((double)(tec_random_bits(random) >> 11) * 0x1p-53);
}

/* Box and Muller. */
double tec_random_normal(tec_random *random) {
    const double radius = sqrt(-2 * log(1 - tec_random_uniform(random, 0, 1)));
    return radius * cos(tec_random_uniform(random, 0, 2 * TEC_PI));
}
