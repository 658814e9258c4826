#include "sim/kernels/film.h"

#include "kernels/vector.h"

typedef uint16_t vw __attribute__((vector_size(TEC_LANES * 4)));
typedef uint8_t block_row __attribute__((vector_size(SIM_BLOCK * 4)));

static void read_out(uint8_t *rgb, int tiles, const sim_block *blocks, int y) {
    blocks += sim_block_at(0, y, tiles);
    for (int tile = 0; tile < tiles; tile++, blocks += SIM_TILE_BLOCKS) {
        TEC_UNROLL
        for (int i = 0; i < SIM_TILE_SIDE; i++, rgb += 3 * SIM_BLOCK) {
            block_row bytes;
            memcpy(&bytes, blocks[i].pixels + y % SIM_BLOCK * SIM_BLOCK, sizeof bytes);
            /* The opacities go last, where the next block overwrites them. */
            bytes =
                __builtin_shufflevector(bytes, bytes, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15);
            memcpy(rgb, &bytes, sizeof bytes);
        }
    }
}

TEC_INLINE vw load_bytes(const uint8_t *p) {
    vw bytes;
    memcpy(&bytes, p, sizeof bytes);
    return bytes;
}

/* Even and odd bytes take turns in 16-bit lanes. Halves round to even, so that the film gets no brighter. */
TEC_INLINE vw weigh(vw middle, vw sides, uint16_t weight) {
    const vw sum = middle * (uint16_t)(256 - 2 * weight) + sides * weight;
    return (sum + 127 + (sum >> 8 & 1)) >> 8;
}

static void smear(uint8_t *out, const uint8_t *middle, const uint8_t *before, const uint8_t *after, int count,
                  int weight) {
    for (int i = 0; i < count; i += 4 * TEC_LANES) {
        const vw own = load_bytes(middle + i), first = load_bytes(before + i), last = load_bytes(after + i);
        const vw bytes = weigh(own & 255, (first & 255) + (last & 255), weight) |
                         weigh(own >> 8, (first >> 8) + (last >> 8), weight) << 8;
        memcpy(out + i, &bytes, sizeof bytes);
    }
}

static void develop(uint8_t *out, const uint8_t *film, int count, float brightness, const float *noise,
                    float sigma) {
    int i = 0;
    _Pragma("GCC unroll 4") for (; i + TEC_LANES <= count; i += TEC_LANES)
        vstore_u8(out + i, brightness * vload_u8(film + i) + sigma * vload(noise + i));
    if (i < count) {
        uint8_t tail[TEC_LANES];
        vstore_u8(tail, brightness * vload_u8(film + i) + sigma * vload(noise + i));
        memcpy(out + i, tail, count - i);
    }
}

TEC_DEFINE_KERNELS(sim_film_kernels) = {read_out, smear, develop};
