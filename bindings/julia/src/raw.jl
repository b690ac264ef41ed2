# The C interface, as `./run generate` writes it from the headers. Do not edit.
# The module that includes this file defines `libcogmap`, the library's path.

const COGMAP_FIELD_FITTED = 0
const COGMAP_FIELD_SILENT = 1
const COGMAP_FIELD_FLAT = 2
const COGMAP_FIELD_DIFFUSE = 3
const COGMAP_ABI_VERSION = 1
const COGMAP_OK = 0
const COGMAP_ERROR_ARGUMENT = 1
const COGMAP_ERROR_OPTION = 2
const COGMAP_ERROR_FILE = 3
const COGMAP_ERROR_FORMAT = 4
const COGMAP_ERROR_MEMORY = 5
const COGMAP_ERROR_NUMERIC = 6
const COGMAP_ERROR_CANCELLED = 7
const COGMAP_ERROR_UNSUPPORTED = 8
const COGMAP_PIXELS_RGB = 0
const COGMAP_PIXELS_BGR = 1
const COGMAP_PIXELS_RGBA = 2
const COGMAP_PIXELS_GREY = 3
const COGMAP_MAX_HYPOTHESES = 8
const COGMAP_FIX_LOST = 0
const COGMAP_FIX_AMBIGUOUS = 1
const COGMAP_FIX_TRACKING = 2
const COGMAP_MAX_RANK = 6
const COGMAP_FLOAT64 = 0
const COGMAP_FLOAT32 = 1
const COGMAP_INT64 = 2
const COGMAP_UINT8 = 3
const COGMAP_TEXT = 4

const cogmap_field_outcome = Int32
const cogmap_status = Int32
const cogmap_pixel_format = Int32
const cogmap_fix = Int32
const cogmap_type = Int32

const cogmap_sampler = Ptr{Cvoid}

abstract type cogmap_analyzer end
abstract type cogmap_config end
abstract type cogmap_context end
abstract type cogmap_dataset end
abstract type cogmap_ddc end
abstract type cogmap_filter end
abstract type cogmap_environment end
abstract type cogmap_experiment end
abstract type cogmap_importer end
abstract type cogmap_localizer end
abstract type cogmap_map end
abstract type cogmap_surveyor end
abstract type cogmap_model end
abstract type cogmap_result end
abstract type cogmap_stream end
abstract type cogmap_system end
abstract type cogmap_trainer end

struct cogmap_error
    status::cogmap_status
    message::NTuple{1020,UInt8}
end

