#include "saccade/geometric/plane.h"
#include "kernels/algebra.h"

double geo_median(double *values, int count) {
    for (int i = 1; i < count; i++) {
        const double value = values[i];
        int place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

bool geo_solve(double *a, int stride, double *b, int n) {
    const tec_algebra_kernels *kernels = TEC_KERNELS(tec_algebra_kernels);
    for (int j = 0; j < n; j++) {
        double *pivot = a + (ptrdiff_t)j * stride;
        const double square = pivot[j] - kernels->dot(pivot, pivot, j);
        if (!(square > 0))
            return false;
        pivot[j] = sqrt(square);
        b[j] = (b[j] - kernels->dot(pivot, b, j)) / pivot[j];
        for (double *row = pivot + stride; row < a + (ptrdiff_t)n * stride; row += stride)
            row[j] = (row[j] - kernels->dot(row, pivot, j)) / pivot[j];
    }
    for (int j = n - 1; j >= 0; j--) {
        const double *row = a + (ptrdiff_t)j * stride;
        b[j] /= row[j];
        kernels->add_scaled(b, row, -b[j], j);
    }
    return isfinite(kernels->dot(b, b, n));
}
