// InfoNCE: each frame must pick out the others of its sequence from all the frames of the run.
#include <string.h>

#include "nn/layers.h"
#include "nn/pass.h"
#include "tensor/gemm.h"

typedef struct {
    cm_layer layer;
    float temperature;
} contrastive_loss;

// The scratch, in its order. `side` is the number of frames, padded.
typedef struct {
    const cm_pass *pass;
    const cm_value *input;
    float temperature;
    size_t side;
    double *losses;          // by part
    float *rows, *gradients; // the codes and theirs, side x stride
    float *logits;           // frames x side; then their gradient
    float *targets;          // a row for each part
    cm_sink sink;
} contest;

static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    const size_t side = cm_padded(pass->capacity);
    const size_t floats =
        cm_padded(2 * pass->parts) + side * (2 * layer->inputs[0]->stride + side + pass->parts + 1);
    return (cm_needs){.scratch = cm_pass_trains(pass) ? floats : 0};
}

static void score_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const contest *c = argument;
    const cm_pass *pass = c->pass;
    const cm_range own = cm_share(pass->frames, part, pass->parts);
    const size_t stride = c->input->stride, window = pass->window;
    cm_dispatch(pass->isa, cm_gemm)(&(cm_product){.m = own.end - own.begin,
                                                  .n = c->side,
                                                  .k = c->input->channels,
                                                  .a = c->rows + own.begin * stride,
                                                  .a_stride = stride,
                                                  .b = c->rows,
                                                  .b_stride = stride,
                                                  .b_layout = CM_COLUMNS,
                                                  .c = c->logits + own.begin * c->side,
                                                  .c_stride = c->side});
    const cm_frame_shape shape = {1, pass->frames, c->side};
    const float weight = pass->loss_weight / (float)pass->frames;
    float *targets = c->targets + part * c->side;
    c->losses[part] = 0;
    for (size_t i = own.begin; i < own.end; i++) {
        float *logits = c->logits + i * c->side;
        memset(targets, 0, c->side * sizeof *targets);
        for (size_t j = i - i % window, end = j + window; j < end; j++)
            targets[j] = j == i ? 0 : 1 / (float)(window - 1);
        logits[i] = -30; // no frame is its own partner; any lower, and gradients turn subnormal
        c->losses[part] += weight * cm_dispatch(pass->isa, cm_cross_entropy)(
                                        &shape, logits, targets, weight / sqrtf(c->temperature));
    }
}

// A code appears in a row of the logits and in a column: its gradient is (G + G^T) codes.
static void differentiate_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const contest *c = argument;
    const cm_pass *pass = c->pass;
    const cm_range own = cm_share(pass->frames, part, pass->parts);
    const size_t stride = c->input->stride;
    cm_product product = {.m = own.end - own.begin,
                          .n = stride,
                          .k = pass->frames,
                          .a = c->logits + own.begin * c->side,
                          .a_stride = c->side,
                          .b = c->rows,
                          .b_stride = stride,
                          .c = c->gradients + own.begin * stride,
                          .c_stride = stride};
    cm_dispatch(pass->isa, cm_gemm)(&product);
    product.a = c->logits + own.begin;
    product.a_transposed = product.accumulate = true;
    cm_dispatch(pass->isa, cm_gemm)(&product);
    cm_pass_write(pass, c->input, &c->sink, part, own, product.c);
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    const cm_value *input = layer->inputs[0];
    const size_t side = cm_padded(pass->frames), size = side * input->stride;
    contest c = {pass,
                 input,
                 ((const contrastive_loss *)layer)->temperature,
                 side,
                 .losses = (double *)pass->scratch,
                 .sink = cm_pass_gradient_sink(pass, input)};
    c.rows = pass->scratch + cm_padded(2 * pass->parts);
    c.gradients = c.rows + size;
    c.logits = c.gradients + size;
    c.targets = c.logits + side * side;

    // Each of a logit's two factors takes the root of the temperature.
    const float *codes = cm_pass_data(pass, input), scale = 1 / sqrtf(c.temperature);
    const size_t used = pass->frames * input->stride;
    for (size_t i = 0; i < used; i++)
        c.rows[i] = codes[i] * scale;
    memset(c.rows + used, 0, (size - used) * sizeof *c.rows);
    cm_pass_each_part(pass, score_part, &c);
    cm_pass_each_part(pass, differentiate_part, &c);
    for (size_t part = 0; part < pass->parts; part++)
        pass->loss += c.losses[part];
}

static const cm_layer_kind kind = {.needs = needs, .backward = backward};

void cm_add_contrastive_loss(cm_graph *graph, cm_value *input, float temperature)
{
    const contrastive_loss self = {{&kind, .inputs = {input}}, temperature};
    if (input)
        cm_graph_add_layer(graph, &self.layer, sizeof self, 1, 1, 1);
}
