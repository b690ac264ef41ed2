# Temporal DDCs and their filters.

"""
    DDC(states, observations; controls, functions, options...)
    DDC(system; options...)

A filter learned from sequences, which revises the past as it goes. Each argument is size × steps ×
sequences, a matrix for one sequence, or a vector of matrices of any lengths. NaN or `missing` is a
missing sensor, or an unknown state. Options: ddc.*, seed; those that list angles count from 0.
"""
struct DDC <: Handle
    reference::Reference{cogmap_ddc}
end

const Ragged = AbstractVector{<:AbstractVecOrMat}

steps_of(sequence) = last(size(sequence))

"Sequences of the given lengths, as one array."
function padded(sequences, name::String, lengths::Vector{Int64})
    sequences isa Ragged && length(sequences) == length(lengths) > 0 ||
        throw(DimensionMismatch("$name must be a vector of sequences, as many as the others"))
    parts = [as_sequences(part, name, steps, 1) for (part, steps) in zip(sequences, lengths)]
    whole = zeros(size(first(parts), 1), maximum(lengths), length(parts))
    for (index, part) in enumerate(parts)
        whole[:, 1:lengths[index], index] = part
    end
    return whole
end
padded(::Nothing, ::String, ::Vector{Int64}) = nothing
padded(sequences, ::String, ::Nothing) = sequences

function DDC(
    states, observations; controls = nothing, functions = nothing,
    context::Context = default_context(), options...,
)
    lengths = states isa Ragged ? Int64[steps_of(part) for part in states] : nothing
    known = as_sequences(padded(states, "states", lengths), "states")
    width, steps, sequences = size(known)
    beside(part, name) = alongside(known, padded(part, name, lengths), name)
    reference = make(
        cogmap_ddc, Long(cogmap_ddc_fit), context, configure("ddc_fit", options),
        sequences, steps, lengths, known, width, beside(observations, "observations")...,
        beside(controls, "controls")..., beside(functions, "functions")...,
    )
    return DDC(reference)
end

function DDC(system::System; options...)
    config = configure("ddc_fit", options)
    return DDC(make(cogmap_ddc, Long(cogmap_ddc_fit_system), system, config))
end

describe(ddc::DDC) = result_of(cogmap_ddc_describe, ddc)

function outline(ddc::DDC)
    (; state_size, lags, code_size) = describe(ddc)
    return "$state_size state(s), $lags lags, a code of $code_size"
end

"""
    encode(ddc, states; functions)

The temporal code of one sequence of known states, as code size × steps.
"""
function encode(ddc::DDC, states; functions = nothing)
    known = as_sequences(states, "states", "steps", 1)
    width, steps, _ = size(known)
    codes = Matrix{Float64}(undef, describe(ddc).code_size, steps)
    others = alongside(known, functions, "functions")
    call(cogmap_ddc_encode, ddc, steps, known, width, others..., counted(codes)...)
    return codes
end

"""
    infer(ddc, observations; controls, covariance = false)

Run a fresh filter over each sequence. `mean` and `functions` are size × (lags + 1) × steps ×
sequences, so `mean[:, 1, t, s]` is the belief about step `t` at step `t`. `surprise` and
`out_of_range` are steps × sequences. For a vector of sequences of any lengths, each of these is a
vector with an array for each.
"""
function infer(ddc::DDC, observations; controls = nothing, covariance::Bool = false)
    return result_of(Long(cogmap_ddc_infer), ddc, observed(observations, controls)..., covariance)
end

function infer(ddc::DDC, observations::Ragged; controls = nothing, covariance::Bool = false)
    lengths = Int64[steps_of(part) for part in observations]
    whole = infer(
        ddc, padded(observations, "observations", lengths);
        controls = padded(controls, "controls", lengths), covariance,
    )
    unpadded(array) = map(eachslice(array; dims = ndims(array)), lengths) do part, steps
        copy(selectdim(part, ndims(part), 1:steps))
    end
    return (; (Symbol(name) => unpadded(array) for (name, array) in whole)...)
