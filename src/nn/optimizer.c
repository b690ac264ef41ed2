#include "nn/optimizer.h"

#include <string.h>

#include "tensor/update.h"

static const double second_momentum = 0.999;
static const float statistic_rate = 0.1F;

cogmap_status cm_optimizer_start(cm_optimizer *optimizer, cm_arena *arena, cogmap_error *error)
{
    const size_t count = optimizer->graph->weight_count;
    optimizer->gradients = CM_NEW(arena, float, count + CM_PADDING);
    optimizer->first_moment = CM_NEW(arena, float, count);
    optimizer->second_moment = CM_NEW(arena, float, count);
    return cm_arena_check(arena, error);
}

typedef struct {
    const cm_optimizer *optimizer;
    cm_update update;
    atomic_bool diverged;
} step_job;

// Each parameter is shared out as its gradient was summed, which leaves that in the same cache.
static cm_range share_of(const cm_optimizer *optimizer, size_t index, size_t part)
{
    const cm_parameter *parameter = &optimizer->graph->parameters[index];
    const cm_range share = cm_padded_share(parameter->size, part, optimizer->context->threads);
    return (cm_range){parameter->offset + share.begin, parameter->offset + share.end};
}

static void check_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    step_job *job = argument;
    for (size_t i = 0; i < job->optimizer->graph->parameter_count; i++) {
        const cm_range share = share_of(job->optimizer, i, part);
        if (!cm_dispatch(job->optimizer->context->isa, cm_all_finite)(
                job->optimizer->gradients + share.begin, share.end - share.begin))
            job->diverged = true;
    }
}

static void update_run(const step_job *job, bool is_statistic, size_t at, size_t count)
{
    const cm_optimizer *optimizer = job->optimizer;
    cm_update update = job->update;
    update.weights = optimizer->weights + at;
    update.gradients = optimizer->gradients + at;
    update.first_moment = optimizer->first_moment + at;
    update.second_moment = optimizer->second_moment + at;
    update.count = count;
    if (is_statistic)
        for (size_t i = 0; i < count; i++)
            update.weights[i] += statistic_rate * (update.gradients[i] - update.weights[i]);
    else if (optimizer->kind == CM_SGD)
        cm_dispatch(optimizer->context->isa, cm_update_nesterov)(&update);
    else
        cm_dispatch(optimizer->context->isa, cm_update_adamw)(&update);
}

static void update_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const step_job *job = argument;
    const cm_graph *graph = job->optimizer->graph;
    for (size_t i = 0; i < graph->parameter_count; i++) {
        const cm_range share = share_of(job->optimizer, i, part);
        if (!job->diverged)
            update_run(job, graph->parameters[i].is_statistic, share.begin,
                       share.end - share.begin);
        memset(job->optimizer->gradients + share.begin, 0,
               (share.end - share.begin) * sizeof(float));
    }
}

bool cm_optimizer_step(cm_optimizer *optimizer, double rate)
{
    const double number = (double)optimizer->updates + 1;
    step_job job = {
        .optimizer = optimizer,
        .update = {.rate = (float)rate,
                   .momentum = (float)optimizer->momentum,
                   .decay = (float)optimizer->weight_decay,
                   .second_momentum = (float)second_momentum,
                   .first_correction = (float)(1 - pow(optimizer->momentum, number)),
                   .second_correction = (float)(1 - pow(second_momentum, number))},
    };
    cm_parallel_for(optimizer->context, optimizer->context->threads, check_part, &job);
    cm_parallel_for(optimizer->context, optimizer->context->threads, update_part, &job);
    optimizer->updates += !job.diverged;
    return !job.diverged;
}

void cm_optimizer_discard(cm_optimizer *optimizer)
{
    memset(optimizer->gradients, 0, optimizer->graph->weight_count * sizeof(float));
}

static double cosine_blend(double from, double to, double progress)
{
    return to + (from - to) * (1 + cos(CM_PI * progress)) / 2;
}

double cm_one_cycle(double peak, double warm_up_share, int64_t update, int64_t updates)
{
    const double top = fmax(warm_up_share * (double)updates - 1, 0), now = (double)update;
    if (now <= top)
        return top > 0 ? cosine_blend(peak / 25, peak, now / top) : peak;
    return cosine_blend(peak, peak / 25e4, (now - top) / ((double)updates - 1 - top));
}
