# Saving and loading: the library's own files, and serialisation.

"""
    save(path, x)

Write a `Dataset`, `Model`, `Trainer`, `Surveyor`, `DDC`, `Map` or `Localizer`. For a `Result`, a
path that ends in .json gets the scalars and texts, and one that ends in .npz the arrays. What
`localize` gives can also be a .csv table.
"""
save(path::AbstractString, dataset::Dataset) = call(cogmap_dataset_save, dataset, path)
save(path::AbstractString, model::Model) = call(cogmap_model_save, model, path)
save(path::AbstractString, trainer::Trainer) = call(cogmap_trainer_save, trainer, path)
save(path::AbstractString, ddc::DDC) = call(cogmap_ddc_save, ddc, path)
save(path::AbstractString, map::Map) = call(cogmap_map_save, map, path)
save(path::AbstractString, localizer::Localizer) = call(cogmap_localizer_save, localizer, path)

function save(path::AbstractString, surveyor::Surveyor)
    parent = reference_of(surveyor)
    trainer = Trainer(query(pointer -> adopt(cogmap_surveyor_trainer(pointer), parent), surveyor))
    try
        return save(path, trainer)
    finally
        close(trainer)
    end
end

function save(path::AbstractString, result::Result)
    endswith(path, ".json") && return call(cogmap_result_save_json, whole(result), path)
    endswith(path, ".npz") && return call(cogmap_result_save_npz, whole(result), path)
    endswith(path, ".csv") && return call(cogmap_result_save_track, whole(result), path)
    throw(ArgumentError("the path of a Result must end in .json or .npz, or .csv for a track"))
end

"""
    load(path, T; context)
    load(path, Trainer, training; validation, context)
    load(path, Surveyor, dataset; context)
    load(path, Localizer, map)

Read what `save` wrote. `T` is `Dataset`, `Model`, `DDC` or `Map`.
"""
function load(path::AbstractString, ::Type{Dataset}; context::Context = default_context())
    return Dataset(make(cogmap_dataset, Long(cogmap_dataset_load), context, path))
end

function load(path::AbstractString, ::Type{Model}; context::Context = default_context())
    return Model(make(cogmap_model, cogmap_model_load, context, path))
end

function load(path::AbstractString, ::Type{DDC}; context::Context = default_context())
    return DDC(make(cogmap_ddc, cogmap_ddc_load, context, path))
end

function load(path::AbstractString, ::Type{Map}; context::Context = default_context())
    return Map(make(cogmap_map, cogmap_map_load, context, path))
end

function load(
    path::AbstractString, ::Type{Trainer}, training::Dataset;
    validation::Union{Dataset,Nothing} = nothing, context::Context = default_context(),
)
    return Trainer(make(cogmap_trainer, cogmap_trainer_load, context, path, training, validation))
end

function load(
    path::AbstractString, ::Type{Surveyor}, dataset::Dataset; context::Context = default_context(),
)
    return Surveyor(make(cogmap_surveyor, Long(cogmap_surveyor_load), context, path, dataset))
end

function load(path::AbstractString, ::Type{Localizer}, map::Map)
    return open_localizer(cogmap_localizer_load, map, path)
end

"What `save` would write for a `Model`, `DDC`, `Map` or `Localizer`, or a `Filter`'s state."
to_bytes(model::Model) = sole_entry("bytes", cogmap_model_save_bytes, model)
to_bytes(ddc::DDC) = sole_entry("bytes", cogmap_ddc_save_bytes, ddc)
to_bytes(map::Map) = sole_entry("bytes", cogmap_map_save_bytes, map)
to_bytes(filter::Filter) = sole_entry("bytes", cogmap_filter_save_state, filter)
to_bytes(localizer::Localizer) = sole_entry("bytes", cogmap_localizer_save_bytes, localizer)

"""
    from_bytes(bytes, T, parent)

The inverse of `to_bytes`. The parent of a `Filter` is its DDC, that of a `Localizer` its map, and
that of the others a context, by default `default_context()`.
"""
function from_bytes(bytes::Vector{UInt8}, ::Type{Model}, context::Context = default_context())
    return Model(make(cogmap_model, cogmap_model_load_bytes, context, counted(bytes)...))
end

function from_bytes(bytes::Vector{UInt8}, ::Type{DDC}, context::Context = default_context())
    return DDC(make(cogmap_ddc, cogmap_ddc_load_bytes, context, counted(bytes)...))
end

function from_bytes(bytes::Vector{UInt8}, ::Type{Map}, context::Context = default_context())
    return Map(make(cogmap_map, cogmap_map_load_bytes, context, counted(bytes)...))
end

from_bytes(bytes::Vector{UInt8}, ::Type{Filter}, ddc::DDC) = restore_state!(Filter(ddc), bytes)

function from_bytes(bytes::Vector{UInt8}, ::Type{Localizer}, map::Map)
    return open_localizer(cogmap_localizer_load_bytes, map, counted(bytes)...)
end

const Storable = Union{Model,DDC,Map,Filter,Localizer}

parents(::Storable) = ()
parents(filter::Filter) = (filter.ddc,)
parents(localizer::Localizer) = (localizer.map,)

function Base.deepcopy_internal(handle::Storable, copies::IdDict)
    return get!(copies, handle) do
        from_bytes(to_bytes(handle), typeof(handle), parents(handle)...)
    end
end

function Serialization.serialize(serializer::AbstractSerializer, handle::Storable)
    contents = to_bytes(handle), parents(handle)
    Serialization.serialize_type(serializer, typeof(handle))
    return Serialization.serialize(serializer, contents)
end

function Serialization.deserialize(serializer::AbstractSerializer, ::Type{T}) where {T<:Storable}
    bytes, others = Serialization.deserialize(serializer)
    return from_bytes(bytes, T, others...)
end

function describe(path::AbstractString; context::Context = default_context())
    return result_of(Long(cogmap_file_describe), context, path)
end
