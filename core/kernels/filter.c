#include "kernels/filter.h"
#include "kernels/vector.h"

/* Vectors summed side by side, which hides the latency of each sum and shares the weights. */
enum { ABREAST = 4 };

/* Up to TEC_LANES samples from `offset` on, of floats or of bytes. */
TEC_INLINE vf load_samples(const void *samples, bool bytes, ptrdiff_t offset, int n) {
    return bytes ? vload_u8_n((const uint8_t *)samples + offset, n)
                 : vload_n((const float *)samples + offset, n);
}

TEC_INLINE void blend_with_count(float *out, const void *first, bool bytes, ptrdiff_t stride,
                                 const float *weights, int count, int n) {
    int x = 0;
    for (; x + ABREAST * TEC_LANES <= n; x += ABREAST * TEC_LANES) {
        vf sums[ABREAST] = {};
        for (int k = 0; k < count; k++)
            for (int i = 0; i < ABREAST; i++)
                sums[i] += weights[k] * load_samples(first, bytes, k * stride + x + i * TEC_LANES, TEC_LANES);
        for (int i = 0; i < ABREAST; i++)
            vstore(out + x + i * TEC_LANES, sums[i]);
    }
    for (; x < n; x += TEC_LANES) {
        vf sum = {};
        for (int k = 0; k < count; k++)
            sum += weights[k] * load_samples(first, bytes, k * stride + x, n - x);
        vstore_n(out + x, sum, n - x);
    }
}

/* The same counts get unrolled loops as in filter_stack. */
TEC_INLINE void blend(float *out, const void *first, bool bytes, ptrdiff_t stride, const float *weights,
                      int count, int n) {
    if (count == 2)
        blend_with_count(out, first, bytes, stride, weights, 2, n);
    else if (count == 3)
        blend_with_count(out, first, bytes, stride, weights, 3, n);
    else if (count == 6)
        blend_with_count(out, first, bytes, stride, weights, 6, n);
    else
        blend_with_count(out, first, bytes, stride, weights, count, n);
}

static void blend_rows(float *out, const float *first, ptrdiff_t stride, const float *weights, int count,
                       int n) {
    blend(out, first, false, stride, weights, count, n);
}

static void blend_byte_rows(float *out, const uint8_t *first, ptrdiff_t stride, const float *weights,
                            int count, int n) {
    blend(out, first, true, stride, weights, count, n);
}

TEC_INLINE void stack_block(float *stack, float *const rows[], int x, int n) {
    vf block[TEC_LANES];
    TEC_UNROLL
    for (int i = 0; i < TEC_LANES; i++)
        block[i] = vload_n(rows[i] + x, n);
    vtranspose(block);
    TEC_UNROLL
    for (int i = 0; i < TEC_LANES; i++)
        vstore(stack + (x + i) * TEC_LANES, block[i]);
}

static void stack_rows(float *stack, float *const rows[], int n) {
    int x = 0;
    for (; x + TEC_LANES <= n; x += TEC_LANES)
        stack_block(stack, rows, x, TEC_LANES);
    if (x < n)
        stack_block(stack, rows, x, n - x);
}

TEC_INLINE void unstack_block(float *const rows[], const float *stack, int x, int n) {
    vf block[TEC_LANES];
    TEC_UNROLL
    for (int i = 0; i < TEC_LANES; i++)
        block[i] = vload(stack + (x + i) * TEC_LANES);
    vtranspose(block);
    TEC_UNROLL
    for (int i = TEC_LANES - 1; i >= 0; i--)
        vstore_n(rows[i] + x, block[i], n);
}

static void unstack_rows(float *const rows[], const float *stack, int n) {
    int x = 0;
    for (; x + TEC_LANES <= n; x += TEC_LANES)
        unstack_block(rows, stack, x, TEC_LANES);
    if (x < n)
        unstack_block(rows, stack, x, n - x);
}

/* Outputs `start` to `start + outputs`. */
TEC_INLINE void filter_outputs(float *out, ptrdiff_t out_step, const float *in, ptrdiff_t in_step,
                               tec_taps taps, int start, int outputs) {
    const float *weights = taps.weights + (ptrdiff_t)start * taps.count;
    vf sums[ABREAST] = {};
    for (int k = 0; k < taps.count; k++)
        for (int i = 0; i < outputs; i++)
            sums[i] +=
                weights[i * taps.count + k] * vload(in + taps.first[start + i] * in_step + k * in_step);
    for (int i = 0; i < outputs; i++)
        vstore(out + (start + i) * out_step, sums[i]);
}

TEC_INLINE void filter_with_count(float *out, int out_step, const float *in, int in_step, tec_taps taps,
                                  int count) {
    taps.count = count;
    int x = 0;
    for (; x + ABREAST <= taps.outputs; x += ABREAST)
        filter_outputs(out, out_step * TEC_LANES, in, in_step * TEC_LANES, taps, x, ABREAST);
    for (; x < taps.outputs; x++)
        filter_outputs(out, out_step * TEC_LANES, in, in_step * TEC_LANES, taps, x, 1);
}

TEC_INLINE void filter_with_steps(float *out, int out_step, const float *in, int in_step,
                                  const tec_taps *taps) {
    if (taps->count == 2)
        filter_with_count(out, out_step, in, in_step, *taps, 2);
    else if (taps->count == 3)
        filter_with_count(out, out_step, in, in_step, *taps, 3);
    else if (taps->count == 6)
        filter_with_count(out, out_step, in, in_step, *taps, 6);
    else
        filter_with_count(out, out_step, in, in_step, *taps, taps->count);
}

/* The counts of enlarging, of a slight reduction and of a pyramid step get unrolled loops, and the usual
 * steps get constant offsets. */
static void filter_stack(float *out, int out_step, const float *in, int in_step, const tec_taps *taps) {
    if (out_step == 1 && in_step == 1)
        filter_with_steps(out, 1, in, 1, taps);
    else if (out_step == 1 && in_step == 3)
        filter_with_steps(out, 1, in, 3, taps);
    else
        filter_with_steps(out, out_step, in, in_step, taps);
}

static void to_bytes(uint8_t *out, const float *in, int n) {
    int x = 0;
    for (; x + TEC_LANES <= n; x += TEC_LANES)
        vstore_u8(out + x, vload(in + x));
    uint8_t tail[TEC_LANES];
    vstore_u8(tail, vload_part(in + x, n - x));
    memcpy(out + x, tail, n - x);
}

TEC_DEFINE_KERNELS(tec_filter_kernels) = {blend_rows,   blend_byte_rows, stack_rows,
                                          unstack_rows, filter_stack,    to_bytes};
