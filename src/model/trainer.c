#include "model/trainer.h"

#include <inttypes.h>

#include "model/evaluate.h"

CM_DEFINE_HANDLE(trainer);

static void destroy(void *object)
{
    cogmap_trainer *trainer = object;
    cm_release(trainer->model);
    cm_release(trainer->training);
    cm_release(trainer->validation);
}

static int64_t batch_frames(const cogmap_trainer *trainer)
{
    return trainer->params.batch * trainer->params.sequence_length;
}

static cogmap_status count_updates(cogmap_trainer *trainer, cogmap_error *error)
{
    const cm_train_params *params = &trainer->params;
    if (!params->epochs && !params->frames)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "train.epochs and train.frames are both 0, so training would never end");
    const size_t by_epochs =
        params->epochs ? cm_times((size_t)params->epochs, trainer->training->count) : SIZE_MAX;
    const size_t by_frames = params->frames ? (size_t)params->frames : SIZE_MAX;
    trainer->total_updates =
        (int64_t)cm_divide_up(CM_MIN(by_epochs, by_frames), (size_t)batch_frames(trainer));
    return COGMAP_OK;
}

static cogmap_status open_training(cogmap_trainer *trainer, cogmap_error *error)
{
    cogmap_model *model = trainer->model;
    const cm_model_state state = cm_model_state_of(model);
    const double scale = state.trained_frames ? state.calibration.scale : model->params.scale;
    CM_TRY(cm_sampler_open(&trainer->sampler, model, trainer->training,
                           (size_t)trainer->params.sequence_length, scale, &trainer->object.arena,
                           error));
    trainer->calibration =
        (cm_calibration){cm_colours_of(trainer->training), trainer->sampler.track.scale};
    return COGMAP_OK;
}

static cogmap_status open_validation(cogmap_trainer *trainer, cogmap_error *error)
{
    const cm_network *network = &trainer->model->network;
    if (network->family->compares_frames)
        return cm_sampler_open(&trainer->validation_sampler, trainer->model, trainer->validation,
                               trainer->sampler.length, trainer->calibration.scale,
                               &trainer->object.arena, error);
    if (!cm_frames_with_lead(trainer->validation, network->lead))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "no episode has a second frame to predict");
    return COGMAP_OK;
}

static cogmap_status prepare(cogmap_trainer *trainer, cogmap_error *error)
{
    cogmap_model *model = trainer->model;
    const cm_train_params *params = &trainer->params;
    const size_t length = (size_t)params->sequence_length;
    cm_arena *arena = &trainer->object.arena;
    if (length < model->network.family->shortest_sequence)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "train.sequence_length is %zu; this model.preset needs at least %zu", length,
                       model->network.family->shortest_sequence);
    CM_TRY(count_updates(trainer, error));
    CM_TRY(open_training(trainer, error));
    if (trainer->validation)
        CM_TRY(cm_error_at(error, open_validation(trainer, error), "the validation data"));
    trainer->optimizer =
        (cm_optimizer){&model->network.graph, model->context,       params->optimizer,
                       params->momentum,      params->weight_decay, .weights = model->weights};
    CM_TRY(cm_optimizer_start(&trainer->optimizer, arena, error));
    trainer->pass = (cm_pass){
        .graph = &model->network.graph,
        .context = model->context,
        .isa = model->context->isa,
        .capacity = (size_t)CM_MIN(params->batch, params->micro_batch) * length,
        .window = length,
        .weights = model->weights,
        .gradients = trainer->optimizer.gradients,
    };
    return cm_pass_plan(&trainer->pass, arena, error);
}

cogmap_status cm_trainer_open(cogmap_model *model, cogmap_dataset *training,
                              cogmap_dataset *validation, const cm_train_params *params,
                              uint64_t seed, cogmap_trainer **trainer, cogmap_error *error)
{
    cogmap_trainer *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->model = cm_retain(model);
    self->training = cm_retain(training);
    self->validation = cm_retain(validation);
    self->params = *params;
    self->seed = seed;
    self->ranks = 1;
    self->recent_loss = NAN;
    const cogmap_status status = prepare(self, error);
    return CM_DELIVER(status, self, trainer);
}

static cm_train_params fit_params(const cogmap_config *config, cogmap_model *model, size_t frames)
{
    cm_train_params params;
    cm_config_read(config, cm_preset_settings(model->params.preset), &cm_train_options, &params);
    const bool has_epochs = cogmap_config_get(config, "train.epochs"),
               has_frames = cogmap_config_get(config, "train.frames");
    if (has_epochs && !has_frames && params.epochs)
        params.frames = 0;
    if (has_frames && !has_epochs && params.frames)
        params.epochs = 0;
    if (!cogmap_config_get(config, "train.sequence_length"))
        params.sequence_length = cm_model_state_of(model).window;
    if (!cogmap_config_get(config, "train.batch"))
        params.batch = CM_CLAMP((int64_t)frames / (4 * params.sequence_length), 1, params.batch);
    return params;
}

