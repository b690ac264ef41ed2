// The C interface as .Call routines, as `./run generate` writes it from the headers. Do not edit.
// clang-format off
#include "shim.h"

static void retain_cogmap_analyzer(void *object) { cogmap_analyzer_retain(object); }
static void release_cogmap_analyzer(void *object) { cogmap_analyzer_release(object); }
const handle_kind cogmap_analyzer_kind = {"cogmap_analyzer", retain_cogmap_analyzer, release_cogmap_analyzer, false};

static void retain_cogmap_config(void *object) { cogmap_config_retain(object); }
static void release_cogmap_config(void *object) { cogmap_config_release(object); }
const handle_kind cogmap_config_kind = {"cogmap_config", retain_cogmap_config, release_cogmap_config, true};

static void retain_cogmap_context(void *object) { cogmap_context_retain(object); }
static void release_cogmap_context(void *object) { cogmap_context_release(object); }
const handle_kind cogmap_context_kind = {"cogmap_context", retain_cogmap_context, release_cogmap_context, false};

static void retain_cogmap_dataset(void *object) { cogmap_dataset_retain(object); }
static void release_cogmap_dataset(void *object) { cogmap_dataset_release(object); }
const handle_kind cogmap_dataset_kind = {"cogmap_dataset", retain_cogmap_dataset, release_cogmap_dataset, false};

static void retain_cogmap_ddc(void *object) { cogmap_ddc_retain(object); }
static void release_cogmap_ddc(void *object) { cogmap_ddc_release(object); }
const handle_kind cogmap_ddc_kind = {"cogmap_ddc", retain_cogmap_ddc, release_cogmap_ddc, false};

static void retain_cogmap_filter(void *object) { cogmap_filter_retain(object); }
static void release_cogmap_filter(void *object) { cogmap_filter_release(object); }
const handle_kind cogmap_filter_kind = {"cogmap_filter", retain_cogmap_filter, release_cogmap_filter, true};

static void retain_cogmap_environment(void *object) { cogmap_environment_retain(object); }
static void release_cogmap_environment(void *object) { cogmap_environment_release(object); }
const handle_kind cogmap_environment_kind = {"cogmap_environment", retain_cogmap_environment, release_cogmap_environment, false};

static void retain_cogmap_agent(void *object) { cogmap_agent_retain(object); }
static void release_cogmap_agent(void *object) { cogmap_agent_release(object); }
const handle_kind cogmap_agent_kind = {"cogmap_agent", retain_cogmap_agent, release_cogmap_agent, true};

static void retain_cogmap_experiment(void *object) { cogmap_experiment_retain(object); }
static void release_cogmap_experiment(void *object) { cogmap_experiment_release(object); }
const handle_kind cogmap_experiment_kind = {"cogmap_experiment", retain_cogmap_experiment, release_cogmap_experiment, false};

static void retain_cogmap_importer(void *object) { cogmap_importer_retain(object); }
static void release_cogmap_importer(void *object) { cogmap_importer_release(object); }
const handle_kind cogmap_importer_kind = {"cogmap_importer", retain_cogmap_importer, release_cogmap_importer, false};

static void retain_cogmap_localizer(void *object) { cogmap_localizer_retain(object); }
static void release_cogmap_localizer(void *object) { cogmap_localizer_release(object); }
const handle_kind cogmap_localizer_kind = {"cogmap_localizer", retain_cogmap_localizer, release_cogmap_localizer, true};

static void retain_cogmap_map(void *object) { cogmap_map_retain(object); }
static void release_cogmap_map(void *object) { cogmap_map_release(object); }
const handle_kind cogmap_map_kind = {"cogmap_map", retain_cogmap_map, release_cogmap_map, false};

static void retain_cogmap_surveyor(void *object) { cogmap_surveyor_retain(object); }
static void release_cogmap_surveyor(void *object) { cogmap_surveyor_release(object); }
const handle_kind cogmap_surveyor_kind = {"cogmap_surveyor", retain_cogmap_surveyor, release_cogmap_surveyor, false};

static void retain_cogmap_model(void *object) { cogmap_model_retain(object); }
static void release_cogmap_model(void *object) { cogmap_model_release(object); }
const handle_kind cogmap_model_kind = {"cogmap_model", retain_cogmap_model, release_cogmap_model, false};

static void retain_cogmap_result(void *object) { cogmap_result_retain(object); }
static void release_cogmap_result(void *object) { cogmap_result_release(object); }
const handle_kind cogmap_result_kind = {"cogmap_result", retain_cogmap_result, release_cogmap_result, true};

static void retain_cogmap_slam(void *object) { cogmap_slam_retain(object); }
static void release_cogmap_slam(void *object) { cogmap_slam_release(object); }
const handle_kind cogmap_slam_kind = {"cogmap_slam", retain_cogmap_slam, release_cogmap_slam, false};

static void retain_cogmap_stream(void *object) { cogmap_stream_retain(object); }
static void release_cogmap_stream(void *object) { cogmap_stream_release(object); }
const handle_kind cogmap_stream_kind = {"cogmap_stream", retain_cogmap_stream, release_cogmap_stream, true};

static void retain_cogmap_system(void *object) { cogmap_system_retain(object); }
static void release_cogmap_system(void *object) { cogmap_system_release(object); }
const handle_kind cogmap_system_kind = {"cogmap_system", retain_cogmap_system, release_cogmap_system, false};

static void retain_cogmap_trainer(void *object) { cogmap_trainer_retain(object); }
static void release_cogmap_trainer(void *object) { cogmap_trainer_release(object); }
const handle_kind cogmap_trainer_kind = {"cogmap_trainer", retain_cogmap_trainer, release_cogmap_trainer, false};

static SEXP call_cogmap_analyzer_create(SEXP r_context, SEXP r_config, SEXP r_latents, SEXP r_frames, SEXP r_units, SEXP r_poses, SEXP r_pose_rows, SEXP r_pose_columns, SEXP r_episodes, SEXP r_episode_count, SEXP r_times, SEXP r_time_count)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const float *c_latents = to_array(r_latents, "latents", COGMAP_FLOAT32);
    const size_t c_frames = to_size(r_frames, "frames");
    const size_t c_units = to_size(r_units, "units");
    const double *c_poses = to_array(r_poses, "poses", COGMAP_FLOAT64);
    const size_t c_pose_rows = to_size(r_pose_rows, "pose_rows");
    const size_t c_pose_columns = to_size(r_pose_columns, "pose_columns");
    const int64_t *c_episodes = to_array(r_episodes, "episodes", COGMAP_INT64);
    const size_t c_episode_count = to_size(r_episode_count, "episode_count");
    const int64_t *c_times = to_array(r_times, "times", COGMAP_INT64);
    const size_t c_time_count = to_size(r_time_count, "time_count");
    cogmap_analyzer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_create(c_context, c_config, c_latents, c_frames, c_units, c_poses, c_pose_rows, c_pose_columns, c_episodes, c_episode_count, c_times, c_time_count, &made, &call.error));
    return from_object(made, &cogmap_analyzer_kind, call.context);
}

static SEXP call_cogmap_analyzer_from_spikes(SEXP r_context, SEXP r_config, SEXP r_spike_times, SEXP r_spike_units, SEXP r_spike_count, SEXP r_unit_ids, SEXP r_unit_count, SEXP r_poses, SEXP r_pose_rows, SEXP r_pose_columns, SEXP r_times, SEXP r_time_count, SEXP r_epochs, SEXP r_epoch_count)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const double *c_spike_times = to_array(r_spike_times, "spike_times", COGMAP_FLOAT64);
    const int64_t *c_spike_units = to_array(r_spike_units, "spike_units", COGMAP_INT64);
    const size_t c_spike_count = to_size(r_spike_count, "spike_count");
    const int64_t *c_unit_ids = to_array(r_unit_ids, "unit_ids", COGMAP_INT64);
    const size_t c_unit_count = to_size(r_unit_count, "unit_count");
    const double *c_poses = to_array(r_poses, "poses", COGMAP_FLOAT64);
    const size_t c_pose_rows = to_size(r_pose_rows, "pose_rows");
    const size_t c_pose_columns = to_size(r_pose_columns, "pose_columns");
    const int64_t *c_times = to_array(r_times, "times", COGMAP_INT64);
    const size_t c_time_count = to_size(r_time_count, "time_count");
    const double *c_epochs = to_array(r_epochs, "epochs", COGMAP_FLOAT64);
    const size_t c_epoch_count = to_size(r_epoch_count, "epoch_count");
    cogmap_analyzer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_from_spikes(c_context, c_config, c_spike_times, c_spike_units, c_spike_count, c_unit_ids, c_unit_count, c_poses, c_pose_rows, c_pose_columns, c_times, c_time_count, c_epochs, c_epoch_count, &made, &call.error));
    return from_object(made, &cogmap_analyzer_kind, call.context);
}

