// The mask is not stored. It follows from the pass's generator, the layer and the frame.
#include "nn/each_frame.h"
#include "nn/layers.h"
#include "tensor/sequences.h"

typedef struct {
    cm_layer layer;
    float chance;
} dropout;

static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    return (cm_needs){.scratch = pass->parts * cm_value_size(layer->output)};
}

static void drop(const cm_frame_job *job, size_t frame, const float *from, float *to)
{
    const cm_pass *pass = job->pass;
    const float chance = cm_pass_trains(pass) ? ((const dropout *)job->layer)->chance : 0;
    cm_random random = {pass->random.state + frame * pass->graph->layer_count + job->layer->index};
    CM_DISPATCH(pass->isa, cm_drop)
    (from, cm_value_size(job->layer->output), chance, (uint32_t)cm_random_bits(&random), to);
}

static void forward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    (void)part;
    drop(job, frame, cm_frame_data(job, job->layer->inputs[0], frame),
         cm_frame_data(job, job->layer->output, frame));
}

static void backward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    float *gradient = job->pass->scratch + part * cm_value_size(job->layer->output);
    drop(job, frame, cm_frame_gradient(job, frame), gradient);
    cm_frame_write_gradient(job, 0, frame, part, gradient);
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame(layer, pass, forward_frame);
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame_backward(layer, pass, backward_frame);
}

static const cm_layer_kind kind = {.needs = needs, .forward = forward, .backward = backward};

cm_value *cm_add_dropout(cm_graph *graph, cm_value *input, float chance)
{
    if (!input || chance == 0)
        return input;
    const dropout self = {{&kind, .inputs = {input}}, chance};
    return cm_graph_add_layer(graph, &self.layer, sizeof self, input->height, input->width,
                              input->channels);
}
