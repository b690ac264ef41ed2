# Maps, and the localisers that find a camera on them.

"""
    Map(dataset; model, progress, options...)
    Map(surveyor)

A map to localise on. SLAM finds the poses if they are missing. Its network starts from the encoder
of `model`, if there is one. Options: map.*, slam.*, seed.
"""
struct Map <: Handle
    reference::Reference{cogmap_map}
end

describe(map::Map) = result_of(cogmap_map_describe, map)

outline(map::Map) = "$(query(cogmap_map_places, map)) places"

"A new map that has these frames too. The recordings of `map` are not needed."
function extend(map::Map, dataset::Dataset; progress = stderr isa Base.TTY, options...)
    arguments = map, dataset, configure("map_create", options)
    surveyor = Surveyor(make(cogmap_surveyor, Long(cogmap_map_extend), arguments...))
    return run_and_close(surveyor, progress)
end

"""
    localize(map, dataset; odometry, options...)

Run a fresh localiser over each episode: `poses`, `revised_poses`, `fixes` and more, with a column
for each frame. `odometry` is dx, dy, dyaw by frames. Options: localize.*, seed.
"""
function localize(map::Map, dataset::Dataset; odometry = nothing, options...)
    moves = optional(Float64, odometry, "odometry", 3, "frames")
    arguments = map, dataset, moves, extent(moves, 2), configure("localizer_create", options)
    return result_of(Long(cogmap_map_localize), arguments...)
end

"""
    Localizer(map; options...)

One camera's belief about where it is, advanced by `step!`. Options: localize.*, seed.
"""
struct Localizer <: Handle
    reference::Reference{cogmap_localizer}
    map::Map # its own count, so the two may be closed in any order
end

function open_localizer(f, map::Map, arguments...)
    return Localizer(make(cogmap_localizer, f, map, arguments...), Map(share(reference_of(map))))
end

function Localizer(map::Map; options...)
    return open_localizer(cogmap_localizer_create, map, configure("localizer_create", options))
end

Base.close(localizer::Localizer) = (close(reference_of(localizer)); close(localizer.map))

outline(localizer::Localizer) = "$(steps(localizer)) steps, $(fix(localizer))"

"""
    step!(localizer, frame; odometry, time, format)

Move by `odometry` (dx, dy, dyaw in the last step's body frame), and then weigh a frame of any
size. Either may be `nothing`. A `time`, in nanoseconds, lets a camera with no odometry run at
another rate than the map's.
"""
function step!(
    localizer::Localizer, frame; odometry = nothing, time::Union{Integer,Nothing} = nothing,
    format = nothing,
)
    seen = isnothing(frame) ? (nothing, 0, 0, 0, 0) : camera_frame(frame, format)
    moved = optional(Float64, odometry, "odometry", 3)
    if isnothing(time)
        call(cogmap_localizer_step, localizer, seen..., moved)
    else
        call(cogmap_localizer_step_at, localizer, time, seen..., moved)
    end
    return localizer
end

reset!(localizer::Localizer) = (query(cogmap_localizer_reset, localizer); localizer)

steps(localizer::Localizer) = query(cogmap_localizer_steps, localizer)

"Replace the belief with a pose (x, y, yaw), give or take these. A NaN yaw is any heading."
function hint!(localizer::Localizer, pose, position_deviation::Real, yaw_deviation::Real = π / 8)
    place = packed(Float64, pose, "pose", 3)
    call(cogmap_localizer_hint, localizer, place, position_deviation, yaw_deviation)
    return localizer
end

"How far the present pose can be trusted: `:lost`, `:ambiguous` or `:tracking`."
fix(localizer::Localizer) = fix_name(query(cogmap_localizer_fix, localizer))

"The frame of the map's recordings that is nearest the present pose, counted from 1."
map_frame(localizer::Localizer) = query(cogmap_localizer_map_frame, localizer) + 1

"The likeliest x, y and yaw `lag` steps ago, as they now seem."
function pose(localizer::Localizer; lag::Integer = 0)
    place = zeros(3)
    call(cogmap_localizer_pose, localizer, lag, place, nothing)
    return place
end

function covariance(localizer::Localizer; lag::Integer = 0)
    spread = zeros(3, 3)
    call(cogmap_localizer_pose, localizer, lag, zeros(3), spread)
    return spread
end

"The separate poses that could be true, likeliest first, as columns of x, y, yaw and probability."
function hypotheses(localizer::Localizer; lag::Integer = 0)
    columns, count = zeros(4, COGMAP_MAX_HYPOTHESES), Ref{Csize_t}()
    call(cogmap_localizer_hypotheses, localizer, lag, columns, COGMAP_MAX_HYPOTHESES, count)
    return columns[:, 1:Int(count[])]
end
