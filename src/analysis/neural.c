// The paper's neural decoder, trained afresh for each fold.
#include <string.h>

#include "analysis/decoding.h"
#include "analysis/list.h"
#include "analysis/split.h"
#include "model/position_decoder.h"

typedef struct {
    const cm_study *study;
    const cm_given_grids *grids; // NULL for the plain latents
    cm_split split;
    cm_targets targets;
    size_t *frames;
} neural_job;

static cm_latent_grids gather_inputs(const neural_job *job, const cm_walk *walk, size_t count,
                                     cm_arena *arena)
{
    const cm_given_grids *grids = job->grids;
    cm_latent_grids inputs = {.frames = count,
                              .height = grids ? grids->height : 1,
                              .width = grids ? grids->width : 1,
                              .channels = walk->units};
    const size_t size = inputs.height * inputs.width * inputs.channels;
    const float *given = !grids ? NULL : walk == job->study->walk ? grids->scored : grids->training;
    bool is_as_given = given && count == walk->given_frames;
    for (size_t i = 0; is_as_given && i < count; i++)
        is_as_given = (size_t)walk->rows[i] == i;
    if (is_as_given) {
        inputs.values = given;
        return inputs;
    }
    float *values = CM_NEW(arena, float, cm_times(count, size));
    for (size_t i = 0; values && i < count; i++) {
        const size_t frame = job->frames[i];
        memcpy(values + i * size,
               given ? given + (size_t)walk->rows[frame] * size : cm_walk_latent(walk, frame),
               size * sizeof *values);
    }
    inputs.values = values;
    return inputs;
}

static cogmap_status decode_fold(const neural_job *job, size_t fold)
{
    CM_SCRATCH(arena);
    const cm_study *study = job->study;
    const size_t outputs = job->targets.outputs, row_size = outputs * sizeof(double);
    size_t count = cm_fitting_frames(study, &job->split, fold, job->frames);
    const cm_latent_grids fitting = gather_inputs(job, cm_fitting_walk(study), count, arena);
    double *targets = CM_NEW(arena, double, count *outputs);
    for (size_t i = 0; targets && i < count; i++)
        memcpy(targets + i * outputs, job->targets.fitting + job->frames[i] * outputs, row_size);

    count = cm_scored_frames(study, &job->split, fold, job->frames);
    const cm_latent_grids scored = gather_inputs(job, study->walk, count, arena);
    double *predicted = CM_NEW(arena, double, count *outputs);
    CM_TRY(cm_arena_check(arena, study->error));
    CM_TRY(cm_decode_positions(study->context, study->config, &fitting, targets, outputs, &scored,
                               predicted, study->error));
    for (size_t i = 0; i < count; i++)
        memcpy(job->targets.predicted + job->frames[i] * outputs, predicted + i * outputs,
               row_size);
    return COGMAP_OK;
}

static cogmap_status neural_decoding(const cm_study *study)
{
    const size_t most_frames = CM_MAX(study->walk->frames, cm_fitting_walk(study)->frames);
    neural_job job = {.study = study,
                      .grids = study->argument,
                      .frames = CM_NEW(study->scratch, size_t, most_frames)};
    double *decoded = cm_output_decoded(study);
    CM_TRY(cm_split_frames(study, &job.split));
    CM_TRY(cm_targets_create(study, &job.targets));
    for (size_t fold = 0; fold < job.split.folds; fold++)
        CM_TRY(decode_fold(&job, fold));
    cm_targets_decode(study, &job.targets, decoded);
    return cm_score_positions(study, decoded);
}

static bool is_wanted(const cogmap_analyzer *analyzer)
{
    return analyzer->params.neural;
}

const cm_analysis cm_neural_analysis = {"neural", neural_decoding, CM_OF_GRIDS, is_wanted,
                                        .unwanted = "analysis.neural is false"};

static cogmap_status check_grids(const char *name, const cm_walk *walk, const float *values,
                                 size_t count, const cm_given_grids *grids, cogmap_error *error)
{
    const size_t size = cm_times(cm_times(grids->height, grids->width), walk->units);
    if (size == 0 || count != cm_times(walk->given_frames, size))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "%s has %zu numbers; it needs %zu frames of %zu x %zu x %zu, with no side 0",
                       name, count, walk->given_frames, grids->height, grids->width, walk->units);
    for (size_t frame = 0; frame < walk->frames; frame++) {
        const size_t row = (size_t)walk->rows[frame];
        for (size_t i = 0; i < size; i++)
            if (!isfinite(values[row * size + i]))
                return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                               "frame %zu of %s holds %g; latents must be finite", row, name,
                               values[row * size + i]);
    }
    return COGMAP_OK;
}

cogmap_status cogmap_analyzer_grid_decoding(const cogmap_analyzer *analyzer, const float *grids,
                                            size_t count, const float *training_grids,
                                            size_t training_count, size_t height, size_t width,
                                            cogmap_result **result, cogmap_error *error)
{
    CM_REQUIRE(analyzer, error);
    CM_REQUIRE(grids, error);
    CM_REQUIRE(result, error);
    const cm_given_grids given = {grids, training_grids, height, width};
    CM_TRY(check_grids("grids", &analyzer->walk, grids, count, &given, error));
    if (analyzer->training.frames) {
        CM_REQUIRE(training_grids, error);
        CM_TRY(check_grids("training_grids", &analyzer->training, training_grids, training_count,
                           &given, error));
    } else if (training_grids) {
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "there are training_grids but no training walk; call "
                       "cogmap_analyzer_set_training first");
    }
    return cm_analyze(analyzer, neural_decoding, &given, result, error);
}
