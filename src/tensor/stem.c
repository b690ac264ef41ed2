#include "tensor/stem.h"

#include "tensor/gemm.h"
#include "tensor/port_lanes.h"
#include "tensor/winograd_lanes.h"

// F(4, 4) is F(4, 3) with a last point at 1/2, which gives the others' polynomials a factor x -
// 1/2.
enum {
    SPAN = CM_STEM_SPAN,
    HALF = SPAN - 1,
    RUN = CM_STEM_DEPTH / 2 // floats of a block in one row of the image
};

CM_INLINE void blocks_to_points(const cm_vec d[SPAN], cm_vec p[SPAN])
{
    cm_vec e[CM_SPAN];
    CM_UNROLL
    for (int i = 0; i < CM_SPAN; i++)
        e[i] = d[i + 1] - 0.5F * d[i];
    inputs_to_points(e, p);
    p[HALF] = 4 * d[1] + (d[5] - 5 * d[3]);
}

CM_INLINE void points_to_tile(const cm_vec p[SPAN], cm_vec y[CM_TILE])
{
    points_to_outputs(p, y);
    CM_UNROLL
    for (int i = 0; i < CM_TILE; i++)
        y[i] += p[HALF] * (1.F / (float)(1 << i));
}

CM_INLINE void tile_to_points(const cm_vec y[CM_TILE], cm_vec p[SPAN])
{
    outputs_to_points(y, p);
    p[HALF] = y[0] + 0.5F * (y[1] + 0.5F * (y[2] + 0.5F * y[3]));
}

// A tile's first output, and a bit for each row and column of its window that lies inside the
// frame. The window starts two blocks before that output.
typedef struct {
    size_t frame, y, x;
    unsigned rows, columns;
} tile;

static unsigned window_inside(size_t corner, size_t side)
{
    return ((1U << CM_MIN(side - corner + 2, SPAN)) - 1) & (corner ? ~0U : ~3U);
}

static tile locate(const cm_stem_job *job, size_t index)
{
    const size_t across = cm_divide_up(job->width, CM_TILE),
                 down = cm_divide_up(job->height, CM_TILE);
    const size_t y = index / across % down * CM_TILE, x = index % across * CM_TILE;
    return (tile){index / across / down, y, x, window_inside(y, job->height),
                  window_inside(x, job->width)};
}

// The second half of a square's transform: down its columns, and out to the points.
CM_INLINE void store_points(cm_vec across[SPAN][SPAN], float *points, size_t stride, const int side)
{
    cm_vec line[SPAN], result[SPAN];
    CM_UNROLL
    for (int j = 0; j < SPAN; j++) {
        CM_UNROLL
        for (int i = 0; i < side; i++)
            line[i] = across[i][j];
        (side == SPAN ? blocks_to_points : tile_to_points)(line, result);
        CM_UNROLL
        for (int i = 0; i < SPAN; i++)
            cm_store(points + (i * SPAN + j) * stride, result[i]);
    }
}

// A vector runs past its half of a block. What it spills, the next half or the next tile
// overwrites.
static __attribute__((noinline)) void gather_window(const cm_stem_job *job, tile t, float *points)
{
    const ptrdiff_t line = (ptrdiff_t)job->width * RUN;
    const float *corner = job->frames + (t.frame * job->height + t.y) * 2 * line + t.x * RUN;
    for (ptrdiff_t half = 0; half < 2; half++) {
        for (ptrdiff_t at = 0; at < RUN; at += CM_LANES) {
            cm_vec across[SPAN][SPAN], blocks[SPAN];
            CM_UNROLL
            for (int i = 0; i < SPAN; i++) {
                const ptrdiff_t start = (2 * (i - 2) + half) * line + at;
                const unsigned inside = t.rows >> i & 1 ? t.columns : 0;
                CM_UNROLL
                for (int j = 0; j < SPAN; j++)
                    blocks[j] =
                        inside >> j & 1 ? cm_load(corner + start + (j - 2) * RUN) : (cm_vec){0};
                blocks_to_points(blocks, across[i]);
            }
            store_points(across, points + half * RUN + at, cm_winograd_point_stride(CM_PADDING),
                         SPAN);
        }
    }
}

static size_t first_output(const cm_stem_job *job, tile t)
{
    return ((t.frame * job->height + t.y) * job->width + t.x) * job->channels;
}

