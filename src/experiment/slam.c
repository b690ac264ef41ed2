// Poses for the training frames, found without the true ones, and then scored against those.
#include "slam/slam.h"

#include "experiment/comparison.h"

static cogmap_status report(cogmap_experiment *experiment, const cm_splits *splits,
                            cogmap_error *error)
{
    const cogmap_dataset *training = splits->parts[CM_TRAINING];
    cogmap_result *result;
    CM_TRY(training->poses ? cm_slam_score(splits->slam, training, &result, error)
                           : cogmap_slam_result(splits->slam, &result, error));
    const char *name = cm_experiment_format(experiment, "slam.%s", splits->name);
    const char *label =
        splits->slam->chain.sensors.has_unit ? "From frames and odometry" : "From frames alone";
    cm_result_text(experiment->result, cm_experiment_format(experiment, "%s.label", name), label);
    double mean_error;
    if (cogmap_result_number(result, "error", &mean_error, NULL) == COGMAP_OK)
        cm_text_printf(&experiment->summary, "%s, the training track has a mean error of %.2f.\n\n",
                       label, mean_error);
    cm_experiment_take(experiment, result, "%s", name);
    return COGMAP_OK;
}

static cogmap_status estimate(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_splits *splits = state;
    if (!splits->slam)
        CM_TRY(cogmap_slam_create(experiment->context, splits->parts[CM_TRAINING], splits->config,
                                  &splits->slam, error));
    CM_TRY(cogmap_slam_step(splits->slam, error));
    if (cogmap_slam_done(splits->slam)) {
        CM_REPLACE(splits->parts[CM_ESTIMATED], NULL);
        CM_TRY(cogmap_slam_dataset(splits->slam, &splits->parts[CM_ESTIMATED], error));
        CM_TRY(report(experiment, splits, error));
    }
    cogmap_slam_progress(splits->slam, &experiment->progress.frames,
                         &experiment->progress.total_frames);
    return COGMAP_OK;
}

bool cm_needs_slam(const cogmap_experiment *experiment, const cm_splits *splits)
{
    const cm_comparison *comparison = experiment->state;
    for (size_t i = 0; i < comparison->model_count; i++) {
        const cm_listed_model *each = &comparison->models[i];
        if (each->splits == splits && !each->is_loaded && cm_reads_poses(each->model))
            return true;
    }
    return experiment->params.slam && splits == &comparison->splits;
}

cogmap_status cm_comparison_plan_slam(cogmap_experiment *experiment, cm_splits *splits,
                                      cogmap_error *error)
{
    if (!cm_needs_slam(experiment, splits))
        return COGMAP_OK;
    cm_slam_params params;
    cm_config_read(splits->config, NULL, &cm_slam_options, &params);
    if (params.anchors)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "slam.anchors would give away the poses that the experiment scores against");
    cm_experiment_add_stage(experiment, estimate, splits, "Closing loops");
    return COGMAP_OK;
}
