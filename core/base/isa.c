#include "base/isa.h"
#include "base/base.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

static const char *const NAMES[] = {"sse2", "avx2", "avx512"};
enum { FLUSH_BITS = 0x8040 }; /* MXCSR: flush to zero, denormals are zero. */

static int widest_supported() {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 0;
    const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return avx512 ? 2 : 1;
}

static unsigned float_mode() {
    return _mm_getcsr();
}
void tec_restore_denormals(unsigned mode) {
    _mm_setcsr(mode);
}
#else
static const char *const NAMES[] = {"neon"};
enum { FLUSH_BITS = 1 << 24 }; /* FPCR.FZ */

static int widest_supported() {
    return 0;
}

static unsigned float_mode() {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (unsigned)mode;
}
void tec_restore_denormals(unsigned mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode));
}
#endif

static int chosen; /* Written once, when the library loads. */

[[gnu::constructor(101)]] static void choose() {
    const char *wanted = getenv("TECTUM_ISA");
    chosen = widest_supported();
    for (int i = 0; wanted && i < chosen; i++)
        if (strcmp(wanted, NAMES[i]) == 0)
            chosen = i;
}

int tec_isa_index() {
    return chosen;
}
int tec_isa_lanes() {
    return 4 << chosen;
}
const char *tec_isa_name() {
    return NAMES[chosen];
}

unsigned tec_flush_denormals() {
    const unsigned mode = float_mode();
    tec_restore_denormals(mode | FLUSH_BITS);
    return mode;
}
