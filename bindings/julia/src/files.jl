# Other programs' files.

"Write a data set's poses as a table of episode, t, x, y, yaw."
save_poses(path::AbstractString, dataset::Dataset) = call(cogmap_dataset_save_poses, dataset, path)

"The arrays of a .npz file by name, or that of a .npy file as \"array\". NumPy's axes are reversed."
function read_arrays(path::AbstractString)
    arrays = make(cogmap_result, cogmap_file_read_arrays, path)
    return Dict{String,Any}(name => entry(arrays, name) for name in entry_names(arrays))
end

"Write an array as a .npy file, in which NumPy sees the axes reversed."
function write_npy(path::AbstractString, array::AbstractArray{T}) where {T<:Real}
    stored = T in (UInt8, Float32) ? T : T <: Integer ? Int64 : Float64
    values = packed(stored, array, "array", size(array)...)
    type, shape = findfirst(==(stored), ELEMENT_TYPES), Csize_t[reverse(size(array))...]
    bytes = length(values) * sizeof(stored)
    return call(cogmap_file_write_npy, path, values, bytes, type, counted(shape)...)
end

"The `poses` of a table, a TUM trajectory or an array, with any `times` and `episodes`."
function read_poses(path::AbstractString; options...)
    return result_of(cogmap_file_read_poses, configure("file_read_poses", options), path)
end

"An odometry table, as dx, dy, dyaw by frames."
function read_odometry(path::AbstractString; options...)
    config = configure("file_read_odometry", options)
    return sole_entry("odometry", cogmap_file_read_odometry, config, path)
end

"Write times (nanoseconds) and poses as a TUM trajectory. Options: `trajectory.*`."
function write_tum(path::AbstractString, times, poses; options...)
    places = full_poses(poses, "frames")
    frames = size(places, 2)
    config, stamps = configure("file_write_trajectory", options), nanoseconds(times, frames)
    return call(cogmap_file_write_trajectory, config, path, stamps, places, frames)
end
