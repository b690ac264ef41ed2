"""The C interface, as `./run generate` writes it from the headers. Do not edit."""

# ruff: noqa: E501

import ctypes as c

from ._library import Library, Reference

COGMAP_FIELD_FITTED = 0
COGMAP_FIELD_SILENT = 1
COGMAP_FIELD_FLAT = 2
COGMAP_FIELD_DIFFUSE = 3
COGMAP_ABI_VERSION = 1
COGMAP_OK = 0
COGMAP_ERROR_ARGUMENT = 1
COGMAP_ERROR_OPTION = 2
COGMAP_ERROR_FILE = 3
COGMAP_ERROR_FORMAT = 4
COGMAP_ERROR_MEMORY = 5
COGMAP_ERROR_NUMERIC = 6
COGMAP_ERROR_CANCELLED = 7
COGMAP_ERROR_UNSUPPORTED = 8
COGMAP_PIXELS_RGB = 0
COGMAP_PIXELS_BGR = 1
COGMAP_PIXELS_RGBA = 2
COGMAP_PIXELS_GREY = 3
COGMAP_MAX_HYPOTHESES = 8
COGMAP_FIX_LOST = 0
COGMAP_FIX_AMBIGUOUS = 1
COGMAP_FIX_TRACKING = 2
COGMAP_MAX_RANK = 6
COGMAP_FLOAT64 = 0
COGMAP_FLOAT32 = 1
COGMAP_INT64 = 2
COGMAP_UINT8 = 3
COGMAP_TEXT = 4

library = Library(COGMAP_ABI_VERSION, message_size=1020)


class cogmap_analyzer(Reference):
    release = library.function("cogmap_analyzer_release", None, c.c_void_p)


class cogmap_config(Reference):
    release = library.function("cogmap_config_release", None, c.c_void_p)


class cogmap_context(Reference):
    release = library.function("cogmap_context_release", None, c.c_void_p)


class cogmap_dataset(Reference):
    release = library.function("cogmap_dataset_release", None, c.c_void_p)


class cogmap_ddc(Reference):
    release = library.function("cogmap_ddc_release", None, c.c_void_p)


class cogmap_filter(Reference):
    release = library.function("cogmap_filter_release", None, c.c_void_p)


class cogmap_environment(Reference):
    release = library.function("cogmap_environment_release", None, c.c_void_p)


class cogmap_agent(Reference):
    release = library.function("cogmap_agent_release", None, c.c_void_p)


class cogmap_experiment(Reference):
    release = library.function("cogmap_experiment_release", None, c.c_void_p)


class cogmap_importer(Reference):
    release = library.function("cogmap_importer_release", None, c.c_void_p)


class cogmap_localizer(Reference):
    release = library.function("cogmap_localizer_release", None, c.c_void_p)


class cogmap_map(Reference):
    release = library.function("cogmap_map_release", None, c.c_void_p)


class cogmap_surveyor(Reference):
    release = library.function("cogmap_surveyor_release", None, c.c_void_p)


class cogmap_model(Reference):
    release = library.function("cogmap_model_release", None, c.c_void_p)


class cogmap_result(Reference):
    release = library.function("cogmap_result_release", None, c.c_void_p)


class cogmap_slam(Reference):
    release = library.function("cogmap_slam_release", None, c.c_void_p)


class cogmap_stream(Reference):
    release = library.function("cogmap_stream_release", None, c.c_void_p)


class cogmap_system(Reference):
    release = library.function("cogmap_system_release", None, c.c_void_p)


class cogmap_trainer(Reference):
    release = library.function("cogmap_trainer_release", None, c.c_void_p)


cogmap_sampler = c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p, c.c_uint64, c.c_size_t, c.c_size_t, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)

