# Voxel worlds, and agents that you steer.

"""
    Environment(world; options...)

`world` is "forest", "corridor", "arena" or "cylinder", or your own: a YAML file, its text, or a
dictionary or named tuple with the same keys. Options: world.*.
"""
struct Environment <: Handle
    reference::Reference{cogmap_environment}
end

function Environment(world::AbstractString; context::Context = default_context(), options...)
    arguments = context, world, configure("environment_create", options)
    return Environment(make(cogmap_environment, Long(cogmap_environment_create), arguments...))
end

const Mapping = Union{AbstractDict,NamedTuple}

Environment(world::Mapping; options...) = Environment(as_yaml(world); options...)

as_yaml(value) = spell(value)
as_yaml(text::Union{AbstractString,Symbol}) = "'" * replace(string(text), "'" => "''") * "'"
as_yaml(values::Union{Tuple,AbstractVector}) = "[" * join(map(as_yaml, values), ", ") * "]"
function as_yaml(mapping::Mapping)
    return "{" * join(("$(as_yaml(k)): $(as_yaml(v))" for (k, v) in pairs(mapping)), ", ") * "}"
end

describe(environment::Environment) = result_of(cogmap_environment_describe, environment)

outline(environment::Environment) = repr(describe(environment).name)

"Let the agent walk, and log it as a `Dataset`. Options: walk.*, camera.size, seed."
function walk(environment::Environment; options...)
    config = configure("environment_walk", options)
    return Dataset(make(cogmap_dataset, Long(cogmap_environment_walk), environment, config))
end

"The same as `walk`, along `points`: x, y and optionally yaw by frames."
function follow(environment::Environment, points; options...)
    path = with_sizes(packed(Float64, points, "points", "2 or 3", "points"))
    arguments = environment, path..., configure("environment_walk", options)
    return Dataset(make(cogmap_dataset, Long(cogmap_environment_follow), arguments...))
end

"What the agent sees from a pose (x, y, yaw), or from each column of a matrix of poses."
function render(environment::Environment, poses; height::Integer = 64, width::Integer = height)
    frames = poses isa AbstractMatrix ? (size(poses, 2),) : ()
    places = packed(Float64, poses, "poses", 3, frames...)
    pixels = Array{UInt8}(undef, 3, width, height, frames...)
    arguments = environment, places, size(places, 2), height, width, counted(pixels)...
    call(Long(cogmap_environment_render), arguments...)
    return pixels
end

"The world from above: its `image`, and the `extent` that this covers."
function top_view(environment::Environment; pixels_per_block::Integer = 8)
    return result_of(cogmap_environment_top_view, environment, pixels_per_block)
end

"Whether a disc of `radius` fits at a point (x, y), or at each column of a matrix of points."
function is_free(environment::Environment, points; radius::Real = 0)
    count = points isa AbstractMatrix ? (size(points, 2),) : ()
    places, answers = packed(Float64, points, "points", 2, count...), Array{UInt8}(undef, count)
    call(cogmap_environment_is_free, environment, places, length(answers), radius, answers)
    return answers .== 1
end

"""
    Agent(environment; height = 64, width = height, options...)

A disc with a camera, which you steer. It starts at a random pose. Options: agent.*, seed.
"""
struct Agent <: Handle
    reference::Reference{cogmap_agent}
    frame_size::NTuple{3,Int}
end

function Agent(environment::Environment; height::Integer = 64, width::Integer = height, options...)
    config = configure("agent_create", options)
    return Agent(make(cogmap_agent, cogmap_agent_create, environment, config), (3, width, height))
end

outline(agent::Agent) = "at $(round.(step!(agent).pose; digits = 2))"

"""
    step!(agent, motion = (0, 0, 0)) -> (; frame, pose, odometry, collided)

Move by dx ahead and dy to the left, as far as obstacles allow, and then turn by dyaw.
"""
function step!(agent::Agent, motion = (0, 0, 0))
    frame, pose, odometry = Array{UInt8}(undef, agent.frame_size), zeros(3), zeros(3)
    collided, wanted = Ref{UInt8}(), packed(Float64, motion, "motion", 3)
    camera = size(frame, 3), size(frame, 2), counted(frame)...
    call(cogmap_agent_step, agent, wanted, pose, odometry, collided, camera...)
    return (; frame, pose, odometry, collided = collided[] == 1)
end

"Start again at a pose (x, y, yaw), or at a random one, and observe as `step!` does."
function reset!(agent::Agent, pose = nothing)
    call(cogmap_agent_reset, agent, optional(Float64, pose, "pose", 3))
    return step!(agent)
end
