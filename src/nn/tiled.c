// Spreading a Winograd convolution over the threads. In training each transforms the weights and
// their gradient for itself, as the transformed ones are too large to pass between cores.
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
    cm_dispatch(isa, cm_winograd_pack)(&shape, weights, packed);
}

static size_t depth_of(const cm_linear_map *map)
{
    return map->input->channels;
}

static size_t tiles_size(const cm_linear_map *map)
{
    const cm_convolution shape = shape_of(map), adjoint = cm_convolution_adjoint(shape);
    return CM_MAX(cm_winograd_scratch(&shape), cm_winograd_scratch(&adjoint));
}

// A part's tiles. In training, its plain weights or gradient, and then both transformed.
static size_t part_size(const cm_linear_map *map, const cm_pass *pass)
{
    return tiles_size(map) + (cm_pass_trains(pass) ? map->weight_count + 2 * packed_size(map) : 0);
}

static size_t scratch_size(const cm_linear_map *map, const cm_pass *pass)
{
    return pass->parts * part_size(map, pass);
}

typedef struct {
    const cm_linear_map *map;
    const cm_pass *pass;
    cm_winograd_job whole;
    size_t busy_parts;
} sweep;

static sweep start_sweep(const cm_linear_map *map, const cm_pass *pass, cm_convolution shape,
                         const cm_operands *operands)
{
    const size_t tiles = cm_winograd_tiles(&shape, pass->frames);
    return (sweep){map,
                   pass,
                   {.shape = shape,
                    .weights = operands->weights,
                    .layout = operands->is_fixed ? CM_FIXED_PANELS : CM_PANELS,
                    .scratch = operands->scratch,
                    .tiles = {0, tiles}},
                   CM_MIN(pass->parts, tiles)};
}

static cm_winograd_job share_of(const sweep *s, size_t part)
{
    cm_winograd_job own = s->whole;
    own.tiles = cm_share(own.tiles.end, part, s->busy_parts);
    own.sink = cm_sink_for_part(own.sink, part, own.shape.outputs);
    own.scratch += part * part_size(s->map, s->pass);
    return own;
}

static void forward_part(void *job, size_t part, size_t worker)
{
    (void)worker;
    const sweep *s = job;
    cm_winograd_job own = share_of(s, part);
    if (cm_pass_trains(s->pass)) {
        float *transformed = own.scratch + tiles_size(s->map) + s->map->weight_count;
        pack(s->map, s->pass->isa, own.weights, transformed);
        own.weights = transformed;
    }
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
    cm_parallel_for(pass->context, s.busy_parts, forward_part, &s);
}

static void backward_part(void *job, size_t part, size_t worker)
{
    (void)worker;
    const sweep *s = job;
    const cm_isa isa = s->pass->isa;
    cm_winograd_job own = share_of(s, part);
    const cm_convolution *adjoint = &own.shape;
    float *plain = own.scratch + tiles_size(s->map), *transformed = plain + s->map->weight_count;
    if (own.sink.data) {
        for (size_t at = 0; at < s->map->weight_count; at += adjoint->inputs * adjoint->outputs)
            cm_dispatch(isa, cm_transpose)(own.weights + at, adjoint->outputs, adjoint->inputs,
                                           plain + at);
        cm_dispatch(isa, cm_winograd_pack)(adjoint, plain, transformed);
    }
    own.weights = transformed;
    own.weight_gradient = transformed + packed_size(s->map);
    cm_dispatch(isa, cm_winograd)(&own);
    cm_dispatch(isa, cm_winograd_unpack)(adjoint, own.weight_gradient, plain);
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
    cm_parallel_for(pass->context, s.busy_parts, backward_part, &s);
    cm_pass_add_parts(pass, operands->scratch + tiles_size(map), s.busy_parts, part_size(map, pass),
                      map->weight_count, step->weight_gradient);
}

const cm_engine cm_tiled_engine = {packed_size, pack, depth_of, scratch_size, forward, backward};
