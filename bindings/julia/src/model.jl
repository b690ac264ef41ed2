# Models, and streams of live frames through them.

"""
    Model(; preset = :small, options...)

An untrained network. Options: model.*, camera.size, sequence_length, seed.
"""
struct Model <: Handle
    reference::Reference{cogmap_model}
end

function Model(; sequence_length = nothing, context::Context = default_context(), options...)
    config = configure("model_create", options)
    isnothing(sequence_length) || (config["train.sequence_length"] = sequence_length)
    return Model(make(cogmap_model, cogmap_model_create, context, config))
end

describe(model::Model) = result_of(cogmap_model_describe, model)

function outline(model::Model)
    (; options, units, trained_frames) = describe(model)
    return "$(options.model.preset), $units units, trained on $trained_frames frames"
end

units_of(model::Model) = Int(query(cogmap_model_units, model))

"""
    encode(model, dataset)

Every frame's latent, as units × frames.
"""
function encode(model::Model, dataset::Dataset)
    latents = Matrix{Float32}(undef, units_of(model), length(dataset))
    call(Long(cogmap_model_encode), model, dataset, counted(latents)...)
    return latents
end

"The latents before averaging: units × width × height × frames."
function encode_grids(model::Model, dataset::Dataset)
    (; units, latent_width, latent_height) = describe(model)
    grids = Array{Float32}(undef, units, latent_width, latent_height, length(dataset))
    call(Long(cogmap_model_encode_grids), model, dataset, counted(grids)...)
    return grids
end

"""
    activity(model, dataset, layer)

A layer's output, as channels × width × height × frames. `describe(model).layers` names them.
"""
function activity(model::Model, dataset::Dataset, layer::Union{AbstractString,Symbol})
    return result_of(Long(cogmap_model_activity), model, dataset, String(layer)).activity
end

"The `loss` of the model's predictions, with `seen`, `target` and `predicted` for some frames."
function evaluate(model::Model, dataset::Dataset; examples::Integer = 0)
    return result_of(Long(cogmap_model_evaluate), model, dataset, examples)
end

"""
    Stream(model)

The model as it is now, applied to one frame at a time by `step!`.
"""
struct Stream <: Handle
    reference::Reference{cogmap_stream}
    units::Int
    frame_size::NTuple{3,Int}
end

function Stream(model::Model)
    (; units, frame_width, frame_height) = describe(model)
    reference = make(cogmap_stream, cogmap_stream_create, model)
    return Stream(reference, units, (3, frame_width, frame_height))
end

outline(stream::Stream) = "$(stream.units) units"

"""
    step!(stream, frame; motion, format) -> latent

Take a frame of channels × width × height, of any size. The mapper also needs `motion`: dx, dy and
the compass heading.
"""
function step!(stream::Stream, frame; motion = nothing, format = nothing)
    latent = Vector{Float32}(undef, stream.units)
    moved = optional(Float64, motion, "motion", 3)
    call(cogmap_stream_step, stream, camera_frame(frame, format)..., moved, counted(latent)...)
    return latent
end

"The frame that the model expects after the last step."
function predict_frame(stream::Stream)
    pixels = Array{UInt8}(undef, stream.frame_size)
    call(cogmap_stream_predict, stream, counted(pixels)...)
    return pixels
end

"Make a stream, filter or localiser forget every step."
reset!(stream::Stream) = (query(cogmap_stream_reset, stream); stream)
