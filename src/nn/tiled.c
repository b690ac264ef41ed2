// Spreading a Winograd convolution over the threads.
#include "nn/engine.h"
#include "tensor/winograd.h"

static cm_convolution shape_of(const cm_linear_map *map)
{
    const cm_value *coarse = map->spec.transposed ? map->input : map->output;
    return (cm_convolution){coarse->height,      coarse->width,    map->input->stride,
                            map->output->stride, map->spec.kernel, map->spec.stride,
                            map->spec.transposed};
}

static size_t packed_size(const cm_linear_map *map)
{
    const cm_convolution shape = shape_of(map);
    return cm_winograd_size(&shape);
}

static void pack(const cm_linear_map *map, cm_isa isa, const float *weights, float *packed)
{
    const cm_convolution shape = shape_of(map);
    cm_dispatch(isa, cm_winograd_pack)(&shape, weights, (cm_range){0, shape.inputs * shape.outputs},
                                       packed);
}

static size_t depth_of(const cm_linear_map *map)
{
    return map->input->channels;
}

static size_t part_scratch(const cm_linear_map *map)
{
    const cm_convolution shape = shape_of(map), adjoint = cm_convolution_adjoint(shape);
    return CM_MAX(cm_winograd_scratch(&shape), cm_winograd_scratch(&adjoint));
}

// Each part's tiles; and in training the transformed weights, then each part's gradient of them.
static size_t scratch_size(const cm_linear_map *map, const cm_pass *pass)
{
    return pass->parts * part_scratch(map) +
           (cm_pass_trains(pass) ? (1 + pass->parts) * packed_size(map) : 0);
}

typedef struct {
    cm_pass *pass;
    cm_winograd_job whole;
    size_t part_scratch, busy_parts;
    const float *weights; // for `transformed` to be made from
    float *transformed, *weight_gradient;
} sweep;

static sweep start_sweep(const cm_linear_map *map, cm_pass *pass, cm_convolution shape,
                         const cm_operands *operands)
{
    const size_t tiles = cm_winograd_tiles(&shape, pass->frames);
    float *transformed = operands->scratch + pass->parts * part_scratch(map);
    return (sweep){
        .pass = pass,
        .whole = {.shape = shape,
                  .weights = cm_pass_trains(pass) ? transformed : operands->weights,
                  .layout = operands->is_fixed ? CM_FIXED_PANELS : CM_PANELS,
                  .scratch = operands->scratch,
                  .tiles = {0, tiles}},
        .part_scratch = part_scratch(map),
        .busy_parts = CM_MIN(pass->parts, tiles),
        .weights = operands->weights,
        .transformed = transformed,
    };
}

static cm_range matrix_share(const sweep *s, size_t part)
{
    const cm_range lines =
        cm_share(s->whole.shape.inputs * s->whole.shape.outputs / CM_PADDING, part, s->pass->parts);
    return (cm_range){lines.begin * CM_PADDING, lines.end * CM_PADDING};
}

static void transform_weights(void *job, size_t part, size_t worker)
{
    (void)worker;
    const sweep *s = job;
    cm_dispatch(s->pass->isa, cm_winograd_pack)(&s->whole.shape, s->weights, matrix_share(s, part),
                                                s->transformed);
}

static void convolve_tiles(void *job, size_t part, size_t worker)
{
    const sweep *s = job;
    cm_winograd_job own = s->whole;
    own.tiles = cm_share(own.tiles.end, part, s->busy_parts);
    own.sink = cm_sink_for_part(own.sink, part, own.shape.outputs);
    own.scratch += worker * s->part_scratch;
    if (own.weight_gradient)
        own.weight_gradient += part * cm_winograd_size(&own.shape);
    cm_dispatch(s->pass->isa, cm_winograd)(&own);
}

static void forward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                    cm_sink sink)
{
    sweep s = start_sweep(map, pass, shape_of(map), operands);
    s.whole.used_inputs = map->input->channels;
    s.whole.used_outputs = map->output->channels;
    s.whole.source = operands->input;
    s.whole.sink = sink;
    if (cm_pass_trains(pass))
        cm_pass_each_part(pass, transform_weights, &s);
    cm_parallel_for(pass->context, s.busy_parts, convolve_tiles, &s);
}

// Into the space for the transformed gradients, which is free until the tiles are swept.
static void transpose_tap(void *job, size_t tap, size_t worker)
{
    (void)worker;
    const sweep *s = job;
    const cm_convolution *adjoint = &s->whole.shape;
    const size_t at = tap * adjoint->inputs * adjoint->outputs;
    cm_dispatch(s->pass->isa, cm_transpose)(s->weights + at, adjoint->outputs, adjoint->inputs,
                                            s->whole.weight_gradient + at);
}

static void collect_weight_gradient(void *job, size_t part, size_t worker)
{
    (void)worker;
    const sweep *s = job;
    cm_dispatch(s->pass->isa, cm_winograd_unpack)(&s->whole.shape, s->whole.weight_gradient,
                                                  s->busy_parts, matrix_share(s, part),
                                                  s->weight_gradient);
}

static void backward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                     const cm_backward_step *step)
{
    sweep s = start_sweep(map, pass, cm_convolution_adjoint(shape_of(map)), operands);
    s.whole.used_inputs = map->output->channels;
    s.whole.used_outputs = map->input->channels;
    s.whole.source = step->gradient;
    s.whole.sink = step->input_sink ? *step->input_sink : (cm_sink){0};
    s.whole.layer_input = operands->input;
    s.whole.weight_gradient = s.transformed + packed_size(map);
    s.weight_gradient = step->weight_gradient;

    if (step->input_sink) {
        cm_parallel_for(pass->context, (size_t)map->spec.kernel * map->spec.kernel, transpose_tap,
                        &s);
        s.weights = s.whole.weight_gradient;
        cm_pass_each_part(pass, transform_weights, &s);
    }
    cm_parallel_for(pass->context, s.busy_parts, convolve_tiles, &s);
    cm_pass_each_part(pass, collect_weight_gradient, &s);
}

const cm_engine cm_tiled_engine = {packed_size, pack, depth_of, scratch_size, forward, backward};
