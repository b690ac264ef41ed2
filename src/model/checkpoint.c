// A checkpoint is a model's file with the trainer's state under "trainer".
#include "model/trainer.h"
#include "model/weights_file.h"

static uint64_t mix_sample(uint64_t hash, const void *bytes, size_t size, cm_random *random)
{
    for (size_t i = 0; i < 4096; i++)
        hash = hash * 1099511628211U + ((const uint8_t *)bytes)[cm_random_below(random, size)];
    return hash;
}

// Tells one data set from another by its episodes and a sample of its bytes.
static int64_t fingerprint(const cogmap_model *model, const cogmap_dataset *dataset)
{
    cm_random random = cm_random_seeded(dataset->count, "fingerprint", dataset->episode_count);
    uint64_t hash = cm_random_bits(&random);
    hash =
        mix_sample(hash, dataset->frames, dataset->count * cm_dataset_frame_size(dataset), &random);
    if (model->network.family->uses_motion && dataset->odometry && dataset->compass) {
        hash = mix_sample(hash, dataset->odometry, dataset->count * sizeof(double[3]), &random);
        hash = mix_sample(hash, dataset->compass, dataset->count * sizeof(double), &random);
    }
    return (int64_t)(hash >> 12);
}

static void put_curve(cm_section section, const cm_curve *curve)
{
    cm_put_integer(section, "count", curve->count);
    cm_put_tensor(section, "frames", curve->frames, COGMAP_FLOAT64, CM_SHAPE((size_t)curve->count));
    cm_put_tensor(section, "loss", curve->loss, COGMAP_FLOAT64, CM_SHAPE((size_t)curve->count));
}

static cogmap_status get_curve(cm_section section, cm_curve *curve, cogmap_error *error)
{
    CM_TRY(cm_get_integer(section, "count", 0, CM_CURVE_POINTS, &curve->count, error));
    CM_TRY(cm_copy_tensor(section, "frames", curve->frames, COGMAP_FLOAT64,
                          CM_SHAPE((size_t)curve->count), error));
    return cm_copy_tensor(section, "loss", curve->loss, COGMAP_FLOAT64,
                          CM_SHAPE((size_t)curve->count), error);
}

static void put_trainer(cm_section section, const cogmap_trainer *trainer)
{
    const cm_optimizer *optimizer = &trainer->optimizer;
    cm_put_options(section, &cm_train_options, &trainer->params);
    cm_put_integer(section, "seed", (int64_t)trainer->seed);
    cm_put_integer(section, "data_fingerprint", fingerprint(trainer->model, trainer->training));
    cm_put_integer(section, "updates", optimizer->updates);
    cm_put_real(section, "recent_loss", optimizer->updates ? trainer->recent_loss : 0);
    cm_put_real(section, "loss_sum", trainer->loss_sum);
    put_curve(cm_within(section, "curve"), &trainer->curve);
    put_curve(cm_within(section, "validation_curve"), &trainer->validation_curve);
    cm_put_weights(cm_within(section, "first_moment"), optimizer->graph, optimizer->first_moment);
    if (optimizer->kind == CM_ADAMW)
        cm_put_weights(cm_within(section, "second_moment"), optimizer->graph,
                       optimizer->second_moment);
}

cogmap_status cogmap_trainer_save(cogmap_trainer *trainer, const char *path, cogmap_error *error)
{
    CM_REQUIRE(trainer, error);
    CM_REQUIRE(path, error);
    cm_section file;
    CM_TRY(cm_container_create("model", &file, error));
    pthread_mutex_lock(&trainer->model->weights_lock);
    cm_put_model(file, trainer->model);
    pthread_mutex_unlock(&trainer->model->weights_lock);
    put_trainer(cm_within(file, "trainer"), trainer);
    return cm_container_save(file, NULL, path, error);
}

// An unfinished batch is not kept: its sequences are drawn again, and give the same gradients.
static cogmap_status get_progress(cm_section section, cogmap_trainer *trainer, cogmap_error *error)
{
    cm_optimizer *optimizer = &trainer->optimizer;
    CM_TRY(
        cm_get_integer(section, "updates", 0, trainer->total_updates, &optimizer->updates, error));
    if (optimizer->updates)
        CM_TRY(cm_get_real(section, "recent_loss", &trainer->recent_loss, error));
    CM_TRY(cm_get_real(section, "loss_sum", &trainer->loss_sum, error));
    CM_TRY(get_curve(cm_within(section, "curve"), &trainer->curve, error));
    CM_TRY(get_curve(cm_within(section, "validation_curve"), &trainer->validation_curve, error));
    CM_TRY(cm_get_weights(cm_within(section, "first_moment"), optimizer->graph,
                          optimizer->first_moment, error));
    if (optimizer->kind == CM_ADAMW)
        CM_TRY(cm_get_weights(cm_within(section, "second_moment"), optimizer->graph,
                              optimizer->second_moment, error));
    return COGMAP_OK;
}

static cogmap_status get_trainer(cm_section section, cogmap_model *model, cogmap_dataset *training,
                                 cogmap_dataset *validation, cogmap_trainer **trainer,
                                 cogmap_error *error)
{
    if (!cm_find_text(section, "updates"))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: this is a model, not a checkpoint; train it further with a new trainer",
                       cm_container_name(section));
    cm_train_params params;
    int64_t seed, data;
    CM_TRY(cm_get_options(section, &cm_train_options, &params, error));
    CM_TRY(cm_get_integer(section, "seed", 0, INT64_MAX, &seed, error));
    CM_TRY(cm_get_integer(section, "data_fingerprint", 0, INT64_MAX, &data, error));
    if (data != fingerprint(model, training))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "%s: the checkpoint was made on other training data",
                       cm_container_name(section));
    cogmap_trainer *self;
    CM_TRY(cm_trainer_open(model, training, validation, &params, (uint64_t)seed, &self, error));
    const cogmap_status status = get_progress(section, self, error);
    return CM_DELIVER(status, self, trainer);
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
    cogmap_model *model = NULL;
    cogmap_status status = cm_get_model(context, file, &model, error);
    if (status == COGMAP_OK)
        status =
            get_trainer(cm_within(file, "trainer"), model, training, validation, trainer, error);
    cm_release(model);
    cm_release(file.container);
    return status;
}
