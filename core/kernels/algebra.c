#include "kernels/algebra.h"
#include "kernels/doubles.h"

enum { LANES = TEC_LANES / 2, TILE = 8 };

typedef double vd_unaligned __attribute__((vector_size(TEC_LANES * 4), aligned(8)));

TEC_INLINE vd load(const double *p) {
    return *(const vd_unaligned *)p;
}
TEC_INLINE void add_to(double *p, vd v) {
    *(vd_unaligned *)p += v;
}

static double dot(const double *a, const double *b, int n) {
    vd sums = {};
    int i = 0;
    for (; i + LANES <= n; i += LANES)
        sums += load(a + i) * load(b + i);
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    for (; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(double *out, const double *in, double factor, int n) {
    int i = 0;
    for (; i + LANES <= n; i += LANES)
        add_to(out + i, factor * load(in + i));
    for (; i < n; i++)
        out[i] += factor * in[i];
}

static void add_gram(double *sum, const double *rows, int count, int n) {
    for (int i = 0; i < n; i += TILE)
        for (int j = 0; j < i + TILE; j += LANES) {
            vd tile[TILE] = {{}};
            for (const double *row = rows; row < rows + (ptrdiff_t)count * n; row += n) {
                TEC_UNROLL
                for (int k = 0; k < TILE; k++)
                    tile[k] += row[i + k] * load(row + j);
            }
            for (int k = 0; k < TILE; k++)
                add_to(sum + (ptrdiff_t)(i + k) * n + j, tile[k]);
        }
}

TEC_DEFINE_KERNELS(tec_algebra_kernels) = {.dot = dot, .add_scaled = add_scaled, .add_gram = add_gram};
