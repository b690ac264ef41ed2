# Episodes of frames.

"""
    Dataset(frames; poses, odometry, compass, times, episode_starts, format, size)

Copy `frames`: bytes of channels × width × height × frames, or without the channels if grey.
`poses` is x, y and optionally yaw by frames, `odometry` is dx, dy, dyaw by frames, and `times` are
nanoseconds. `format` is `:rgb`, `:bgr`, `:rgba` or `:grey`; by default the channels decide.

The properties have the same names, and are `nothing` where the data set lacks them. `episodes`
numbers each frame's episode. `frames` is a read-only view, and the others are copies.
"""
struct Dataset <: Handle
    reference::Reference{cogmap_dataset}
end

function Dataset(
    frames::AbstractArray; poses = nothing, odometry = nothing, compass = nothing, times = nothing,
    episode_starts = nothing, format = nothing, context::Context = default_context(), options...,
)
    pixels, code = as_pixels(frames, "frames", format, "width", "height", "frames")
    _, width, height, count = size(pixels)
    starts = optional(Int64, episode_starts, "episode_starts", "episodes")
    reference = make(
        cogmap_dataset, Long(cogmap_dataset_create), context, configure("dataset_create", options),
        pixels, count, height, width, code,
        isnothing(poses) ? nothing : full_poses(poses, count),
        optional(Float64, odometry, "odometry", 3, count),
        optional(Float64, compass, "compass", count),
        nanoseconds(times, count),
        counted(isnothing(starts) ? nothing : starts .- 1)...,
    )
    return Dataset(reference)
end

"""
    Dataset(parts::Vector{Dataset}; size)

The episodes of several data sets.
"""
function Dataset(parts::AbstractVector{Dataset}; context::Context = default_context(), options...)
    shares = [share(reference_of(part)) for part in parts]
    try
        pointers = Ptr{cogmap_dataset}[part.cell[] for part in shares]
        arguments = context, configure("dataset_concatenate", options), counted(pointers)...
        return Dataset(make(cogmap_dataset, Long(cogmap_dataset_concatenate), arguments...))
    finally
        foreach(close, shares)
    end
end

Base.length(dataset::Dataset) = Int(query(cogmap_dataset_count, dataset))

describe(dataset::Dataset) = result_of(cogmap_dataset_describe, dataset)

function outline(dataset::Dataset)
    (; frames, frame_width, frame_height, episodes) = describe(dataset)
    return "$frames frames, $frame_width wide and $frame_height high, in $episodes episode(s)"
end

function Base.propertynames(::Dataset)
    return (:frames, :poses, :odometry, :compass, :times, :episode_starts, :episodes)
end

function Base.getproperty(dataset::Dataset, name::Symbol)
    name in propertynames(dataset) || return getfield(dataset, name)
    name == :episodes && return searchsortedlast.(Ref(dataset.episode_starts), 1:length(dataset))
    arrays = make(cogmap_result, cogmap_dataset_arrays, dataset)
    name == :frames && return entry_view(arrays, "frames")
    value = String(name) in entry_names(arrays) ? translated(arrays, String(name)) : nothing
    close(arrays)
    return value
end
