#include "model/trainer.h"

#include <inttypes.h>

#include "nn/parameters.h"

CM_DEFINE_HANDLE(trainer);

static int64_t batch_frames(const cogmap_trainer *trainer)
{
    return trainer->params.batch * trainer->params.sequence_length;
}

// So far. It follows the gradients, so that ranks sum it with them.
static float *batch_loss(const cogmap_trainer *trainer)
{
    return trainer->optimizer.gradients + trainer->optimizer.graph->weight_count;
}

cm_train_params cm_train_single_frames(int64_t batch, double learning_rate, double weight_decay)
{
    cm_train_params params;
    cm_options_defaults(&cm_train_options, &params);
    params.batch = params.micro_batch = batch;
    params.sequence_length = 1;
    params.learning_rate = learning_rate;
    params.weight_decay = weight_decay;
    return params;
}

cogmap_status cm_trainer_start(cogmap_trainer *trainer, cogmap_context *context,
                               const cm_graph *graph, float *weights, size_t frames,
                               cogmap_error *error)
{
    const cm_train_params *params = &trainer->params;
    cm_arena *arena = &trainer->object.arena;
    trainer->total_updates = (int64_t)cm_divide_up(frames, (size_t)batch_frames(trainer));
    trainer->ranks = 1;
    trainer->recent_loss = NAN;
    trainer->optimizer = (cm_optimizer){
        graph,
        context,
        params->optimizer,
        params->momentum,
        params->weight_decay,
        .weights = weights ? weights : CM_NEW(arena, float, graph->weight_count),
    };
    CM_TRY(cm_optimizer_start(&trainer->optimizer, arena, error));
    if (!weights)
        cm_graph_initialize(graph, trainer->seed, trainer->optimizer.weights);
    trainer->pass = (cm_pass){
        .graph = graph,
        .context = context,
        .isa = context->isa,
        .capacity = (size_t)(CM_MIN(params->batch, params->micro_batch) * params->sequence_length),
        .window = (size_t)params->sequence_length,
        .weights = trainer->optimizer.weights,
        .gradients = trainer->optimizer.gradients,
    };
    return cm_pass_plan(&trainer->pass, arena, error);
}

cogmap_status cogmap_trainer_share(cogmap_trainer *trainer, size_t rank, size_t ranks,
                                   cogmap_error *error)
{
    CM_REQUIRE(trainer, error);
    if (rank >= ranks)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "rank %zu is not one of %zu ranks", rank,
                       ranks);
    if (ranks > (size_t)trainer->params.batch)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%zu ranks cannot share a batch of %" PRId64 "; raise %s.batch", ranks,
                       trainer->params.batch, trainer->kind->options->group);
    if (trainer->micro_batches_done && ranks != trainer->ranks) { // start the batch again
        cm_optimizer_discard(&trainer->optimizer);
        *batch_loss(trainer) = 0;
        trainer->micro_batches_done = 0;
    }
    trainer->rank = rank;
    trainer->ranks = ranks;
    return COGMAP_OK;
}

// This rank's sequences, numbered from the start of the run.
static cm_range own_sequences(const cogmap_trainer *trainer)
{
    const size_t batch = (size_t)trainer->params.batch,
                 before = (size_t)trainer->optimizer.updates * batch;
    const cm_range share = cm_share(batch, trainer->rank, trainer->ranks);
    return (cm_range){before + share.begin, before + share.end};
}

static size_t micro_batch_count(const cogmap_trainer *trainer)
{
    const cm_range own = own_sequences(trainer);
    return cm_divide_up(own.end - own.begin, (size_t)trainer->params.micro_batch);
}

static bool has_whole_batch(const cogmap_trainer *trainer)
{
    return (size_t)trainer->micro_batches_done >= micro_batch_count(trainer);
}

static void learn_micro_batch(cogmap_trainer *trainer)
{
    const cm_range own = own_sequences(trainer);
    const cm_range share = cm_share(own.end - own.begin, (size_t)trainer->micro_batches_done++,
                                    micro_batch_count(trainer));
    cm_pass *pass = &trainer->pass;
    pass->frames = (share.end - share.begin) * pass->window;
    pass->loss_weight = (float)(share.end - share.begin) / (float)trainer->params.batch;
    trainer->kind->learn(trainer, (cm_range){own.begin + share.begin, own.begin + share.end});
    *batch_loss(trainer) += (float)pass->loss;
}

static bool update_weights(cogmap_trainer *trainer)
{
    const cm_train_params *params = &trainer->params;
    const double rate = params->schedule == CM_CONSTANT_RATE
                            ? params->learning_rate
                            : cm_one_cycle(params->learning_rate, params->warm_up,
                                           trainer->optimizer.updates, trainer->total_updates);
    return trainer->kind->update ? trainer->kind->update(trainer, rate)
                                 : cm_optimizer_step(&trainer->optimizer, rate);
}

// Whether the last update ended one of `points` equal stretches of the run.
static bool ends_stretch(const cogmap_trainer *trainer, int64_t points)
{
    const int64_t updates = trainer->optimizer.updates;
    return updates * points / trainer->total_updates !=
           (updates - 1) * points / trainer->total_updates;
}

static void add_point(cm_curve *curve, double frames, double loss)
{
    if (curve->count == CM_CURVE_POINTS)
        return;
    curve->frames[curve->count] = frames;
    curve->loss[curve->count++] = loss;
}

