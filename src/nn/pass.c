#include "nn/pass.h"

#include <string.h>

#include "nn/memory_plan.h"
#include "tensor/update.h"

cogmap_status cm_pack(const cm_graph *graph, const cogmap_context *context, const float *weights,
                      cm_packed **packed, cogmap_error *error)
{
    CM_OWNED cm_packed *self = cm_object_create(sizeof *self, NULL);
    CM_SCRATCH(temporary);
    float *scratch = CM_NEW(temporary, float, graph->weight_count);
    if (!self || !scratch ||
        !(self->layers = CM_NEW(&self->object.arena, float *, graph->layer_count)))
        return CM_OUT_OF_MEMORY(error);
    cm_memory_plan plan = {.arena = &self->object.arena};
    cm_plan_buffer(&plan, &self->weights, graph->weight_count, 0, 0);
    for (size_t i = 0; i < graph->layer_count; i++)
        cm_plan_buffer(&plan, &self->layers[i], graph->layers[i]->packed_size, 0, 0);
    CM_TRY(cm_plan_allocate(&plan, error));
    self->precision = context->precision;
    memcpy(self->weights, weights, graph->weight_count * sizeof *weights);
    for (size_t i = 0; i < graph->layer_count; i++)
        if (self->layers[i])
            graph->layers[i]->kind->pack(graph->layers[i], context, weights, scratch,
                                         self->layers[i]);
    *packed = cm_retain(self);
    return COGMAP_OK;
}

bool cm_pass_defers(const cm_pass *pass, const cm_value *value)
{
    return cm_pass_trains(pass) && value->is_normalized && !value->producer->addend &&
           !value->is_forced && !value->is_kept;
}

// A value whose one use is to be added has the same gradient as the sum. If it is a batch norm's
// output and the sum is not, it shares the sum's sums too.
static bool borrows_gradient(const cm_pass *pass, const cm_value *value)
{
    if (value->uses != 1 || value->first_user->addend != value || value->is_rectified)
        return false;
    const cm_value *sum = value->first_user->output;
    return !value->wants_sums ||
           (cm_pass_defers(pass, value) && sum->wants_sums && !sum->is_normalized);
}

static bool gradient_replaces_data(const cm_pass *pass, const cm_value *value)
{
    const cm_layer *user = value->first_user;
    return value->producer->kind->is_affine && user->kind->is_affine && user->inputs[0] == value &&
           user->addend != value && !value->is_kept && !cm_pass_defers(pass, value);
}

// Steps count the layers forward, and then backward.
static size_t backward_step(const cm_pass *pass, const cm_layer *layer)
{
    return 2 * pass->graph->layer_count - layer->index;
}

// The last step that reads a value's gradient, which it may have lent to an addend.
static size_t gradient_end(const cm_pass *pass, const cm_value *value)
{
    const cm_value *addend = value->producer->addend;
    if (!addend || !addend->producer)
        return backward_step(pass, value->producer);
    return borrows_gradient(pass, addend) ? gradient_end(pass, addend)
                                          : backward_step(pass, addend->first_user);
}

static void plan_value(cm_pass *pass, cm_memory_plan *plan, const cm_value *value)
{
    cm_slot *slot = &pass->slots[value->index];
    const size_t size = cm_times(cm_value_size(value), pass->capacity);
    const cm_layer *producer = value->producer;
    if (!producer) {
        cm_plan_buffer(plan, &slot->data, size, 0, SIZE_MAX);
    } else if (!cm_pass_trains(pass)) {
        const size_t last = value->is_kept || !value->uses ? SIZE_MAX : value->last_user->index;
        cm_plan_buffer(plan, &slot->data, size, producer->index, last);
    } else if (value->uses) { // what nothing uses is a loss's output, which training never stores
        const size_t end = gradient_end(pass, value);
        const bool in_place = gradient_replaces_data(pass, value);
        const size_t last = value->is_kept ? SIZE_MAX
                            : in_place     ? end
                                           : backward_step(pass, producer);
        cm_plan_buffer(plan, &slot->data, size, producer->index, last);
        const size_t writers =
            value->uses - in_place - (value->last_user->addend == value && value->uses > 1);
        if (writers && !borrows_gradient(pass, value))
            cm_plan_buffer(plan, &slot->partial_gradient, size,
                           backward_step(pass, value->last_user),
                           in_place ? backward_step(pass, value->first_user) : end);
    }
    if (cm_pass_trains(pass) && value->wants_sums)
        slot->sums = CM_NEW(plan->arena, double, pass->parts * 2 * value->stride);
}

