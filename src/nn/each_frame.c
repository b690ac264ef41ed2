#include "nn/each_frame.h"

static void run_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const cm_frame_job *job = argument;
    const cm_range frames = cm_share(job->pass->frames, part, job->pass->parts);
    for (size_t frame = frames.begin; frame < frames.end; frame++)
        job->task(job, frame, part);
}

void cm_each_frame(const cm_layer *layer, cm_pass *pass, cm_frame_task *task)
{
    cm_pass_each_part(pass, run_part, &(cm_frame_job){.layer = layer, .pass = pass, .task = task});
}

void cm_each_frame_backward(const cm_layer *layer, cm_pass *pass, cm_frame_task *task)
{
    cm_frame_job job = {.layer = layer, .pass = pass, .task = task};
    for (size_t i = 0; i < CM_MOST_INPUTS && layer->inputs[i]; i++)
        job.sinks[i] = cm_pass_gradient_sink(pass, layer->inputs[i]);
    cm_pass_each_part(pass, run_part, &job);
}

void cm_frame_write_gradient(const cm_frame_job *job, size_t input, size_t frame, size_t part,
                             const float *gradient)
{
    const cm_value *value = job->layer->inputs[input];
    const size_t pixels = value->height * value->width;
    cm_pass_write(job->pass, value, &job->sinks[input], part,
                  (cm_range){frame * pixels, (frame + 1) * pixels}, gradient);
}
