# Arrays as the library reads them. With the axes reversed, its row-major order is Julia's own.

"Check the size of `array`. Each of `axes` is a length, or a name for an axis of any length."
function check_size(array, name::String, axes::Tuple)
    fits(found, wanted) = wanted isa String || found == wanted
    ndims(array) == length(axes) && all(map(fits, size(array), axes)) && return nothing
    wanted, found = join(axes, " × "), join(size(array), " × ")
    throw(DimensionMismatch("$name must have the size $wanted, not $found"))
end

function is_packed(array::StridedArray)
    return strides(array) == (1, cumprod(size(array))...)[1:ndims(array)]
end

"`array` itself if it is laid out as the library needs, or else a copy that is."
function packed(::Type{T}, array::AbstractArray, name::String, axes...) where {T}
    check_size(array, name, axes)
    array isa StridedArray{T} && is_packed(array) && return array
    elements = Missing <: eltype(array) && T <: AbstractFloat ? coalesce.(array, NaN) : array
    return copyto!(Array{T}(undef, size(array)), elements)
end
packed(T::Type, values::Tuple, name::String, axes...) = packed(T, collect(values), name, axes...)
packed(T::Type, value::Real, name::String, axes...) = packed(T, [value], name, axes...)
function packed(::Type, value, name::String, axes...)
    throw(ArgumentError("$name must be an array of numbers, not $(typeof(value))"))
end

optional(T::Type, array, name::String, axes...) = packed(T, array, name, axes...)
optional(::Type, ::Nothing, ::String, axes...) = nothing

extent(array, axis) = isnothing(array) ? 0 : size(array, axis)

"An optional array and its length."
counted(array) = array, isnothing(array) ? 0 : length(array)

"A matrix and its sizes, in the library's order."
with_sizes(matrix) = matrix, size(matrix, 2), size(matrix, 1)

"x, y and yaw, which is unknown if it is not given."
function full_poses(poses, frames)
    given = packed(Float64, poses, "poses", "2 or 3", frames)
    whole = size(given, 1) == 2 ? [given; fill(NaN, 1, size(given, 2))] : given
    return packed(Float64, whole, "poses", 3, frames)
end

nanoseconds(times, frames) = optional(Int64, times, "times", frames)
function nanoseconds(::AbstractArray{<:AbstractFloat}, _)
    throw(ArgumentError("times must be whole nanoseconds, such as round.(Int64, 1e9 .* seconds)"))
end

const PIXEL_FORMATS = (
    rgb = (channels = 3, code = COGMAP_PIXELS_RGB),
    bgr = (channels = 3, code = COGMAP_PIXELS_BGR),
    rgba = (channels = 4, code = COGMAP_PIXELS_RGBA),
    grey = (channels = 1, code = COGMAP_PIXELS_GREY),
)

"Bytes of channels × `axes`, where grey may leave out the channels, and their format's code."
function as_pixels(array, name::String, format::Union{Symbol,Nothing}, axes...)
    array isa AbstractArray{<:Integer} ||
        throw(ArgumentError("$name must be an array of bytes, not $(typeof(array))"))
    image = ndims(array) == length(axes) ? reshape(array, 1, size(array)...) : array
    implied = size(image, 1) == 1 ? :grey : size(image, 1) == 4 ? :rgba : :rgb
    (; channels, code) = get(PIXEL_FORMATS, something(format, implied)) do
        throw(ArgumentError("format must be one of $(keys(PIXEL_FORMATS))"))
    end
    return packed(UInt8, image, name, channels, axes...), code
end

"A live frame as the library's pixels, height, width, stride and format."
function camera_frame(frame, format)
    pixels, code = as_pixels(frame, "frame", format, "width", "height")
    channels, width, height = size(pixels)
    return pixels, height, width, width * channels, code
end

"size × steps × sequences. A matrix is one sequence, and a vector is one sequence of scalars."
function as_sequences(array, name::String, steps = "steps", sequences = "sequences")
    if array isa AbstractVecOrMat
        array = reshape(array, ndims(array) == 1 ? 1 : size(array, 1), last(size(array)), 1)
    end
    return packed(Float64, array, name, "size", steps, sequences)
end

"Optional sequences that go with `others`, and their size."
function alongside(others, array, name::String)
    isnothing(array) && return nothing, 0
    sequences = as_sequences(array, name, size(others, 2), size(others, 3))
    return sequences, size(sequences, 1)
end

"An array in the library's memory, which it keeps alive. `copy` gives one that can be changed."
struct ReadOnlyArray{T,N} <: DenseArray{T,N}
    owner::Reference{cogmap_result}
    data::Ptr{T}
    size::NTuple{N,Int}
end

Base.size(array::ReadOnlyArray) = array.size
Base.IndexStyle(::Type{<:ReadOnlyArray}) = IndexLinear()
Base.elsize(::Type{<:ReadOnlyArray{T}}) where {T} = sizeof(T)
Base.unsafe_convert(::Type{Ptr{T}}, array::ReadOnlyArray{T}) where {T} = array.data

function Serialization.serialize(serializer::AbstractSerializer, array::ReadOnlyArray)
    return Serialization.serialize(serializer, copy(array))
end

Base.@propagate_inbounds function Base.getindex(array::ReadOnlyArray, index::Int)
    @boundscheck checkbounds(array, index)
    return GC.@preserve array unsafe_load(array.data, index)
end

function Base.copy(array::ReadOnlyArray{T}) where {T}
    return GC.@preserve array copy(unsafe_wrap(Array, array.data, size(array)))
end
