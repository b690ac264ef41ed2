# State-space models to sample from, and the reference filters.

"""
    System(name)
    System(; transition, state_noise, emission, observation_noise)
    System(sampler; parameters)

A built-in system ("tones", "flash-lag", "tracking", "linear" or "growth"), a linear one, or your
own. A linear one takes its matrices as they are written: `z = transition * z + noise`.

`sampler(rng, steps, sequences)`, with `parameters` last if there are any, returns a named tuple of
`states`, `observations` and optionally `controls` and `functions`, each size × steps × sequences.
It is called once now, to learn the sizes, and always on the caller's task.
"""
struct System <: Handle
    reference::Reference{cogmap_system}
end

function System(name::AbstractString; context::Context = default_context())
    return System(make(cogmap_system, cogmap_system_create, context, name))
end

function System(;
    transition, state_noise, emission, observation_noise, context::Context = default_context(),
)
    by_rows(matrix, name, axes...) = permutedims(packed(Float64, matrix, name, axes...))
    emitting = by_rows(emission, "emission", "observations", "states")
    states, observations = size(emitting)
    reference = make(
        cogmap_system, cogmap_system_create_linear, context, states, observations,
        by_rows(transition, "transition", states, states),
        by_rows(state_noise, "state_noise", states, states),
        emitting,
        by_rows(observation_noise, "observation_noise", observations, observations),
    )
    return System(reference)
end

const SAMPLE_PARTS = (:states, :observations, :controls, :functions)

mutable struct Simulator # mutable, to have an address
    const sampler::Function
    const sizes::Vector{Int}
    const parameter_count::Int
end

function draw(sampler::Function, parameters, seed, steps::Int, sequences::Int, sizes)
    extras = isnothing(parameters) ? () : (copy(parameters),)
    drawn = sampler(Xoshiro(seed), steps, sequences, extras...)
    drawn isa NamedTuple && keys(drawn) ⊆ SAMPLE_PARTS ||
        throw(ArgumentError("a sampler must return a named tuple of some of $SAMPLE_PARTS"))
    return map(collect(SAMPLE_PARTS), sizes) do name, size
        part = get(drawn, name, zeros(0, steps, sequences))
        packed(Float64, part, "the sampler's $name", size, steps, sequences)
    end
end

# An exception must not unwind the library's frames, so it is kept for `raise`.
function run_sampler(simulator::Simulator, values, seed, sequences, steps, outputs...)::Int32
    outcome = attempt_on_caller() do
        (; sampler, sizes, parameter_count) = simulator
        parameters = parameter_count == 0 ? nothing : unsafe_wrap(Array, values, parameter_count)
        parts = draw(sampler, parameters, seed, Int(steps), Int(sequences), sizes)
        for (part, output) in zip(parts, outputs)
            isempty(part) || copyto!(unsafe_wrap(Array, output, length(part)), part)
        end
    end
    isnothing(outcome.problem) && return 0
    task_local_storage(:cogmap_sampler_problem, outcome.problem)
    return 1
end

const Doubles = Ptr{Float64}

function System(sampler::Function; parameters = nothing, context::Context = default_context())
    values, count = counted(optional(Float64, parameters, "parameters", "count"))
    sizes = size.(draw(sampler, values, 0, 3, 2, fill("size", length(SAMPLE_PARTS))), 1)
    simulator = Simulator(sampler, sizes, count)
    callback = @cfunction(
        run_sampler, Int32,
        (Ref{Simulator}, Doubles, UInt64, Csize_t, Csize_t, Doubles, Doubles, Doubles, Doubles),
    )
    arguments = context, callback, pointer_from_objref(simulator), sizes..., values, count
    reference = make(cogmap_system, cogmap_system_create_custom, arguments...)
    reference.kept = simulator
    return System(reference)
end

describe(system::System) = result_of(cogmap_system_describe, system)

outline(system::System) = repr(describe(system).name)

"Draw `states`, `observations`, `controls` and `functions`, each size × steps × sequences."
function simulate(system::System; steps::Integer, sequences::Integer = 1, seed::Integer = 0)
    return result_of(Long(cogmap_system_sample), system, sequences, steps, seed)
end

"The six arguments in which the library takes observations and controls."
function observed(observations, controls)
    seen = as_sequences(observations, "observations")
    width, steps, sequences = size(seen)
    return sequences, steps, seen, width, alongside(seen, controls, "controls")...
end

"The exact beliefs of a linear system or the tones, laid out as by `infer`."
function infer_exactly(system::System, observations; lags::Integer = 0)
    arguments = system, observed(observations, nothing)[1:4]..., lags
    return result_of(Long(cogmap_system_infer_exactly), arguments...)
end

"A bootstrap particle filter's `mean`, laid out as by `infer`."
function infer_by_particles(
    system::System, observations; controls = nothing, lags::Integer = 0, particles::Integer = 1024,
    seed::Integer = 0,
)
    arguments = system, observed(observations, controls)..., lags, particles, seed
    return result_of(Long(cogmap_system_infer_by_particles), arguments...)
end

"""
    adapt(system, observations; controls, options...)

The `parameters` of your own system that explain the observations, and their `history`. Its
`functions` must be the gradient of the log-likelihood of a step. Options: ddc.*, seed.
"""
function adapt(system::System, observations; controls = nothing, options...)
    arguments = system, configure("ddc_fit", options), observed(observations, controls)...
    return result_of(Long(cogmap_system_adapt), arguments...)
end
