"""
Cognitive maps from camera frames, through the C library libcogmap.

Arrays have the library's axes in reverse, so a frame, a pose or a step is a column: latents are
units × frames, poses 3 × frames, and frames 3 × width × height × frames. Indices count from 1.
Keyword arguments are the library's options, with or without their group: `epochs` or
`train_epochs`. `Cogmap.options()` lists them.
"""
module Cogmap

using Libdl: Libdl
using Random: Xoshiro
using Serialization: Serialization, AbstractSerializer

export CogmapError, Config, Context, Result, cancel!, resume!
export Dataset, Environment, Importer, follow, import_recordings, render, top_view, walk
export Agent, is_free
export Model, Stream, Trainer, activity, encode, encode_grids, evaluate, history
export predict_frame, share!
export Experiment, reset!, run!, step!
export Analyzer, aliasing, analyze, distances, grid_decoding, heading_tuning, linear_decoding
export nearest_decoding, neural_decoding, place_fields, place_units, rate_maps, score_positions
export measure, spike_analyzer, stability, vector_navigation, write_report
export control_patches, control_pixels, control_shuffle, control_stack
export System, adapt, infer_by_particles, infer_exactly, simulate
export DDC, Filter, covariance, expectations, infer, max_entropy, state_density, state_mean
export Slam
export Localizer, Map, Surveyor, extend, fix, hint!, hypotheses, localize, map_frame, pose

# Other packages export names like these, so they need `Cogmap.` in front.
public code, default_context, describe, from_bytes, isdone, load, options, progress, save, steps
public read_arrays, read_odometry, read_poses, report_html, restore_state!, save_poses
public out_of_range, set_default_context!, surprise, to_bytes, version, write_npy, write_tum

include("raw.jl")
include("library.jl")
include("handles.jl")
include("interrupts.jl")
include("calls.jl")
include("arrays.jl")
include("results.jl")
include("options.jl")
include("dataset.jl")
include("environment.jl")
include("model.jl")
include("analyzer.jl")
include("system.jl")
include("ddc.jl")
include("map.jl")
include("jobs.jl")
include("slam.jl")
include("storage.jl")
include("files.jl")

end