cogmap_analyzer_create = library.maker("cogmap_analyzer_create", cogmap_analyzer, cogmap_context, cogmap_config, c.POINTER(c.c_float), c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.c_size_t, c.POINTER(c.c_int64), c.c_size_t, c.POINTER(c.c_int64), c.c_size_t)
cogmap_analyzer_from_spikes = library.maker("cogmap_analyzer_from_spikes", cogmap_analyzer, cogmap_context, cogmap_config, c.POINTER(c.c_double), c.POINTER(c.c_int64), c.c_size_t, c.POINTER(c.c_int64), c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.c_size_t, c.POINTER(c.c_int64), c.c_size_t, c.POINTER(c.c_double), c.c_size_t)
cogmap_file_read_spikes = library.maker("cogmap_file_read_spikes", cogmap_result, cogmap_config, c.c_char_p, c.c_char_p, c.c_char_p)
cogmap_analyzer_retain = library.function("cogmap_analyzer_retain", None, cogmap_analyzer)
cogmap_analyzer_set_training = library.fallible("cogmap_analyzer_set_training", cogmap_analyzer, c.POINTER(c.c_float), c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.c_size_t, c.POINTER(c.c_int64), c.c_size_t)
cogmap_analyzer_run = library.maker("cogmap_analyzer_run", cogmap_result, cogmap_analyzer)
cogmap_analyzer_measure = library.maker("cogmap_analyzer_measure", cogmap_result, cogmap_analyzer, c.c_char_p)
cogmap_analyzer_rate_maps = library.maker("cogmap_analyzer_rate_maps", cogmap_result, cogmap_analyzer)
cogmap_analyzer_score_positions = library.maker("cogmap_analyzer_score_positions", cogmap_result, cogmap_analyzer, c.POINTER(c.c_double), c.c_size_t)
cogmap_analyzer_linear_decoding = library.maker("cogmap_analyzer_linear_decoding", cogmap_result, cogmap_analyzer)
cogmap_analyzer_nearest_decoding = library.maker("cogmap_analyzer_nearest_decoding", cogmap_result, cogmap_analyzer)
cogmap_analyzer_neural_decoding = library.maker("cogmap_analyzer_neural_decoding", cogmap_result, cogmap_analyzer)
cogmap_analyzer_grid_decoding = library.maker("cogmap_analyzer_grid_decoding", cogmap_result, cogmap_analyzer, c.POINTER(c.c_float), c.c_size_t, c.POINTER(c.c_float), c.c_size_t, c.c_size_t, c.c_size_t)
cogmap_analyzer_distances = library.maker("cogmap_analyzer_distances", cogmap_result, cogmap_analyzer)
cogmap_analyzer_place_fields = library.maker("cogmap_analyzer_place_fields", cogmap_result, cogmap_analyzer)
cogmap_analyzer_place_units = library.maker("cogmap_analyzer_place_units", cogmap_result, cogmap_analyzer)
cogmap_analyzer_heading_tuning = library.maker("cogmap_analyzer_heading_tuning", cogmap_result, cogmap_analyzer)
cogmap_analyzer_vector_navigation = library.maker("cogmap_analyzer_vector_navigation", cogmap_result, cogmap_analyzer)
cogmap_analyzer_aliasing = library.maker("cogmap_analyzer_aliasing", cogmap_result, cogmap_analyzer)
cogmap_analyzer_stability = library.maker("cogmap_analyzer_stability", cogmap_result, cogmap_analyzer, cogmap_analyzer)
cogmap_control_pixels = library.maker("cogmap_control_pixels", cogmap_result, cogmap_context, cogmap_dataset, c.c_size_t)
cogmap_control_patches = library.maker("cogmap_control_patches", cogmap_result, cogmap_context, cogmap_dataset, c.c_size_t, c.c_size_t)
cogmap_control_stack = library.maker("cogmap_control_stack", cogmap_result, c.POINTER(c.c_float), c.c_size_t, c.c_size_t, c.POINTER(c.c_int64), c.c_size_t, c.c_size_t)
cogmap_control_shuffle = library.maker("cogmap_control_shuffle", cogmap_result, cogmap_config, c.POINTER(c.c_float), c.c_size_t, c.c_size_t)
cogmap_version = library.function("cogmap_version", c.c_char_p)
cogmap_abi_version = library.function("cogmap_abi_version", c.c_int32)
cogmap_config_create = library.maker("cogmap_config_create", cogmap_config)
cogmap_config_copy = library.maker("cogmap_config_copy", cogmap_config, cogmap_config)
cogmap_config_retain = library.function("cogmap_config_retain", None, cogmap_config)
cogmap_config_set = library.fallible("cogmap_config_set", cogmap_config, c.c_char_p, c.c_char_p)
cogmap_config_set_keyword = library.fallible("cogmap_config_set_keyword", cogmap_config, c.c_char_p, c.c_char_p, c.c_char_p)
cogmap_config_get = library.function("cogmap_config_get", c.c_char_p, cogmap_config, c.c_char_p)
cogmap_config_describe = library.maker("cogmap_config_describe", cogmap_result, cogmap_config)
cogmap_context_create = library.maker("cogmap_context_create", cogmap_context, cogmap_config)
cogmap_context_retain = library.function("cogmap_context_retain", None, cogmap_context)
cogmap_context_threads = library.function("cogmap_context_threads", c.c_size_t, cogmap_context)
cogmap_context_instruction_set = library.function("cogmap_context_instruction_set", c.c_char_p, cogmap_context)
cogmap_context_cancel = library.function("cogmap_context_cancel", None, cogmap_context)
cogmap_context_resume = library.function("cogmap_context_resume", None, cogmap_context)
cogmap_current_thread = library.function("cogmap_current_thread", c.c_uint64)
cogmap_context_cancel_thread = library.function("cogmap_context_cancel_thread", None, cogmap_context, c.c_uint64)
cogmap_dataset_create = library.maker("cogmap_dataset_create", cogmap_dataset, cogmap_context, cogmap_config, c.POINTER(c.c_uint8), c.c_size_t, c.c_size_t, c.c_size_t, c.c_int32, c.POINTER(c.c_double), c.POINTER(c.c_double), c.POINTER(c.c_double), c.POINTER(c.c_int64), c.POINTER(c.c_int64), c.c_size_t)
cogmap_dataset_load = library.maker("cogmap_dataset_load", cogmap_dataset, cogmap_context, c.c_char_p)
cogmap_dataset_concatenate = library.maker("cogmap_dataset_concatenate", cogmap_dataset, cogmap_context, cogmap_config, c.POINTER(c.c_void_p), c.c_size_t)
cogmap_dataset_retain = library.function("cogmap_dataset_retain", None, cogmap_dataset)
cogmap_dataset_save = library.fallible("cogmap_dataset_save", cogmap_dataset, c.c_char_p)
cogmap_dataset_save_poses = library.fallible("cogmap_dataset_save_poses", cogmap_dataset, c.c_char_p)
cogmap_dataset_count = library.function("cogmap_dataset_count", c.c_size_t, cogmap_dataset)
cogmap_dataset_describe = library.maker("cogmap_dataset_describe", cogmap_result, cogmap_dataset)
cogmap_dataset_arrays = library.maker("cogmap_dataset_arrays", cogmap_result, cogmap_dataset)
cogmap_ddc_fit = library.maker("cogmap_ddc_fit", cogmap_ddc, cogmap_context, cogmap_config, c.c_size_t, c.c_size_t, c.POINTER(c.c_int64), c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t)
cogmap_ddc_fit_system = library.maker("cogmap_ddc_fit_system", cogmap_ddc, cogmap_system, cogmap_config)
cogmap_ddc_load = library.maker("cogmap_ddc_load", cogmap_ddc, cogmap_context, c.c_char_p)
cogmap_ddc_load_bytes = library.maker("cogmap_ddc_load_bytes", cogmap_ddc, cogmap_context, c.c_void_p, c.c_size_t)
cogmap_ddc_retain = library.function("cogmap_ddc_retain", None, cogmap_ddc)
cogmap_ddc_save = library.fallible("cogmap_ddc_save", cogmap_ddc, c.c_char_p)
cogmap_ddc_save_bytes = library.maker("cogmap_ddc_save_bytes", cogmap_result, cogmap_ddc)
cogmap_ddc_describe = library.maker("cogmap_ddc_describe", cogmap_result, cogmap_ddc)
cogmap_ddc_encode = library.fallible("cogmap_ddc_encode", cogmap_ddc, c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t)
cogmap_ddc_infer = library.maker("cogmap_ddc_infer", cogmap_result, cogmap_ddc, c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.c_int32)
cogmap_system_adapt = library.maker("cogmap_system_adapt", cogmap_result, cogmap_system, cogmap_config, c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t)
cogmap_max_entropy = library.fallible("cogmap_max_entropy", c.POINTER(c.c_double), c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.POINTER(c.c_double), c.c_double, c.POINTER(c.c_double))
cogmap_filter_create = library.maker("cogmap_filter_create", cogmap_filter, cogmap_ddc)
cogmap_filter_retain = library.function("cogmap_filter_retain", None, cogmap_filter)
cogmap_filter_reset = library.function("cogmap_filter_reset", None, cogmap_filter)
cogmap_filter_step = library.fallible("cogmap_filter_step", cogmap_filter, c.POINTER(c.c_double), c.c_size_t)
cogmap_filter_step_controlled = library.fallible("cogmap_filter_step_controlled", cogmap_filter, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t)
cogmap_filter_steps = library.function("cogmap_filter_steps", c.c_int64, cogmap_filter)
cogmap_filter_surprise = library.function("cogmap_filter_surprise", c.c_double, cogmap_filter)
cogmap_filter_out_of_range = library.function("cogmap_filter_out_of_range", c.c_int32, cogmap_filter)
cogmap_filter_mean = library.fallible("cogmap_filter_mean", cogmap_filter, c.c_int64, c.POINTER(c.c_double), c.c_size_t)
cogmap_filter_covariance = library.fallible("cogmap_filter_covariance", cogmap_filter, c.c_int64, c.POINTER(c.c_double), c.c_size_t)
cogmap_filter_functions = library.fallible("cogmap_filter_functions", cogmap_filter, c.c_int64, c.POINTER(c.c_double), c.c_size_t)
cogmap_filter_code = library.fallible("cogmap_filter_code", cogmap_filter, c.POINTER(c.c_double), c.c_size_t)
cogmap_filter_density = library.fallible("cogmap_filter_density", cogmap_filter, c.c_int64, c.c_size_t, c.c_double, c.c_double, c.POINTER(c.c_double), c.c_size_t)
cogmap_filter_save_state = library.maker("cogmap_filter_save_state", cogmap_result, cogmap_filter)
cogmap_filter_restore_state = library.fallible("cogmap_filter_restore_state", cogmap_filter, c.c_void_p, c.c_size_t)
cogmap_environment_create = library.maker("cogmap_environment_create", cogmap_environment, cogmap_context, c.c_char_p, cogmap_config)
cogmap_environment_retain = library.function("cogmap_environment_retain", None, cogmap_environment)
cogmap_environment_describe = library.maker("cogmap_environment_describe", cogmap_result, cogmap_environment)
cogmap_environment_render = library.fallible("cogmap_environment_render", cogmap_environment, c.POINTER(c.c_double), c.c_size_t, c.c_size_t, c.c_size_t, c.POINTER(c.c_uint8), c.c_size_t)
cogmap_environment_top_view = library.maker("cogmap_environment_top_view", cogmap_result, cogmap_environment, c.c_size_t)
cogmap_environment_walk = library.maker("cogmap_environment_walk", cogmap_dataset, cogmap_environment, cogmap_config)
cogmap_environment_follow = library.maker("cogmap_environment_follow", cogmap_dataset, cogmap_environment, c.POINTER(c.c_double), c.c_size_t, c.c_size_t, cogmap_config)
cogmap_environment_is_free = library.fallible("cogmap_environment_is_free", cogmap_environment, c.POINTER(c.c_double), c.c_size_t, c.c_double, c.POINTER(c.c_uint8))
cogmap_agent_create = library.maker("cogmap_agent_create", cogmap_agent, cogmap_environment, cogmap_config)
cogmap_agent_retain = library.function("cogmap_agent_retain", None, cogmap_agent)
cogmap_agent_reset = library.fallible("cogmap_agent_reset", cogmap_agent, c.POINTER(c.c_double))
cogmap_agent_step = library.fallible("cogmap_agent_step", cogmap_agent, c.POINTER(c.c_double), c.POINTER(c.c_double), c.POINTER(c.c_double), c.POINTER(c.c_uint8), c.c_size_t, c.c_size_t, c.POINTER(c.c_uint8), c.c_size_t)
cogmap_experiment_create = library.maker("cogmap_experiment_create", cogmap_experiment, cogmap_context, c.c_char_p, c.c_char_p, cogmap_config)
cogmap_experiment_retain = library.function("cogmap_experiment_retain", None, cogmap_experiment)
cogmap_experiment_step = library.fallible("cogmap_experiment_step", cogmap_experiment)
cogmap_experiment_run = library.fallible("cogmap_experiment_run", cogmap_experiment)
cogmap_experiment_done = library.function("cogmap_experiment_done", c.c_int32, cogmap_experiment)
cogmap_experiment_stage = library.function("cogmap_experiment_stage", c.c_char_p, cogmap_experiment)
cogmap_experiment_progress = library.function("cogmap_experiment_progress", None, cogmap_experiment, c.POINTER(c.c_int64), c.POINTER(c.c_int64), c.POINTER(c.c_double))
cogmap_experiment_result = library.maker("cogmap_experiment_result", cogmap_result, cogmap_experiment)
cogmap_config_load = library.fallible("cogmap_config_load", cogmap_config, c.c_char_p)
cogmap_dataset_import = library.maker("cogmap_dataset_import", cogmap_dataset, cogmap_context, cogmap_config, c.POINTER(c.c_char_p), c.c_size_t)
cogmap_importer_create = library.maker("cogmap_importer_create", cogmap_importer, cogmap_context, cogmap_config, c.POINTER(c.c_char_p), c.c_size_t)
cogmap_importer_retain = library.function("cogmap_importer_retain", None, cogmap_importer)
cogmap_importer_step = library.fallible("cogmap_importer_step", cogmap_importer)
cogmap_importer_done = library.function("cogmap_importer_done", c.c_int32, cogmap_importer)
cogmap_importer_progress = library.function("cogmap_importer_progress", None, cogmap_importer, c.POINTER(c.c_int64), c.POINTER(c.c_int64))
cogmap_importer_finish = library.maker("cogmap_importer_finish", cogmap_dataset, cogmap_importer)
cogmap_file_read_arrays = library.maker("cogmap_file_read_arrays", cogmap_result, c.c_char_p)
cogmap_file_read_poses = library.maker("cogmap_file_read_poses", cogmap_result, cogmap_config, c.c_char_p)
cogmap_file_read_odometry = library.maker("cogmap_file_read_odometry", cogmap_result, cogmap_config, c.c_char_p)
cogmap_file_write_npy = library.fallible("cogmap_file_write_npy", c.c_char_p, c.c_void_p, c.c_size_t, c.c_int32, c.POINTER(c.c_size_t), c.c_size_t)
cogmap_file_write_tum = library.fallible("cogmap_file_write_tum", c.c_char_p, c.POINTER(c.c_int64), c.POINTER(c.c_double), c.c_size_t)
cogmap_file_write_trajectory = library.fallible("cogmap_file_write_trajectory", cogmap_config, c.c_char_p, c.POINTER(c.c_int64), c.POINTER(c.c_double), c.c_size_t)
cogmap_file_describe = library.maker("cogmap_file_describe", cogmap_result, cogmap_context, c.c_char_p)
cogmap_result_save_json = library.fallible("cogmap_result_save_json", cogmap_result, c.c_char_p)
cogmap_result_save_npz = library.fallible("cogmap_result_save_npz", cogmap_result, c.c_char_p)
cogmap_localizer_create = library.maker("cogmap_localizer_create", cogmap_localizer, cogmap_map, cogmap_config)
cogmap_localizer_load = library.maker("cogmap_localizer_load", cogmap_localizer, cogmap_map, c.c_char_p)
cogmap_localizer_load_bytes = library.maker("cogmap_localizer_load_bytes", cogmap_localizer, cogmap_map, c.c_void_p, c.c_size_t)
cogmap_localizer_retain = library.function("cogmap_localizer_retain", None, cogmap_localizer)
cogmap_localizer_save = library.fallible("cogmap_localizer_save", cogmap_localizer, c.c_char_p)
cogmap_localizer_save_bytes = library.maker("cogmap_localizer_save_bytes", cogmap_result, cogmap_localizer)
cogmap_localizer_reset = library.function("cogmap_localizer_reset", None, cogmap_localizer)
cogmap_localizer_hint = library.fallible("cogmap_localizer_hint", cogmap_localizer, c.POINTER(c.c_double), c.c_double, c.c_double)
cogmap_localizer_step = library.fallible("cogmap_localizer_step", cogmap_localizer, c.POINTER(c.c_uint8), c.c_size_t, c.c_size_t, c.c_size_t, c.c_int32, c.POINTER(c.c_double))
cogmap_localizer_step_at = library.fallible("cogmap_localizer_step_at", cogmap_localizer, c.c_int64, c.POINTER(c.c_uint8), c.c_size_t, c.c_size_t, c.c_size_t, c.c_int32, c.POINTER(c.c_double))
cogmap_localizer_steps = library.function("cogmap_localizer_steps", c.c_int64, cogmap_localizer)
cogmap_localizer_fix = library.function("cogmap_localizer_fix", c.c_int32, cogmap_localizer)
cogmap_localizer_map_frame = library.function("cogmap_localizer_map_frame", c.c_int64, cogmap_localizer)
cogmap_fix_name = library.function("cogmap_fix_name", c.c_char_p, c.c_int32)
cogmap_localizer_pose = library.fallible("cogmap_localizer_pose", cogmap_localizer, c.c_int64, c.POINTER(c.c_double), c.POINTER(c.c_double))
cogmap_localizer_hypotheses = library.fallible("cogmap_localizer_hypotheses", cogmap_localizer, c.c_int64, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_size_t))
cogmap_map_localize = library.maker("cogmap_map_localize", cogmap_result, cogmap_map, cogmap_dataset, c.POINTER(c.c_double), c.c_size_t, cogmap_config)
cogmap_result_save_track = library.fallible("cogmap_result_save_track", cogmap_result, c.c_char_p)
cogmap_map_create = library.maker("cogmap_map_create", cogmap_map, cogmap_context, cogmap_dataset, cogmap_model, cogmap_config)
cogmap_map_load = library.maker("cogmap_map_load", cogmap_map, cogmap_context, c.c_char_p)
cogmap_map_load_bytes = library.maker("cogmap_map_load_bytes", cogmap_map, cogmap_context, c.c_void_p, c.c_size_t)
cogmap_map_retain = library.function("cogmap_map_retain", None, cogmap_map)
cogmap_map_save = library.fallible("cogmap_map_save", cogmap_map, c.c_char_p)
cogmap_map_save_bytes = library.maker("cogmap_map_save_bytes", cogmap_result, cogmap_map)
cogmap_map_places = library.function("cogmap_map_places", c.c_size_t, cogmap_map)
cogmap_map_describe = library.maker("cogmap_map_describe", cogmap_result, cogmap_map)
cogmap_surveyor_create = library.maker("cogmap_surveyor_create", cogmap_surveyor, cogmap_context, cogmap_dataset, cogmap_model, cogmap_config)
cogmap_map_extend = library.maker("cogmap_map_extend", cogmap_surveyor, cogmap_map, cogmap_dataset, cogmap_config)
cogmap_surveyor_load = library.maker("cogmap_surveyor_load", cogmap_surveyor, cogmap_context, c.c_char_p, cogmap_dataset)
cogmap_surveyor_retain = library.function("cogmap_surveyor_retain", None, cogmap_surveyor)
cogmap_surveyor_trainer = library.function("cogmap_surveyor_trainer", c.c_void_p, cogmap_surveyor)
cogmap_surveyor_step = library.fallible("cogmap_surveyor_step", cogmap_surveyor)
cogmap_surveyor_done = library.function("cogmap_surveyor_done", c.c_int32, cogmap_surveyor)
cogmap_surveyor_progress = library.function("cogmap_surveyor_progress", None, cogmap_surveyor, c.POINTER(c.c_int64), c.POINTER(c.c_int64), c.POINTER(c.c_double))
cogmap_surveyor_map = library.maker("cogmap_surveyor_map", cogmap_map, cogmap_surveyor)
cogmap_model_create = library.maker("cogmap_model_create", cogmap_model, cogmap_context, cogmap_config)
cogmap_model_load = library.maker("cogmap_model_load", cogmap_model, cogmap_context, c.c_char_p)
cogmap_model_load_bytes = library.maker("cogmap_model_load_bytes", cogmap_model, cogmap_context, c.c_void_p, c.c_size_t)
cogmap_model_retain = library.function("cogmap_model_retain", None, cogmap_model)
cogmap_model_save = library.fallible("cogmap_model_save", cogmap_model, c.c_char_p)
cogmap_model_save_bytes = library.maker("cogmap_model_save_bytes", cogmap_result, cogmap_model)
cogmap_model_describe = library.maker("cogmap_model_describe", cogmap_result, cogmap_model)
cogmap_model_units = library.function("cogmap_model_units", c.c_size_t, cogmap_model)
cogmap_model_encode = library.fallible("cogmap_model_encode", cogmap_model, cogmap_dataset, c.POINTER(c.c_float), c.c_size_t)
cogmap_model_encode_grids = library.fallible("cogmap_model_encode_grids", cogmap_model, cogmap_dataset, c.POINTER(c.c_float), c.c_size_t)
cogmap_model_activity = library.maker("cogmap_model_activity", cogmap_result, cogmap_model, cogmap_dataset, c.c_char_p)
cogmap_model_evaluate = library.maker("cogmap_model_evaluate", cogmap_result, cogmap_model, cogmap_dataset, c.c_size_t)
cogmap_outputs_spare_inputs = library.function("cogmap_outputs_spare_inputs", None, c.c_int32)
cogmap_outputs_check = library.fallible("cogmap_outputs_check", c.c_char_p)
cogmap_outputs_begin_group = library.function("cogmap_outputs_begin_group", None)
cogmap_outputs_end_group = library.fallible("cogmap_outputs_end_group", c.c_int32)
cogmap_report_html = library.maker("cogmap_report_html", cogmap_result, cogmap_result, c.c_char_p)
cogmap_report_write = library.fallible("cogmap_report_write", cogmap_result, c.c_char_p, c.c_char_p)
cogmap_result_retain = library.function("cogmap_result_retain", None, cogmap_result)
cogmap_result_count = library.function("cogmap_result_count", c.c_size_t, cogmap_result)
cogmap_result_name = library.function("cogmap_result_name", c.c_char_p, cogmap_result, c.c_size_t)
cogmap_result_get = library.fallible("cogmap_result_get", cogmap_result, c.c_char_p, c.POINTER(c.c_int32), c.POINTER(c.c_size_t), c.POINTER(c.c_size_t), c.POINTER(c.c_void_p))
cogmap_result_number = library.fallible("cogmap_result_number", cogmap_result, c.c_char_p, c.POINTER(c.c_double))
cogmap_slam_create = library.maker("cogmap_slam_create", cogmap_slam, cogmap_context, cogmap_dataset, cogmap_config)
cogmap_slam_retain = library.function("cogmap_slam_retain", None, cogmap_slam)
cogmap_slam_step = library.fallible("cogmap_slam_step", cogmap_slam)
cogmap_slam_done = library.function("cogmap_slam_done", c.c_int32, cogmap_slam)
cogmap_slam_progress = library.function("cogmap_slam_progress", None, cogmap_slam, c.POINTER(c.c_int64), c.POINTER(c.c_int64))
cogmap_slam_result = library.maker("cogmap_slam_result", cogmap_result, cogmap_slam)
cogmap_slam_dataset = library.maker("cogmap_slam_dataset", cogmap_dataset, cogmap_slam)
cogmap_stream_create = library.maker("cogmap_stream_create", cogmap_stream, cogmap_model)
cogmap_stream_retain = library.function("cogmap_stream_retain", None, cogmap_stream)
cogmap_stream_reset = library.function("cogmap_stream_reset", None, cogmap_stream)
cogmap_stream_step = library.fallible("cogmap_stream_step", cogmap_stream, c.POINTER(c.c_uint8), c.c_size_t, c.c_size_t, c.c_size_t, c.c_int32, c.POINTER(c.c_double), c.POINTER(c.c_float), c.c_size_t)
cogmap_stream_predict = library.fallible("cogmap_stream_predict", cogmap_stream, c.POINTER(c.c_uint8), c.c_size_t)
cogmap_system_create = library.maker("cogmap_system_create", cogmap_system, cogmap_context, c.c_char_p)
cogmap_system_create_linear = library.maker("cogmap_system_create_linear", cogmap_system, cogmap_context, c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.POINTER(c.c_double), c.POINTER(c.c_double), c.POINTER(c.c_double))
cogmap_system_create_custom = library.maker("cogmap_system_create_custom", cogmap_system, cogmap_context, cogmap_sampler, c.c_void_p, c.c_size_t, c.c_size_t, c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.c_size_t)
cogmap_system_retain = library.function("cogmap_system_retain", None, cogmap_system)
cogmap_system_describe = library.maker("cogmap_system_describe", cogmap_result, cogmap_system)
cogmap_system_sample = library.maker("cogmap_system_sample", cogmap_result, cogmap_system, c.c_size_t, c.c_size_t, c.c_uint64)
cogmap_system_infer_exactly = library.maker("cogmap_system_infer_exactly", cogmap_result, cogmap_system, c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.c_size_t)
cogmap_system_infer_by_particles = library.maker("cogmap_system_infer_by_particles", cogmap_result, cogmap_system, c.c_size_t, c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.POINTER(c.c_double), c.c_size_t, c.c_size_t, c.c_size_t, c.c_uint64)
cogmap_trainer_create = library.maker("cogmap_trainer_create", cogmap_trainer, cogmap_model, cogmap_dataset, cogmap_dataset, cogmap_config)
cogmap_trainer_load = library.maker("cogmap_trainer_load", cogmap_trainer, cogmap_context, c.c_char_p, cogmap_dataset, cogmap_dataset)
cogmap_trainer_retain = library.function("cogmap_trainer_retain", None, cogmap_trainer)
cogmap_trainer_save = library.fallible("cogmap_trainer_save", cogmap_trainer, c.c_char_p)
cogmap_trainer_model = library.function("cogmap_trainer_model", c.c_void_p, cogmap_trainer)
cogmap_trainer_step = library.fallible("cogmap_trainer_step", cogmap_trainer)
cogmap_trainer_run = library.fallible("cogmap_trainer_run", cogmap_trainer)
cogmap_trainer_done = library.function("cogmap_trainer_done", c.c_int32, cogmap_trainer)
cogmap_trainer_progress = library.function("cogmap_trainer_progress", None, cogmap_trainer, c.POINTER(c.c_int64), c.POINTER(c.c_int64), c.POINTER(c.c_double))
cogmap_trainer_history = library.maker("cogmap_trainer_history", cogmap_result, cogmap_trainer)
cogmap_trainer_share = library.fallible("cogmap_trainer_share", cogmap_trainer, c.c_size_t, c.c_size_t)
cogmap_trainer_compute = library.fallible("cogmap_trainer_compute", cogmap_trainer, c.POINTER(c.c_void_p), c.POINTER(c.c_size_t))
cogmap_trainer_apply = library.fallible("cogmap_trainer_apply", cogmap_trainer)