cogmap_status cogmap_trainer_create(cogmap_model *model, cogmap_dataset *training,
                                    cogmap_dataset *validation, const cogmap_config *config,
                                    cogmap_trainer **trainer, cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(training, error);
    CM_REQUIRE(trainer, error);
    const cm_train_params params = fit_params(config, model, training->count);
    return cm_trainer_open(model, training, validation, &params, cm_config_seed(config), trainer,
                           error);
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
                       "%zu ranks cannot share a batch of %" PRId64 "; raise train.batch", ranks,
                       trainer->params.batch);
    if (trainer->micro_batches_done && ranks != trainer->ranks) { // start the batch again
        cm_optimizer_discard(&trainer->optimizer);
        *cm_trainer_batch_loss(trainer) = 0;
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

// Adds to the gradients, and returns the loss; both times `weight`.
static double learn(cogmap_trainer *trainer, const cm_sampler *sampler, cm_range sequences,
                    float weight)
{
    cogmap_model *model = trainer->model;
    cm_pass *pass = &trainer->pass;
    pass->loss_weight = weight;
    pass->loss = 0;
    pthread_mutex_lock(&model->training_lock);
    if (model->state.trained_frames) // only a model's first data set calibrates it
        trainer->calibration = model->state.calibration;
    cm_sampler_load(sampler, &trainer->calibration, trainer->seed, sequences, pass);
    cm_pass_learn(pass);
    pthread_mutex_unlock(&model->training_lock);
    return pass->loss;
}

static void learn_micro_batch(cogmap_trainer *trainer)
{
    const cm_range own = own_sequences(trainer);
    const cm_range share = cm_share(own.end - own.begin, (size_t)trainer->micro_batches_done++,
                                    micro_batch_count(trainer));
    *cm_trainer_batch_loss(trainer) += (float)learn(
        trainer, &trainer->sampler, (cm_range){own.begin + share.begin, own.begin + share.end},
        (float)(share.end - share.begin) / (float)trainer->params.batch);
}

static bool update_model(cogmap_trainer *trainer)
{
    cogmap_model *model = trainer->model;
    const cm_train_params *params = &trainer->params;
    const double rate = params->schedule == CM_CONSTANT_RATE
                            ? params->learning_rate
                            : cm_one_cycle(params->learning_rate, params->warm_up,
                                           trainer->optimizer.updates, trainer->total_updates);
    pthread_mutex_lock(&model->training_lock);
    pthread_mutex_lock(&model->weights_lock);
    const bool updated = cm_optimizer_step(&trainer->optimizer, rate);
    if (updated) {
        model->state = (cm_model_state){trainer->calibration, params->sequence_length,
                                        model->state.trained_frames + batch_frames(trainer)};
        cm_release(model->packed);
        model->packed = NULL;
    }
    pthread_mutex_unlock(&model->weights_lock);
    pthread_mutex_unlock(&model->training_lock);
    return updated;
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

// The training loss itself, on the same sequences each time. Call it between batches.
static double validate_sequences(cogmap_trainer *trainer, size_t frames)
{
    const size_t sequences = trainer->pass.capacity / trainer->pass.window;
    const size_t runs = cm_divide_up(frames, trainer->pass.capacity);
    double loss = 0;
    for (size_t i = 0; i < runs; i++)
        loss += learn(trainer, &trainer->validation_sampler,
                      (cm_range){i * sequences, (i + 1) * sequences}, 1 / (float)runs);
    cm_optimizer_discard(&trainer->optimizer);
    return loss;
}

// On a sample that costs a few percent of the training, and never holds up Ctrl-C for long.
static cogmap_status validate(cogmap_trainer *trainer, double *loss, cogmap_error *error)
{
    const size_t frames =
        (size_t)CM_CLAMP(trainer->total_updates * batch_frames(trainer) / 200, 1, 512);
    if (!trainer->model->network.family->compares_frames)
        return cm_sample_loss(trainer->model, trainer->validation, frames, loss, error);
    *loss = validate_sequences(trainer, 4 * frames);
    return COGMAP_OK;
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
    if (trainer->validation && ends_stretch(trainer, CM_VALIDATION_POINTS)) {
        CM_TRY(validate(trainer, &loss, error));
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
    const double loss = *cm_trainer_batch_loss(trainer);
    *cm_trainer_batch_loss(trainer) = 0;
    trainer->micro_batches_done = 0;
    if (isfinite(loss) && update_model(trainer))
        return record_loss(trainer, loss, error);
    cm_optimizer_discard(&trainer->optimizer);
    return CM_FAIL(
        error, COGMAP_ERROR_NUMERIC,
        "training diverged: the loss or its gradient is NaN or infinite at update %" PRId64
        "; lower train.learning_rate from %g",
        trainer->optimizer.updates + 1, trainer->params.learning_rate);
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
        CM_TRY(cm_check_cancelled(trainer->model->context, error));
        CM_TRY(cogmap_trainer_step(trainer, error));
    }
    return COGMAP_OK;
}

cogmap_model *cogmap_trainer_model(const cogmap_trainer *trainer)
{
    return trainer ? trainer->model : NULL;
}

int32_t cogmap_trainer_done(const cogmap_trainer *trainer)
{
    return !trainer || trainer->optimizer.updates >= trainer->total_updates;
}

void cogmap_trainer_progress(const cogmap_trainer *trainer, int64_t *frames, int64_t *total_frames,
                             double *loss)
{
    if (!trainer)
        return;
    if (frames)
        *frames = trainer->optimizer.updates * batch_frames(trainer) +
                  trainer->micro_batches_done * batch_frames(trainer) /
                      (int64_t)micro_batch_count(trainer);
    if (total_frames)
        *total_frames = trainer->total_updates * batch_frames(trainer);
    if (loss)
        *loss = trainer->recent_loss;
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
    cm_config_record(&cm_train_options, &trainer->params, result);
    return cm_result_finish(result, COGMAP_OK, history, error);
}