static void plan_layers(cm_pass *pass, cm_memory_plan *plan)
{
    size_t scratch = 0;
    for (size_t i = 0; i < pass->graph->layer_count; i++) {
        const cm_layer *layer = pass->graph->layers[i];
        const cm_needs needs = layer->kind->needs(layer, pass);
        cm_plan_buffer(plan, &pass->saved[i], needs.saved, i,
                       cm_pass_trains(pass) ? backward_step(pass, layer) : i);
        cm_plan_buffer(plan, &pass->state[i], needs.state, 0, SIZE_MAX);
        scratch = CM_MAX(scratch, needs.scratch);
    }
    cm_plan_buffer(plan, &pass->scratch, scratch, 0, SIZE_MAX);
}

cogmap_status cm_pass_plan(cm_pass *pass, cm_arena *arena, cogmap_error *error)
{
    const cm_graph *graph = pass->graph;
    if (pass->packed)
        pass->weights = pass->packed->weights;
    pass->parts = pass->context ? pass->context->threads : 1;
    pass->slots = CM_NEW(arena, cm_slot, graph->value_count);
    pass->saved = CM_NEW(arena, float *, graph->layer_count);
    pass->state = CM_NEW(arena, float *, graph->layer_count);
    CM_TRY(cm_arena_check(arena, error));

    cm_memory_plan plan = {.arena = arena};
    plan_layers(pass, &plan);
    for (size_t i = 0; i < graph->value_count; i++)
        plan_value(pass, &plan, graph->values[i]);
    CM_TRY(cm_plan_allocate(&plan, error));

    for (size_t i = 0; i < graph->value_count; i++) {
        const cm_value *value = graph->values[i];
        cm_slot *slot = &pass->slots[i];
        slot->source.data = slot->data;
        if (!cm_pass_trains(pass) || !value->producer || !value->uses)
            continue;
        slot->final_gradient =
            gradient_replaces_data(pass, value) ? slot->data : slot->partial_gradient;
        if (value->wants_sums && borrows_gradient(pass, value)) {
            cm_slot *sum = &pass->slots[value->first_user->output->index];
            slot->sums = sum->sums;
            sum->partner = slot->data;
        }
    }
    return COGMAP_OK;
}

cm_source cm_pass_source(const cm_pass *pass, const cm_value *value)
{
    return value ? pass->slots[value->index].source : (cm_source){0};
}

double *cm_pass_fresh_sums(cm_pass *pass, const cm_value *value)
{
    return memset(pass->slots[value->index].sums, 0,
                  pass->parts * 2 * value->stride * sizeof(double));
}

void cm_pass_total_sums(const cm_pass *pass, const cm_value *value, size_t channel,
                        double totals[2])
{
    const double *sums = pass->slots[value->index].sums + channel;
    totals[0] = totals[1] = 0;
    for (size_t row = 0; row < 2 * pass->parts; row++)
        totals[row % 2] += sums[row * value->stride];
}

cm_sink cm_pass_gradient_sink(cm_pass *pass, const cm_value *value)
{
    cm_slot *slot = &pass->slots[value->index];
    cm_sink sink = {.data = slot->partial_gradient, .addend.data = slot->gradient};
    if (--slot->users_left == 0) {
        sink.data = slot->final_gradient;
        if (value->is_rectified)
            sink.gate = slot->source;
        if (value->wants_sums) {
            sink.sums = cm_pass_fresh_sums(pass, value);
            sink.partner = slot->partner;
        }
    }
    slot->gradient = sink.data;
    return sink;
}

