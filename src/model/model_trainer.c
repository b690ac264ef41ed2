#include "model/model_trainer.h"

#include <zlib.h>

#include "data/overlap.h"
#include "model/evaluate.h"

static void destroy(void *object)
{
    cm_model_trainer *self = object;
    cm_release(self->model);
    cm_release(self->training);
    cm_release(self->validation);
}

static void learn_from(cm_model_trainer *self, const cm_sampler *sampler, cm_range sequences)
{
    cogmap_model *model = self->model;
    cm_lock(&model->training_lock);
    if (model->state.trained_frames) // only a model's first data set calibrates it
        self->calibration = model->state.calibration;
    cm_sampler_load(sampler, &self->calibration, self->trainer.seed, sequences,
                    &self->trainer.pass);
    cm_pass_learn(&self->trainer.pass);
    cm_unlock(&model->training_lock);
}

static void learn(cogmap_trainer *trainer, cm_range sequences)
{
    cm_model_trainer *self = (cm_model_trainer *)trainer;
    learn_from(self, &self->sampler, sequences);
}

static bool update(cogmap_trainer *trainer, double rate)
{
    const cm_model_trainer *self = (cm_model_trainer *)trainer;
    const int64_t length = trainer->params.sequence_length;
    cogmap_model *model = self->model;
    cm_lock(&model->training_lock);
    cm_lock(&model->weights_lock);
    const bool updated = cm_optimizer_step(&trainer->optimizer, rate);
    if (updated) {
        model->state =
            (cm_model_state){self->calibration, length,
                             model->state.trained_frames + trainer->params.batch * length};
        cm_release(model->packed);
        model->packed = NULL;
    }
    cm_unlock(&model->weights_lock);
    cm_unlock(&model->training_lock);
    return updated;
}

// The training loss itself, on the same sequences each time.
static double validate_sequences(cm_model_trainer *self, size_t frames)
{
    cm_pass *pass = &self->trainer.pass;
    const size_t sequences = pass->capacity / pass->window;
    const size_t runs = cm_divide_up(frames, pass->capacity);
    pass->frames = pass->capacity;
    pass->loss_weight = 1 / (float)runs;
    double loss = 0;
    for (size_t i = 0; i < runs; i++) {
        learn_from(self, &self->validation_sampler, (cm_range){i * sequences, (i + 1) * sequences});
        loss += pass->loss;
    }
    cm_optimizer_discard(&self->trainer.optimizer);
    return loss;
}

// On a sample that costs a few percent of the training, and never holds up Ctrl-C for long.
static cogmap_status validate(cogmap_trainer *trainer, double *loss, cogmap_error *error)
{
    cm_model_trainer *self = (cm_model_trainer *)trainer;
    int64_t total;
    cogmap_trainer_progress(trainer, NULL, &total, NULL);
    const size_t frames = (size_t)CM_CLAMP(total / 200, 1, 512);
    if (!self->model->network.family->compares_frames)
        return cm_sample_loss(self->model, self->validation, frames, loss, error);
    *loss = validate_sequences(self, 4 * frames);
    return COGMAP_OK;
}

static cogmap_status start_checkpoint(cogmap_trainer *trainer, cm_section *file,
                                      cogmap_error *error)
{
    return cm_start_model_file(cogmap_trainer_model(trainer), file, error);
}

static const cm_trainer_kind kind = {&cm_train_options, learn, update, validate, start_checkpoint};

static cogmap_status open_samplers(cm_model_trainer *self, cogmap_error *error)
{
    cogmap_model *model = self->model;
    cm_arena *arena = &self->trainer.object.arena;
    const size_t length = (size_t)self->trainer.params.sequence_length;
    const cm_model_state state = cm_model_state_of(model);
    const double scale = state.trained_frames && cm_uses_motion(&model->network)
                             ? state.calibration.scale
                             : model->params.scale;
    CM_TRY(cm_sampler_open(&self->sampler, model, self->training, length, scale, arena, error));
    self->calibration = (cm_calibration){cm_colours_of(self->training), self->sampler.path.scale};
    if (!self->validation)
        return COGMAP_OK;
    cogmap_status status = COGMAP_OK;
    if (model->network.family->compares_frames)
        status = cm_sampler_open(&self->validation_sampler, model, self->validation, length,
                                 self->calibration.scale, arena, error);
    else if (!cm_frames_with_lead(self->validation, model->network.lead))
        status = CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "no episode has a second frame to predict");
    return cm_error_at(error, status, "the validation data");
}

