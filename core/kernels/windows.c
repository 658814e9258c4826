/* The norm of every window of an image, from exact running sums.
 *
 * Column sums slide down the image in 32-bit integers. Each band of TEC_LANES rows of them is then
 * transposed, so that the window sums of all its rows slide to the right together, in doubles. */
#include "kernels/correlation.h"
#include "kernels/doubles.h"
#include "kernels/samples.h"

/* What is summed: the squares over all channels and, for a zero mean, each channel itself. */
enum { SQUARES, FIRST_CHANNEL, MAX_SUMS = FIRST_CHANNEL + 3 };

static size_t work_size(const tec_correlation *task) {
    const int vectors = tec_round_up(task->image->width, TEC_LANES) / TEC_LANES;
    return (size_t)(vectors + 1) * (TEC_LANES + 1) * MAX_SUMS * sizeof(vi);
}

/* Adds `sign` times the pixels from (x, y) on to the sums of their columns. */
TEC_INLINE void add_row(vi *sums, int count, int sign, const tec_image *image, int channels, int x, int y) {
    vf squares = {};
    TEC_UNROLL
    for (int channel = 0; channel < channels; channel++) {
        const vf v = vload_channel(image, x, y, channels, channel);
        squares += v * v;
        if (count > FIRST_CHANNEL)
            sums[FIRST_CHANNEL + channel] += sign * vtruncate(v);
    }
    sums[SQUARES] += sign * vtruncate(squares);
}

/* Slides the sums of TEC_LANES columns over the band at `top`, and stores them column by column. Between
 * bands, `running` holds all but the last row of the next window. */
TEC_INLINE void slide_down(vi *columns, vi *running, const tec_correlation *task, int channels, int count,
                           int x, int top) {
    const tec_image image = *task->image;
    const int height = task->patch->height, rows = tec_min(TEC_LANES, task->scores->height - top);
    vi sums[MAX_SUMS];
    vf band[MAX_SUMS][TEC_LANES];
    for (int i = 0; i < count; i++)
        sums[i] = top ? running[i] : (vi){};
    for (int y = 0; top == 0 && y < height - 1; y++)
        add_row(sums, count, 1, &image, channels, x, y);
    for (int row = 0; row < TEC_LANES; row++) {
        if (row < rows)
            add_row(sums, count, 1, &image, channels, x, top + row + height - 1);
        for (int i = 0; i < count; i++)
            band[i][row] = row < rows ? (vf)sums[i] : (vf){};
        if (row < rows)
            add_row(sums, count, -1, &image, channels, x, top + row);
    }
    for (int i = 0; i < count; i++) {
        running[i] = sums[i];
        vtranspose(band[i]);
        TEC_UNROLL
        for (int column = 0; column < TEC_LANES; column++)
            columns[column * count + i] = (vi)band[i][column];
    }
}

/* Window sums: [0] holds the band's first rows, and [1] the others. */
typedef vd window_sums[2][MAX_SUMS];

TEC_INLINE void add_column(window_sums sums, int index, vi column) {
    sums[0][index] += vd_low(column);
    sums[1][index] += vd_high(column);
}

TEC_INLINE vd squared_norm(const vd *sums, int count, double per_pixel) {
    vd squares = sums[SQUARES];
    for (int i = FIRST_CHANNEL; i < count; i++)
        squares -= sums[i] * per_pixel * sums[i];
    return squares;
}

/* Writes the band at `top`, and returns the largest value. A column of zeros precedes `columns`. */
TEC_INLINE vf slide_right(const vi *columns, const tec_correlation *task, int count, int top) {
    const tec_map scores = *task->scores;
    const int width = task->patch->width, rows = tec_min(TEC_LANES, scores.height - top);
    const double per_pixel = 1.0 / width / task->patch->height;
    window_sums sums = {};
    vf largest = {}, block[TEC_LANES] = {};
    for (int x = 0; x < width - 1; x++)
        for (int i = 0; i < count; i++)
            add_column(sums, i, columns[x * count + i]);
    for (int left = 0; left < scores.width; left += TEC_LANES) {
        const int filled = tec_min(TEC_LANES, scores.width - left);
        for (int x = left; x < left + filled; x++) {
            for (int i = 0; i < count; i++)
                add_column(sums, i, columns[(x + width - 1) * count + i] - columns[(x - 1) * count + i]);
            const vf squares =
                vd_join(squared_norm(sums[0], count, per_pixel), squared_norm(sums[1], count, per_pixel));
            block[x - left] =
                vkeep(squares > 0.25F, 1 / vsqrt(squares)); /* Whole numbers give 0 or >= 1/2. */
            largest = vmax(largest, block[x - left]);
        }
        vtranspose(block);
        for (int row = 0; row < rows; row++)
            vstore_n(tec_map_row(&scores, top + row) + left, block[row], filled);
    }
    return largest;
}

/* Inlined for each constant number of channels and of sums. */
TEC_INLINE float invert_all(const tec_correlation *task, vi *work, int channels, int count) {
    const int width = tec_round_up(task->image->width, TEC_LANES);
    vi *columns = work + count, *running = columns + width * count;
    vf largest = {};
    memset(work, 0, count * sizeof *work);
    for (int top = 0; top < task->scores->height; top += TEC_LANES) {
        for (int x = 0; x < width; x += TEC_LANES)
            slide_down(columns + x * count, running + x / TEC_LANES * count, task, channels, count, x, top);
        largest = vmax(largest, slide_right(columns, task, count, top));
    }
    return vlargest(largest);
}

static float invert_norms(const tec_correlation *task, void *work) {
    if (task->image->channels == 1)
        return task->zero_mean ? invert_all(task, work, 1, FIRST_CHANNEL + 1) : invert_all(task, work, 1, 1);
    return task->zero_mean ? invert_all(task, work, 3, FIRST_CHANNEL + 3) : invert_all(task, work, 3, 1);
}

TEC_DEFINE_KERNELS(tec_window_kernels) = {work_size, invert_norms};