cogmap_analyzer_create(context, config, latents, frames, units, poses, pose_rows, pose_columns, episodes, episode_count, times, time_count, analyzer, error) =
    @ccall libcogmap.cogmap_analyzer_create(context::Ptr{cogmap_context}, config::Ptr{cogmap_config}, latents::Ptr{Float32}, frames::Csize_t, units::Csize_t, poses::Ptr{Float64}, pose_rows::Csize_t, pose_columns::Csize_t, episodes::Ptr{Int64}, episode_count::Csize_t, times::Ptr{Int64}, time_count::Csize_t, analyzer::Ptr{Ptr{cogmap_analyzer}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_retain(analyzer) =
    @ccall libcogmap.cogmap_analyzer_retain(analyzer::Ptr{cogmap_analyzer})::Cvoid
cogmap_analyzer_release(analyzer) =
    @ccall libcogmap.cogmap_analyzer_release(analyzer::Ptr{cogmap_analyzer})::Cvoid
cogmap_analyzer_set_training(analyzer, latents, frames, units, poses, pose_rows, pose_columns, episodes, episode_count, error) =
    @ccall libcogmap.cogmap_analyzer_set_training(analyzer::Ptr{cogmap_analyzer}, latents::Ptr{Float32}, frames::Csize_t, units::Csize_t, poses::Ptr{Float64}, pose_rows::Csize_t, pose_columns::Csize_t, episodes::Ptr{Int64}, episode_count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_run(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_run(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_rate_maps(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_rate_maps(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_score_positions(analyzer, decoded, count, result, error) =
    @ccall libcogmap.cogmap_analyzer_score_positions(analyzer::Ptr{cogmap_analyzer}, decoded::Ptr{Float64}, count::Csize_t, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_linear_decoding(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_linear_decoding(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_nearest_decoding(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_nearest_decoding(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_neural_decoding(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_neural_decoding(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_grid_decoding(analyzer, grids, count, training_grids, training_count, height, width, result, error) =
    @ccall libcogmap.cogmap_analyzer_grid_decoding(analyzer::Ptr{cogmap_analyzer}, grids::Ptr{Float32}, count::Csize_t, training_grids::Ptr{Float32}, training_count::Csize_t, height::Csize_t, width::Csize_t, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_distances(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_distances(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_place_fields(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_place_fields(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_place_units(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_place_units(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_heading_tuning(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_heading_tuning(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_vector_navigation(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_vector_navigation(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_aliasing(analyzer, result, error) =
    @ccall libcogmap.cogmap_analyzer_aliasing(analyzer::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_analyzer_stability(analyzer, changed, result, error) =
    @ccall libcogmap.cogmap_analyzer_stability(analyzer::Ptr{cogmap_analyzer}, changed::Ptr{cogmap_analyzer}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_control_pixels(context, dataset, side, features, error) =
    @ccall libcogmap.cogmap_control_pixels(context::Ptr{cogmap_context}, dataset::Ptr{cogmap_dataset}, side::Csize_t, features::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_control_patches(context, dataset, side, patch, features, error) =
    @ccall libcogmap.cogmap_control_patches(context::Ptr{cogmap_context}, dataset::Ptr{cogmap_dataset}, side::Csize_t, patch::Csize_t, features::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_control_stack(latents, frames, units, episodes, episode_count, depth, features, error) =
    @ccall libcogmap.cogmap_control_stack(latents::Ptr{Float32}, frames::Csize_t, units::Csize_t, episodes::Ptr{Int64}, episode_count::Csize_t, depth::Csize_t, features::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_control_shuffle(config, latents, frames, units, features, error) =
    @ccall libcogmap.cogmap_control_shuffle(config::Ptr{cogmap_config}, latents::Ptr{Float32}, frames::Csize_t, units::Csize_t, features::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_version() =
    @ccall libcogmap.cogmap_version()::Cstring
cogmap_abi_version() =
    @ccall libcogmap.cogmap_abi_version()::Int32
cogmap_config_create(config, error) =
    @ccall libcogmap.cogmap_config_create(config::Ptr{Ptr{cogmap_config}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_config_copy(config, copy, error) =
    @ccall libcogmap.cogmap_config_copy(config::Ptr{cogmap_config}, copy::Ptr{Ptr{cogmap_config}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_config_retain(config) =
    @ccall libcogmap.cogmap_config_retain(config::Ptr{cogmap_config})::Cvoid
cogmap_config_release(config) =
    @ccall libcogmap.cogmap_config_release(config::Ptr{cogmap_config})::Cvoid
cogmap_config_set(config, key, value, error) =
    @ccall libcogmap.cogmap_config_set(config::Ptr{cogmap_config}, key::Cstring, value::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_config_set_keyword(config, groups, keyword, value, error) =
    @ccall libcogmap.cogmap_config_set_keyword(config::Ptr{cogmap_config}, groups::Cstring, keyword::Cstring, value::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_config_get(config, key) =
    @ccall libcogmap.cogmap_config_get(config::Ptr{cogmap_config}, key::Cstring)::Cstring
cogmap_config_describe(config, description, error) =
    @ccall libcogmap.cogmap_config_describe(config::Ptr{cogmap_config}, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_context_create(config, context, error) =
    @ccall libcogmap.cogmap_context_create(config::Ptr{cogmap_config}, context::Ptr{Ptr{cogmap_context}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_context_retain(context) =
    @ccall libcogmap.cogmap_context_retain(context::Ptr{cogmap_context})::Cvoid
cogmap_context_release(context) =
    @ccall libcogmap.cogmap_context_release(context::Ptr{cogmap_context})::Cvoid
cogmap_context_threads(context) =
    @ccall libcogmap.cogmap_context_threads(context::Ptr{cogmap_context})::Csize_t
cogmap_context_instruction_set(context) =
    @ccall libcogmap.cogmap_context_instruction_set(context::Ptr{cogmap_context})::Cstring
cogmap_context_cancel(context) =
    @ccall libcogmap.cogmap_context_cancel(context::Ptr{cogmap_context})::Cvoid
cogmap_context_resume(context) =
    @ccall libcogmap.cogmap_context_resume(context::Ptr{cogmap_context})::Cvoid
cogmap_current_thread() =
    @ccall libcogmap.cogmap_current_thread()::UInt64
cogmap_context_cancel_thread(context, thread) =
    @ccall libcogmap.cogmap_context_cancel_thread(context::Ptr{cogmap_context}, thread::UInt64)::Cvoid
cogmap_dataset_create(context, config, pixels, frames, height, width, format, poses, odometry, compass, times, episode_starts, episodes, dataset, error) =
    @ccall libcogmap.cogmap_dataset_create(context::Ptr{cogmap_context}, config::Ptr{cogmap_config}, pixels::Ptr{UInt8}, frames::Csize_t, height::Csize_t, width::Csize_t, format::cogmap_pixel_format, poses::Ptr{Float64}, odometry::Ptr{Float64}, compass::Ptr{Float64}, times::Ptr{Int64}, episode_starts::Ptr{Int64}, episodes::Csize_t, dataset::Ptr{Ptr{cogmap_dataset}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_dataset_load(context, path, dataset, error) =
    @ccall libcogmap.cogmap_dataset_load(context::Ptr{cogmap_context}, path::Cstring, dataset::Ptr{Ptr{cogmap_dataset}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_dataset_concatenate(context, config, parts, count, dataset, error) =
    @ccall libcogmap.cogmap_dataset_concatenate(context::Ptr{cogmap_context}, config::Ptr{cogmap_config}, parts::Ptr{Ptr{cogmap_dataset}}, count::Csize_t, dataset::Ptr{Ptr{cogmap_dataset}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_dataset_retain(dataset) =
    @ccall libcogmap.cogmap_dataset_retain(dataset::Ptr{cogmap_dataset})::Cvoid
cogmap_dataset_release(dataset) =
    @ccall libcogmap.cogmap_dataset_release(dataset::Ptr{cogmap_dataset})::Cvoid
cogmap_dataset_save(dataset, path, error) =
    @ccall libcogmap.cogmap_dataset_save(dataset::Ptr{cogmap_dataset}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_dataset_save_poses(dataset, path, error) =
    @ccall libcogmap.cogmap_dataset_save_poses(dataset::Ptr{cogmap_dataset}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_dataset_count(dataset) =
    @ccall libcogmap.cogmap_dataset_count(dataset::Ptr{cogmap_dataset})::Csize_t
cogmap_dataset_describe(dataset, description, error) =
    @ccall libcogmap.cogmap_dataset_describe(dataset::Ptr{cogmap_dataset}, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_dataset_arrays(dataset, arrays, error) =
    @ccall libcogmap.cogmap_dataset_arrays(dataset::Ptr{cogmap_dataset}, arrays::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_fit(context, config, sequences, steps, lengths, states, state_size, observations, observation_size, controls, control_size, functions, function_size, ddc, error) =
    @ccall libcogmap.cogmap_ddc_fit(context::Ptr{cogmap_context}, config::Ptr{cogmap_config}, sequences::Csize_t, steps::Csize_t, lengths::Ptr{Int64}, states::Ptr{Float64}, state_size::Csize_t, observations::Ptr{Float64}, observation_size::Csize_t, controls::Ptr{Float64}, control_size::Csize_t, functions::Ptr{Float64}, function_size::Csize_t, ddc::Ptr{Ptr{cogmap_ddc}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_fit_system(system, config, ddc, error) =
    @ccall libcogmap.cogmap_ddc_fit_system(system::Ptr{cogmap_system}, config::Ptr{cogmap_config}, ddc::Ptr{Ptr{cogmap_ddc}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_load(context, path, ddc, error) =
    @ccall libcogmap.cogmap_ddc_load(context::Ptr{cogmap_context}, path::Cstring, ddc::Ptr{Ptr{cogmap_ddc}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_load_bytes(context, bytes, size, ddc, error) =
    @ccall libcogmap.cogmap_ddc_load_bytes(context::Ptr{cogmap_context}, bytes::Ptr{Cvoid}, size::Csize_t, ddc::Ptr{Ptr{cogmap_ddc}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_retain(ddc) =
    @ccall libcogmap.cogmap_ddc_retain(ddc::Ptr{cogmap_ddc})::Cvoid
cogmap_ddc_release(ddc) =
    @ccall libcogmap.cogmap_ddc_release(ddc::Ptr{cogmap_ddc})::Cvoid
cogmap_ddc_save(ddc, path, error) =
    @ccall libcogmap.cogmap_ddc_save(ddc::Ptr{cogmap_ddc}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_save_bytes(ddc, bytes, error) =
    @ccall libcogmap.cogmap_ddc_save_bytes(ddc::Ptr{cogmap_ddc}, bytes::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_describe(ddc, description, error) =
    @ccall libcogmap.cogmap_ddc_describe(ddc::Ptr{cogmap_ddc}, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_encode(ddc, steps, states, state_size, functions, function_size, codes, count, error) =
    @ccall libcogmap.cogmap_ddc_encode(ddc::Ptr{cogmap_ddc}, steps::Csize_t, states::Ptr{Float64}, state_size::Csize_t, functions::Ptr{Float64}, function_size::Csize_t, codes::Ptr{Float64}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_ddc_infer(ddc, sequences, steps, observations, observation_size, controls, control_size, with_covariance, beliefs, error) =
    @ccall libcogmap.cogmap_ddc_infer(ddc::Ptr{cogmap_ddc}, sequences::Csize_t, steps::Csize_t, observations::Ptr{Float64}, observation_size::Csize_t, controls::Ptr{Float64}, control_size::Csize_t, with_covariance::Int32, beliefs::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_adapt(system, config, sequences, steps, observations, observation_size, controls, control_size, adapted, error) =
    @ccall libcogmap.cogmap_system_adapt(system::Ptr{cogmap_system}, config::Ptr{cogmap_config}, sequences::Csize_t, steps::Csize_t, observations::Ptr{Float64}, observation_size::Csize_t, controls::Ptr{Float64}, control_size::Csize_t, adapted::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_max_entropy(features, points, size, base, moments, ridge, probabilities, error) =
    @ccall libcogmap.cogmap_max_entropy(features::Ptr{Float64}, points::Csize_t, size::Csize_t, base::Ptr{Float64}, moments::Ptr{Float64}, ridge::Float64, probabilities::Ptr{Float64}, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_create(ddc, filter, error) =
    @ccall libcogmap.cogmap_filter_create(ddc::Ptr{cogmap_ddc}, filter::Ptr{Ptr{cogmap_filter}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_retain(filter) =
    @ccall libcogmap.cogmap_filter_retain(filter::Ptr{cogmap_filter})::Cvoid
cogmap_filter_release(filter) =
    @ccall libcogmap.cogmap_filter_release(filter::Ptr{cogmap_filter})::Cvoid
cogmap_filter_reset(filter) =
    @ccall libcogmap.cogmap_filter_reset(filter::Ptr{cogmap_filter})::Cvoid
cogmap_filter_step(filter, observation, count, error) =
    @ccall libcogmap.cogmap_filter_step(filter::Ptr{cogmap_filter}, observation::Ptr{Float64}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_step_controlled(filter, observation, count, control, control_count, error) =
    @ccall libcogmap.cogmap_filter_step_controlled(filter::Ptr{cogmap_filter}, observation::Ptr{Float64}, count::Csize_t, control::Ptr{Float64}, control_count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_steps(filter) =
    @ccall libcogmap.cogmap_filter_steps(filter::Ptr{cogmap_filter})::Int64
cogmap_filter_mean(filter, lag, mean, count, error) =
    @ccall libcogmap.cogmap_filter_mean(filter::Ptr{cogmap_filter}, lag::Int64, mean::Ptr{Float64}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_covariance(filter, lag, covariance, count, error) =
    @ccall libcogmap.cogmap_filter_covariance(filter::Ptr{cogmap_filter}, lag::Int64, covariance::Ptr{Float64}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_functions(filter, lag, expectations, count, error) =
    @ccall libcogmap.cogmap_filter_functions(filter::Ptr{cogmap_filter}, lag::Int64, expectations::Ptr{Float64}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_code(filter, code, count, error) =
    @ccall libcogmap.cogmap_filter_code(filter::Ptr{cogmap_filter}, code::Ptr{Float64}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_density(filter, lag, dimension, low, high, probabilities, bins, error) =
    @ccall libcogmap.cogmap_filter_density(filter::Ptr{cogmap_filter}, lag::Int64, dimension::Csize_t, low::Float64, high::Float64, probabilities::Ptr{Float64}, bins::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_save_state(filter, bytes, error) =
    @ccall libcogmap.cogmap_filter_save_state(filter::Ptr{cogmap_filter}, bytes::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_filter_restore_state(filter, bytes, size, error) =
    @ccall libcogmap.cogmap_filter_restore_state(filter::Ptr{cogmap_filter}, bytes::Ptr{Cvoid}, size::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_environment_create(context, world, config, environment, error) =
    @ccall libcogmap.cogmap_environment_create(context::Ptr{cogmap_context}, world::Cstring, config::Ptr{cogmap_config}, environment::Ptr{Ptr{cogmap_environment}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_environment_retain(environment) =
    @ccall libcogmap.cogmap_environment_retain(environment::Ptr{cogmap_environment})::Cvoid
cogmap_environment_release(environment) =
    @ccall libcogmap.cogmap_environment_release(environment::Ptr{cogmap_environment})::Cvoid
cogmap_environment_describe(environment, description, error) =
    @ccall libcogmap.cogmap_environment_describe(environment::Ptr{cogmap_environment}, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_environment_render(environment, poses, frames, height, width, pixels, count, error) =
    @ccall libcogmap.cogmap_environment_render(environment::Ptr{cogmap_environment}, poses::Ptr{Float64}, frames::Csize_t, height::Csize_t, width::Csize_t, pixels::Ptr{UInt8}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_environment_top_view(environment, pixels_per_block, view, error) =
    @ccall libcogmap.cogmap_environment_top_view(environment::Ptr{cogmap_environment}, pixels_per_block::Csize_t, view::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_environment_walk(environment, config, dataset, error) =
    @ccall libcogmap.cogmap_environment_walk(environment::Ptr{cogmap_environment}, config::Ptr{cogmap_config}, dataset::Ptr{Ptr{cogmap_dataset}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_environment_follow(environment, points, count, columns, config, dataset, error) =
    @ccall libcogmap.cogmap_environment_follow(environment::Ptr{cogmap_environment}, points::Ptr{Float64}, count::Csize_t, columns::Csize_t, config::Ptr{cogmap_config}, dataset::Ptr{Ptr{cogmap_dataset}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_experiment_create(context, path, folder, overrides, experiment, error) =
    @ccall libcogmap.cogmap_experiment_create(context::Ptr{cogmap_context}, path::Cstring, folder::Cstring, overrides::Ptr{cogmap_config}, experiment::Ptr{Ptr{cogmap_experiment}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_experiment_retain(experiment) =
    @ccall libcogmap.cogmap_experiment_retain(experiment::Ptr{cogmap_experiment})::Cvoid
cogmap_experiment_release(experiment) =
    @ccall libcogmap.cogmap_experiment_release(experiment::Ptr{cogmap_experiment})::Cvoid
cogmap_experiment_step(experiment, error) =
    @ccall libcogmap.cogmap_experiment_step(experiment::Ptr{cogmap_experiment}, error::Ptr{cogmap_error})::cogmap_status
cogmap_experiment_run(experiment, error) =
    @ccall libcogmap.cogmap_experiment_run(experiment::Ptr{cogmap_experiment}, error::Ptr{cogmap_error})::cogmap_status
cogmap_experiment_done(experiment) =
    @ccall libcogmap.cogmap_experiment_done(experiment::Ptr{cogmap_experiment})::Int32
cogmap_experiment_stage(experiment) =
    @ccall libcogmap.cogmap_experiment_stage(experiment::Ptr{cogmap_experiment})::Cstring
cogmap_experiment_progress(experiment, frames, total_frames, loss) =
    @ccall libcogmap.cogmap_experiment_progress(experiment::Ptr{cogmap_experiment}, frames::Ptr{Int64}, total_frames::Ptr{Int64}, loss::Ptr{Float64})::Cvoid
cogmap_experiment_result(experiment, result, error) =
    @ccall libcogmap.cogmap_experiment_result(experiment::Ptr{cogmap_experiment}, result::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_config_load(config, path, error) =
    @ccall libcogmap.cogmap_config_load(config::Ptr{cogmap_config}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_dataset_import(context, config, paths, count, dataset, error) =
    @ccall libcogmap.cogmap_dataset_import(context::Ptr{cogmap_context}, config::Ptr{cogmap_config}, paths::Ptr{Cstring}, count::Csize_t, dataset::Ptr{Ptr{cogmap_dataset}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_importer_create(context, config, paths, count, importer, error) =
    @ccall libcogmap.cogmap_importer_create(context::Ptr{cogmap_context}, config::Ptr{cogmap_config}, paths::Ptr{Cstring}, count::Csize_t, importer::Ptr{Ptr{cogmap_importer}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_importer_retain(importer) =
    @ccall libcogmap.cogmap_importer_retain(importer::Ptr{cogmap_importer})::Cvoid
cogmap_importer_release(importer) =
    @ccall libcogmap.cogmap_importer_release(importer::Ptr{cogmap_importer})::Cvoid
cogmap_importer_step(importer, error) =
    @ccall libcogmap.cogmap_importer_step(importer::Ptr{cogmap_importer}, error::Ptr{cogmap_error})::cogmap_status
cogmap_importer_done(importer) =
    @ccall libcogmap.cogmap_importer_done(importer::Ptr{cogmap_importer})::Int32
cogmap_importer_progress(importer, frames, total_frames) =
    @ccall libcogmap.cogmap_importer_progress(importer::Ptr{cogmap_importer}, frames::Ptr{Int64}, total_frames::Ptr{Int64})::Cvoid
cogmap_importer_finish(importer, dataset, error) =
    @ccall libcogmap.cogmap_importer_finish(importer::Ptr{cogmap_importer}, dataset::Ptr{Ptr{cogmap_dataset}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_file_read_arrays(path, arrays, error) =
    @ccall libcogmap.cogmap_file_read_arrays(path::Cstring, arrays::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_file_read_poses(config, path, poses, error) =
    @ccall libcogmap.cogmap_file_read_poses(config::Ptr{cogmap_config}, path::Cstring, poses::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_file_read_odometry(config, path, odometry, error) =
    @ccall libcogmap.cogmap_file_read_odometry(config::Ptr{cogmap_config}, path::Cstring, odometry::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_file_write_npy(path, data, size, type, shape, rank, error) =
    @ccall libcogmap.cogmap_file_write_npy(path::Cstring, data::Ptr{Cvoid}, size::Csize_t, type::cogmap_type, shape::Ptr{Csize_t}, rank::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_file_write_tum(path, times, poses, count, error) =
    @ccall libcogmap.cogmap_file_write_tum(path::Cstring, times::Ptr{Int64}, poses::Ptr{Float64}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_file_describe(context, path, description, error) =
    @ccall libcogmap.cogmap_file_describe(context::Ptr{cogmap_context}, path::Cstring, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_result_save_json(result, path, error) =
    @ccall libcogmap.cogmap_result_save_json(result::Ptr{cogmap_result}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_result_save_npz(result, path, error) =
    @ccall libcogmap.cogmap_result_save_npz(result::Ptr{cogmap_result}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_create(map, config, localizer, error) =
    @ccall libcogmap.cogmap_localizer_create(map::Ptr{cogmap_map}, config::Ptr{cogmap_config}, localizer::Ptr{Ptr{cogmap_localizer}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_load(map, path, localizer, error) =
    @ccall libcogmap.cogmap_localizer_load(map::Ptr{cogmap_map}, path::Cstring, localizer::Ptr{Ptr{cogmap_localizer}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_load_bytes(map, bytes, size, localizer, error) =
    @ccall libcogmap.cogmap_localizer_load_bytes(map::Ptr{cogmap_map}, bytes::Ptr{Cvoid}, size::Csize_t, localizer::Ptr{Ptr{cogmap_localizer}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_retain(localizer) =
    @ccall libcogmap.cogmap_localizer_retain(localizer::Ptr{cogmap_localizer})::Cvoid
cogmap_localizer_release(localizer) =
    @ccall libcogmap.cogmap_localizer_release(localizer::Ptr{cogmap_localizer})::Cvoid
cogmap_localizer_save(localizer, path, error) =
    @ccall libcogmap.cogmap_localizer_save(localizer::Ptr{cogmap_localizer}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_save_bytes(localizer, bytes, error) =
    @ccall libcogmap.cogmap_localizer_save_bytes(localizer::Ptr{cogmap_localizer}, bytes::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_reset(localizer) =
    @ccall libcogmap.cogmap_localizer_reset(localizer::Ptr{cogmap_localizer})::Cvoid
cogmap_localizer_hint(localizer, pose, position_deviation, yaw_deviation, error) =
    @ccall libcogmap.cogmap_localizer_hint(localizer::Ptr{cogmap_localizer}, pose::Ptr{Float64}, position_deviation::Float64, yaw_deviation::Float64, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_step(localizer, pixels, height, width, stride, format, odometry, error) =
    @ccall libcogmap.cogmap_localizer_step(localizer::Ptr{cogmap_localizer}, pixels::Ptr{UInt8}, height::Csize_t, width::Csize_t, stride::Csize_t, format::cogmap_pixel_format, odometry::Ptr{Float64}, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_steps(localizer) =
    @ccall libcogmap.cogmap_localizer_steps(localizer::Ptr{cogmap_localizer})::Int64
cogmap_localizer_fix(localizer) =
    @ccall libcogmap.cogmap_localizer_fix(localizer::Ptr{cogmap_localizer})::cogmap_fix
cogmap_fix_name(fix) =
    @ccall libcogmap.cogmap_fix_name(fix::cogmap_fix)::Cstring
cogmap_localizer_pose(localizer, lag, pose, covariance, error) =
    @ccall libcogmap.cogmap_localizer_pose(localizer::Ptr{cogmap_localizer}, lag::Int64, pose::Ptr{Float64}, covariance::Ptr{Float64}, error::Ptr{cogmap_error})::cogmap_status
cogmap_localizer_hypotheses(localizer, lag, hypotheses, capacity, count, error) =
    @ccall libcogmap.cogmap_localizer_hypotheses(localizer::Ptr{cogmap_localizer}, lag::Int64, hypotheses::Ptr{Float64}, capacity::Csize_t, count::Ptr{Csize_t}, error::Ptr{cogmap_error})::cogmap_status
cogmap_map_localize(map, dataset, odometry, rows, config, track, error) =
    @ccall libcogmap.cogmap_map_localize(map::Ptr{cogmap_map}, dataset::Ptr{cogmap_dataset}, odometry::Ptr{Float64}, rows::Csize_t, config::Ptr{cogmap_config}, track::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_map_create(context, dataset, model, config, map, error) =
    @ccall libcogmap.cogmap_map_create(context::Ptr{cogmap_context}, dataset::Ptr{cogmap_dataset}, model::Ptr{cogmap_model}, config::Ptr{cogmap_config}, map::Ptr{Ptr{cogmap_map}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_map_load(context, path, map, error) =
    @ccall libcogmap.cogmap_map_load(context::Ptr{cogmap_context}, path::Cstring, map::Ptr{Ptr{cogmap_map}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_map_load_bytes(context, bytes, size, map, error) =
    @ccall libcogmap.cogmap_map_load_bytes(context::Ptr{cogmap_context}, bytes::Ptr{Cvoid}, size::Csize_t, map::Ptr{Ptr{cogmap_map}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_map_retain(map) =
    @ccall libcogmap.cogmap_map_retain(map::Ptr{cogmap_map})::Cvoid
cogmap_map_release(map) =
    @ccall libcogmap.cogmap_map_release(map::Ptr{cogmap_map})::Cvoid
cogmap_map_save(map, path, error) =
    @ccall libcogmap.cogmap_map_save(map::Ptr{cogmap_map}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_map_save_bytes(map, bytes, error) =
    @ccall libcogmap.cogmap_map_save_bytes(map::Ptr{cogmap_map}, bytes::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_map_places(map) =
    @ccall libcogmap.cogmap_map_places(map::Ptr{cogmap_map})::Csize_t
cogmap_map_describe(map, description, error) =
    @ccall libcogmap.cogmap_map_describe(map::Ptr{cogmap_map}, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_surveyor_create(context, dataset, model, config, surveyor, error) =
    @ccall libcogmap.cogmap_surveyor_create(context::Ptr{cogmap_context}, dataset::Ptr{cogmap_dataset}, model::Ptr{cogmap_model}, config::Ptr{cogmap_config}, surveyor::Ptr{Ptr{cogmap_surveyor}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_surveyor_retain(surveyor) =
    @ccall libcogmap.cogmap_surveyor_retain(surveyor::Ptr{cogmap_surveyor})::Cvoid
cogmap_surveyor_release(surveyor) =
    @ccall libcogmap.cogmap_surveyor_release(surveyor::Ptr{cogmap_surveyor})::Cvoid
cogmap_surveyor_step(surveyor, error) =
    @ccall libcogmap.cogmap_surveyor_step(surveyor::Ptr{cogmap_surveyor}, error::Ptr{cogmap_error})::cogmap_status
cogmap_surveyor_done(surveyor) =
    @ccall libcogmap.cogmap_surveyor_done(surveyor::Ptr{cogmap_surveyor})::Int32
cogmap_surveyor_progress(surveyor, frames, total_frames, loss) =
    @ccall libcogmap.cogmap_surveyor_progress(surveyor::Ptr{cogmap_surveyor}, frames::Ptr{Int64}, total_frames::Ptr{Int64}, loss::Ptr{Float64})::Cvoid
cogmap_surveyor_map(surveyor, map, error) =
    @ccall libcogmap.cogmap_surveyor_map(surveyor::Ptr{cogmap_surveyor}, map::Ptr{Ptr{cogmap_map}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_create(context, config, model, error) =
    @ccall libcogmap.cogmap_model_create(context::Ptr{cogmap_context}, config::Ptr{cogmap_config}, model::Ptr{Ptr{cogmap_model}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_load(context, path, model, error) =
    @ccall libcogmap.cogmap_model_load(context::Ptr{cogmap_context}, path::Cstring, model::Ptr{Ptr{cogmap_model}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_load_bytes(context, bytes, size, model, error) =
    @ccall libcogmap.cogmap_model_load_bytes(context::Ptr{cogmap_context}, bytes::Ptr{Cvoid}, size::Csize_t, model::Ptr{Ptr{cogmap_model}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_retain(model) =
    @ccall libcogmap.cogmap_model_retain(model::Ptr{cogmap_model})::Cvoid
cogmap_model_release(model) =
    @ccall libcogmap.cogmap_model_release(model::Ptr{cogmap_model})::Cvoid
cogmap_model_save(model, path, error) =
    @ccall libcogmap.cogmap_model_save(model::Ptr{cogmap_model}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_save_bytes(model, bytes, error) =
    @ccall libcogmap.cogmap_model_save_bytes(model::Ptr{cogmap_model}, bytes::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_describe(model, description, error) =
    @ccall libcogmap.cogmap_model_describe(model::Ptr{cogmap_model}, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_units(model) =
    @ccall libcogmap.cogmap_model_units(model::Ptr{cogmap_model})::Csize_t
cogmap_model_encode(model, dataset, latents, count, error) =
    @ccall libcogmap.cogmap_model_encode(model::Ptr{cogmap_model}, dataset::Ptr{cogmap_dataset}, latents::Ptr{Float32}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_encode_grids(model, dataset, grids, count, error) =
    @ccall libcogmap.cogmap_model_encode_grids(model::Ptr{cogmap_model}, dataset::Ptr{cogmap_dataset}, grids::Ptr{Float32}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_model_evaluate(model, dataset, examples, scores, error) =
    @ccall libcogmap.cogmap_model_evaluate(model::Ptr{cogmap_model}, dataset::Ptr{cogmap_dataset}, examples::Csize_t, scores::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_report_html(result, title, page, error) =
    @ccall libcogmap.cogmap_report_html(result::Ptr{cogmap_result}, title::Cstring, page::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_report_write(result, title, folder, error) =
    @ccall libcogmap.cogmap_report_write(result::Ptr{cogmap_result}, title::Cstring, folder::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_result_retain(result) =
    @ccall libcogmap.cogmap_result_retain(result::Ptr{cogmap_result})::Cvoid
cogmap_result_release(result) =
    @ccall libcogmap.cogmap_result_release(result::Ptr{cogmap_result})::Cvoid
cogmap_result_count(result) =
    @ccall libcogmap.cogmap_result_count(result::Ptr{cogmap_result})::Csize_t
cogmap_result_name(result, index) =
    @ccall libcogmap.cogmap_result_name(result::Ptr{cogmap_result}, index::Csize_t)::Cstring
cogmap_result_get(result, name, type, rank, shape, data, error) =
    @ccall libcogmap.cogmap_result_get(result::Ptr{cogmap_result}, name::Cstring, type::Ptr{cogmap_type}, rank::Ptr{Csize_t}, shape::Ptr{Csize_t}, data::Ptr{Ptr{Cvoid}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_result_number(result, name, value, error) =
    @ccall libcogmap.cogmap_result_number(result::Ptr{cogmap_result}, name::Cstring, value::Ptr{Float64}, error::Ptr{cogmap_error})::cogmap_status
cogmap_stream_create(model, stream, error) =
    @ccall libcogmap.cogmap_stream_create(model::Ptr{cogmap_model}, stream::Ptr{Ptr{cogmap_stream}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_stream_retain(stream) =
    @ccall libcogmap.cogmap_stream_retain(stream::Ptr{cogmap_stream})::Cvoid
cogmap_stream_release(stream) =
    @ccall libcogmap.cogmap_stream_release(stream::Ptr{cogmap_stream})::Cvoid
cogmap_stream_reset(stream) =
    @ccall libcogmap.cogmap_stream_reset(stream::Ptr{cogmap_stream})::Cvoid
cogmap_stream_step(stream, pixels, height, width, stride, format, motion, latent, units, error) =
    @ccall libcogmap.cogmap_stream_step(stream::Ptr{cogmap_stream}, pixels::Ptr{UInt8}, height::Csize_t, width::Csize_t, stride::Csize_t, format::cogmap_pixel_format, motion::Ptr{Float64}, latent::Ptr{Float32}, units::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_stream_predict(stream, pixels, count, error) =
    @ccall libcogmap.cogmap_stream_predict(stream::Ptr{cogmap_stream}, pixels::Ptr{UInt8}, count::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_create(context, name, system, error) =
    @ccall libcogmap.cogmap_system_create(context::Ptr{cogmap_context}, name::Cstring, system::Ptr{Ptr{cogmap_system}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_create_linear(context, state_size, observation_size, transition, state_noise, emission, observation_noise, system, error) =
    @ccall libcogmap.cogmap_system_create_linear(context::Ptr{cogmap_context}, state_size::Csize_t, observation_size::Csize_t, transition::Ptr{Float64}, state_noise::Ptr{Float64}, emission::Ptr{Float64}, observation_noise::Ptr{Float64}, system::Ptr{Ptr{cogmap_system}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_create_custom(context, sampler, user, state_size, observation_size, control_size, function_size, parameters, parameter_count, system, error) =
    @ccall libcogmap.cogmap_system_create_custom(context::Ptr{cogmap_context}, sampler::cogmap_sampler, user::Ptr{Cvoid}, state_size::Csize_t, observation_size::Csize_t, control_size::Csize_t, function_size::Csize_t, parameters::Ptr{Float64}, parameter_count::Csize_t, system::Ptr{Ptr{cogmap_system}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_retain(system) =
    @ccall libcogmap.cogmap_system_retain(system::Ptr{cogmap_system})::Cvoid
cogmap_system_release(system) =
    @ccall libcogmap.cogmap_system_release(system::Ptr{cogmap_system})::Cvoid
cogmap_system_describe(system, description, error) =
    @ccall libcogmap.cogmap_system_describe(system::Ptr{cogmap_system}, description::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_sample(system, sequences, steps, seed, samples, error) =
    @ccall libcogmap.cogmap_system_sample(system::Ptr{cogmap_system}, sequences::Csize_t, steps::Csize_t, seed::UInt64, samples::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_infer_exactly(system, sequences, steps, observations, observation_size, lags, beliefs, error) =
    @ccall libcogmap.cogmap_system_infer_exactly(system::Ptr{cogmap_system}, sequences::Csize_t, steps::Csize_t, observations::Ptr{Float64}, observation_size::Csize_t, lags::Csize_t, beliefs::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_system_infer_by_particles(system, sequences, steps, observations, observation_size, controls, control_size, lags, particles, seed, beliefs, error) =
    @ccall libcogmap.cogmap_system_infer_by_particles(system::Ptr{cogmap_system}, sequences::Csize_t, steps::Csize_t, observations::Ptr{Float64}, observation_size::Csize_t, controls::Ptr{Float64}, control_size::Csize_t, lags::Csize_t, particles::Csize_t, seed::UInt64, beliefs::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_create(model, training, validation, config, trainer, error) =
    @ccall libcogmap.cogmap_trainer_create(model::Ptr{cogmap_model}, training::Ptr{cogmap_dataset}, validation::Ptr{cogmap_dataset}, config::Ptr{cogmap_config}, trainer::Ptr{Ptr{cogmap_trainer}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_load(context, path, training, validation, trainer, error) =
    @ccall libcogmap.cogmap_trainer_load(context::Ptr{cogmap_context}, path::Cstring, training::Ptr{cogmap_dataset}, validation::Ptr{cogmap_dataset}, trainer::Ptr{Ptr{cogmap_trainer}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_retain(trainer) =
    @ccall libcogmap.cogmap_trainer_retain(trainer::Ptr{cogmap_trainer})::Cvoid
cogmap_trainer_release(trainer) =
    @ccall libcogmap.cogmap_trainer_release(trainer::Ptr{cogmap_trainer})::Cvoid
cogmap_trainer_save(trainer, path, error) =
    @ccall libcogmap.cogmap_trainer_save(trainer::Ptr{cogmap_trainer}, path::Cstring, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_model(trainer) =
    @ccall libcogmap.cogmap_trainer_model(trainer::Ptr{cogmap_trainer})::Ptr{cogmap_model}
cogmap_trainer_step(trainer, error) =
    @ccall libcogmap.cogmap_trainer_step(trainer::Ptr{cogmap_trainer}, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_run(trainer, error) =
    @ccall libcogmap.cogmap_trainer_run(trainer::Ptr{cogmap_trainer}, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_done(trainer) =
    @ccall libcogmap.cogmap_trainer_done(trainer::Ptr{cogmap_trainer})::Int32
cogmap_trainer_progress(trainer, frames, total_frames, loss) =
    @ccall libcogmap.cogmap_trainer_progress(trainer::Ptr{cogmap_trainer}, frames::Ptr{Int64}, total_frames::Ptr{Int64}, loss::Ptr{Float64})::Cvoid
cogmap_trainer_history(trainer, history, error) =
    @ccall libcogmap.cogmap_trainer_history(trainer::Ptr{cogmap_trainer}, history::Ptr{Ptr{cogmap_result}}, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_share(trainer, rank, ranks, error) =
    @ccall libcogmap.cogmap_trainer_share(trainer::Ptr{cogmap_trainer}, rank::Csize_t, ranks::Csize_t, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_compute(trainer, gradients, count, error) =
    @ccall libcogmap.cogmap_trainer_compute(trainer::Ptr{cogmap_trainer}, gradients::Ptr{Ptr{Float32}}, count::Ptr{Csize_t}, error::Ptr{cogmap_error})::cogmap_status
cogmap_trainer_apply(trainer, error) =
    @ccall libcogmap.cogmap_trainer_apply(trainer::Ptr{cogmap_trainer}, error::Ptr{cogmap_error})::cogmap_status
