/* NEON on 64-bit Arm. See vector.h. */
#include "kernels/isa/four_lanes.h"

#include <arm_neon.h>

TEC_INLINE vf vmin(vf a, vf b) {
    return vminnmq_f32(a, b);
}
TEC_INLINE vf vmax(vf a, vf b) {
    return vmaxnmq_f32(a, b);
}
TEC_INLINE vf vhigher(vf a, vf b) {
    return vmax(a, b);
}
TEC_INLINE vf vsqrt(vf v) {
    return vsqrtq_f32(v);
}
TEC_INLINE bool vany(vi mask) {
    return vmaxvq_u32((uint32x4_t)mask) != 0;
}
TEC_INLINE vs vs_min(vs a, vs b) {
    return vminq_s16(a, b);
}
TEC_INLINE vs vs_max(vs a, vs b) {
    return vmaxq_s16(a, b);
}

TEC_INLINE vf vload_u8(const uint8_t *p) {
    uint32_t bytes;
    memcpy(&bytes, p, sizeof bytes);
    return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes)))));
}

TEC_INLINE void vstore_u8(uint8_t *p, vf v) {
    const uint16x4_t words = vqmovun_s32(vcvtnq_s32_f32(v));
    const uint32_t bytes = vget_lane_u32(vreinterpret_u32_u8(vqmovn_u16(vcombine_u16(words, words))), 0);
    memcpy(p, &bytes, sizeof bytes);
}

/* ---- See shorts.h ---- */

TEC_INLINE vs vs_abs(vs v) {
    return vabsq_s16(v);
}
TEC_INLINE vs vs_scale(vs v, vs share) {
    return vqrdmulhq_s16(v, share);
}
TEC_INLINE vs vs_pack(vi a, vi b) {
    return vcombine_s16(vmovn_s32(a), vmovn_s32(b));
}
TEC_INLINE vi vs_widen(vs v, int half) {
    return half ? vmovl_high_s16(v) : vmovl_s16(vget_low_s16(v));
}

TEC_INLINE void vs_load_rgb(const uint8_t *p, vs planes[3]) {
    const uint8x16x3_t bytes = vld3q_u8(p);
    for (int c = 0; c < 3; c++)
        planes[c] = vreinterpretq_s16_u8(bytes.val[c]);
}
