// A 7x7 convolution of an RGB image with stride 2, in Winograd tiles.
//
// Take the cell of 3 x 3 pixels around each output as 27 channels. Neighbouring cells lie two
// pixels apart, so three of them span the kernel's seven, and the layer is a plain 3x3 convolution
// of cells, with half the multiplications.
#include <string.h>

#include "nn/engine.h"

enum {
    KERNEL = 7,
    CELL_WEIGHTS = 3 * 3 * CM_CELL_STRIDE
};

static cm_linear_map map_of_cells(const cm_linear_map *map, cm_value *cells)
{
    *cells = (cm_value){.height = map->output->height,
                        .width = map->output->width,
                        .channels = 3 * 3 * 3,
                        .stride = CM_CELL_STRIDE};
    return (cm_linear_map){
        cells, map->output, {.kernel = 3, .stride = 1}, CELL_WEIGHTS * map->output->stride};
}

// The row of the cells' weights that stands for a row of the layer's. Where two cells share a
// pixel, the first takes it.
static size_t cell_row(size_t row)
{
    const size_t y = row / 3 / KERNEL, x = row / 3 % KERNEL;
    const size_t tap_y = y ? (y - 1) / 2 : 0, tap_x = x ? (x - 1) / 2 : 0;
    return (tap_y * 3 + tap_x) * CM_CELL_STRIDE + ((y - 2 * tap_y) * 3 + x - 2 * tap_x) * 3 +
           row % 3;
}

static const float *spread_weights(const cm_linear_map *map, const float *weights, float *spread)
{
    const size_t stride = map->output->stride;
    memset(spread, 0, CELL_WEIGHTS * stride * sizeof *spread);
    for (size_t row = 0; row < KERNEL * KERNEL * 3; row++)
        memcpy(spread + cell_row(row) * stride, weights + row * stride, stride * sizeof *spread);
    return spread;
}

// The tiled engine's weights, and then room to spread ours while packing.
static size_t packed_size(const cm_linear_map *map)
{
    cm_value cells;
    const cm_linear_map inner = map_of_cells(map, &cells);
    return cm_tiled_engine.packed_size(&inner) + inner.weight_count;
}

static void pack(const cm_linear_map *map, cm_isa isa, const float *weights, float *packed)
{
    cm_value cells;
    const cm_linear_map inner = map_of_cells(map, &cells);
    cm_tiled_engine.pack(&inner, isa,
                         spread_weights(map, weights, packed + cm_tiled_engine.packed_size(&inner)),
                         packed);
}

// The spread weights, their gradient, the cells, and the tiled engine's own.
static size_t scratch_size(const cm_linear_map *map, const cm_pass *pass)
{
    cm_value cells;
    const cm_linear_map inner = map_of_cells(map, &cells);
    return 2 * inner.weight_count + pass->capacity * cm_value_size(&cells) +
           cm_tiled_engine.scratch_size(&inner, pass);
}

typedef struct {
    const cm_pass *pass;
    const cm_value *image;
    const float *pixels;
    float *cells;
    size_t cells_size;
} gathering;

static void gather_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const gathering *job = argument;
    const cm_range frames = cm_share(job->pass->frames, part, job->pass->parts);
    for (size_t frame = frames.begin; frame < frames.end; frame++)
        cm_dispatch(job->pass->isa, cm_gather_cells)(
            job->pixels + frame * cm_value_size(job->image), job->image->height, job->image->width,
            job->cells + frame * job->cells_size);
}

static cm_operands operands_of_cells(const cm_linear_map *map, const cm_linear_map *inner,
                                     cm_pass *pass, const cm_operands *operands)
{
    gathering job = {pass, map->input, operands->input.data,
                     operands->scratch + 2 * inner->weight_count, cm_value_size(inner->input)};
    cm_pass_each_part(pass, gather_part, &job);
    return (cm_operands){
        .input.data = job.cells,
        .weights = cm_pass_trains(pass) ? spread_weights(map, operands->weights, operands->scratch)
                                        : operands->weights,
        .scratch = job.cells + pass->capacity * job.cells_size,
    };
}

static void forward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                    cm_sink sink)
{
    cm_value cells;
    const cm_linear_map inner = map_of_cells(map, &cells);
    const cm_operands inner_operands = operands_of_cells(map, &inner, pass, operands);
    cm_tiled_engine.forward(&inner, pass, &inner_operands, sink);
}

static void backward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                     const cm_backward_step *step)
{
    cm_value cells;
    const cm_linear_map inner = map_of_cells(map, &cells);
    const cm_operands inner_operands = operands_of_cells(map, &inner, pass, operands);
    float *spread =
        memset(operands->scratch + inner.weight_count, 0, inner.weight_count * sizeof *spread);
    cm_tiled_engine.backward(&inner, pass, &inner_operands,
                             &(cm_backward_step){step->gradient, .weight_gradient = spread});
    const size_t stride = map->output->stride;
    for (size_t row = 0; row < KERNEL * KERNEL * 3; row++)
        for (size_t c = 0, from = cell_row(row) * stride; c < stride; c++)
            step->weight_gradient[row * stride + c] += spread[from + c];
}

const cm_engine cm_stem_engine = {packed_size, pack, scratch_size, forward, backward};
