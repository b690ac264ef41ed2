# Poses for recordings that have none.

"""
    Slam(dataset; options...)

The finding of every frame's pose, from the frames and any odometry. `run!` gives `poses`,
`dead_reckoning`, `revisits` and a `summary`. Options: slam.*, seed.
"""
struct Slam <: Job
    reference::Reference{cogmap_slam}
end

function Slam(dataset::Dataset; context::Context = default_context(), options...)
    config = configure("slam_create", options)
    return Slam(make(cogmap_slam, cogmap_slam_create, context, dataset, config))
end

"""
    Dataset(slam)

The frames with the poses that were found, which are marked as estimated.
"""
Dataset(slam::Slam) = Dataset(make(cogmap_dataset, Long(cogmap_slam_dataset), slam))

step!(slam::Slam) = (call(Long(cogmap_slam_step), slam); slam)
isdone(slam::Slam) = query(cogmap_slam_done, slam) != 0
product(slam::Slam) = result_of(cogmap_slam_result, slam)

function progress(slam::Slam)
    return progress_of(slam, "Finding poses") do pointer, frames, total, _
        cogmap_slam_progress(pointer, frames, total)
    end
end
