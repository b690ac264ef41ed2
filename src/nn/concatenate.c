#include <string.h>

#include "nn/each_frame.h"
#include "nn/layers.h"

static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    return (cm_needs){.scratch = pass->parts * cm_value_size(layer->output)};
}

static void copy_channels(const cm_value *shape, const float *from, size_t from_stride, float *to,
                          size_t to_stride)
{
    for (size_t pixel = 0; pixel < shape->height * shape->width; pixel++)
        memcpy(to + pixel * to_stride, from + pixel * from_stride, shape->channels * sizeof *to);
}

static void forward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    (void)part;
    const cm_value *output = job->layer->output;
    float *to =
        memset(cm_pass_frame(job->pass, output, frame), 0, cm_value_size(output) * sizeof *to);
    for (size_t i = 0; i < 2; to += job->layer->inputs[i++]->channels) {
        const cm_value *input = job->layer->inputs[i];
        copy_channels(input, cm_pass_frame(job->pass, input, frame), input->stride, to,
                      output->stride);
    }
}

static void backward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    const cm_value *output = job->layer->output;
    const float *from = cm_frame_gradient(job, frame);
    float *gradient = job->pass->scratch + part * cm_value_size(output);
    for (size_t i = 0; i < 2; from += job->layer->inputs[i++]->channels) {
        const cm_value *input = job->layer->inputs[i];
        memset(gradient, 0, cm_value_size(input) * sizeof *gradient);
        copy_channels(input, from, output->stride, gradient, input->stride);
        cm_frame_write_gradient(job, i, frame, part, gradient);
    }
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame(layer, pass, forward_frame);
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame_backward(layer, pass, backward_frame);
}

static const cm_layer_kind kind = {
    .needs = needs, .forward = forward, .backward = backward, .name = "joined"};

cm_value *cm_add_concatenation(cm_graph *graph, cm_value *first, cm_value *second)
{
    if (!first || !second)
        return NULL;
    const cm_layer layer = {&kind, .inputs = {first, second}};
    return cm_graph_add_layer(graph, &layer, sizeof layer, first->height, first->width,
                              first->channels + second->channels);
}
