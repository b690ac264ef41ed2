// A checkpoint is a file of weights, with the trainer's state under "trainer".
#include "core/random.h"
#include "data/dataset.h"
#include "model/trainer.h"
#include "model/weights_file.h"

static uint64_t mix_sample(uint64_t hash, const void *bytes, size_t size, cm_random *random)
{
    for (size_t i = 0; i < 4096; i++)
        hash = hash * 1099511628211U + ((const uint8_t *)bytes)[cm_random_below(random, size)];
    return hash;
}

int64_t cm_fingerprint(const cogmap_dataset *dataset, bool with_motion)
{
    cm_random random = cm_random_seeded(dataset->count, "fingerprint", dataset->episode_count);
    uint64_t hash = cm_random_bits(&random);
    hash =
        mix_sample(hash, dataset->frames, dataset->count * cm_dataset_frame_size(dataset), &random);
    if (with_motion && dataset->odometry && dataset->compass) {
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
    cm_put_options(section, trainer->kind->options, trainer->options);
    cm_put_integer(section, "seed", (int64_t)trainer->seed);
    cm_put_integer(section, "data_fingerprint", trainer->fingerprint);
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
    CM_TRY(trainer->kind->start_checkpoint(trainer, &file, error));
    put_trainer(cm_within(file, "trainer"), trainer);
    return cm_container_save(file, NULL, path, error);
}

cogmap_status cm_trainer_read_options(cogmap_trainer *trainer, cm_section file, void *options,
                                      cogmap_error *error)
{
    const cm_section section = cm_within(file, "trainer");
    if (!cm_find_text(section, "updates"))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: this is a model, not a checkpoint; train it further with a new trainer",
                       cm_container_name(section));
    int64_t seed;
    CM_TRY(cm_get_integer(section, "seed", 0, INT64_MAX, &seed, error));
    trainer->seed = (uint64_t)seed;
    return cm_get_options(section, trainer->kind->options, options, error);
}

// An unfinished batch is not kept: its sequences are drawn again, and give the same gradients.
cogmap_status cm_trainer_resume(cogmap_trainer *trainer, cm_section file, cogmap_error *error)
{
    const cm_section section = cm_within(file, "trainer");
    cm_optimizer *optimizer = &trainer->optimizer;
    int64_t fingerprint;
    CM_TRY(cm_get_integer(section, "data_fingerprint", 0, INT64_MAX, &fingerprint, error));
    if (fingerprint != trainer->fingerprint)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "%s: the checkpoint was made on other training data",
                       cm_container_name(section));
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
