/* The dot products of a patch with every window of an image, by FFT over overlapping tiles.
 *
 * The patch is real, so two tiles share each transform, as its real and imaginary parts. They are held as
 * strips of LANES columns, which are transformed along y. Then each band of LANES rows is transposed,
 * transformed along x, multiplied by the patch's spectrum and taken back, all while it is in the cache.
 *
 * The including file chooses the precision: it defines `real`, `vreal`, LANES, from_floats, to_floats and
 * transpose. */
#ifndef TEC_KERNELS_PRODUCTS_H
#define TEC_KERNELS_PRODUCTS_H

#include "kernels/correlation.h"
#include "kernels/fft.h"
#include "kernels/samples.h"

typedef struct {
    const tec_correlation *task;
    tec_tile tile;
    vcomplex *strips[3];  /* Per channel. */
    vcomplex *spectra[3]; /* The patch's, per channel, band after band. */
    vcomplex *band, *sum;
    root *roots;
} workspace;

/* Strips a power of two apart would compete for the same cache sets. */
static size_t strip_length(tec_tile tile) {
    return (size_t)tile.height + LANES;
}
static size_t plane_length(tec_tile tile) {
    return strip_length(tile) * (tile.width / LANES);
}
static int root_count(tec_tile tile) {
    return 2 * tec_max(tile.width, tile.height);
}

static size_t work_size(tec_tile tile, int channels) {
    return (plane_length(tile) * 2 * channels + 2 * (size_t)tile.width) * sizeof(vcomplex) +
           root_count(tile) * sizeof(root);
}

static workspace lay_out(const tec_correlation *task, tec_tile tile, vcomplex *memory) {
    workspace work = {.task = task, .tile = tile, .band = memory, .sum = memory + tile.width};
    memory = work.sum + tile.width;
    for (int channel = 0; channel < task->image->channels; channel++) {
        work.strips[channel] = memory;
        work.spectra[channel] = memory + plane_length(tile);
        memory += 2 * plane_length(tile);
    }
    work.roots = (root *)memory;
    return work;
}

/* The helpers that move one part of a strip take its first vreal, and step over the other part. */
enum { STEP = sizeof(vcomplex) / sizeof(vreal) };

/* Fills one part of a strip from (x, y) of the image down, with zeros outside it. */
static void load_part(vreal *part, int length, const tec_image *image, int channel, int x, int y) {
    const int rows = x < image->width ? tec_min(length, tec_max(0, image->height - y)) : 0;
    const tec_image source = *image;
    for (int i = 0; i < rows; i++)
        part[STEP * i] = from_floats(source.channels == 1 ? vload_channel(&source, x, y + i, 1, 0)
                                                          : vload_channel(&source, x, y + i, 3, channel));
    for (int i = rows; i < length; i++)
        part[STEP * i] = (vreal){};
}

/* Multiplies the scores inside `box`, from its column x on, by one part of a strip. */
static void store_part(const vreal *part, const tec_map *scores, tec_box box, int x) {
    const int columns = tec_min(LANES, box.width - x);
    const tec_map target = *scores;
    for (int y = 0; columns > 0 && y < box.height; y++) {
        float *score = tec_map_row(&target, box.y + y) + box.x + x;
        vstore_n(score, vclamp(vload_n(score, columns) * to_floats(part[STEP * y]), -1, 1), columns);
    }
}

/* Transposes LANES x LANES complex numbers. */
TEC_INLINE void transpose_block(vcomplex *to, const vcomplex *from) {
    for (int part = 0; part < STEP; part++) {
        vreal rows[LANES];
        TEC_UNROLL
        for (int i = 0; i < LANES; i++)
            rows[i] = ((const vreal *)from)[STEP * i + part];
        transpose(rows);
        TEC_UNROLL
        for (int i = 0; i < LANES; i++)
            ((vreal *)to)[STEP * i + part] = rows[i];
    }
}

TEC_INLINE vcomplex *strip_at(const workspace *work, int channel, int x) {
    return work->strips[channel] + x / LANES * strip_length(work->tile);
}

TEC_INLINE vcomplex *spectrum_at(const workspace *work, int channel, int y) {
    return work->spectra[channel] + (size_t)y / LANES * work->tile.width;
}

/* Transforms along x the rows from y on. Only the strips of the first `width` columns hold anything. */
static void transform_band(const workspace *work, vcomplex *band, int channel, int y, int width) {
    int x = 0;
    for (; x < width; x += LANES)
        transpose_block(band + x, strip_at(work, channel, x) + y);
    memset(band + x, 0, (work->tile.width - x) * sizeof *band);
    fft_forward(band, work->tile.width, work->roots);
}

