# Voxel worlds.

"""
    Environment(world; options...)

`world` is "forest", "corridor", "arena" or a YAML file. Options: world.*.
"""
struct Environment <: Handle
    reference::Reference{cogmap_environment}
end

function Environment(world::AbstractString; context::Context = default_context(), options...)
    arguments = context, world, configure("environment_create", options)
    return Environment(make(cogmap_environment, Long(cogmap_environment_create), arguments...))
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
