/* products.h in single precision. */
#include "kernels/vector.h"

typedef float real;
typedef vf vreal;
enum { LANES = TEC_LANES };

TEC_INLINE vreal from_floats(vf v) {
    return v;
}
TEC_INLINE vf to_floats(vreal v) {
    return v;
}
TEC_INLINE void transpose(vreal rows[LANES]) {
    vtranspose(rows);
}

#include "kernels/products.h"

TEC_DEFINE_KERNELS(tec_single_product_kernels) = {work_size, multiply_scores};
