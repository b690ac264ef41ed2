// Training a comparison's models, saving them and scoring their predictions.
#include "experiment/comparison.h"
#include "slam/slam.h"

enum {
    EXAMPLE_FRAMES = 8
};

static cogmap_status train(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_listed_model *listed = state;
    cogmap_dataset *const *parts = listed->splits->parts;
    const bool reads_poses = cm_reads_poses(listed->model); // which validation frames lack
    if (!listed->trainer)
        CM_TRY(cogmap_trainer_create(listed->model, parts[reads_poses ? CM_ESTIMATED : CM_TRAINING],
                                     reads_poses ? NULL : parts[CM_VALIDATION], listed->config,
                                     &listed->trainer, error));
    CM_TRY(cogmap_trainer_step(listed->trainer, error));
    cm_progress *progress = &experiment->progress;
    cogmap_trainer_progress(listed->trainer, &progress->frames, &progress->total_frames,
                            &progress->loss);
    progress->frames = cogmap_trainer_done(listed->trainer)
                           ? progress->total_frames
                           : CM_MIN(progress->frames, progress->total_frames - 1);
    return COGMAP_OK;
}

static cogmap_status save(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_listed_model *listed = state;
    cogmap_result *history;
    CM_TRY(cogmap_trainer_history(listed->trainer, &history, error));
    int64_t frames;
    cogmap_trainer_progress(listed->trainer, &frames, NULL, NULL);
    cm_result_real(history, "epochs",
                   (double)frames / (double)listed->splits->parts[CM_TRAINING]->count);
    if (cm_reads_poses(listed->model))
        cm_result_text(history, "poses_from",
                       listed->splits->slam->chain.sensors.has_unit ? "its frames and odometry"
                                                                    : "its frames alone");
    CM_TRY(cm_result_finish(history, COGMAP_OK, &history, error));
    cm_experiment_take(experiment, history, "models.%s.training", listed->name);
    if (listed->output)
        CM_TRY(cogmap_model_save(listed->model, listed->output, error));
    CM_REPLACE(listed->trainer, NULL);
    return COGMAP_OK;
}

static cogmap_status evaluate(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_listed_model *listed = state;
    cogmap_result *network, *scores;
    CM_TRY(cogmap_model_describe(listed->model, &network, error));
    cm_experiment_take(experiment, network, "models.%s.network", listed->name);
    if (!listed->model->network.prediction)
        return COGMAP_OK;
    CM_TRY(cogmap_model_evaluate(listed->model, listed->splits->parts[CM_TEST], EXAMPLE_FRAMES,
                                 &scores, error));
    double loss = NAN, copying = NAN;
    cogmap_result_number(scores, "loss", &loss, NULL);
    cogmap_result_number(scores, "copy_loss", &copying, NULL);
    if (copying > 0) // an auto-encoder's target is the frame that it sees
        cm_result_real(scores, "loss_ratio", loss / copying);
    CM_TRY(cm_result_finish(scores, COGMAP_OK, &scores, error));
    cm_experiment_take(experiment, scores, "models.%s.prediction", listed->name);
    return COGMAP_OK;
}

void cm_comparison_plan_training(cogmap_experiment *experiment, cm_listed_model *listed)
{
    if (!listed->is_loaded) {
        listed->output = cm_experiment_output(
            experiment, cm_experiment_format(experiment, "%s.safetensors", listed->name));
        cm_experiment_add_stage(experiment, train, listed, "Training %s", listed->name);
        cm_experiment_add_stage(experiment, save, listed, "Saving %s", listed->name);
    }
    cm_experiment_add_stage(experiment, evaluate, listed, "Predicting with %s", listed->name);
}