static __attribute__((noinline)) void gather_gradient(const cm_stem_job *job, tile t, float *points)
{
    const size_t corner = first_output(job, t);
    for (size_t channel = 0; channel < job->channels; channel += CM_LANES) {
        const cm_reader reader = cm_open_source(&job->gradient, channel);
        const size_t step = unforeseen(job->channels);
        cm_vec across[SPAN][SPAN], line[CM_TILE];
        CM_UNROLL
        for (int i = 0; i < CM_TILE; i++) {
            const unsigned inside = t.rows >> (i + 2) & 1 ? t.columns >> 2 : 0;
            CM_UNROLL
            for (int j = 0; j < CM_TILE; j++) {
                const size_t at = corner + (i * job->width + j) * step;
                line[j] = !(inside >> j & 1) ? (cm_vec){0}
                          : reader.other     ? cm_read_pair(&reader, at)
                                             : cm_read(&reader, at);
            }
            tile_to_points(line, across[i]);
        }
        store_points(across, points + channel, cm_winograd_point_stride(step), CM_TILE);
    }
}

static __attribute__((noinline)) void scatter_tile(const cm_stem_job *job, tile t,
                                                   const float *points)
{
    const size_t corner = first_output(job, t), width = job->width;
    for (size_t channel = 0; channel < job->channels; channel += CM_LANES) {
        const size_t step = unforeseen(job->channels), stride = cm_winograd_point_stride(step);
        cm_vec down[CM_TILE][SPAN], line[SPAN], result[CM_TILE];
        CM_UNROLL
        for (int j = 0; j < SPAN; j++) {
            CM_UNROLL
            for (int i = 0; i < SPAN; i++)
                line[i] = cm_load(points + (i * SPAN + j) * stride + channel);
            points_to_tile(line, result);
            CM_UNROLL
            for (int i = 0; i < CM_TILE; i++)
                down[i][j] = result[i];
        }
        const bool is_padding = channel >= job->used_channels; // which has no products
        cm_writer writer = cm_open_sink(&job->sink, channel);
        for (int i = 0; i < CM_TILE && t.rows >> (i + 2) & 1; i++) {
            points_to_tile(down[i], result);
            CM_UNROLL
            for (int j = 0; j < CM_TILE; j++)
                if (t.columns >> (j + 2) & 1)
                    cm_write(&writer, corner + (i * width + j) * step,
                             is_padding ? (cm_vec){0} : result[j]);
        }
        cm_close_sink(&writer, step);
    }
}

static void convolve_block(const cm_stem_job *job, size_t first, size_t count)
{
    const size_t channels = job->channels, in_stride = cm_winograd_point_stride(CM_PADDING);
    float *inputs = job->scratch, *outputs = inputs + CM_STEM_POINTS * in_stride;
    tile tiles[CM_TILE_BLOCK];
    for (size_t t = 0; t < count; t++) {
        gather_window(job, tiles[t] = locate(job, first + t), inputs + t * CM_PADDING);
        if (job->weight_gradient)
            gather_gradient(job, tiles[t], outputs + t * channels);
    }
    for (size_t point = 0; point < CM_STEM_POINTS; point++) {
        float *out = outputs + point * cm_winograd_point_stride(channels);
        const size_t matrix = point * CM_STEM_DEPTH * channels;
        cm_product product = {.m = count,
                              .n = cm_round_up(job->used_channels, CM_LANES),
                              .k = CM_STEM_DEPTH,
                              .a = inputs + point * in_stride,
                              .a_stride = CM_PADDING,
                              .b = job->weights + matrix,
                              .b_stride = channels,
                              .c = out,
                              .c_stride = channels};
        if (job->weight_gradient) {
            product.m = CM_STEM_DEPTH, product.k = count;
            product.b = out, product.c = job->weight_gradient + matrix;
            product.a_transposed = product.accumulate = true;
        }
        cm_kernel(cm_gemm)(&product);
    }
    for (size_t t = 0; t < count && !job->weight_gradient; t++)
        scatter_tile(job, tiles[t], outputs + t * channels);
}

void cm_kernel(cm_stem)(const cm_stem_job *job)
{
    for (size_t first = job->tiles.begin; first < job->tiles.end; first += CM_TILE_BLOCK)
        convolve_block(job, first, CM_MIN(job->tiles.end - first, CM_TILE_BLOCK));
}
