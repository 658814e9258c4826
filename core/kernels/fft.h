/* Radix-4 FFT of a power-of-two length, 8 or more, with an independent signal in each lane, so that no
 * butterfly shuffles. The forward transform decimates in frequency and the inverse in time: the spectrum
 * between them is in a scrambled order, which does not matter to a product.
 *
 * The including file chooses the precision, by defining `real` and its vector `vreal`. */
#ifndef TEC_KERNELS_FFT_H
#define TEC_KERNELS_FFT_H

#include "kernels/vector.h"

typedef struct {
    vreal re, im;
} vcomplex;

/** In a table of roots, entry n + k is exp(-2 pi i k / n). */
typedef struct {
    real re, im;
} root;

TEC_INLINE vcomplex plus(vcomplex a, vcomplex b) {
    return (vcomplex){a.re + b.re, a.im + b.im};
}
TEC_INLINE vcomplex minus(vcomplex a, vcomplex b) {
    return (vcomplex){a.re - b.re, a.im - b.im};
}
TEC_INLINE vcomplex times_i(vcomplex a) {
    return (vcomplex){-a.im, a.re};
}
TEC_INLINE vcomplex turn(vcomplex a, root w) {
    return (vcomplex){a.re * w.re - a.im * w.im, a.im * w.re + a.re * w.im};
}
TEC_INLINE vcomplex turn_back(vcomplex a, root w) {
    return (vcomplex){a.re * w.re + a.im * w.im, a.im * w.re - a.re * w.im};
}

/* A 4-point transform of z[k], z[k + n/4], z[k + n/2] and z[k + 3n/4], then the twiddles. */
TEC_INLINE void split_four(vcomplex *z, int n, int k, const root *roots) {
    vcomplex *a = z + k, *b = a + n / 4, *c = b + n / 4, *d = c + n / 4;
    const vcomplex even_sum = plus(*a, *c), even_difference = minus(*a, *c);
    const vcomplex odd_sum = plus(*b, *d), odd_difference = times_i(minus(*b, *d));
    const vcomplex first = minus(even_difference, odd_difference), second = minus(even_sum, odd_sum),
                   third = plus(even_difference, odd_difference);
    *a = plus(even_sum, odd_sum);
    *b = k ? turn(first, roots[n + k]) : first;
    *c = k ? turn(second, roots[n + 2 * k]) : second;
    *d = k ? turn(third, roots[n + 3 * k]) : third;
}

/* Undoes split_four, but for a factor of 4. */
TEC_INLINE void join_four(vcomplex *z, int n, int k, const root *roots) {
    vcomplex *a = z + k, *b = a + n / 4, *c = b + n / 4, *d = c + n / 4;
    const vcomplex first = k ? turn_back(*b, roots[n + k]) : *b;
    const vcomplex second = k ? turn_back(*c, roots[n + 2 * k]) : *c;
    const vcomplex third = k ? turn_back(*d, roots[n + 3 * k]) : *d;
    const vcomplex even_sum = plus(*a, second), odd_sum = minus(*a, second);
    const vcomplex even_difference = plus(first, third), odd_difference = times_i(minus(first, third));
    *a = plus(even_sum, even_difference);
    *b = plus(odd_sum, odd_difference);
    *c = minus(even_sum, even_difference);
    *d = minus(odd_sum, odd_difference);
}

/* The transform of 2 or 4 points, which needs no roots. */
TEC_INLINE void transform_leaf(vcomplex *z, int n, bool inverse) {
    if (n == 2) {
        const vcomplex difference = minus(z[0], z[1]);
        z[0] = plus(z[0], z[1]);
        z[1] = difference;
    } else if (inverse) {
        join_four(z, 4, 0, nullptr);
    } else {
        split_four(z, 4, 0, nullptr);
    }
}

/* With a constant n of 8 or 16 these unroll, and the values stay in registers between the two passes. */
TEC_INLINE void forward_short(vcomplex *restrict z, int n, const root *restrict roots) {
    TEC_UNROLL
    for (int k = 0; k < n / 4; k++)
        split_four(z, n, k, roots);
    TEC_UNROLL
    for (int start = 0; start < n; start += n / 4)
        transform_leaf(z + start, n / 4, false);
}

TEC_INLINE void inverse_short(vcomplex *restrict z, int n, const root *restrict roots) {
    TEC_UNROLL
    for (int start = 0; start < n; start += n / 4)
        transform_leaf(z + start, n / 4, true);
    TEC_UNROLL
    for (int k = 0; k < n / 4; k++)
        join_four(z, n, k, roots);
}

/** Depth first, so that long transforms soon work inside the cache. */
static void fft_forward(vcomplex *restrict z, int n, const root *restrict roots) {
    if (n == 8) {
        forward_short(z, 8, roots);
    } else if (n == 16) {
        forward_short(z, 16, roots);
    } else {
        split_four(z, n, 0, roots);
        for (int k = 1; k < n / 4; k++)
            split_four(z, n, k, roots);
        for (int start = 0; start < n; start += n / 4)
            fft_forward(z + start, n / 4, roots);
    }
}

/** Undoes fft_forward, but for a factor of n. */
static void fft_inverse(vcomplex *restrict z, int n, const root *restrict roots) {
    if (n == 8) {
        inverse_short(z, 8, roots);
    } else if (n == 16) {
        inverse_short(z, 16, roots);
    } else {
        for (int start = 0; start < n; start += n / 4)
            fft_inverse(z + start, n / 4, roots);
        join_four(z, n, 0, roots);
        for (int k = 1; k < n / 4; k++)
            join_four(z, n, k, roots);
    }
}

#endif
