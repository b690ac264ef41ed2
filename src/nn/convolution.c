// A convolution or linear layer with what follows it: bias or batch norm, an addend, and ReLU.
#include <string.h>

#include "nn/batch_norm.h"
#include "nn/engine.h"

typedef struct {
    cm_layer layer;
    const cm_engine *engine;
    cm_linear_map map;
    size_t weights, bias; // offsets
    cm_batch_norm norm;
} convolution;

// Narrower products gain less from integers than rounding their rows costs.
static bool is_fixed(const convolution *self, cm_precision precision)
{
    const size_t depth = self->engine->depth ? self->engine->depth(&self->map) : 0;
    return precision == CM_INT16 && self->map.input->stride % CM_PADDING == 0 &&
           CM_MIN(depth, self->map.output->channels) >= 48 && depth <= CM_DEEPEST_FIXED;
}

static void fix_matrices(const convolution *self, cm_isa isa, float *scratch, float *matrices)
{
    const size_t depth = self->engine->depth(&self->map), columns = self->map.output->stride;
    const size_t size = cm_padded(depth) * columns;
    for (size_t at = 0; at < self->engine->packed_size(&self->map); at += size)
        cm_dispatch(isa, cm_fix_panels)(memcpy(scratch, matrices + at, size * sizeof *scratch),
                                        cm_padded(depth), depth, columns, matrices + at);
}

// Packed weights are the bias, and then the engine's.
static void pack(const cm_layer *layer, const cogmap_context *context, const float *weights,
                 float *scratch, float *packed)
{
    const convolution *self = (const convolution *)layer;
    const size_t stride = layer->output->stride;
    float *bias = packed, *scales = packed + stride; // until the engine's weights take their place
    for (size_t c = 0; c < stride; c++) {
        scales[c] = 1;
        bias[c] = self->map.spec.biased ? weights[self->bias + c] : 0;
        if (self->map.spec.norm)
            cm_batch_norm_fold(&self->norm, weights, c, &scales[c], &bias[c]);
    }
    for (size_t row = 0; row < self->map.weight_count; row += stride)
        for (size_t c = 0; c < stride; c++)
            scratch[row + c] = weights[self->weights + row + c] * scales[c];
    self->engine->pack(&self->map, context->isa, scratch, packed + stride);
    if (is_fixed(self, context->precision))
        fix_matrices(self, context->isa, scratch, packed + stride);
}

// Saved memory is the norm's, and then the norm's input unless that is left as the output.
static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    const convolution *self = (const convolution *)layer;
    cm_needs needs = {.scratch = self->engine->scratch_size(&self->map, pass)};
    if (cm_pass_trains(pass) && self->map.spec.norm)
        needs.saved =
            cm_batch_norm_memory(layer->output) +
            (cm_pass_defers(pass, layer->output) ? 0
                                                 : pass->capacity * cm_value_size(layer->output));
    return needs;
}

static float *norm_input(const cm_layer *layer, const cm_pass *pass)
{
    return cm_pass_defers(pass, layer->output)
               ? cm_pass_data(pass, layer->output)
               : pass->saved[layer->index] + cm_batch_norm_memory(layer->output);
}

static cm_operands operands_of(const convolution *self, const cm_pass *pass)
{
    const cm_layer *layer = &self->layer;
    cm_operands operands = {cm_pass_source(pass, layer->inputs[0]), pass->weights + self->weights,
                            .scratch = pass->scratch};
    if (!cm_pass_trains(pass)) {
        operands.weights = pass->packed->layers[layer->index] + layer->output->stride;
        operands.is_fixed = is_fixed(self, pass->packed->precision);
    }
    return operands;
}

static void multiply(const convolution *self, cm_pass *pass, cm_sink sink)
{
    const cm_operands operands = operands_of(self, pass);
    self->engine->forward(&self->map, pass, &operands, sink);
}

