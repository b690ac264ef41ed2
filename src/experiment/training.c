// Training a survey's models, saving them and scoring their predictions.
#include "experiment/survey.h"

enum {
    EXAMPLE_FRAMES = 8
};

static cogmap_status train(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_candidate *candidate = state;
    cogmap_dataset *const *parts = candidate->source->parts;
    if (!candidate->trainer)
        CM_TRY(cogmap_trainer_create(candidate->model, parts[CM_TRAINING], parts[CM_VALIDATION],
                                     candidate->config, &candidate->trainer, error));
    CM_TRY(cogmap_trainer_step(candidate->trainer, error));
    cm_progress *progress = &experiment->progress;
    cogmap_trainer_progress(candidate->trainer, &progress->frames, &progress->total_frames,
                            &progress->loss);
    progress->frames = cogmap_trainer_done(candidate->trainer)
                           ? progress->total_frames
                           : CM_MIN(progress->frames, progress->total_frames - 1);
    return COGMAP_OK;
}

static cogmap_status save(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_candidate *candidate = state;
    cogmap_result *history;
    CM_TRY(cogmap_trainer_history(candidate->trainer, &history, error));
    int64_t frames;
    cogmap_trainer_progress(candidate->trainer, &frames, NULL, NULL);
    cm_result_real(history, "epochs",
                   (double)frames / (double)candidate->source->parts[CM_TRAINING]->count);
    CM_TRY(cm_result_finish(history, COGMAP_OK, &history, error));
    cm_experiment_take(experiment, history, "models.%s.training", candidate->name);
    if (candidate->output)
        CM_TRY(cogmap_model_save(candidate->model, candidate->output, error));
    CM_REPLACE(candidate->trainer, NULL);
    return COGMAP_OK;
}

static cogmap_status evaluate(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_candidate *candidate = state;
    cogmap_result *network, *scores;
    CM_TRY(cogmap_model_describe(candidate->model, &network, error));
    cm_experiment_take(experiment, network, "models.%s.network", candidate->name);
    CM_TRY(cogmap_model_evaluate(candidate->model, candidate->source->parts[CM_TEST],
                                 EXAMPLE_FRAMES, &scores, error));
    const double loss = cm_entry_value(cm_result_find(scores, "loss"), 0);
    const double copying = cm_entry_value(cm_result_find(scores, "copy_loss"), 0);
    if (copying > 0) // an auto-encoder's target is the frame that it sees
        cm_result_real(scores, "loss_ratio", loss / copying);
    CM_TRY(cm_result_finish(scores, COGMAP_OK, &scores, error));
    cm_experiment_take(experiment, scores, "models.%s.prediction", candidate->name);
    return COGMAP_OK;
}

void cm_survey_plan_training(cogmap_experiment *experiment, cm_candidate *candidate)
{
    if (!candidate->is_loaded) {
        candidate->output = cm_experiment_output(
            experiment, cm_experiment_format(experiment, "%s.safetensors", candidate->name));
        cm_experiment_add_stage(experiment, train, candidate, "Training %s", candidate->name);
        cm_experiment_add_stage(experiment, save, candidate, "Saving %s", candidate->name);
    }
    cm_experiment_add_stage(experiment, evaluate, candidate, "Predicting with %s", candidate->name);
}