static cogmap_status start(cm_model_trainer *self, cogmap_error *error)
{
    cogmap_model *model = self->model;
    const cm_train_params *params = &self->trainer.params;
    const size_t length = (size_t)params->sequence_length;
    if (length < model->network.family->shortest_sequence)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "train.sequence_length is %zu; this model.preset needs at least %zu", length,
                       model->network.family->shortest_sequence);
    if ((size_t)CM_MIN(params->batch, params->micro_batch) < model->network.family->smallest_batch)
        return CM_FAIL(
            error, COGMAP_ERROR_OPTION,
            "%s tells sequences apart, so train.batch and train.micro_batch must be at least %zu",
            model->network.family->name, model->network.family->smallest_batch);
    if (!params->epochs && !params->frames)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "train.epochs and train.frames are both 0, so training would never end");
    CM_TRY(open_samplers(self, error));
    self->trainer.fingerprint = cm_fingerprint(self->training, cm_uses_motion(&model->network));
    if (self->sampler.path.poses && !cm_uses_motion(&model->network)) // they are the data set's
        self->trainer.fingerprint ^= (int64_t)crc32_z(0, (const Bytef *)self->sampler.path.poses,
                                                      self->training->count * sizeof(cm_pose));
    const size_t by_epochs =
        params->epochs ? cm_times((size_t)params->epochs, self->training->count) : SIZE_MAX;
    const size_t by_frames = params->frames ? (size_t)params->frames : SIZE_MAX;
    return cm_trainer_start(&self->trainer, model->context, &model->network.graph, model->weights,
                            CM_MIN(by_epochs, by_frames), error);
}

static cm_model_trainer *create(cogmap_dataset *training, cogmap_dataset *validation)
{
    cm_model_trainer *self = cm_object_create(sizeof *self, destroy);
    if (self) {
        self->trainer.kind = &kind;
        self->trainer.options = &self->trainer.params;
        self->trainer.validates = validation != NULL;
        self->training = cm_retain(training);
        self->validation = cm_retain(validation);
    }
    return self;
}

static cm_train_params fit_params(const cogmap_config *config, cogmap_model *model, size_t frames)
{
    cm_train_params params;
    cm_config_read(config, cm_preset_of(&model->params)->settings, &cm_train_options, &params);
    const bool has_epochs = cogmap_config_get(config, "train.epochs"),
               has_frames = cogmap_config_get(config, "train.frames");
    if (has_epochs && !has_frames && params.epochs)
        params.frames = 0;
    if (has_frames && !has_epochs && params.frames)
        params.epochs = 0;
    if (!cogmap_config_get(config, "train.sequence_length"))
        params.sequence_length = cm_model_state_of(model).window;
    if (!cogmap_config_get(config, "train.batch"))
        params.batch =
            CM_CLAMP((int64_t)frames / (4 * params.sequence_length),
                     CM_MAX((int64_t)model->network.family->smallest_batch, 1), params.batch);
    return params;
}

cogmap_status cm_model_trainer_create(cogmap_model *model, cogmap_dataset *training,
                                      cogmap_dataset *validation, const cm_train_params *params,
                                      uint64_t seed, cogmap_trainer **trainer, cogmap_error *error)
{
    cm_model_trainer *self = create(training, validation);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->model = cm_retain(model);
    self->trainer.params = *params;
    self->trainer.seed = seed;
    const cogmap_status status = start(self, error);
    return CM_DELIVER(status, &self->trainer, trainer);
}

cogmap_status cogmap_trainer_create(cogmap_model *model, cogmap_dataset *training,
                                    cogmap_dataset *validation, const cogmap_config *config,
                                    cogmap_trainer **trainer, cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(training, error);
    CM_REQUIRE(trainer, error);
    size_t shared = 0;
    if (validation)
        CM_TRY(cm_count_shared_frames(model->context, training, validation, &shared, error));
    if (shared)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "%zu of the %zu validation frames are also training frames; validate on "
                       "another recording",
                       shared, validation->count);
    const cm_train_params params = fit_params(config, model, training->count);
    return cm_model_trainer_create(model, training, validation, &params, cm_config_seed(config),
                                   trainer, error);
}

cogmap_status cogmap_trainer_load(cogmap_context *context, const char *path,
                                  cogmap_dataset *training, cogmap_dataset *validation,
                                  cogmap_trainer **trainer, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(training, error);
    CM_REQUIRE(trainer, error);
    cm_section file;
    CM_TRY(cm_container_open(NULL, path, "model", &file, error));
    CM_OWNED cm_container *opened = file.container;
    CM_OWNED cm_model_trainer *self = create(training, validation);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    CM_TRY(cm_get_model(context, file, &self->model, error));
    CM_TRY(cm_trainer_read_options(&self->trainer, file, &self->trainer.params, error));
    CM_TRY(start(self, error));
    CM_TRY(cm_trainer_resume(&self->trainer, file, error));
    *trainer = cm_retain(self);
    return COGMAP_OK;
}

cogmap_model *cogmap_trainer_model(const cogmap_trainer *trainer)
{
    return trainer && trainer->kind == &kind ? ((const cm_model_trainer *)trainer)->model : NULL;
}
