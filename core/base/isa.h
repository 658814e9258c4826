/* Run-time choice of instruction set.
 *
 * Every C file in a folder named `kernels` is compiled once per instruction set, and exports one table:
 *
 *     header:  TEC_DECLARE_KERNELS(tec_filter_kernels);        // the name of the table's type
 *     source:  TEC_DEFINE_KERNELS(tec_filter_kernels) = {...};
 *     caller:  TEC_KERNELS(tec_filter_kernels)->halve_row(...);
 */
#ifndef TEC_ISA_H
#define TEC_ISA_H

/** Position of the instruction set in use, from the narrowest. */
[[gnu::const]] int tec_isa_index();
/** Floats in one of its vectors. */
[[gnu::const]] int tec_isa_lanes();

/** Treats denormal floats as zero on this thread, because decaying maps would otherwise slow to a crawl.
 *  Returns the mode to hand to tec_restore_denormals. */
unsigned tec_flush_denormals();
void tec_restore_denormals(unsigned mode);

#if defined(__x86_64__)
#define TEC_DECLARE_KERNELS(type) extern const type type##_sse2, type##_avx2, type##_avx512
#define TEC_KERNELS(type) ((const type *const[]){&type##_sse2, &type##_avx2, &type##_avx512}[tec_isa_index()])
#elif defined(__aarch64__)
#define TEC_DECLARE_KERNELS(type) extern const type type##_neon
#define TEC_KERNELS(type) (&type##_neon)
#else
#error "tectum needs x86-64 or 64-bit Arm"
#endif

#define TEC_JOIN(a, b) a##_##b
#define TEC_JOIN_EXPANDED(a, b) TEC_JOIN(a, b)
#define TEC_DEFINE_KERNELS(type) const type TEC_JOIN_EXPANDED(type, TEC_ISA)

#endif
