# Analyses of latents or firing rates, and their controls.

"""
    Analyzer(latents, poses; episodes, times, training, options...)

The analyses of `latents` (units × frames) against `poses` (x, and optionally y and yaw, by
frames). A `Dataset` in place of the poses brings its episodes and times too. Decoders are fitted on
`training`, another walk's `(latents, poses)` or `(latents, poses, episodes)`; without it they are
cross-validated in blocks of time. Options: analysis.*, decoder.*, ddc.*, poses.*, seed.

Maps are y bins × x bins, as heat maps are drawn.
"""
struct Analyzer <: Handle
    reference::Reference{cogmap_analyzer}
end

as_latents(latents) = with_sizes(packed(Float32, latents, "latents", "units", "frames"))
as_episodes(episodes) = counted(optional(Int64, episodes, "episodes", "frames"))
as_places(poses) = with_sizes(packed(Float64, poses, "poses", "1 to 3", "frames"))
as_places(positions::AbstractVector) = as_places(reshape(positions, 1, :))

function as_walk(latents, poses, episodes = nothing)
    places = as_places(poses)
    return as_latents(latents)..., places..., as_episodes(episodes)...
end

function as_walk(latents, dataset::Dataset, episodes = nothing)
    poses = @something dataset.poses throw(ArgumentError("the data set has no poses"))
    return as_walk(latents, poses, @something episodes dataset.episodes)
end

function Analyzer(
    latents, poses; episodes = nothing, times = poses isa Dataset ? poses.times : nothing,
    training::Union{Tuple,Nothing} = nothing, context::Context = default_context(), options...,
)
    if poses isa Dataset # whose poses have been checked
        poses_estimated = describe(poses).poses_are_estimated == 1 ? true : nothing
        options = (; poses_check = false, poses_estimated, options...)
    end
    reference = make(
        cogmap_analyzer, cogmap_analyzer_create, context,
        configure("analyzer_create", options),
        as_walk(latents, poses, episodes)..., counted(nanoseconds(times, "frames"))...,
    )
    isnothing(training) || call(cogmap_analyzer_set_training, reference, as_walk(training...)...)
    return Analyzer(reference)
end

"""
    spike_analyzer(spikes, poses, times; units, unit_ids, epochs, options...)

An `Analyzer` of spike times, against tracking that has `times` of its own. `spikes` is one vector,
with each spike's unit in `units`, or a vector of one for each unit. `unit_ids` chooses units and
their order. `epochs` is start and end by epochs. All times are in seconds. Options: those of
`Analyzer`, and spikes.*.
"""
function spike_analyzer(
    spikes, poses, times; units = nothing, unit_ids = nothing, epochs = nothing,
    context::Context = default_context(), options...,
)
    fired = packed(Float64, spikes, "spikes", "spikes")
    stamps = round.(Int64, 1e9 .* packed(Float64, times, "times", "frames"))
    spans = isnothing(epochs) ? nothing : hcat(collect(epochs))
    reference = make(
        cogmap_analyzer, cogmap_analyzer_from_spikes, context,
        configure("analyzer_from_spikes", options),
        fired, optional(Int64, units, "units", length(fired)), length(fired),
        counted(optional(Int64, unit_ids, "unit_ids", "units"))..., as_places(poses)...,
        counted(stamps)..., optional(Float64, spans, "epochs", 2, "epochs"), extent(spans, 2),
    )
    return Analyzer(reference)
end

function spike_analyzer(trains::AbstractVector{<:AbstractVector}, poses, times; options...)
    units = reduce(vcat, [fill(unit, length(train)) for (unit, train) in enumerate(trains)])
    unit_ids = 1:length(trains)
    return spike_analyzer(reduce(vcat, trains), poses, times; units, unit_ids, options...)
end

function outline(analyzer::Analyzer)
    analysed = make(cogmap_result, cogmap_analyzer_measure, analyzer, "frames")
    units, frames = size(entry_view(analysed, "latents"))
    close(analysed)
    return "$frames frames of $units units"
end

"Run every analysis that applies."
analyze(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_run), analyzer)

"One analysis by name, such as `:cells`, `:speed`, `:poisson`, `:poisson_filter` or `:ddc`."
function measure(analyzer::Analyzer, name::Union{Symbol,AbstractString})
    return result_of(Long(cogmap_analyzer_measure), analyzer, String(name))
end

"Each unit's rate map, spatial information and sparsity."
rate_maps(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_rate_maps), analyzer)

"Position read out by ridge regression."
linear_decoding(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_linear_decoding), analyzer)

"Position as that of the fitting frame with the nearest latent."
nearest_decoding(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_nearest_decoding), analyzer)

"Position read out by a small network."
neural_decoding(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_neural_decoding), analyzer)

"Latent distance against physical distance."
distances(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_distances), analyzer)

"A Gaussian fitted to the places where each unit is active."
place_fields(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_place_fields), analyzer)

"The units that position explains, whichever way the agent faces."
place_units(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_place_units), analyzer)

"Each unit's activity by heading."
heading_tuning(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_heading_tuning), analyzer)

"The vector between two frames, decoded from the difference of their codes."
vector_navigation(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_vector_navigation), analyzer)

"How well the two look-alike regions of the option `aliased` are told apart."
aliasing(analyzer::Analyzer) = result_of(Long(cogmap_analyzer_aliasing), analyzer)

"How far fields stay put in `changed`: the same units after the world has changed."
function stability(analyzer::Analyzer, changed::Analyzer)
    return result_of(Long(cogmap_analyzer_stability), analyzer, changed)
end

"Score positions from any source: x and y by frames."
function score_positions(analyzer::Analyzer, decoded)
    positions = packed(Float64, decoded, "decoded", 2, "frames")
    return result_of(Long(cogmap_analyzer_score_positions), analyzer, counted(positions)...)
end

"`neural_decoding` on what `encode_grids` gives, for this walk and any training walk."
function grid_decoding(analyzer::Analyzer, grids, training_grids = nothing)
    scored = packed(Float32, grids, "grids", "units", "width", "height", "frames")
    units, width, height, _ = size(scored)
    fitted = optional(Float32, training_grids, "training_grids", units, width, height, "frames")
    arguments = analyzer, counted(scored)..., counted(fitted)..., height, width
    return result_of(Long(cogmap_analyzer_grid_decoding), arguments...)
end

# Controls are large, so they are read-only views and not copies.
features_of(f, arguments...) = entry_view(make(cogmap_result, f, arguments...), "features")

"Each frame resized to `side` pixels square, as features × frames."
function control_pixels(dataset::Dataset; side::Integer = 16, context::Context = default_context())
    return features_of(Long(cogmap_control_pixels), context, dataset, side)
end

"Each frame in grey, with every square of `patch` pixels standardised, as features × frames."
function control_patches(
    dataset::Dataset; side::Integer = 32, patch::Integer = 8, context::Context = default_context(),
)
    return features_of(Long(cogmap_control_patches), context, dataset, side, patch)
end

"The last `depth` latents of each frame, newest first."
function control_stack(latents, depth::Integer; episodes = nothing)
    arguments = as_latents(latents)..., as_episodes(episodes)..., depth
    return features_of(cogmap_control_stack, arguments...)
end

"The latents in a random order, which puts every analysis at chance."
function control_shuffle(latents; seed::Integer = 0)
    config = configure("control_shuffle", (; seed))
    return features_of(cogmap_control_shuffle, config, as_latents(latents)...)
end