static void forward_with_norm(const convolution *self, cm_pass *pass, cm_sink sink)
{
    const cm_layer *layer = &self->layer;
    float *raw = norm_input(layer, pass);
    multiply(self, pass, (cm_sink){.data = raw, .sums = cm_pass_fresh_sums(pass, layer->output)});
    cm_source normalized =
        cm_batch_norm_forward(&self->norm, pass, layer->output, raw, pass->saved[layer->index]);
    cm_slot *slot = &pass->slots[layer->output->index];
    slot->partner = raw;
    if (cm_pass_defers(pass, layer->output)) {
        normalized.rectified = sink.rectified;
        slot->source = normalized;
    } else {
        cm_pass_transfer(pass, layer->output, normalized, sink);
    }
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    const convolution *self = (const convolution *)layer;
    const cm_convolution_spec *spec = &self->map.spec;
    cm_sink sink = {.data = cm_pass_data(pass, layer->output),
                    .addend = cm_pass_source(pass, layer->addend),
                    .rectified = spec->rectified};
    if (!cm_pass_trains(pass)) {
        sink.bias = pass->packed->layers[layer->index];
        multiply(self, pass, sink);
    } else if (spec->norm) {
        forward_with_norm(self, pass, sink);
    } else if (!spec->loss) {
        sink.bias = spec->biased ? pass->weights + self->bias : NULL;
        multiply(self, pass, sink);
    }
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    const convolution *self = (const convolution *)layer;
    const cm_value *input = layer->inputs[0], *output = layer->output;
    const cm_sink input_sink = input->producer ? cm_pass_gradient_sink(pass, input) : (cm_sink){0};
    cm_backward_step step = {
        .gradient.data = cm_pass_gradient(pass, output),
        .bias = self->map.spec.biased ? pass->weights + self->bias : NULL,
        .weight_gradient = pass->gradients + self->weights,
        .input_sink = input->producer ? &input_sink : NULL,
    };
    if (self->map.spec.norm)
        step.gradient = cm_batch_norm_backward(&self->norm, pass, output, norm_input(layer, pass),
                                               pass->saved[layer->index]);
    const cm_operands operands = operands_of(self, pass);
    self->engine->backward(&self->map, pass, &operands, &step);
    for (size_t c = 0; c < output->channels && step.bias; c++) {
        double sums[2];
        cm_pass_total_sums(pass, output, c, sums);
        pass->gradients[self->bias + c] += (float)sums[0];
    }
}

static const cm_layer_kind kind = {
    needs, forward, backward, pack, .reads_sources = true, .is_affine = true};

static cm_parameter weight_parameter(const cm_value *input, const cm_convolution_spec *spec)
{
    const size_t height = spec->flat ? input->height : (size_t)spec->kernel;
    const size_t width = spec->flat ? input->width : (size_t)spec->kernel;
    const size_t row = cm_padded(spec->channels), matrix = input->stride * row;
    cm_parameter weight = {
        .name = "weight",
        .rank = spec->flat ? 2 : 4,
        .sides = {spec->channels, input->channels, height, width},
        .strides = {1, row, width * matrix, matrix},
        .size = cm_times(height * width, matrix),
    };
    if (spec->transposed) {
        weight.sides[0] = input->channels;
        weight.sides[1] = spec->channels;
        weight.strides[0] = row;
        weight.strides[1] = 1;
    }
    weight.spread = 1 / sqrtf((float)(weight.sides[1] * height * width));
    return weight;
}

static const cm_engine *engine_for(const cm_value *input, const cm_convolution_spec *spec)
{
    if (input->stride == 3 && spec->kernel == 7 && spec->stride == 2)
        return &cm_stem_engine;
    const bool is_pointwise = spec->kernel == 1 && spec->stride == 1;
    return is_pointwise || input->stride % CM_PADDING ? &cm_dense_engine : &cm_tiled_engine;
}

static size_t output_side(size_t side, const cm_convolution_spec *spec)
{
    return spec->flat ? 1 : spec->transposed ? side * spec->stride : side / spec->stride;
}

cm_value *cm_add_convolution(cm_graph *graph, cm_value *input, cm_convolution_spec spec)
{
    if (graph->arena->failed)
        return NULL;
    spec.kernel = CM_MAX(spec.kernel, 1);
    spec.stride = CM_MAX(spec.stride, 1);

    const cm_parameter weight = weight_parameter(input, &spec);
    convolution self = {
        .layer = {.kind = &kind, .inputs = {input, spec.target}, .addend = spec.addend},
        .engine = engine_for(input, &spec),
        .map = {.input = input, .spec = spec, .weight_count = weight.size},
        .weights = cm_graph_add_parameter(graph, spec.name, weight),
    };
    if (spec.biased)
        self.bias = cm_graph_add_parameter(
            graph, spec.name, cm_vector_parameter("bias", spec.channels, 0, weight.spread));
    if (spec.norm)
        self.norm = cm_batch_norm_add(graph, spec.norm, spec.channels);

    cm_value *output =
        cm_graph_add_layer(graph, &self.layer, sizeof self, output_side(input->height, &spec),
                           output_side(input->width, &spec), spec.channels);
    if (!output)
        return NULL;
    output->name = spec.name;
    output->is_rectified = spec.rectified;
    output->is_normalized = spec.norm != NULL;
    output->wants_sums = spec.biased || spec.norm;
    convolution *added = (convolution *)output->producer;
    added->map.output = output;
    added->layer.packed_size = output->stride + added->engine->packed_size(&added->map);
    return output;
}