// Lend the sum's gradient to the addend where that saves a copy.
static void pass_gradient_to_addend(cm_pass *pass, const cm_layer *layer)
{
    const cm_value *addend = layer->addend;
    const float *gradient = cm_pass_gradient(pass, layer->output);
    cm_slot *slot = &pass->slots[addend->index];
    if (!slot->gradient && (slot->users_left > 1 || borrows_gradient(pass, addend))) {
        slot->gradient = gradient;
        slot->users_left--;
    } else {
        cm_pass_transfer(pass, addend, (cm_source){.data = gradient},
                         cm_pass_gradient_sink(pass, addend));
    }
}

void cm_pass_forward(cm_pass *pass, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (pass->graph->layers[i]->kind->forward)
            pass->graph->layers[i]->kind->forward(pass->graph->layers[i], pass);
}

void cm_pass_learn(cm_pass *pass)
{
    const cm_graph *graph = pass->graph;
    pass->loss = 0;
    cm_pass_forward(pass, 0, graph->layer_count);
    for (size_t i = 0; i < graph->value_count; i++) {
        pass->slots[i].gradient = NULL;
        pass->slots[i].users_left = graph->values[i]->uses;
    }
    for (size_t i = graph->layer_count; i-- > 0;) {
        const cm_layer *layer = graph->layers[i];
        if (layer->addend && layer->addend->producer)
            pass_gradient_to_addend(pass, layer);
        layer->kind->backward(layer, pass);
    }
}

void cm_pass_each_part(cm_pass *pass, cm_task *task, void *job)
{
    cm_parallel_for(pass->context, pass->parts, task, job);
}

typedef struct {
    size_t count, parts;
    cm_task *task;
    void *job;
} indexed_job;

static void run_indices(void *argument, size_t part, size_t worker)
{
    const indexed_job *each = argument;
    const cm_range share = cm_share(each->count, part, each->parts);
    for (size_t i = share.begin; i < share.end; i++)
        each->task(each->job, i, worker);
}

void cm_pass_each(cm_pass *pass, size_t count, cm_task *task, void *job)
{
    cm_pass_each_part(pass, run_indices, &(indexed_job){count, pass->parts, task, job});
}

static void move_rows(const cm_pass *pass, size_t stride, cm_source source, const cm_sink *sink,
                      size_t part, cm_range rows)
{
    const cm_sink own = cm_sink_for_part(cm_sink_from(*sink, rows.begin * stride), part, stride);
    cm_dispatch(pass->isa, cm_transfer)(&source, &own, rows.end - rows.begin, stride);
}

void cm_pass_write(const cm_pass *pass, const cm_value *shape, const cm_sink *sink, size_t part,
                   cm_range rows, const float *from)
{
    move_rows(pass, shape->stride, (cm_source){.data = from}, sink, part, rows);
}

typedef struct {
    const cm_pass *pass;
    const cm_value *shape;
    cm_source source;
    cm_sink sink;
} transfer_job;

static void transfer_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const transfer_job *job = argument;
    const cm_value *shape = job->shape;
    const cm_range rows =
        cm_share(job->pass->frames * shape->height * shape->width, part, job->pass->parts);
    move_rows(job->pass, shape->stride, cm_source_from(job->source, rows.begin * shape->stride),
              &job->sink, part, rows);
}

void cm_pass_transfer(cm_pass *pass, const cm_value *shape, cm_source source, cm_sink sink)
{
    cm_pass_each_part(pass, transfer_part, &(transfer_job){pass, shape, source, sink});
}

typedef struct {
    const cm_pass *pass;
    const float *first;
    size_t parts, stride, count;
    float *total;
} sum_job;

static void add_share(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const sum_job *job = argument;
    const cm_range share = cm_padded_share(job->count, part, job->pass->parts);
    cm_dispatch(job->pass->isa, cm_add_parts)(job->first + share.begin, job->parts, job->stride,
                                              share.end - share.begin, job->total + share.begin);
}

void cm_pass_add_parts(cm_pass *pass, const float *first, size_t parts, size_t stride, size_t count,
                       float *total)
{
    cm_pass_each_part(pass, add_share, &(sum_job){pass, first, parts, stride, count, total});
}
