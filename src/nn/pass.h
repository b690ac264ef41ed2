// A graph at work: its activations, planned once, and the walk forward and back through its layers.
#pragma once

#include "nn/graph.h"
#include "tensor/port.h"

/** Weights laid out for inference, with batch norm folded in. Constant; release with cm_release. */
typedef struct {
    cm_object object;
    cm_precision precision;
    float *weights; // a copy of the flat array
    float **layers; // what each layer packed, if anything
} cm_packed;

cogmap_status cm_pack(const cm_graph *graph, const cogmap_context *context, const float *weights,
                      cm_packed **packed, cogmap_error *error);

typedef struct {
    float *data;
    cm_source source; // how to read the value; batch norm may leave `data` still to be scaled

    float *partial_gradient, *final_gradient; // where users write: all but the last, and the last
    const float *gradient;                    // their sum so far, or NULL
    size_t users_left;
    double *sums;         // parts x 2 x stride, gathered with the final gradient
    const float *partner; // of those sums
} cm_slot;

/** Fill in the first group of members, and call cm_pass_plan. */
struct cm_pass {
    const cm_graph *graph;
    cogmap_context *context; // NULL to stay on the caller's thread, as real-time steps must
    cm_isa isa;
    size_t capacity;         // the most frames in a run
    size_t window;           // frames in a training sequence; at inference, how far attention sees
    const cm_packed *packed; // set for inference
    const float *weights;    // set these two for training; backward adds to the gradients
    float *gradients;

    size_t frames;  // in the coming run: whole sequences, or at inference the episode's next frames
    size_t history; // at inference, frames of the episode before them; 0 forgets the past
    float loss_weight; // this run's share of the batch
    double loss;       // of the last run, times that weight

    size_t parts; // every layer splits its work into this many tasks
    cm_slot *slots;
    float **saved, **state; // by layer
    float *scratch;
};

/** Allocate everything that runs will need, from an arena that outlives the pass. */
cogmap_status cm_pass_plan(cm_pass *pass, cm_arena *arena, cogmap_error *error);

/** Run layers from `first` up to `end`. With no context, this allocates nothing and takes no lock.
 */
void cm_pass_forward(cm_pass *pass, size_t first, size_t end);

/** Run all layers forward, then backward from their losses. */
void cm_pass_learn(cm_pass *pass);

/** Where to write an input, or read a kept value. */
static inline float *cm_pass_data(const cm_pass *pass, const cm_value *value)
{
    return pass->slots[value->index].data;
}

/** The same for one of the run's frames. */
static inline float *cm_pass_frame(const cm_pass *pass, const cm_value *value, size_t frame)
{
    return cm_pass_data(pass, value) + frame * cm_value_size(value);
}

// The rest is for layers.

static inline bool cm_pass_trains(const cm_pass *pass)
{
    return !pass->packed;
}

/** Whether a value is left as batch norm's input, for its users to scale as they read. */
bool cm_pass_defers(const cm_pass *pass, const cm_value *value);

/** With a NULL value, a source with no data. */
cm_source cm_pass_source(const cm_pass *pass, const cm_value *value);

/** The gradient of a layer's output, from before its ReLU if it has one. */
static inline const float *cm_pass_gradient(const cm_pass *pass, const cm_value *value)
{
    return pass->slots[value->index].gradient;
}

/**
 * Where a backward step writes all of one input's gradient; call it once for each input that has a
 * producer. The sink adds what other users gave, and finishes the gradient if it is the last.
 */
cm_sink cm_pass_gradient_sink(cm_pass *pass, const cm_value *value);

/** A value's sums, zeroed; and a channel's two totals over the parts. */
double *cm_pass_fresh_sums(cm_pass *pass, const cm_value *value);
void cm_pass_total_sums(const cm_pass *pass, const cm_value *value, size_t channel,
                        double totals[2]);

/** Run `task` once for each part. */
void cm_pass_each_part(cm_pass *pass, cm_task *task, void *job);

/** Run `task` for each index below `count`, giving each part a run of them. */
void cm_pass_each(cm_pass *pass, size_t count, cm_task *task, void *job);

/** Move a whole value's worth of rows, in parallel. */
void cm_pass_transfer(cm_pass *pass, const cm_value *shape, cm_source source, cm_sink sink);

/** Write `rows` of a value, which a part has computed in `from`, through a sink. */
void cm_pass_write(const cm_pass *pass, const cm_value *shape, const cm_sink *sink, size_t part,
                   cm_range rows, const float *from);

/** Add `parts` arrays of `count` floats, `stride` apart, to `total`, in parallel. */
void cm_pass_add_parts(cm_pass *pass, const float *first, size_t parts, size_t stride, size_t count,
                       float *total);
