// Path integration, corrected by evidence. At inference the state lasts through the episode.
#include <string.h>

#include "nn/layers.h"
#include "nn/pass.h"
#include "tensor/sequences.h"

enum {
    EVIDENCE,
    TRUST,
    MOVES,
    RENEWAL,
    LEARNED_INPUTS = RENEWAL
};

typedef struct {
    cm_layer layer;
    size_t stretches;
} integrator;

// The totals are saved, and the last frame's state and totals are carried.
static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    const size_t stride = layer->output->stride;
    return (cm_needs){.saved = pass->capacity * stride,
                      .state = 2 * stride,
                      .scratch = pass->parts * LEARNED_INPUTS * pass->window * stride};
}

static cm_integration integration_of(const cm_layer *layer, const cm_pass *pass, cm_range frames)
{
    const size_t stride = layer->output->stride, at = frames.begin * stride;
    return (cm_integration){
        .frames = frames.end - frames.begin,
        .stride = stride,
        .renewals = cm_pass_data(pass, layer->inputs[RENEWAL]) + frames.begin,
        .evidence = cm_pass_data(pass, layer->inputs[EVIDENCE]) + at,
        .trust = cm_pass_data(pass, layer->inputs[TRUST]) + at,
        .moves = cm_pass_data(pass, layer->inputs[MOVES]) + at,
        .states = cm_pass_data(pass, layer->output) + at,
        .totals = pass->saved[layer->index] + at,
    };
}

static void go_on(const cm_layer *layer, cm_pass *pass)
{
    const cm_integration run = integration_of(layer, pass, (cm_range){0, pass->frames});
    const size_t last = (run.frames - 1) * run.stride;
    float *carried = pass->state[layer->index];
    cm_dispatch(pass->isa, cm_integrate)(&run, pass->history ? carried : NULL);
    memcpy(carried, run.states + last, run.stride * sizeof *carried);
    memcpy(carried + run.stride, run.totals + last, run.stride * sizeof *carried);
}

typedef struct stretch_job {
    const cm_layer *layer;
    cm_pass *pass;
    void (*task)(const struct stretch_job *job, cm_range frames, size_t part);
    cm_sink sinks[LEARNED_INPUTS];
} stretch_job;

static void run_stretches(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const stretch_job *job = argument;
    const size_t window = job->pass->window, count = ((const integrator *)job->layer)->stretches;
    const cm_range share = cm_share(job->pass->frames / window * count, part, job->pass->parts);
    for (size_t i = share.begin; i < share.end; i++)
        job->task(job, cm_share(window, i, count), part);
}

static void forward_stretch(const stretch_job *job, cm_range frames, size_t part)
{
    (void)part;
    const cm_integration run = integration_of(job->layer, job->pass, frames);
    cm_dispatch(job->pass->isa, cm_integrate)(&run, NULL);
}

static void backward_stretch(const stretch_job *job, cm_range frames, size_t part)
{
    const cm_pass *pass = job->pass;
    const cm_value *output = job->layer->output;
    const cm_integration run = integration_of(job->layer, pass, frames);
    float *gradients[LEARNED_INPUTS];
    for (size_t i = 0; i < LEARNED_INPUTS; i++)
        gradients[i] = pass->scratch + (part * LEARNED_INPUTS + i) * pass->window * run.stride;
    cm_dispatch(pass->isa, cm_integrate_backward)(
        &run, cm_pass_gradient(pass, output) + frames.begin * run.stride, gradients);
    for (size_t i = 0; i < LEARNED_INPUTS; i++)
        cm_pass_write(pass, output, &job->sinks[i], part, frames, gradients[i]);
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    if (cm_pass_trains(pass))
        cm_pass_each_part(pass, run_stretches,
                          &(stretch_job){layer, pass, .task = forward_stretch});
    else
        go_on(layer, pass);
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    stretch_job job = {layer, pass, .task = backward_stretch};
    for (size_t i = 0; i < LEARNED_INPUTS; i++)
        job.sinks[i] = cm_pass_gradient_sink(pass, layer->inputs[i]);
    cm_pass_each_part(pass, run_stretches, &job);
}

static const cm_layer_kind kind = {.needs = needs, .forward = forward, .backward = backward};

cm_value *cm_add_integrator(cm_graph *graph, cm_integrator_spec spec)
{
    if (graph->arena->failed)
        return NULL;
    const integrator self = {
        {&kind, .inputs = {spec.evidence, spec.trust, spec.moves, spec.renewal}}, spec.stretches};
    return cm_graph_add_layer(graph, &self.layer, sizeof self, 1, 1, spec.evidence->channels);
}
