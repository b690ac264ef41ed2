// For layers that work one frame at a time, on inputs that all have producers.
#pragma once

#include "nn/pass.h"

typedef struct cm_frame_job cm_frame_job;
typedef void cm_frame_task(const cm_frame_job *job, size_t frame, size_t part);

struct cm_frame_job {
    const cm_layer *layer;
    cm_pass *pass;
    cm_frame_task *task;
    cm_sink sinks[CM_MOST_INPUTS]; // for the inputs' gradients, going backward
};

void cm_each_frame(const cm_layer *layer, cm_pass *pass, cm_frame_task *task);
void cm_each_frame_backward(const cm_layer *layer, cm_pass *pass, cm_frame_task *task);

/** A frame of the output's gradient. */
static inline const float *cm_frame_gradient(const cm_frame_job *job, size_t frame)
{
    return cm_pass_gradient(job->pass, job->layer->output) +
           frame * cm_value_size(job->layer->output);
}

/** Hand over a frame of one input's gradient. */
void cm_frame_write_gradient(const cm_frame_job *job, size_t input, size_t frame, size_t part,
                             const float *gradient);