static SEXP call_cogmap_file_read_spikes(SEXP r_config, SEXP r_path, SEXP r_units_path, SEXP r_epochs_path)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_path = to_text(r_path, "path");
    const char *c_units_path = to_text(r_units_path, "units_path");
    const char *c_epochs_path = to_text(r_epochs_path, "epochs_path");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_file_read_spikes(c_config, c_path, c_units_path, c_epochs_path, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_set_training(SEXP r_analyzer, SEXP r_latents, SEXP r_frames, SEXP r_units, SEXP r_poses, SEXP r_pose_rows, SEXP r_pose_columns, SEXP r_episodes, SEXP r_episode_count)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    const float *c_latents = to_array(r_latents, "latents", COGMAP_FLOAT32);
    const size_t c_frames = to_size(r_frames, "frames");
    const size_t c_units = to_size(r_units, "units");
    const double *c_poses = to_array(r_poses, "poses", COGMAP_FLOAT64);
    const size_t c_pose_rows = to_size(r_pose_rows, "pose_rows");
    const size_t c_pose_columns = to_size(r_pose_columns, "pose_columns");
    const int64_t *c_episodes = to_array(r_episodes, "episodes", COGMAP_INT64);
    const size_t c_episode_count = to_size(r_episode_count, "episode_count");
    begin_call(&call);
    end_call(&call, cogmap_analyzer_set_training(c_analyzer, c_latents, c_frames, c_units, c_poses, c_pose_rows, c_pose_columns, c_episodes, c_episode_count, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_analyzer_run(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_run(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_measure(SEXP r_analyzer, SEXP r_name)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    const char *c_name = to_text(r_name, "name");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_measure(c_analyzer, c_name, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_rate_maps(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_rate_maps(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_score_positions(SEXP r_analyzer, SEXP r_decoded, SEXP r_count)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    const double *c_decoded = to_array(r_decoded, "decoded", COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_score_positions(c_analyzer, c_decoded, c_count, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_linear_decoding(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_linear_decoding(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_nearest_decoding(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_nearest_decoding(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_neural_decoding(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_neural_decoding(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_grid_decoding(SEXP r_analyzer, SEXP r_grids, SEXP r_count, SEXP r_training_grids, SEXP r_training_count, SEXP r_height, SEXP r_width)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    const float *c_grids = to_array(r_grids, "grids", COGMAP_FLOAT32);
    const size_t c_count = to_size(r_count, "count");
    const float *c_training_grids = to_array(r_training_grids, "training_grids", COGMAP_FLOAT32);
    const size_t c_training_count = to_size(r_training_count, "training_count");
    const size_t c_height = to_size(r_height, "height");
    const size_t c_width = to_size(r_width, "width");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_grid_decoding(c_analyzer, c_grids, c_count, c_training_grids, c_training_count, c_height, c_width, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_distances(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_distances(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_place_fields(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_place_fields(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_place_units(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_place_units(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_heading_tuning(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_heading_tuning(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_vector_navigation(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_vector_navigation(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_aliasing(SEXP r_analyzer)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_aliasing(c_analyzer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_analyzer_stability(SEXP r_analyzer, SEXP r_changed)
{
    library_call call = {0};
    cogmap_analyzer *c_analyzer = to_object(r_analyzer, "analyzer", &cogmap_analyzer_kind, &call);
    cogmap_analyzer *c_changed = to_object(r_changed, "changed", &cogmap_analyzer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_analyzer_stability(c_analyzer, c_changed, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_control_pixels(SEXP r_context, SEXP r_dataset, SEXP r_side)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const size_t c_side = to_size(r_side, "side");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_control_pixels(c_context, c_dataset, c_side, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_control_patches(SEXP r_context, SEXP r_dataset, SEXP r_side, SEXP r_patch)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const size_t c_side = to_size(r_side, "side");
    const size_t c_patch = to_size(r_patch, "patch");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_control_patches(c_context, c_dataset, c_side, c_patch, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_control_stack(SEXP r_latents, SEXP r_frames, SEXP r_units, SEXP r_episodes, SEXP r_episode_count, SEXP r_depth)
{
    library_call call = {0};
    const float *c_latents = to_array(r_latents, "latents", COGMAP_FLOAT32);
    const size_t c_frames = to_size(r_frames, "frames");
    const size_t c_units = to_size(r_units, "units");
    const int64_t *c_episodes = to_array(r_episodes, "episodes", COGMAP_INT64);
    const size_t c_episode_count = to_size(r_episode_count, "episode_count");
    const size_t c_depth = to_size(r_depth, "depth");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_control_stack(c_latents, c_frames, c_units, c_episodes, c_episode_count, c_depth, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_control_shuffle(SEXP r_config, SEXP r_latents, SEXP r_frames, SEXP r_units)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const float *c_latents = to_array(r_latents, "latents", COGMAP_FLOAT32);
    const size_t c_frames = to_size(r_frames, "frames");
    const size_t c_units = to_size(r_units, "units");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_control_shuffle(c_config, c_latents, c_frames, c_units, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_version(void)
{
    return from_text(cogmap_version());
}

static SEXP call_cogmap_abi_version(void)
{
    return Rf_ScalarReal(cogmap_abi_version());
}

static SEXP call_cogmap_config_create(void)
{
    library_call call = {0};
    cogmap_config *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_config_create(&made, &call.error));
    return from_object(made, &cogmap_config_kind, call.context);
}

static SEXP call_cogmap_config_copy(SEXP r_config)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_config *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_config_copy(c_config, &made, &call.error));
    return from_object(made, &cogmap_config_kind, call.context);
}

static SEXP call_cogmap_config_set(SEXP r_config, SEXP r_key, SEXP r_value)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_key = to_text(r_key, "key");
    const char *c_value = to_text(r_value, "value");
    begin_call(&call);
    end_call(&call, cogmap_config_set(c_config, c_key, c_value, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_config_set_keyword(SEXP r_config, SEXP r_groups, SEXP r_keyword, SEXP r_value)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_groups = to_text(r_groups, "groups");
    const char *c_keyword = to_text(r_keyword, "keyword");
    const char *c_value = to_text(r_value, "value");
    begin_call(&call);
    end_call(&call, cogmap_config_set_keyword(c_config, c_groups, c_keyword, c_value, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_config_get(SEXP r_config, SEXP r_key)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_key = to_text(r_key, "key");
    return from_text(cogmap_config_get(c_config, c_key));
}

static SEXP call_cogmap_config_describe(SEXP r_config)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_config_describe(c_config, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_context_create(SEXP r_config)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_context *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_context_create(c_config, &made, &call.error));
    return from_object(made, &cogmap_context_kind, call.context);
}

static SEXP call_cogmap_context_threads(SEXP r_context)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    return Rf_ScalarReal(cogmap_context_threads(c_context));
}

static SEXP call_cogmap_context_instruction_set(SEXP r_context)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    return from_text(cogmap_context_instruction_set(c_context));
}

static SEXP call_cogmap_context_cancel(SEXP r_context)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_context_cancel(c_context);
    return R_NilValue;
}

static SEXP call_cogmap_context_resume(SEXP r_context)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_context_resume(c_context);
    return R_NilValue;
}

static SEXP call_cogmap_current_thread(void)
{
    return Rf_ScalarReal(cogmap_current_thread());
}

static SEXP call_cogmap_context_cancel_thread(SEXP r_context, SEXP r_thread)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const uint64_t c_thread = to_size(r_thread, "thread");
    cogmap_context_cancel_thread(c_context, c_thread);
    return R_NilValue;
}

static SEXP call_cogmap_dataset_create(SEXP r_context, SEXP r_config, SEXP r_pixels, SEXP r_frames, SEXP r_height, SEXP r_width, SEXP r_format, SEXP r_poses, SEXP r_odometry, SEXP r_compass, SEXP r_times, SEXP r_episode_starts, SEXP r_episodes)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const uint8_t *c_pixels = to_array(r_pixels, "pixels", COGMAP_UINT8);
    const size_t c_frames = to_size(r_frames, "frames");
    const size_t c_height = to_size(r_height, "height");
    const size_t c_width = to_size(r_width, "width");
    const cogmap_pixel_format c_format = to_integer(r_format, "format");
    const double *c_poses = to_array(r_poses, "poses", COGMAP_FLOAT64);
    const double *c_odometry = to_array(r_odometry, "odometry", COGMAP_FLOAT64);
    const double *c_compass = to_array(r_compass, "compass", COGMAP_FLOAT64);
    const int64_t *c_times = to_array(r_times, "times", COGMAP_INT64);
    const int64_t *c_episode_starts = to_array(r_episode_starts, "episode_starts", COGMAP_INT64);
    const size_t c_episodes = to_size(r_episodes, "episodes");
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_dataset_create(c_context, c_config, c_pixels, c_frames, c_height, c_width, c_format, c_poses, c_odometry, c_compass, c_times, c_episode_starts, c_episodes, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_dataset_load(SEXP r_context, SEXP r_path)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_dataset_load(c_context, c_path, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_dataset_concatenate(SEXP r_context, SEXP r_config, SEXP r_parts, SEXP r_count)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const cogmap_dataset *const *c_parts = to_objects(r_parts, "parts", &cogmap_dataset_kind, &call);
    const size_t c_count = to_size(r_count, "count");
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_dataset_concatenate(c_context, c_config, c_parts, c_count, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_dataset_save(SEXP r_dataset, SEXP r_path)
{
    library_call call = {0};
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_dataset_save(c_dataset, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_dataset_save_poses(SEXP r_dataset, SEXP r_path)
{
    library_call call = {0};
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_dataset_save_poses(c_dataset, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_dataset_count(SEXP r_dataset)
{
    library_call call = {0};
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    return Rf_ScalarReal(cogmap_dataset_count(c_dataset));
}

static SEXP call_cogmap_dataset_describe(SEXP r_dataset)
{
    library_call call = {0};
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_dataset_describe(c_dataset, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_dataset_arrays(SEXP r_dataset)
{
    library_call call = {0};
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_dataset_arrays(c_dataset, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_ddc_fit(SEXP r_context, SEXP r_config, SEXP r_sequences, SEXP r_steps, SEXP r_lengths, SEXP r_states, SEXP r_state_size, SEXP r_observations, SEXP r_observation_size, SEXP r_controls, SEXP r_control_size, SEXP r_functions, SEXP r_function_size)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const size_t c_sequences = to_size(r_sequences, "sequences");
    const size_t c_steps = to_size(r_steps, "steps");
    const int64_t *c_lengths = to_array(r_lengths, "lengths", COGMAP_INT64);
    const double *c_states = to_array(r_states, "states", COGMAP_FLOAT64);
    const size_t c_state_size = to_size(r_state_size, "state_size");
    const double *c_observations = to_array(r_observations, "observations", COGMAP_FLOAT64);
    const size_t c_observation_size = to_size(r_observation_size, "observation_size");
    const double *c_controls = to_array(r_controls, "controls", COGMAP_FLOAT64);
    const size_t c_control_size = to_size(r_control_size, "control_size");
    const double *c_functions = to_array(r_functions, "functions", COGMAP_FLOAT64);
    const size_t c_function_size = to_size(r_function_size, "function_size");
    cogmap_ddc *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_ddc_fit(c_context, c_config, c_sequences, c_steps, c_lengths, c_states, c_state_size, c_observations, c_observation_size, c_controls, c_control_size, c_functions, c_function_size, &made, &call.error));
    return from_object(made, &cogmap_ddc_kind, call.context);
}

static SEXP call_cogmap_ddc_fit_system(SEXP r_system, SEXP r_config)
{
    library_call call = {0};
    cogmap_system *c_system = to_object(r_system, "system", &cogmap_system_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_ddc *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_ddc_fit_system(c_system, c_config, &made, &call.error));
    return from_object(made, &cogmap_ddc_kind, call.context);
}

static SEXP call_cogmap_ddc_load(SEXP r_context, SEXP r_path)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_ddc *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_ddc_load(c_context, c_path, &made, &call.error));
    return from_object(made, &cogmap_ddc_kind, call.context);
}

static SEXP call_cogmap_ddc_load_bytes(SEXP r_context, SEXP r_bytes, SEXP r_size)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const void *c_bytes = to_array(r_bytes, "bytes", COGMAP_UINT8);
    const size_t c_size = to_size(r_size, "size");
    cogmap_ddc *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_ddc_load_bytes(c_context, c_bytes, c_size, &made, &call.error));
    return from_object(made, &cogmap_ddc_kind, call.context);
}

static SEXP call_cogmap_ddc_save(SEXP r_ddc, SEXP r_path)
{
    library_call call = {0};
    cogmap_ddc *c_ddc = to_object(r_ddc, "ddc", &cogmap_ddc_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_ddc_save(c_ddc, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_ddc_save_bytes(SEXP r_ddc)
{
    library_call call = {0};
    cogmap_ddc *c_ddc = to_object(r_ddc, "ddc", &cogmap_ddc_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_ddc_save_bytes(c_ddc, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_ddc_describe(SEXP r_ddc)
{
    library_call call = {0};
    cogmap_ddc *c_ddc = to_object(r_ddc, "ddc", &cogmap_ddc_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_ddc_describe(c_ddc, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_ddc_encode(SEXP r_ddc, SEXP r_steps, SEXP r_states, SEXP r_state_size, SEXP r_functions, SEXP r_function_size, SEXP r_codes, SEXP r_count)
{
    library_call call = {0};
    cogmap_ddc *c_ddc = to_object(r_ddc, "ddc", &cogmap_ddc_kind, &call);
    const size_t c_steps = to_size(r_steps, "steps");
    const double *c_states = to_array(r_states, "states", COGMAP_FLOAT64);
    const size_t c_state_size = to_size(r_state_size, "state_size");
    const double *c_functions = to_array(r_functions, "functions", COGMAP_FLOAT64);
    const size_t c_function_size = to_size(r_function_size, "function_size");
    const array c_codes = make_array(r_codes, COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_ddc_encode(c_ddc, c_steps, c_states, c_state_size, c_functions, c_function_size, c_codes.data, c_count, &call.error));
    return from_array(c_codes);
}

static SEXP call_cogmap_ddc_infer(SEXP r_ddc, SEXP r_sequences, SEXP r_steps, SEXP r_observations, SEXP r_observation_size, SEXP r_controls, SEXP r_control_size, SEXP r_with_covariance)
{
    library_call call = {0};
    cogmap_ddc *c_ddc = to_object(r_ddc, "ddc", &cogmap_ddc_kind, &call);
    const size_t c_sequences = to_size(r_sequences, "sequences");
    const size_t c_steps = to_size(r_steps, "steps");
    const double *c_observations = to_array(r_observations, "observations", COGMAP_FLOAT64);
    const size_t c_observation_size = to_size(r_observation_size, "observation_size");
    const double *c_controls = to_array(r_controls, "controls", COGMAP_FLOAT64);
    const size_t c_control_size = to_size(r_control_size, "control_size");
    const int32_t c_with_covariance = to_integer(r_with_covariance, "with_covariance");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_ddc_infer(c_ddc, c_sequences, c_steps, c_observations, c_observation_size, c_controls, c_control_size, c_with_covariance, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_system_adapt(SEXP r_system, SEXP r_config, SEXP r_sequences, SEXP r_steps, SEXP r_observations, SEXP r_observation_size, SEXP r_controls, SEXP r_control_size)
{
    library_call call = {0};
    cogmap_system *c_system = to_object(r_system, "system", &cogmap_system_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const size_t c_sequences = to_size(r_sequences, "sequences");
    const size_t c_steps = to_size(r_steps, "steps");
    const double *c_observations = to_array(r_observations, "observations", COGMAP_FLOAT64);
    const size_t c_observation_size = to_size(r_observation_size, "observation_size");
    const double *c_controls = to_array(r_controls, "controls", COGMAP_FLOAT64);
    const size_t c_control_size = to_size(r_control_size, "control_size");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_adapt(c_system, c_config, c_sequences, c_steps, c_observations, c_observation_size, c_controls, c_control_size, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_max_entropy(SEXP r_features, SEXP r_points, SEXP r_size, SEXP r_base, SEXP r_moments, SEXP r_ridge, SEXP r_probabilities)
{
    library_call call = {0};
    const double *c_features = to_array(r_features, "features", COGMAP_FLOAT64);
    const size_t c_points = to_size(r_points, "points");
    const size_t c_size = to_size(r_size, "size");
    const double *c_base = to_array(r_base, "base", COGMAP_FLOAT64);
    const double *c_moments = to_array(r_moments, "moments", COGMAP_FLOAT64);
    const double c_ridge = to_number(r_ridge, "ridge");
    const array c_probabilities = make_array(r_probabilities, COGMAP_FLOAT64);
    begin_call(&call);
    end_call(&call, cogmap_max_entropy(c_features, c_points, c_size, c_base, c_moments, c_ridge, c_probabilities.data, &call.error));
    return from_array(c_probabilities);
}

static SEXP call_cogmap_filter_create(SEXP r_ddc)
{
    library_call call = {0};
    cogmap_ddc *c_ddc = to_object(r_ddc, "ddc", &cogmap_ddc_kind, &call);
    cogmap_filter *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_filter_create(c_ddc, &made, &call.error));
    return from_object(made, &cogmap_filter_kind, call.context);
}

static SEXP call_cogmap_filter_reset(SEXP r_filter)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    cogmap_filter_reset(c_filter);
    return R_NilValue;
}

static SEXP call_cogmap_filter_step(SEXP r_filter, SEXP r_observation, SEXP r_count)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const double *c_observation = to_array(r_observation, "observation", COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_filter_step(c_filter, c_observation, c_count, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_filter_step_controlled(SEXP r_filter, SEXP r_observation, SEXP r_count, SEXP r_control, SEXP r_control_count)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const double *c_observation = to_array(r_observation, "observation", COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    const double *c_control = to_array(r_control, "control", COGMAP_FLOAT64);
    const size_t c_control_count = to_size(r_control_count, "control_count");
    begin_call(&call);
    end_call(&call, cogmap_filter_step_controlled(c_filter, c_observation, c_count, c_control, c_control_count, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_filter_steps(SEXP r_filter)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    return Rf_ScalarReal(cogmap_filter_steps(c_filter));
}

static SEXP call_cogmap_filter_surprise(SEXP r_filter)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    return Rf_ScalarReal(cogmap_filter_surprise(c_filter));
}

static SEXP call_cogmap_filter_out_of_range(SEXP r_filter)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    return Rf_ScalarReal(cogmap_filter_out_of_range(c_filter));
}

static SEXP call_cogmap_filter_mean(SEXP r_filter, SEXP r_lag, SEXP r_mean, SEXP r_count)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const int64_t c_lag = to_integer(r_lag, "lag");
    const array c_mean = make_array(r_mean, COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_filter_mean(c_filter, c_lag, c_mean.data, c_count, &call.error));
    return from_array(c_mean);
}

static SEXP call_cogmap_filter_covariance(SEXP r_filter, SEXP r_lag, SEXP r_covariance, SEXP r_count)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const int64_t c_lag = to_integer(r_lag, "lag");
    const array c_covariance = make_array(r_covariance, COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_filter_covariance(c_filter, c_lag, c_covariance.data, c_count, &call.error));
    return from_array(c_covariance);
}

static SEXP call_cogmap_filter_functions(SEXP r_filter, SEXP r_lag, SEXP r_expectations, SEXP r_count)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const int64_t c_lag = to_integer(r_lag, "lag");
    const array c_expectations = make_array(r_expectations, COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_filter_functions(c_filter, c_lag, c_expectations.data, c_count, &call.error));
    return from_array(c_expectations);
}

static SEXP call_cogmap_filter_code(SEXP r_filter, SEXP r_code, SEXP r_count)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const array c_code = make_array(r_code, COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_filter_code(c_filter, c_code.data, c_count, &call.error));
    return from_array(c_code);
}

static SEXP call_cogmap_filter_density(SEXP r_filter, SEXP r_lag, SEXP r_dimension, SEXP r_low, SEXP r_high, SEXP r_probabilities, SEXP r_bins)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const int64_t c_lag = to_integer(r_lag, "lag");
    const size_t c_dimension = to_size(r_dimension, "dimension");
    const double c_low = to_number(r_low, "low");
    const double c_high = to_number(r_high, "high");
    const array c_probabilities = make_array(r_probabilities, COGMAP_FLOAT64);
    const size_t c_bins = to_size(r_bins, "bins");
    begin_call(&call);
    end_call(&call, cogmap_filter_density(c_filter, c_lag, c_dimension, c_low, c_high, c_probabilities.data, c_bins, &call.error));
    return from_array(c_probabilities);
}

static SEXP call_cogmap_filter_save_state(SEXP r_filter)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_filter_save_state(c_filter, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_filter_restore_state(SEXP r_filter, SEXP r_bytes, SEXP r_size)
{
    library_call call = {0};
    cogmap_filter *c_filter = to_object(r_filter, "filter", &cogmap_filter_kind, &call);
    const void *c_bytes = to_array(r_bytes, "bytes", COGMAP_UINT8);
    const size_t c_size = to_size(r_size, "size");
    begin_call(&call);
    end_call(&call, cogmap_filter_restore_state(c_filter, c_bytes, c_size, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_environment_create(SEXP r_context, SEXP r_world, SEXP r_config)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_world = to_text(r_world, "world");
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_environment *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_environment_create(c_context, c_world, c_config, &made, &call.error));
    return from_object(made, &cogmap_environment_kind, call.context);
}

static SEXP call_cogmap_environment_describe(SEXP r_environment)
{
    library_call call = {0};
    cogmap_environment *c_environment = to_object(r_environment, "environment", &cogmap_environment_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_environment_describe(c_environment, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_environment_render(SEXP r_environment, SEXP r_poses, SEXP r_frames, SEXP r_height, SEXP r_width, SEXP r_pixels, SEXP r_count)
{
    library_call call = {0};
    cogmap_environment *c_environment = to_object(r_environment, "environment", &cogmap_environment_kind, &call);
    const double *c_poses = to_array(r_poses, "poses", COGMAP_FLOAT64);
    const size_t c_frames = to_size(r_frames, "frames");
    const size_t c_height = to_size(r_height, "height");
    const size_t c_width = to_size(r_width, "width");
    const array c_pixels = make_array(r_pixels, COGMAP_UINT8);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_environment_render(c_environment, c_poses, c_frames, c_height, c_width, c_pixels.data, c_count, &call.error));
    return from_array(c_pixels);
}

static SEXP call_cogmap_environment_top_view(SEXP r_environment, SEXP r_pixels_per_block)
{
    library_call call = {0};
    cogmap_environment *c_environment = to_object(r_environment, "environment", &cogmap_environment_kind, &call);
    const size_t c_pixels_per_block = to_size(r_pixels_per_block, "pixels_per_block");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_environment_top_view(c_environment, c_pixels_per_block, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_environment_walk(SEXP r_environment, SEXP r_config)
{
    library_call call = {0};
    cogmap_environment *c_environment = to_object(r_environment, "environment", &cogmap_environment_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_environment_walk(c_environment, c_config, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_environment_follow(SEXP r_environment, SEXP r_points, SEXP r_count, SEXP r_columns, SEXP r_config)
{
    library_call call = {0};
    cogmap_environment *c_environment = to_object(r_environment, "environment", &cogmap_environment_kind, &call);
    const double *c_points = to_array(r_points, "points", COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    const size_t c_columns = to_size(r_columns, "columns");
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_environment_follow(c_environment, c_points, c_count, c_columns, c_config, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_environment_is_free(SEXP r_environment, SEXP r_points, SEXP r_count, SEXP r_radius, SEXP r_answers)
{
    library_call call = {0};
    cogmap_environment *c_environment = to_object(r_environment, "environment", &cogmap_environment_kind, &call);
    const double *c_points = to_array(r_points, "points", COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    const double c_radius = to_number(r_radius, "radius");
    const array c_answers = make_array(r_answers, COGMAP_UINT8);
    begin_call(&call);
    end_call(&call, cogmap_environment_is_free(c_environment, c_points, c_count, c_radius, c_answers.data, &call.error));
    return from_array(c_answers);
}

static SEXP call_cogmap_agent_create(SEXP r_environment, SEXP r_config)
{
    library_call call = {0};
    cogmap_environment *c_environment = to_object(r_environment, "environment", &cogmap_environment_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_agent *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_agent_create(c_environment, c_config, &made, &call.error));
    return from_object(made, &cogmap_agent_kind, call.context);
}

static SEXP call_cogmap_agent_reset(SEXP r_agent, SEXP r_pose)
{
    library_call call = {0};
    cogmap_agent *c_agent = to_object(r_agent, "agent", &cogmap_agent_kind, &call);
    const double *c_pose = to_array(r_pose, "pose", COGMAP_FLOAT64);
    begin_call(&call);
    end_call(&call, cogmap_agent_reset(c_agent, c_pose, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_agent_step(SEXP r_agent, SEXP r_motion, SEXP r_pose, SEXP r_odometry, SEXP r_collided, SEXP r_height, SEXP r_width, SEXP r_pixels, SEXP r_count)
{
    library_call call = {0};
    cogmap_agent *c_agent = to_object(r_agent, "agent", &cogmap_agent_kind, &call);
    const double *c_motion = to_array(r_motion, "motion", COGMAP_FLOAT64);
    const array c_pose = make_array(r_pose, COGMAP_FLOAT64);
    const array c_odometry = make_array(r_odometry, COGMAP_FLOAT64);
    const array c_collided = make_array(r_collided, COGMAP_UINT8);
    const size_t c_height = to_size(r_height, "height");
    const size_t c_width = to_size(r_width, "width");
    const array c_pixels = make_array(r_pixels, COGMAP_UINT8);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_agent_step(c_agent, c_motion, c_pose.data, c_odometry.data, c_collided.data, c_height, c_width, c_pixels.data, c_count, &call.error));
    return from_arrays((array[]){c_pose, c_odometry, c_collided, c_pixels}, 4);
}

static SEXP call_cogmap_experiment_create(SEXP r_context, SEXP r_path, SEXP r_folder, SEXP r_overrides)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    const char *c_folder = to_text(r_folder, "folder");
    cogmap_config *c_overrides = to_object(r_overrides, "overrides", &cogmap_config_kind, &call);
    cogmap_experiment *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_experiment_create(c_context, c_path, c_folder, c_overrides, &made, &call.error));
    return from_object(made, &cogmap_experiment_kind, call.context);
}

static SEXP call_cogmap_experiment_step(SEXP r_experiment)
{
    library_call call = {0};
    cogmap_experiment *c_experiment = to_object(r_experiment, "experiment", &cogmap_experiment_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_experiment_step(c_experiment, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_experiment_run(SEXP r_experiment)
{
    library_call call = {0};
    cogmap_experiment *c_experiment = to_object(r_experiment, "experiment", &cogmap_experiment_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_experiment_run(c_experiment, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_experiment_done(SEXP r_experiment)
{
    library_call call = {0};
    cogmap_experiment *c_experiment = to_object(r_experiment, "experiment", &cogmap_experiment_kind, &call);
    return Rf_ScalarReal(cogmap_experiment_done(c_experiment));
}

static SEXP call_cogmap_experiment_stage(SEXP r_experiment)
{
    library_call call = {0};
    cogmap_experiment *c_experiment = to_object(r_experiment, "experiment", &cogmap_experiment_kind, &call);
    return from_text(cogmap_experiment_stage(c_experiment));
}

static SEXP call_cogmap_experiment_progress(SEXP r_experiment, SEXP r_frames, SEXP r_total_frames, SEXP r_loss)
{
    library_call call = {0};
    cogmap_experiment *c_experiment = to_object(r_experiment, "experiment", &cogmap_experiment_kind, &call);
    const array c_frames = make_array(r_frames, COGMAP_INT64);
    const array c_total_frames = make_array(r_total_frames, COGMAP_INT64);
    const array c_loss = make_array(r_loss, COGMAP_FLOAT64);
    cogmap_experiment_progress(c_experiment, c_frames.data, c_total_frames.data, c_loss.data);
    return from_arrays((array[]){c_frames, c_total_frames, c_loss}, 3);
}

static SEXP call_cogmap_experiment_result(SEXP r_experiment)
{
    library_call call = {0};
    cogmap_experiment *c_experiment = to_object(r_experiment, "experiment", &cogmap_experiment_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_experiment_result(c_experiment, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_config_load(SEXP r_config, SEXP r_path)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_config_load(c_config, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_dataset_import(SEXP r_context, SEXP r_config, SEXP r_paths, SEXP r_count)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *const *c_paths = to_texts(r_paths, "paths");
    const size_t c_count = to_size(r_count, "count");
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_dataset_import(c_context, c_config, c_paths, c_count, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_importer_create(SEXP r_context, SEXP r_config, SEXP r_paths, SEXP r_count)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *const *c_paths = to_texts(r_paths, "paths");
    const size_t c_count = to_size(r_count, "count");
    cogmap_importer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_importer_create(c_context, c_config, c_paths, c_count, &made, &call.error));
    return from_object(made, &cogmap_importer_kind, call.context);
}

static SEXP call_cogmap_importer_step(SEXP r_importer)
{
    library_call call = {0};
    cogmap_importer *c_importer = to_object(r_importer, "importer", &cogmap_importer_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_importer_step(c_importer, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_importer_done(SEXP r_importer)
{
    library_call call = {0};
    cogmap_importer *c_importer = to_object(r_importer, "importer", &cogmap_importer_kind, &call);
    return Rf_ScalarReal(cogmap_importer_done(c_importer));
}

static SEXP call_cogmap_importer_progress(SEXP r_importer, SEXP r_frames, SEXP r_total_frames)
{
    library_call call = {0};
    cogmap_importer *c_importer = to_object(r_importer, "importer", &cogmap_importer_kind, &call);
    const array c_frames = make_array(r_frames, COGMAP_INT64);
    const array c_total_frames = make_array(r_total_frames, COGMAP_INT64);
    cogmap_importer_progress(c_importer, c_frames.data, c_total_frames.data);
    return from_arrays((array[]){c_frames, c_total_frames}, 2);
}

static SEXP call_cogmap_importer_finish(SEXP r_importer)
{
    library_call call = {0};
    cogmap_importer *c_importer = to_object(r_importer, "importer", &cogmap_importer_kind, &call);
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_importer_finish(c_importer, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_file_read_arrays(SEXP r_path)
{
    library_call call = {0};
    const char *c_path = to_text(r_path, "path");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_file_read_arrays(c_path, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_file_read_poses(SEXP r_config, SEXP r_path)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_file_read_poses(c_config, c_path, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_file_read_odometry(SEXP r_config, SEXP r_path)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_file_read_odometry(c_config, c_path, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_file_write_npy(SEXP r_path, SEXP r_data, SEXP r_size, SEXP r_type, SEXP r_shape, SEXP r_rank)
{
    library_call call = {0};
    const char *c_path = to_text(r_path, "path");
    const void *c_data = to_array(r_data, "data", COGMAP_UINT8);
    const size_t c_size = to_size(r_size, "size");
    const cogmap_type c_type = to_integer(r_type, "type");
    const size_t *c_shape = to_array(r_shape, "shape", COGMAP_INT64);
    const size_t c_rank = to_size(r_rank, "rank");
    begin_call(&call);
    end_call(&call, cogmap_file_write_npy(c_path, c_data, c_size, c_type, c_shape, c_rank, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_file_write_tum(SEXP r_path, SEXP r_times, SEXP r_poses, SEXP r_count)
{
    library_call call = {0};
    const char *c_path = to_text(r_path, "path");
    const int64_t *c_times = to_array(r_times, "times", COGMAP_INT64);
    const double *c_poses = to_array(r_poses, "poses", COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_file_write_tum(c_path, c_times, c_poses, c_count, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_file_write_trajectory(SEXP r_config, SEXP r_path, SEXP r_times, SEXP r_poses, SEXP r_count)
{
    library_call call = {0};
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    const char *c_path = to_text(r_path, "path");
    const int64_t *c_times = to_array(r_times, "times", COGMAP_INT64);
    const double *c_poses = to_array(r_poses, "poses", COGMAP_FLOAT64);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_file_write_trajectory(c_config, c_path, c_times, c_poses, c_count, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_file_describe(SEXP r_context, SEXP r_path)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_file_describe(c_context, c_path, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_result_save_json(SEXP r_result, SEXP r_path)
{
    library_call call = {0};
    cogmap_result *c_result = to_object(r_result, "result", &cogmap_result_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_result_save_json(c_result, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_result_save_npz(SEXP r_result, SEXP r_path)
{
    library_call call = {0};
    cogmap_result *c_result = to_object(r_result, "result", &cogmap_result_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_result_save_npz(c_result, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_localizer_create(SEXP r_map, SEXP r_config)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_localizer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_localizer_create(c_map, c_config, &made, &call.error));
    return from_object(made, &cogmap_localizer_kind, call.context);
}

static SEXP call_cogmap_localizer_load(SEXP r_map, SEXP r_path)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_localizer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_localizer_load(c_map, c_path, &made, &call.error));
    return from_object(made, &cogmap_localizer_kind, call.context);
}

static SEXP call_cogmap_localizer_load_bytes(SEXP r_map, SEXP r_bytes, SEXP r_size)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    const void *c_bytes = to_array(r_bytes, "bytes", COGMAP_UINT8);
    const size_t c_size = to_size(r_size, "size");
    cogmap_localizer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_localizer_load_bytes(c_map, c_bytes, c_size, &made, &call.error));
    return from_object(made, &cogmap_localizer_kind, call.context);
}

static SEXP call_cogmap_localizer_save(SEXP r_localizer, SEXP r_path)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_localizer_save(c_localizer, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_localizer_save_bytes(SEXP r_localizer)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_localizer_save_bytes(c_localizer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_localizer_reset(SEXP r_localizer)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    cogmap_localizer_reset(c_localizer);
    return R_NilValue;
}

static SEXP call_cogmap_localizer_hint(SEXP r_localizer, SEXP r_pose, SEXP r_position_deviation, SEXP r_yaw_deviation)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    const double *c_pose = to_array(r_pose, "pose", COGMAP_FLOAT64);
    const double c_position_deviation = to_number(r_position_deviation, "position_deviation");
    const double c_yaw_deviation = to_number(r_yaw_deviation, "yaw_deviation");
    begin_call(&call);
    end_call(&call, cogmap_localizer_hint(c_localizer, c_pose, c_position_deviation, c_yaw_deviation, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_localizer_step(SEXP r_localizer, SEXP r_pixels, SEXP r_height, SEXP r_width, SEXP r_stride, SEXP r_format, SEXP r_odometry)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    const uint8_t *c_pixels = to_array(r_pixels, "pixels", COGMAP_UINT8);
    const size_t c_height = to_size(r_height, "height");
    const size_t c_width = to_size(r_width, "width");
    const size_t c_stride = to_size(r_stride, "stride");
    const cogmap_pixel_format c_format = to_integer(r_format, "format");
    const double *c_odometry = to_array(r_odometry, "odometry", COGMAP_FLOAT64);
    begin_call(&call);
    end_call(&call, cogmap_localizer_step(c_localizer, c_pixels, c_height, c_width, c_stride, c_format, c_odometry, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_localizer_step_at(SEXP r_localizer, SEXP r_time, SEXP r_pixels, SEXP r_height, SEXP r_width, SEXP r_stride, SEXP r_format, SEXP r_odometry)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    const int64_t c_time = to_integer(r_time, "time");
    const uint8_t *c_pixels = to_array(r_pixels, "pixels", COGMAP_UINT8);
    const size_t c_height = to_size(r_height, "height");
    const size_t c_width = to_size(r_width, "width");
    const size_t c_stride = to_size(r_stride, "stride");
    const cogmap_pixel_format c_format = to_integer(r_format, "format");
    const double *c_odometry = to_array(r_odometry, "odometry", COGMAP_FLOAT64);
    begin_call(&call);
    end_call(&call, cogmap_localizer_step_at(c_localizer, c_time, c_pixels, c_height, c_width, c_stride, c_format, c_odometry, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_localizer_steps(SEXP r_localizer)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    return Rf_ScalarReal(cogmap_localizer_steps(c_localizer));
}

static SEXP call_cogmap_localizer_fix(SEXP r_localizer)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    return Rf_ScalarReal(cogmap_localizer_fix(c_localizer));
}

static SEXP call_cogmap_localizer_map_frame(SEXP r_localizer)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    return Rf_ScalarReal(cogmap_localizer_map_frame(c_localizer));
}

static SEXP call_cogmap_fix_name(SEXP r_fix)
{
    const cogmap_fix c_fix = to_integer(r_fix, "fix");
    return from_text(cogmap_fix_name(c_fix));
}

static SEXP call_cogmap_localizer_pose(SEXP r_localizer, SEXP r_lag, SEXP r_pose, SEXP r_covariance)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    const int64_t c_lag = to_integer(r_lag, "lag");
    const array c_pose = make_array(r_pose, COGMAP_FLOAT64);
    const array c_covariance = make_array(r_covariance, COGMAP_FLOAT64);
    begin_call(&call);
    end_call(&call, cogmap_localizer_pose(c_localizer, c_lag, c_pose.data, c_covariance.data, &call.error));
    return from_arrays((array[]){c_pose, c_covariance}, 2);
}

static SEXP call_cogmap_localizer_hypotheses(SEXP r_localizer, SEXP r_lag, SEXP r_hypotheses, SEXP r_capacity, SEXP r_count)
{
    library_call call = {0};
    cogmap_localizer *c_localizer = to_object(r_localizer, "localizer", &cogmap_localizer_kind, &call);
    const int64_t c_lag = to_integer(r_lag, "lag");
    const array c_hypotheses = make_array(r_hypotheses, COGMAP_FLOAT64);
    const size_t c_capacity = to_size(r_capacity, "capacity");
    const array c_count = make_array(r_count, COGMAP_INT64);
    begin_call(&call);
    end_call(&call, cogmap_localizer_hypotheses(c_localizer, c_lag, c_hypotheses.data, c_capacity, c_count.data, &call.error));
    return from_arrays((array[]){c_hypotheses, c_count}, 2);
}

static SEXP call_cogmap_map_localize(SEXP r_map, SEXP r_dataset, SEXP r_odometry, SEXP r_rows, SEXP r_config)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const double *c_odometry = to_array(r_odometry, "odometry", COGMAP_FLOAT64);
    const size_t c_rows = to_size(r_rows, "rows");
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_map_localize(c_map, c_dataset, c_odometry, c_rows, c_config, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_result_save_track(SEXP r_track, SEXP r_path)
{
    library_call call = {0};
    cogmap_result *c_track = to_object(r_track, "track", &cogmap_result_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_result_save_track(c_track, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_map_create(SEXP r_context, SEXP r_dataset, SEXP r_model, SEXP r_config)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_map *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_map_create(c_context, c_dataset, c_model, c_config, &made, &call.error));
    return from_object(made, &cogmap_map_kind, call.context);
}

static SEXP call_cogmap_map_load(SEXP r_context, SEXP r_path)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_map *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_map_load(c_context, c_path, &made, &call.error));
    return from_object(made, &cogmap_map_kind, call.context);
}

static SEXP call_cogmap_map_load_bytes(SEXP r_context, SEXP r_bytes, SEXP r_size)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const void *c_bytes = to_array(r_bytes, "bytes", COGMAP_UINT8);
    const size_t c_size = to_size(r_size, "size");
    cogmap_map *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_map_load_bytes(c_context, c_bytes, c_size, &made, &call.error));
    return from_object(made, &cogmap_map_kind, call.context);
}

static SEXP call_cogmap_map_save(SEXP r_map, SEXP r_path)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_map_save(c_map, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_map_save_bytes(SEXP r_map)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_map_save_bytes(c_map, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_map_places(SEXP r_map)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    return Rf_ScalarReal(cogmap_map_places(c_map));
}

static SEXP call_cogmap_map_describe(SEXP r_map)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_map_describe(c_map, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_surveyor_create(SEXP r_context, SEXP r_dataset, SEXP r_model, SEXP r_config)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_surveyor *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_surveyor_create(c_context, c_dataset, c_model, c_config, &made, &call.error));
    return from_object(made, &cogmap_surveyor_kind, call.context);
}

static SEXP call_cogmap_map_extend(SEXP r_map, SEXP r_dataset, SEXP r_config)
{
    library_call call = {0};
    cogmap_map *c_map = to_object(r_map, "map", &cogmap_map_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_surveyor *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_map_extend(c_map, c_dataset, c_config, &made, &call.error));
    return from_object(made, &cogmap_surveyor_kind, call.context);
}

static SEXP call_cogmap_surveyor_load(SEXP r_context, SEXP r_path, SEXP r_dataset)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    cogmap_surveyor *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_surveyor_load(c_context, c_path, c_dataset, &made, &call.error));
    return from_object(made, &cogmap_surveyor_kind, call.context);
}

static SEXP call_cogmap_surveyor_trainer(SEXP r_surveyor)
{
    library_call call = {0};
    cogmap_surveyor *c_surveyor = to_object(r_surveyor, "surveyor", &cogmap_surveyor_kind, &call);
    return share_object(cogmap_surveyor_trainer(c_surveyor), &cogmap_trainer_kind, call.context);
}

static SEXP call_cogmap_surveyor_step(SEXP r_surveyor)
{
    library_call call = {0};
    cogmap_surveyor *c_surveyor = to_object(r_surveyor, "surveyor", &cogmap_surveyor_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_surveyor_step(c_surveyor, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_surveyor_done(SEXP r_surveyor)
{
    library_call call = {0};
    cogmap_surveyor *c_surveyor = to_object(r_surveyor, "surveyor", &cogmap_surveyor_kind, &call);
    return Rf_ScalarReal(cogmap_surveyor_done(c_surveyor));
}

static SEXP call_cogmap_surveyor_progress(SEXP r_surveyor, SEXP r_frames, SEXP r_total_frames, SEXP r_loss)
{
    library_call call = {0};
    cogmap_surveyor *c_surveyor = to_object(r_surveyor, "surveyor", &cogmap_surveyor_kind, &call);
    const array c_frames = make_array(r_frames, COGMAP_INT64);
    const array c_total_frames = make_array(r_total_frames, COGMAP_INT64);
    const array c_loss = make_array(r_loss, COGMAP_FLOAT64);
    cogmap_surveyor_progress(c_surveyor, c_frames.data, c_total_frames.data, c_loss.data);
    return from_arrays((array[]){c_frames, c_total_frames, c_loss}, 3);
}

static SEXP call_cogmap_surveyor_map(SEXP r_surveyor)
{
    library_call call = {0};
    cogmap_surveyor *c_surveyor = to_object(r_surveyor, "surveyor", &cogmap_surveyor_kind, &call);
    cogmap_map *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_surveyor_map(c_surveyor, &made, &call.error));
    return from_object(made, &cogmap_map_kind, call.context);
}

static SEXP call_cogmap_model_create(SEXP r_context, SEXP r_config)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_model *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_model_create(c_context, c_config, &made, &call.error));
    return from_object(made, &cogmap_model_kind, call.context);
}

static SEXP call_cogmap_model_load(SEXP r_context, SEXP r_path)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_model *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_model_load(c_context, c_path, &made, &call.error));
    return from_object(made, &cogmap_model_kind, call.context);
}

static SEXP call_cogmap_model_load_bytes(SEXP r_context, SEXP r_bytes, SEXP r_size)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const void *c_bytes = to_array(r_bytes, "bytes", COGMAP_UINT8);
    const size_t c_size = to_size(r_size, "size");
    cogmap_model *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_model_load_bytes(c_context, c_bytes, c_size, &made, &call.error));
    return from_object(made, &cogmap_model_kind, call.context);
}

static SEXP call_cogmap_model_save(SEXP r_model, SEXP r_path)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_model_save(c_model, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_model_save_bytes(SEXP r_model)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_model_save_bytes(c_model, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_model_describe(SEXP r_model)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_model_describe(c_model, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_model_units(SEXP r_model)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    return Rf_ScalarReal(cogmap_model_units(c_model));
}

static SEXP call_cogmap_model_encode(SEXP r_model, SEXP r_dataset, SEXP r_latents, SEXP r_count)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const array c_latents = make_array(r_latents, COGMAP_FLOAT32);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_model_encode(c_model, c_dataset, c_latents.data, c_count, &call.error));
    return from_array(c_latents);
}

static SEXP call_cogmap_model_encode_grids(SEXP r_model, SEXP r_dataset, SEXP r_grids, SEXP r_count)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const array c_grids = make_array(r_grids, COGMAP_FLOAT32);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_model_encode_grids(c_model, c_dataset, c_grids.data, c_count, &call.error));
    return from_array(c_grids);
}

static SEXP call_cogmap_model_activity(SEXP r_model, SEXP r_dataset, SEXP r_layer)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const char *c_layer = to_text(r_layer, "layer");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_model_activity(c_model, c_dataset, c_layer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_model_evaluate(SEXP r_model, SEXP r_dataset, SEXP r_examples)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    const size_t c_examples = to_size(r_examples, "examples");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_model_evaluate(c_model, c_dataset, c_examples, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_outputs_spare_inputs(SEXP r_enabled)
{
    const int32_t c_enabled = to_integer(r_enabled, "enabled");
    cogmap_outputs_spare_inputs(c_enabled);
    return R_NilValue;
}

static SEXP call_cogmap_outputs_check(SEXP r_path)
{
    library_call call = {0};
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_outputs_check(c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_outputs_begin_group(void)
{
    cogmap_outputs_begin_group();
    return R_NilValue;
}

static SEXP call_cogmap_outputs_end_group(SEXP r_status)
{
    library_call call = {0};
    const cogmap_status c_status = to_integer(r_status, "status");
    begin_call(&call);
    end_call(&call, cogmap_outputs_end_group(c_status, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_report_html(SEXP r_result, SEXP r_title)
{
    library_call call = {0};
    cogmap_result *c_result = to_object(r_result, "result", &cogmap_result_kind, &call);
    const char *c_title = to_text(r_title, "title");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_report_html(c_result, c_title, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_report_write(SEXP r_result, SEXP r_title, SEXP r_folder)
{
    library_call call = {0};
    cogmap_result *c_result = to_object(r_result, "result", &cogmap_result_kind, &call);
    const char *c_title = to_text(r_title, "title");
    const char *c_folder = to_text(r_folder, "folder");
    begin_call(&call);
    end_call(&call, cogmap_report_write(c_result, c_title, c_folder, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_result_count(SEXP r_result)
{
    library_call call = {0};
    cogmap_result *c_result = to_object(r_result, "result", &cogmap_result_kind, &call);
    return Rf_ScalarReal(cogmap_result_count(c_result));
}

static SEXP call_cogmap_result_name(SEXP r_result, SEXP r_index)
{
    library_call call = {0};
    cogmap_result *c_result = to_object(r_result, "result", &cogmap_result_kind, &call);
    const size_t c_index = to_size(r_index, "index");
    return from_text(cogmap_result_name(c_result, c_index));
}

static SEXP call_cogmap_result_number(SEXP r_result, SEXP r_name, SEXP r_value)
{
    library_call call = {0};
    cogmap_result *c_result = to_object(r_result, "result", &cogmap_result_kind, &call);
    const char *c_name = to_text(r_name, "name");
    const array c_value = make_array(r_value, COGMAP_FLOAT64);
    begin_call(&call);
    end_call(&call, cogmap_result_number(c_result, c_name, c_value.data, &call.error));
    return from_array(c_value);
}

static SEXP call_cogmap_slam_create(SEXP r_context, SEXP r_dataset, SEXP r_config)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    cogmap_dataset *c_dataset = to_object(r_dataset, "dataset", &cogmap_dataset_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_slam *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_slam_create(c_context, c_dataset, c_config, &made, &call.error));
    return from_object(made, &cogmap_slam_kind, call.context);
}

static SEXP call_cogmap_slam_step(SEXP r_slam)
{
    library_call call = {0};
    cogmap_slam *c_slam = to_object(r_slam, "slam", &cogmap_slam_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_slam_step(c_slam, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_slam_done(SEXP r_slam)
{
    library_call call = {0};
    cogmap_slam *c_slam = to_object(r_slam, "slam", &cogmap_slam_kind, &call);
    return Rf_ScalarReal(cogmap_slam_done(c_slam));
}

static SEXP call_cogmap_slam_progress(SEXP r_slam, SEXP r_frames, SEXP r_total_frames)
{
    library_call call = {0};
    cogmap_slam *c_slam = to_object(r_slam, "slam", &cogmap_slam_kind, &call);
    const array c_frames = make_array(r_frames, COGMAP_INT64);
    const array c_total_frames = make_array(r_total_frames, COGMAP_INT64);
    cogmap_slam_progress(c_slam, c_frames.data, c_total_frames.data);
    return from_arrays((array[]){c_frames, c_total_frames}, 2);
}

static SEXP call_cogmap_slam_result(SEXP r_slam)
{
    library_call call = {0};
    cogmap_slam *c_slam = to_object(r_slam, "slam", &cogmap_slam_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_slam_result(c_slam, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_slam_dataset(SEXP r_slam)
{
    library_call call = {0};
    cogmap_slam *c_slam = to_object(r_slam, "slam", &cogmap_slam_kind, &call);
    cogmap_dataset *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_slam_dataset(c_slam, &made, &call.error));
    return from_object(made, &cogmap_dataset_kind, call.context);
}

static SEXP call_cogmap_stream_create(SEXP r_model)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_stream *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_stream_create(c_model, &made, &call.error));
    return from_object(made, &cogmap_stream_kind, call.context);
}

static SEXP call_cogmap_stream_reset(SEXP r_stream)
{
    library_call call = {0};
    cogmap_stream *c_stream = to_object(r_stream, "stream", &cogmap_stream_kind, &call);
    cogmap_stream_reset(c_stream);
    return R_NilValue;
}

static SEXP call_cogmap_stream_step(SEXP r_stream, SEXP r_pixels, SEXP r_height, SEXP r_width, SEXP r_stride, SEXP r_format, SEXP r_motion, SEXP r_latent, SEXP r_units)
{
    library_call call = {0};
    cogmap_stream *c_stream = to_object(r_stream, "stream", &cogmap_stream_kind, &call);
    const uint8_t *c_pixels = to_array(r_pixels, "pixels", COGMAP_UINT8);
    const size_t c_height = to_size(r_height, "height");
    const size_t c_width = to_size(r_width, "width");
    const size_t c_stride = to_size(r_stride, "stride");
    const cogmap_pixel_format c_format = to_integer(r_format, "format");
    const double *c_motion = to_array(r_motion, "motion", COGMAP_FLOAT64);
    const array c_latent = make_array(r_latent, COGMAP_FLOAT32);
    const size_t c_units = to_size(r_units, "units");
    begin_call(&call);
    end_call(&call, cogmap_stream_step(c_stream, c_pixels, c_height, c_width, c_stride, c_format, c_motion, c_latent.data, c_units, &call.error));
    return from_array(c_latent);
}

static SEXP call_cogmap_stream_predict(SEXP r_stream, SEXP r_pixels, SEXP r_count)
{
    library_call call = {0};
    cogmap_stream *c_stream = to_object(r_stream, "stream", &cogmap_stream_kind, &call);
    const array c_pixels = make_array(r_pixels, COGMAP_UINT8);
    const size_t c_count = to_size(r_count, "count");
    begin_call(&call);
    end_call(&call, cogmap_stream_predict(c_stream, c_pixels.data, c_count, &call.error));
    return from_array(c_pixels);
}

static SEXP call_cogmap_system_create(SEXP r_context, SEXP r_name)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_name = to_text(r_name, "name");
    cogmap_system *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_create(c_context, c_name, &made, &call.error));
    return from_object(made, &cogmap_system_kind, call.context);
}

static SEXP call_cogmap_system_create_linear(SEXP r_context, SEXP r_state_size, SEXP r_observation_size, SEXP r_transition, SEXP r_state_noise, SEXP r_emission, SEXP r_observation_noise)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const size_t c_state_size = to_size(r_state_size, "state_size");
    const size_t c_observation_size = to_size(r_observation_size, "observation_size");
    const double *c_transition = to_array(r_transition, "transition", COGMAP_FLOAT64);
    const double *c_state_noise = to_array(r_state_noise, "state_noise", COGMAP_FLOAT64);
    const double *c_emission = to_array(r_emission, "emission", COGMAP_FLOAT64);
    const double *c_observation_noise = to_array(r_observation_noise, "observation_noise", COGMAP_FLOAT64);
    cogmap_system *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_create_linear(c_context, c_state_size, c_observation_size, c_transition, c_state_noise, c_emission, c_observation_noise, &made, &call.error));
    return from_object(made, &cogmap_system_kind, call.context);
}

static SEXP call_cogmap_system_describe(SEXP r_system)
{
    library_call call = {0};
    cogmap_system *c_system = to_object(r_system, "system", &cogmap_system_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_describe(c_system, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_system_sample(SEXP r_system, SEXP r_sequences, SEXP r_steps, SEXP r_seed)
{
    library_call call = {0};
    cogmap_system *c_system = to_object(r_system, "system", &cogmap_system_kind, &call);
    const size_t c_sequences = to_size(r_sequences, "sequences");
    const size_t c_steps = to_size(r_steps, "steps");
    const uint64_t c_seed = to_size(r_seed, "seed");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_sample(c_system, c_sequences, c_steps, c_seed, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_system_infer_exactly(SEXP r_system, SEXP r_sequences, SEXP r_steps, SEXP r_observations, SEXP r_observation_size, SEXP r_lags)
{
    library_call call = {0};
    cogmap_system *c_system = to_object(r_system, "system", &cogmap_system_kind, &call);
    const size_t c_sequences = to_size(r_sequences, "sequences");
    const size_t c_steps = to_size(r_steps, "steps");
    const double *c_observations = to_array(r_observations, "observations", COGMAP_FLOAT64);
    const size_t c_observation_size = to_size(r_observation_size, "observation_size");
    const size_t c_lags = to_size(r_lags, "lags");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_infer_exactly(c_system, c_sequences, c_steps, c_observations, c_observation_size, c_lags, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_system_infer_by_particles(SEXP r_system, SEXP r_sequences, SEXP r_steps, SEXP r_observations, SEXP r_observation_size, SEXP r_controls, SEXP r_control_size, SEXP r_lags, SEXP r_particles, SEXP r_seed)
{
    library_call call = {0};
    cogmap_system *c_system = to_object(r_system, "system", &cogmap_system_kind, &call);
    const size_t c_sequences = to_size(r_sequences, "sequences");
    const size_t c_steps = to_size(r_steps, "steps");
    const double *c_observations = to_array(r_observations, "observations", COGMAP_FLOAT64);
    const size_t c_observation_size = to_size(r_observation_size, "observation_size");
    const double *c_controls = to_array(r_controls, "controls", COGMAP_FLOAT64);
    const size_t c_control_size = to_size(r_control_size, "control_size");
    const size_t c_lags = to_size(r_lags, "lags");
    const size_t c_particles = to_size(r_particles, "particles");
    const uint64_t c_seed = to_size(r_seed, "seed");
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_infer_by_particles(c_system, c_sequences, c_steps, c_observations, c_observation_size, c_controls, c_control_size, c_lags, c_particles, c_seed, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_trainer_create(SEXP r_model, SEXP r_training, SEXP r_validation, SEXP r_config)
{
    library_call call = {0};
    cogmap_model *c_model = to_object(r_model, "model", &cogmap_model_kind, &call);
    cogmap_dataset *c_training = to_object(r_training, "training", &cogmap_dataset_kind, &call);
    cogmap_dataset *c_validation = to_object(r_validation, "validation", &cogmap_dataset_kind, &call);
    cogmap_config *c_config = to_object(r_config, "config", &cogmap_config_kind, &call);
    cogmap_trainer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_trainer_create(c_model, c_training, c_validation, c_config, &made, &call.error));
    return from_object(made, &cogmap_trainer_kind, call.context);
}

static SEXP call_cogmap_trainer_load(SEXP r_context, SEXP r_path, SEXP r_training, SEXP r_validation)
{
    library_call call = {0};
    cogmap_context *c_context = to_object(r_context, "context", &cogmap_context_kind, &call);
    const char *c_path = to_text(r_path, "path");
    cogmap_dataset *c_training = to_object(r_training, "training", &cogmap_dataset_kind, &call);
    cogmap_dataset *c_validation = to_object(r_validation, "validation", &cogmap_dataset_kind, &call);
    cogmap_trainer *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_trainer_load(c_context, c_path, c_training, c_validation, &made, &call.error));
    return from_object(made, &cogmap_trainer_kind, call.context);
}

static SEXP call_cogmap_trainer_save(SEXP r_trainer, SEXP r_path)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    const char *c_path = to_text(r_path, "path");
    begin_call(&call);
    end_call(&call, cogmap_trainer_save(c_trainer, c_path, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_trainer_model(SEXP r_trainer)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    return share_object(cogmap_trainer_model(c_trainer), &cogmap_model_kind, call.context);
}

static SEXP call_cogmap_trainer_step(SEXP r_trainer)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_trainer_step(c_trainer, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_trainer_run(SEXP r_trainer)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_trainer_run(c_trainer, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_trainer_done(SEXP r_trainer)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    return Rf_ScalarReal(cogmap_trainer_done(c_trainer));
}

static SEXP call_cogmap_trainer_progress(SEXP r_trainer, SEXP r_frames, SEXP r_total_frames, SEXP r_loss)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    const array c_frames = make_array(r_frames, COGMAP_INT64);
    const array c_total_frames = make_array(r_total_frames, COGMAP_INT64);
    const array c_loss = make_array(r_loss, COGMAP_FLOAT64);
    cogmap_trainer_progress(c_trainer, c_frames.data, c_total_frames.data, c_loss.data);
    return from_arrays((array[]){c_frames, c_total_frames, c_loss}, 3);
}

static SEXP call_cogmap_trainer_history(SEXP r_trainer)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    cogmap_result *made = NULL;
    begin_call(&call);
    end_call(&call, cogmap_trainer_history(c_trainer, &made, &call.error));
    return from_object(made, &cogmap_result_kind, call.context);
}

static SEXP call_cogmap_trainer_share(SEXP r_trainer, SEXP r_rank, SEXP r_ranks)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    const size_t c_rank = to_size(r_rank, "rank");
    const size_t c_ranks = to_size(r_ranks, "ranks");
    begin_call(&call);
    end_call(&call, cogmap_trainer_share(c_trainer, c_rank, c_ranks, &call.error));
    return R_NilValue;
}

static SEXP call_cogmap_trainer_apply(SEXP r_trainer)
{
    library_call call = {0};
    cogmap_trainer *c_trainer = to_object(r_trainer, "trainer", &cogmap_trainer_kind, &call);
    begin_call(&call);
    end_call(&call, cogmap_trainer_apply(c_trainer, &call.error));
    return R_NilValue;
}

const R_CallMethodDef routines[] = {
    {"cogmap_analyzer_create", (DL_FUNC)call_cogmap_analyzer_create, 12},
    {"cogmap_analyzer_from_spikes", (DL_FUNC)call_cogmap_analyzer_from_spikes, 14},
    {"cogmap_file_read_spikes", (DL_FUNC)call_cogmap_file_read_spikes, 4},
    {"cogmap_analyzer_set_training", (DL_FUNC)call_cogmap_analyzer_set_training, 9},
    {"cogmap_analyzer_run", (DL_FUNC)call_cogmap_analyzer_run, 1},
    {"cogmap_analyzer_measure", (DL_FUNC)call_cogmap_analyzer_measure, 2},
    {"cogmap_analyzer_rate_maps", (DL_FUNC)call_cogmap_analyzer_rate_maps, 1},
    {"cogmap_analyzer_score_positions", (DL_FUNC)call_cogmap_analyzer_score_positions, 3},
    {"cogmap_analyzer_linear_decoding", (DL_FUNC)call_cogmap_analyzer_linear_decoding, 1},
    {"cogmap_analyzer_nearest_decoding", (DL_FUNC)call_cogmap_analyzer_nearest_decoding, 1},
    {"cogmap_analyzer_neural_decoding", (DL_FUNC)call_cogmap_analyzer_neural_decoding, 1},
    {"cogmap_analyzer_grid_decoding", (DL_FUNC)call_cogmap_analyzer_grid_decoding, 7},
    {"cogmap_analyzer_distances", (DL_FUNC)call_cogmap_analyzer_distances, 1},
    {"cogmap_analyzer_place_fields", (DL_FUNC)call_cogmap_analyzer_place_fields, 1},
    {"cogmap_analyzer_place_units", (DL_FUNC)call_cogmap_analyzer_place_units, 1},
    {"cogmap_analyzer_heading_tuning", (DL_FUNC)call_cogmap_analyzer_heading_tuning, 1},
    {"cogmap_analyzer_vector_navigation", (DL_FUNC)call_cogmap_analyzer_vector_navigation, 1},
    {"cogmap_analyzer_aliasing", (DL_FUNC)call_cogmap_analyzer_aliasing, 1},
    {"cogmap_analyzer_stability", (DL_FUNC)call_cogmap_analyzer_stability, 2},
    {"cogmap_control_pixels", (DL_FUNC)call_cogmap_control_pixels, 3},
    {"cogmap_control_patches", (DL_FUNC)call_cogmap_control_patches, 4},
    {"cogmap_control_stack", (DL_FUNC)call_cogmap_control_stack, 6},
    {"cogmap_control_shuffle", (DL_FUNC)call_cogmap_control_shuffle, 4},
    {"cogmap_version", (DL_FUNC)call_cogmap_version, 0},
    {"cogmap_abi_version", (DL_FUNC)call_cogmap_abi_version, 0},
    {"cogmap_config_create", (DL_FUNC)call_cogmap_config_create, 0},
    {"cogmap_config_copy", (DL_FUNC)call_cogmap_config_copy, 1},
    {"cogmap_config_set", (DL_FUNC)call_cogmap_config_set, 3},
    {"cogmap_config_set_keyword", (DL_FUNC)call_cogmap_config_set_keyword, 4},
    {"cogmap_config_get", (DL_FUNC)call_cogmap_config_get, 2},
    {"cogmap_config_describe", (DL_FUNC)call_cogmap_config_describe, 1},
    {"cogmap_context_create", (DL_FUNC)call_cogmap_context_create, 1},
    {"cogmap_context_threads", (DL_FUNC)call_cogmap_context_threads, 1},
    {"cogmap_context_instruction_set", (DL_FUNC)call_cogmap_context_instruction_set, 1},
    {"cogmap_context_cancel", (DL_FUNC)call_cogmap_context_cancel, 1},
    {"cogmap_context_resume", (DL_FUNC)call_cogmap_context_resume, 1},
    {"cogmap_current_thread", (DL_FUNC)call_cogmap_current_thread, 0},
    {"cogmap_context_cancel_thread", (DL_FUNC)call_cogmap_context_cancel_thread, 2},
    {"cogmap_dataset_create", (DL_FUNC)call_cogmap_dataset_create, 13},
    {"cogmap_dataset_load", (DL_FUNC)call_cogmap_dataset_load, 2},
    {"cogmap_dataset_concatenate", (DL_FUNC)call_cogmap_dataset_concatenate, 4},
    {"cogmap_dataset_save", (DL_FUNC)call_cogmap_dataset_save, 2},
    {"cogmap_dataset_save_poses", (DL_FUNC)call_cogmap_dataset_save_poses, 2},
    {"cogmap_dataset_count", (DL_FUNC)call_cogmap_dataset_count, 1},
    {"cogmap_dataset_describe", (DL_FUNC)call_cogmap_dataset_describe, 1},
    {"cogmap_dataset_arrays", (DL_FUNC)call_cogmap_dataset_arrays, 1},
    {"cogmap_ddc_fit", (DL_FUNC)call_cogmap_ddc_fit, 13},
    {"cogmap_ddc_fit_system", (DL_FUNC)call_cogmap_ddc_fit_system, 2},
    {"cogmap_ddc_load", (DL_FUNC)call_cogmap_ddc_load, 2},
    {"cogmap_ddc_load_bytes", (DL_FUNC)call_cogmap_ddc_load_bytes, 3},
    {"cogmap_ddc_save", (DL_FUNC)call_cogmap_ddc_save, 2},
    {"cogmap_ddc_save_bytes", (DL_FUNC)call_cogmap_ddc_save_bytes, 1},
    {"cogmap_ddc_describe", (DL_FUNC)call_cogmap_ddc_describe, 1},
    {"cogmap_ddc_encode", (DL_FUNC)call_cogmap_ddc_encode, 8},
    {"cogmap_ddc_infer", (DL_FUNC)call_cogmap_ddc_infer, 8},
    {"cogmap_system_adapt", (DL_FUNC)call_cogmap_system_adapt, 8},
    {"cogmap_max_entropy", (DL_FUNC)call_cogmap_max_entropy, 7},
    {"cogmap_filter_create", (DL_FUNC)call_cogmap_filter_create, 1},
    {"cogmap_filter_reset", (DL_FUNC)call_cogmap_filter_reset, 1},
    {"cogmap_filter_step", (DL_FUNC)call_cogmap_filter_step, 3},
    {"cogmap_filter_step_controlled", (DL_FUNC)call_cogmap_filter_step_controlled, 5},
    {"cogmap_filter_steps", (DL_FUNC)call_cogmap_filter_steps, 1},
    {"cogmap_filter_surprise", (DL_FUNC)call_cogmap_filter_surprise, 1},
    {"cogmap_filter_out_of_range", (DL_FUNC)call_cogmap_filter_out_of_range, 1},
    {"cogmap_filter_mean", (DL_FUNC)call_cogmap_filter_mean, 4},
    {"cogmap_filter_covariance", (DL_FUNC)call_cogmap_filter_covariance, 4},
    {"cogmap_filter_functions", (DL_FUNC)call_cogmap_filter_functions, 4},
    {"cogmap_filter_code", (DL_FUNC)call_cogmap_filter_code, 3},
    {"cogmap_filter_density", (DL_FUNC)call_cogmap_filter_density, 7},
    {"cogmap_filter_save_state", (DL_FUNC)call_cogmap_filter_save_state, 1},
    {"cogmap_filter_restore_state", (DL_FUNC)call_cogmap_filter_restore_state, 3},
    {"cogmap_environment_create", (DL_FUNC)call_cogmap_environment_create, 3},
    {"cogmap_environment_describe", (DL_FUNC)call_cogmap_environment_describe, 1},
    {"cogmap_environment_render", (DL_FUNC)call_cogmap_environment_render, 7},
    {"cogmap_environment_top_view", (DL_FUNC)call_cogmap_environment_top_view, 2},
    {"cogmap_environment_walk", (DL_FUNC)call_cogmap_environment_walk, 2},
    {"cogmap_environment_follow", (DL_FUNC)call_cogmap_environment_follow, 5},
    {"cogmap_environment_is_free", (DL_FUNC)call_cogmap_environment_is_free, 5},
    {"cogmap_agent_create", (DL_FUNC)call_cogmap_agent_create, 2},
    {"cogmap_agent_reset", (DL_FUNC)call_cogmap_agent_reset, 2},
    {"cogmap_agent_step", (DL_FUNC)call_cogmap_agent_step, 9},
    {"cogmap_experiment_create", (DL_FUNC)call_cogmap_experiment_create, 4},
    {"cogmap_experiment_step", (DL_FUNC)call_cogmap_experiment_step, 1},
    {"cogmap_experiment_run", (DL_FUNC)call_cogmap_experiment_run, 1},
    {"cogmap_experiment_done", (DL_FUNC)call_cogmap_experiment_done, 1},
    {"cogmap_experiment_stage", (DL_FUNC)call_cogmap_experiment_stage, 1},
    {"cogmap_experiment_progress", (DL_FUNC)call_cogmap_experiment_progress, 4},
    {"cogmap_experiment_result", (DL_FUNC)call_cogmap_experiment_result, 1},
    {"cogmap_config_load", (DL_FUNC)call_cogmap_config_load, 2},
    {"cogmap_dataset_import", (DL_FUNC)call_cogmap_dataset_import, 4},
    {"cogmap_importer_create", (DL_FUNC)call_cogmap_importer_create, 4},
    {"cogmap_importer_step", (DL_FUNC)call_cogmap_importer_step, 1},
    {"cogmap_importer_done", (DL_FUNC)call_cogmap_importer_done, 1},
    {"cogmap_importer_progress", (DL_FUNC)call_cogmap_importer_progress, 3},
    {"cogmap_importer_finish", (DL_FUNC)call_cogmap_importer_finish, 1},
    {"cogmap_file_read_arrays", (DL_FUNC)call_cogmap_file_read_arrays, 1},
    {"cogmap_file_read_poses", (DL_FUNC)call_cogmap_file_read_poses, 2},
    {"cogmap_file_read_odometry", (DL_FUNC)call_cogmap_file_read_odometry, 2},
    {"cogmap_file_write_npy", (DL_FUNC)call_cogmap_file_write_npy, 6},
    {"cogmap_file_write_tum", (DL_FUNC)call_cogmap_file_write_tum, 4},
    {"cogmap_file_write_trajectory", (DL_FUNC)call_cogmap_file_write_trajectory, 5},
    {"cogmap_file_describe", (DL_FUNC)call_cogmap_file_describe, 2},
    {"cogmap_result_save_json", (DL_FUNC)call_cogmap_result_save_json, 2},
    {"cogmap_result_save_npz", (DL_FUNC)call_cogmap_result_save_npz, 2},
    {"cogmap_localizer_create", (DL_FUNC)call_cogmap_localizer_create, 2},
    {"cogmap_localizer_load", (DL_FUNC)call_cogmap_localizer_load, 2},
    {"cogmap_localizer_load_bytes", (DL_FUNC)call_cogmap_localizer_load_bytes, 3},
    {"cogmap_localizer_save", (DL_FUNC)call_cogmap_localizer_save, 2},
    {"cogmap_localizer_save_bytes", (DL_FUNC)call_cogmap_localizer_save_bytes, 1},
    {"cogmap_localizer_reset", (DL_FUNC)call_cogmap_localizer_reset, 1},
    {"cogmap_localizer_hint", (DL_FUNC)call_cogmap_localizer_hint, 4},
    {"cogmap_localizer_step", (DL_FUNC)call_cogmap_localizer_step, 7},
    {"cogmap_localizer_step_at", (DL_FUNC)call_cogmap_localizer_step_at, 8},
    {"cogmap_localizer_steps", (DL_FUNC)call_cogmap_localizer_steps, 1},
    {"cogmap_localizer_fix", (DL_FUNC)call_cogmap_localizer_fix, 1},
    {"cogmap_localizer_map_frame", (DL_FUNC)call_cogmap_localizer_map_frame, 1},
    {"cogmap_fix_name", (DL_FUNC)call_cogmap_fix_name, 1},
    {"cogmap_localizer_pose", (DL_FUNC)call_cogmap_localizer_pose, 4},
    {"cogmap_localizer_hypotheses", (DL_FUNC)call_cogmap_localizer_hypotheses, 5},
    {"cogmap_map_localize", (DL_FUNC)call_cogmap_map_localize, 5},
    {"cogmap_result_save_track", (DL_FUNC)call_cogmap_result_save_track, 2},
    {"cogmap_map_create", (DL_FUNC)call_cogmap_map_create, 4},
    {"cogmap_map_load", (DL_FUNC)call_cogmap_map_load, 2},
    {"cogmap_map_load_bytes", (DL_FUNC)call_cogmap_map_load_bytes, 3},
    {"cogmap_map_save", (DL_FUNC)call_cogmap_map_save, 2},
    {"cogmap_map_save_bytes", (DL_FUNC)call_cogmap_map_save_bytes, 1},
    {"cogmap_map_places", (DL_FUNC)call_cogmap_map_places, 1},
    {"cogmap_map_describe", (DL_FUNC)call_cogmap_map_describe, 1},
    {"cogmap_surveyor_create", (DL_FUNC)call_cogmap_surveyor_create, 4},
    {"cogmap_map_extend", (DL_FUNC)call_cogmap_map_extend, 3},
    {"cogmap_surveyor_load", (DL_FUNC)call_cogmap_surveyor_load, 3},
    {"cogmap_surveyor_trainer", (DL_FUNC)call_cogmap_surveyor_trainer, 1},
    {"cogmap_surveyor_step", (DL_FUNC)call_cogmap_surveyor_step, 1},
    {"cogmap_surveyor_done", (DL_FUNC)call_cogmap_surveyor_done, 1},
    {"cogmap_surveyor_progress", (DL_FUNC)call_cogmap_surveyor_progress, 4},
    {"cogmap_surveyor_map", (DL_FUNC)call_cogmap_surveyor_map, 1},
    {"cogmap_model_create", (DL_FUNC)call_cogmap_model_create, 2},
    {"cogmap_model_load", (DL_FUNC)call_cogmap_model_load, 2},
    {"cogmap_model_load_bytes", (DL_FUNC)call_cogmap_model_load_bytes, 3},
    {"cogmap_model_save", (DL_FUNC)call_cogmap_model_save, 2},
    {"cogmap_model_save_bytes", (DL_FUNC)call_cogmap_model_save_bytes, 1},
    {"cogmap_model_describe", (DL_FUNC)call_cogmap_model_describe, 1},
    {"cogmap_model_units", (DL_FUNC)call_cogmap_model_units, 1},
    {"cogmap_model_encode", (DL_FUNC)call_cogmap_model_encode, 4},
    {"cogmap_model_encode_grids", (DL_FUNC)call_cogmap_model_encode_grids, 4},
    {"cogmap_model_activity", (DL_FUNC)call_cogmap_model_activity, 3},
    {"cogmap_model_evaluate", (DL_FUNC)call_cogmap_model_evaluate, 3},
    {"cogmap_outputs_spare_inputs", (DL_FUNC)call_cogmap_outputs_spare_inputs, 1},
    {"cogmap_outputs_check", (DL_FUNC)call_cogmap_outputs_check, 1},
    {"cogmap_outputs_begin_group", (DL_FUNC)call_cogmap_outputs_begin_group, 0},
    {"cogmap_outputs_end_group", (DL_FUNC)call_cogmap_outputs_end_group, 1},
    {"cogmap_report_html", (DL_FUNC)call_cogmap_report_html, 2},
    {"cogmap_report_write", (DL_FUNC)call_cogmap_report_write, 3},
    {"cogmap_result_count", (DL_FUNC)call_cogmap_result_count, 1},
    {"cogmap_result_name", (DL_FUNC)call_cogmap_result_name, 2},
    {"cogmap_result_number", (DL_FUNC)call_cogmap_result_number, 3},
    {"cogmap_slam_create", (DL_FUNC)call_cogmap_slam_create, 3},
    {"cogmap_slam_step", (DL_FUNC)call_cogmap_slam_step, 1},
    {"cogmap_slam_done", (DL_FUNC)call_cogmap_slam_done, 1},
    {"cogmap_slam_progress", (DL_FUNC)call_cogmap_slam_progress, 3},
    {"cogmap_slam_result", (DL_FUNC)call_cogmap_slam_result, 1},
    {"cogmap_slam_dataset", (DL_FUNC)call_cogmap_slam_dataset, 1},
    {"cogmap_stream_create", (DL_FUNC)call_cogmap_stream_create, 1},
    {"cogmap_stream_reset", (DL_FUNC)call_cogmap_stream_reset, 1},
    {"cogmap_stream_step", (DL_FUNC)call_cogmap_stream_step, 9},
    {"cogmap_stream_predict", (DL_FUNC)call_cogmap_stream_predict, 3},
    {"cogmap_system_create", (DL_FUNC)call_cogmap_system_create, 2},
    {"cogmap_system_create_linear", (DL_FUNC)call_cogmap_system_create_linear, 7},
    {"cogmap_system_describe", (DL_FUNC)call_cogmap_system_describe, 1},
    {"cogmap_system_sample", (DL_FUNC)call_cogmap_system_sample, 4},
    {"cogmap_system_infer_exactly", (DL_FUNC)call_cogmap_system_infer_exactly, 6},
    {"cogmap_system_infer_by_particles", (DL_FUNC)call_cogmap_system_infer_by_particles, 10},
    {"cogmap_trainer_create", (DL_FUNC)call_cogmap_trainer_create, 4},
    {"cogmap_trainer_load", (DL_FUNC)call_cogmap_trainer_load, 4},
    {"cogmap_trainer_save", (DL_FUNC)call_cogmap_trainer_save, 2},
    {"cogmap_trainer_model", (DL_FUNC)call_cogmap_trainer_model, 1},
    {"cogmap_trainer_step", (DL_FUNC)call_cogmap_trainer_step, 1},
    {"cogmap_trainer_run", (DL_FUNC)call_cogmap_trainer_run, 1},
    {"cogmap_trainer_done", (DL_FUNC)call_cogmap_trainer_done, 1},
    {"cogmap_trainer_progress", (DL_FUNC)call_cogmap_trainer_progress, 4},
    {"cogmap_trainer_history", (DL_FUNC)call_cogmap_trainer_history, 1},
    {"cogmap_trainer_share", (DL_FUNC)call_cogmap_trainer_share, 3},
    {"cogmap_trainer_apply", (DL_FUNC)call_cogmap_trainer_apply, 1},
    ROUTINES_BY_HAND,
    {NULL, NULL, 0},
};