/* Its gain also takes out the factor that the inverse transforms leave. */
static void transform_patch(const workspace *work, int channel) {
    const tec_image *patch = work->task->patch;
    const tec_tile tile = work->tile;
    const real mean = (real)work->task->patch_means[channel];
    const real mean_rest = (real)(work->task->patch_means[channel] - mean); /* Matters to a faint patch. */
    const real gain = (real)(1 / (work->task->patch_norm * tile.width * tile.height));
    for (int x = 0; x < patch->width; x += LANES) {
        vcomplex *strip = strip_at(work, channel, x);
        const vreal inside = from_floats(vkeep(viota() < (float)(patch->width - x), vsplat(1)));
        memset(strip, 0, tile.height * sizeof *strip);
        load_part(&strip->re, patch->height, patch, channel, x, 0);
        for (int y = 0; y < patch->height; y++)
            strip[y].re = (strip[y].re - mean - mean_rest) * gain * inside;
        fft_forward(strip, tile.height, work->roots);
    }
    for (int y = 0; y < tile.height; y += LANES)
        transform_band(work, spectrum_at(work, channel, y), channel, y, patch->width);
}

TEC_INLINE vcomplex times_conjugate(vcomplex a, vcomplex b) {
    return (vcomplex){a.re * b.re + a.im * b.im, a.im * b.re - a.re * b.im};
}

/* Leaves in work->sum the band's spectrum times the patch's conjugate, summed over the channels. */
static void multiply_band(const workspace *work, int y, int width) {
    vcomplex *sum = work->sum, *band = work->band;
    const int length = work->tile.width;
    for (int channel = 0; channel < work->task->image->channels; channel++) {
        const vcomplex *patch = spectrum_at(work, channel, y);
        transform_band(work, channel ? band : sum, channel, y, width);
        for (int x = 0; x < length; x++)
            sum[x] = channel ? plus(sum[x], times_conjugate(band[x], patch[x]))
                             : times_conjugate(sum[x], patch[x]);
    }
}

/* Each box is the scores that one tile gives. The second may be empty. */
static void correlate_pair(const workspace *work, tec_box first, tec_box second) {
    const tec_correlation *task = work->task;
    const tec_tile tile = work->tile;
    const int score_width = tec_max(first.width, second.width);
    const int image_width = score_width + task->patch->width - 1;
    for (int channel = 0; channel < task->image->channels; channel++)
        for (int x = 0; x < image_width; x += LANES) {
            vcomplex *strip = strip_at(work, channel, x);
            load_part(&strip->re, tile.height, task->image, channel, first.x + x, first.y);
            load_part(&strip->im, tile.height, task->image, channel, second.x + x, second.y);
            fft_forward(strip, tile.height, work->roots);
        }
    for (int y = 0; y < tile.height; y += LANES) {
        multiply_band(work, y, image_width);
        fft_inverse(work->sum, tile.width, work->roots);
        for (int x = 0; x < score_width; x += LANES)
            transpose_block(strip_at(work, 0, x) + y, work->sum + x);
    }
    for (int x = 0; x < score_width; x += LANES) {
        vcomplex *strip = strip_at(work, 0, x);
        fft_inverse(strip, tile.height, work->roots);
        store_part(&strip->re, task->scores, first, x);
        store_part(&strip->im, task->scores, second, x);
    }
}

/* The scores of tile number `index`, in reading order. Past the last tile the height is 0 or less. */
static tec_box tile_scores(const tec_correlation *task, tec_tile tile, int index) {
    const int width = tile.width - task->patch->width + 1, height = tile.height - task->patch->height + 1;
    const int across = (task->scores->width + width - 1) / width;
    const int x = index % across * width, y = index / across * height;
    return (tec_box){x, y, tec_min(width, task->scores->width - x),
                     tec_min(height, task->scores->height - y)};
}

static void multiply_scores(const tec_correlation *task, tec_tile tile, const double (*roots)[2],
                            void *memory) {
    const workspace work = lay_out(task, tile, memory);
    for (int i = 0; i < root_count(tile); i++)
        work.roots[i] = (root){(real)roots[i][0], (real)roots[i][1]};
    for (int channel = 0; channel < task->patch->channels; channel++)
        transform_patch(&work, channel);
    for (int index = 0; tile_scores(task, tile, index).height > 0; index += 2)
        correlate_pair(&work, tile_scores(task, tile, index), tile_scores(task, tile, index + 1));
}

#endif
