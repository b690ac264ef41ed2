// Losses over every pair of frames in a sequence, against how far apart the two were.
#include <string.h>

#include "nn/layers.h"
#include "nn/pass.h"
#include "tensor/sequences.h"

typedef struct {
    const cm_pair_loss_spec *spec;
    cm_isa isa;
    size_t frames, stride;
    const float *rows, *track;
    float weight; // of one pair
    float *targets, *gradients;
} sequence;

/** Sums the loss over a sequence's pairs, and writes the weighted gradients. */
typedef double comparison(const sequence *s);

typedef struct {
    cm_layer layer;
    cm_pair_loss_spec spec;
    comparison *compare;
} pair_loss;

// Over the pairs of n frames, squared differences sum to n times the squares about the mean.
static double compare_displacements(const sequence *s)
{
    const float count = (float)s->frames;
    double loss = 0;
    memset(s->gradients, 0, s->frames * s->stride * sizeof *s->gradients);
    for (size_t axis = 0; axis < 2; axis++) {
        float mean = 0;
        for (size_t i = 0; i < s->frames; i++)
            mean += (s->rows[i * s->stride + axis] - s->track[2 * i + axis]) / count;
        for (size_t i = 0; i < s->frames; i++) {
            const float error = s->rows[i * s->stride + axis] - s->track[2 * i + axis] - mean;
            s->gradients[i * s->stride + axis] = 2 * s->weight * count * error;
            loss += count * error * error;
        }
    }
    return loss;
}

static double compare_distances(const sequence *s)
{
    const float sharpness = 1 / (2 * s->spec->width * s->spec->width);
    for (size_t i = 1; i < s->frames; i++) {
        for (size_t j = 0; j < i; j++) {
            const float dx = s->track[2 * i] - s->track[2 * j];
            const float dy = s->track[2 * i + 1] - s->track[2 * j + 1];
            const float overlap = expf(-sharpness * (dx * dx + dy * dy));
            s->targets[i * s->frames + j] = sqrtf(2 - 2 * overlap + CM_DISTANCE_FLOOR);
        }
    }
    return cm_dispatch(s->isa, cm_match_distances)(s->rows, s->frames, s->stride, s->targets,
                                                   s->weight, s->gradients);
}

static size_t group_size(const cm_layer *layer, const cm_pass *pass)
{
    const size_t group = ((const pair_loss *)layer)->spec.group;
    return group ? group : pass->window;
}

// A part's scratch is its loss, a group's gradients, and a target for each pair.
static size_t part_size(const cm_layer *layer, const cm_pass *pass)
{
    const size_t group = group_size(layer, pass);
    return CM_PADDING + group * (layer->inputs[0]->stride + cm_padded(group));
}

static double *part_loss(const cm_layer *layer, const cm_pass *pass, size_t part)
{
    return (double *)(pass->scratch + part * part_size(layer, pass));
}

static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    return (cm_needs){.scratch = cm_pass_trains(pass) ? pass->parts * part_size(layer, pass) : 0};
}

typedef struct {
    const pair_loss *self;
    const cm_pass *pass;
    cm_sink sink;
} backward_job;

static void backward_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const backward_job *job = argument;
    const cm_pass *pass = job->pass;
    const cm_pair_loss_spec *spec = &job->self->spec;
    const size_t group = group_size(&job->self->layer, pass), stride = spec->input->stride;
    const size_t rest = pass->frames % group;
    const size_t pairs = CM_MAX(((pass->frames - rest) * (group - 1) + rest * (rest - 1)) / 2, 1);
    double *loss = part_loss(&job->self->layer, pass, part);
    sequence s = {spec, pass->isa, .stride = stride, .gradients = (float *)loss + CM_PADDING};
    s.weight = spec->weight * pass->loss_weight / (float)pairs;
    s.targets = s.gradients + group * stride;

    const cm_range share = cm_share(cm_divide_up(pass->frames, group), part, pass->parts);
    *loss = 0;
    for (size_t first = share.begin * group; first < share.end * group; first += group) {
        s.frames = CM_MIN(group, pass->frames - first);
        s.rows = cm_pass_frame(pass, spec->input, first);
        s.track = cm_pass_frame(pass, spec->track, first);
        *loss += s.weight * job->self->compare(&s);
        cm_pass_write(pass, spec->input, &job->sink, part, (cm_range){first, first + s.frames},
                      s.gradients);
    }
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    backward_job job = {(const pair_loss *)layer, pass,
                        cm_pass_gradient_sink(pass, layer->inputs[0])};
    cm_pass_each_part(pass, backward_part, &job);
    for (size_t part = 0; part < pass->parts; part++)
        pass->loss += *part_loss(layer, pass, part);
}

static const cm_layer_kind kind = {.needs = needs, .backward = backward};

static void add(cm_graph *graph, cm_pair_loss_spec spec, comparison *compare)
{
    const pair_loss self = {{&kind, .inputs = {spec.input, spec.track}}, spec, compare};
    if (!graph->arena->failed)
        cm_graph_add_layer(graph, &self.layer, sizeof self, 1, 1, 1);
}

void cm_add_displacement_loss(cm_graph *graph, cm_pair_loss_spec spec)
{
    add(graph, spec, compare_displacements);
}

void cm_add_distance_loss(cm_graph *graph, cm_pair_loss_spec spec)
{
    add(graph, spec, compare_distances);
}
