/* products.h in double precision, for images with faint windows. */
#include "kernels/doubles.h"

typedef double real;
typedef vd vreal;
enum { LANES = TEC_LANES / 2 };

TEC_INLINE vreal from_floats(vf v) {
    return vd_low(v);
}
TEC_INLINE vf to_floats(vreal v) {
    return vd_join(v, v);
}
TEC_INLINE void transpose(vreal rows[LANES]) {
    vd_transpose(rows);
}

#include "kernels/products.h"

TEC_DEFINE_KERNELS(tec_double_product_kernels) = {work_size, multiply_scores};
