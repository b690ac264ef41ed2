#include "nn/each_frame.h"
#include "nn/layers.h"
#include "tensor/max_pool.h"

typedef struct {
    cm_layer layer;
    cm_pooling shape;
} max_pool;

static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    return (cm_needs){.saved =
                          cm_pass_trains(pass) ? pass->capacity * cm_value_size(layer->output) : 0};
}

static void forward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    (void)part;
    const cm_layer *layer = job->layer;
    const size_t at = frame * cm_value_size(layer->output);
    const cm_source source = cm_source_from(cm_pass_source(job->pass, layer->inputs[0]),
                                            frame * cm_value_size(layer->inputs[0]));
    float *winners = job->pass->saved[layer->index];
    cm_dispatch(job->pass->isa, cm_max_pool)(&((const max_pool *)layer)->shape, &source,
                                             cm_pass_data(job->pass, layer->output) + at,
                                             winners ? winners + at : NULL);
}

static void backward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    const cm_layer *layer = job->layer;
    const cm_value *input = layer->inputs[0];
    const size_t at = frame * cm_value_size(layer->output);
    const cm_sink sink = cm_sink_for_part(cm_sink_from(job->sinks[0], frame * cm_value_size(input)),
                                          part, input->stride);
    cm_dispatch(job->pass->isa, cm_max_pool_backward)(
        &((const max_pool *)layer)->shape, cm_pass_gradient(job->pass, layer->output) + at,
        job->pass->saved[layer->index] + at, &sink);
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame(layer, pass, forward_frame);
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame_backward(layer, pass, backward_frame);
}

static const cm_layer_kind kind = {needs, forward, backward, .reads_sources = true,
                                   .name = "pooled"};

cm_value *cm_add_max_pool(cm_graph *graph, cm_value *input, int kernel)
{
    if (!input)
        return NULL;
    const max_pool self = {{&kind, .inputs = {input}},
                           {input->height, input->width, input->stride, kernel}};
    return cm_graph_add_layer(graph, &self.layer, sizeof self,
                              cm_pooled_side(input->height, kernel),
                              cm_pooled_side(input->width, kernel), input->channels);
}