static cogmap_status record_loss(cogmap_trainer *trainer, double loss, cogmap_error *error)
{
    const int64_t updates = trainer->optimizer.updates;
    const double frames = (double)(updates * batch_frames(trainer));
    trainer->recent_loss = updates == 1 ? loss
                                        : trainer->recent_loss + (loss - trainer->recent_loss) /
                                                                     (double)CM_MIN(updates, 10);
    trainer->loss_sum += loss;
    if (ends_stretch(trainer, CM_CURVE_POINTS)) {
        const cm_curve *curve = &trainer->curve;
        const double since = frames - (curve->count ? curve->frames[curve->count - 1] : 0);
        add_point(&trainer->curve, frames,
                  trainer->loss_sum * (double)batch_frames(trainer) / since);
        trainer->loss_sum = 0;
    }
    if (trainer->validates && ends_stretch(trainer, CM_VALIDATION_POINTS)) {
        CM_TRY(trainer->kind->validate(trainer, &loss, error));
        add_point(&trainer->validation_curve, frames, loss);
    }
    return COGMAP_OK;
}

static cogmap_status check_unfinished(const cogmap_trainer *trainer, cogmap_error *error)
{
    CM_REQUIRE(trainer, error);
    return cogmap_trainer_done(trainer)
               ? CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                         "training has finished; make a new trainer to go on")
               : COGMAP_OK;
}

cogmap_status cogmap_trainer_compute(cogmap_trainer *trainer, float **gradients, size_t *count,
                                     cogmap_error *error)
{
    CM_TRY(check_unfinished(trainer, error));
    CM_REQUIRE(gradients, error);
    CM_REQUIRE(count, error);
    while (!has_whole_batch(trainer))
        learn_micro_batch(trainer);
    *gradients = trainer->optimizer.gradients;
    *count = trainer->optimizer.graph->weight_count + 1;
    return COGMAP_OK;
}

cogmap_status cogmap_trainer_apply(cogmap_trainer *trainer, cogmap_error *error)
{
    CM_TRY(check_unfinished(trainer, error));
    if (!has_whole_batch(trainer))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "there are no gradients to apply; call cogmap_trainer_compute first");
    const double loss = *batch_loss(trainer);
    *batch_loss(trainer) = 0;
    trainer->micro_batches_done = 0;
    if (isfinite(loss) && update_weights(trainer))
        return record_loss(trainer, loss, error);
    cm_optimizer_discard(&trainer->optimizer);
    return CM_FAIL(
        error, COGMAP_ERROR_NUMERIC,
        "training diverged: the loss or its gradient is NaN or infinite at update %" PRId64
        "; lower %s.learning_rate from %g",
        trainer->optimizer.updates + 1, trainer->kind->options->group,
        trainer->params.learning_rate);
}

cogmap_status cogmap_trainer_step(cogmap_trainer *trainer, cogmap_error *error)
{
    CM_TRY(check_unfinished(trainer, error));
    if (trainer->ranks > 1)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a shared trainer goes by cogmap_trainer_compute and cogmap_trainer_apply");
    if (!has_whole_batch(trainer))
        learn_micro_batch(trainer);
    return has_whole_batch(trainer) ? cogmap_trainer_apply(trainer, error) : COGMAP_OK;
}

cogmap_status cogmap_trainer_run(cogmap_trainer *trainer, cogmap_error *error)
{
    CM_REQUIRE(trainer, error);
    while (!cogmap_trainer_done(trainer)) {
        CM_TRY(cm_check_cancelled(trainer->pass.context, error));
        CM_TRY(cogmap_trainer_step(trainer, error));
    }
    return COGMAP_OK;
}

int32_t cogmap_trainer_done(const cogmap_trainer *trainer)
{
    return !trainer || trainer->optimizer.updates >= trainer->total_updates;
}

void cogmap_trainer_progress(const cogmap_trainer *trainer, int64_t *frames, int64_t *total_frames,
                             double *loss)
{
    if (frames)
        *frames = trainer ? trainer->optimizer.updates * batch_frames(trainer) +
                                trainer->micro_batches_done * batch_frames(trainer) /
                                    (int64_t)micro_batch_count(trainer)
                          : 0;
    if (total_frames)
        *total_frames = trainer ? trainer->total_updates * batch_frames(trainer) : 0;
    if (loss)
        *loss = trainer ? trainer->recent_loss : NAN;
}

cogmap_status cogmap_trainer_history(const cogmap_trainer *trainer, cogmap_result **history,
                                     cogmap_error *error)
{
    CM_REQUIRE(trainer, error);
    CM_REQUIRE(history, error);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    const cm_curve *curve = &trainer->curve, *validation = &trainer->validation_curve;
    cm_result_copy(result, "frames", curve->frames, COGMAP_FLOAT64, CM_SHAPE((size_t)curve->count));
    cm_result_copy(result, "loss", curve->loss, COGMAP_FLOAT64, CM_SHAPE((size_t)curve->count));
    cm_result_copy(result, "validation_frames", validation->frames, COGMAP_FLOAT64,
                   CM_SHAPE((size_t)validation->count));
    cm_result_copy(result, "validation_loss", validation->loss, COGMAP_FLOAT64,
                   CM_SHAPE((size_t)validation->count));
    cm_config_record(trainer->kind->options, trainer->options, result);
    return cm_result_finish(result, COGMAP_OK, history, error);
}