end

"The distribution nearest to `base` under which `features` (size × points) have these `moments`."
function max_entropy(features, moments; base = nothing, ridge::Real = 1e-6)
    values, points, width = with_sizes(packed(Float64, features, "features", "size", "points"))
    probabilities = Vector{Float64}(undef, points)
    call(
        cogmap_max_entropy, values, points, width, optional(Float64, base, "base", points),
        packed(Float64, moments, "moments", width), ridge, probabilities,
    )
    return probabilities
end

"""
    Filter(ddc)

One caller's belief, advanced by `step!`. A `lag` counts steps back from the last one taken, and a
negative one predicts.
"""
struct Filter <: Handle
    reference::Reference{cogmap_filter}
    ddc::DDC # its own count, so the two may be closed in any order
    state_size::Int
    function_size::Int
    code_size::Int
end

function Filter(ddc::DDC)
    (; state_size, function_size, code_size) = describe(ddc)
    reference = make(cogmap_filter, cogmap_filter_create, ddc)
    return Filter(reference, DDC(share(reference_of(ddc))), state_size, function_size, code_size)
end

Base.close(filter::Filter) = (close(reference_of(filter)); close(filter.ddc))

outline(filter::Filter) = "$(steps(filter)) steps"

"""
    step!(filter, observation; control)

Advance the belief. With `nothing` or `missing`, it is a step with no observation. Any of several
sensors may be NaN or `missing`.
"""
function step!(filter::Filter, observation; control = nothing)
    seen = counted(optional(Float64, coalesce(observation, nothing), "observation", "size"))
    if isnothing(control)
        call(cogmap_filter_step, filter, seen...)
    else
        done = counted(packed(Float64, control, "control", "size"))
        call(cogmap_filter_step_controlled, filter, seen..., done...)
    end
    return filter
end

reset!(filter::Filter) = (query(cogmap_filter_reset, filter); filter)

"The steps that a filter or a localiser has taken since it was last reset."
steps(filter::Filter) = query(cogmap_filter_steps, filter)

"The last observation's normalised squared innovation, which averages 1; NaN if there was none."
surprise(filter::Filter) = query(cogmap_filter_surprise, filter)

"Whether the last step lay outside what the DDC has learned."
out_of_range(filter::Filter) = query(cogmap_filter_out_of_range, filter) != 0

"An array of this size, filled by a function whose last arguments are it and its length."
function filled(size::Tuple, f::F, arguments::Vararg{Any,N}) where {F,N}
    values = Array{Float64}(undef, size)
    call(f, arguments..., counted(values)...)
    return values
end

"The expected state `lag` steps ago, as it now seems."
function state_mean(filter::Filter; lag::Integer = 0)
    return filled((filter.state_size,), cogmap_filter_mean, filter, lag)
end

"The covariance of the error of a filter's `state_mean` or a localiser's `pose`."
function covariance(filter::Filter; lag::Integer = 0)
    return filled((filter.state_size, filter.state_size), cogmap_filter_covariance, filter, lag)
end

"The expectations of the `functions` that the DDC was fitted with."
function expectations(filter::Filter; lag::Integer = 0)
    return filled((filter.function_size,), cogmap_filter_functions, filter, lag)
end

"The belief itself."
code(filter::Filter) = filled((filter.code_size,), cogmap_filter_code, filter)

"The probabilities of equal bins from `low` to `high`, along one `dimension` of the state."
function state_density(
    filter::Filter, low::Real, high::Real; bins::Integer = 64, dimension::Integer = 1,
    lag::Integer = 0,
)
    dimension in 1:filter.state_size ||
        throw(ArgumentError("dimension must be from 1 to $(filter.state_size)"))
    return filled((bins,), cogmap_filter_density, filter, lag, dimension - 1, low, high)
end

"Go on from what `to_bytes` gave for a filter of the same DDC."
function restore_state!(filter::Filter, bytes::Vector{UInt8})
    call(cogmap_filter_restore_state, filter, counted(bytes)...)
    return filter
end
