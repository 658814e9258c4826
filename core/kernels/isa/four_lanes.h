/* What SSE2 and NEON share. See vector.h. */

TEC_INLINE vf vload_part(const float *p, int n) {
    return (vf){n > 0 ? p[0] : 0, n > 1 ? p[1] : 0, n > 2 ? p[2] : 0};
}

TEC_INLINE void vstore_part(float *p, vf v, int n) {
    for (int i = 0; i < n; i++)
        p[i] = v[i];
}

/* The last pixel is loaded from one byte earlier, so that nothing past the 12 bytes is read. */
TEC_INLINE vi vload_rgb(const uint8_t *p) {
    uint32_t words[4];
    for (int i = 0; i < 4; i++)
        memcpy(&words[i], p + (i < 3 ? 3 * i : 8), sizeof words[i]);
    return (vi)((vu){words[0], words[1], words[2], words[3] >> 8} & 0xffffff);
}

TEC_INLINE vf vlookup(const float *p, vi index) {
    return (vf){p[index[0]], p[index[1]], p[index[2]], p[index[3]]};
}

TEC_INLINE vf vevens(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6);
}
TEC_INLINE vf vodds(vf a, vf b) {
    return __builtin_shufflevector(a, b, 1, 3, 5, 7);
}
TEC_INLINE vf vzip_low(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 4, 1, 5);
}
TEC_INLINE vf vzip_high(vf a, vf b) {
    return __builtin_shufflevector(a, b, 2, 6, 3, 7);
}
