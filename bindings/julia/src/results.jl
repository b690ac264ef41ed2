# Results, and their reports.

"""
Named numbers, arrays and texts. Dots group the names, so `result["linear.mean_error"]` is also
`result.linear.mean_error`. Each array is a fresh copy.
"""
struct Result <: AbstractDict{String,Any}
    reference::Reference{cogmap_result}
    group::String
    names::Vector{String}
end

reference_of(result::Result) = getfield(result, :reference)

function entry_names(reference::Reference{cogmap_result})
    return query(reference) do result
        indices = 0:(Int(cogmap_result_count(result)) - 1)
        String[unsafe_string(cogmap_result_name(result, index)) for index in indices]
    end
end

"Call a function that makes a result."
function result_of(@nospecialize(f), @nospecialize(arguments...))
    reference = make(cogmap_result, f, arguments...)
    return Result(reference, "", entry_names(reference))
end

const ELEMENT_TYPES = Dict(
    COGMAP_FLOAT64 => Float64,
    COGMAP_FLOAT32 => Float32,
    COGMAP_INT64 => Int64,
    COGMAP_UINT8 => UInt8,
)

"A text, or an array that is not copied."
function entry_view(reference::Reference{cogmap_result}, name::String)
    type, rank, data = Ref{cogmap_type}(), Ref{Csize_t}(), Ref{Ptr{Cvoid}}()
    shape = zeros(Csize_t, COGMAP_MAX_RANK)
    call(cogmap_result_get, reference, name, type, rank, shape, data)
    type[] == COGMAP_TEXT && return GC.@preserve reference unsafe_string(Ptr{UInt8}(data[]))
    T = ELEMENT_TYPES[type[]]
    return ReadOnlyArray(reference, Ptr{T}(data[]), Tuple(Int[shape[i] for i in Int(rank[]):-1:1]))
end

function entry(reference::Reference{cogmap_result}, name::String)
    value = entry_view(reference, name)
    return value isa String ? value : ndims(value) == 0 ? value[1] : copy(value)
end

"Call a function that makes a result, for the sake of one entry."
function sole_entry(name::String, @nospecialize(f), @nospecialize(arguments...))
    reference = make(cogmap_result, f, arguments...)
    value = entry(reference, name)
    close(reference)
    return value
end

fix_name(code) = Symbol(unsafe_string(cogmap_fix_name(code)))

const INDICES = r"\b(rows|episode_starts|keyframes|revisits|components|map_frames|field_units)$"
const FLAGS = r"\b(is_\w+|out_of_range)$"

"An entry in Julia's terms: indices from 1, flags as Bool, and fixes by name."
function translated(reference::Reference{cogmap_result}, name::String)
    value = entry(reference, name)
    value isa Array{Int64} && contains(name, INDICES) && return value .+ 1
    value isa Array{Int64} && contains(name, r"\bfixes$") && return fix_name.(value)
    value isa Array{UInt8} && contains(name, FLAGS) && return Bool.(value)
    return value
end

Base.keys(result::Result) = copy(getfield(result, :names))
Base.length(result::Result) = length(getfield(result, :names))
Base.haskey(result::Result, name) = name in getfield(result, :names)

function Base.get(result::Result, name, default)
    haskey(result, name) || return default
    return translated(reference_of(result), getfield(result, :group) * name)
end

function Base.iterate(result::Result, index = 1)
    index > length(result) && return nothing
    name = getfield(result, :names)[index]
    return Pair{String,Any}(name, result[name]), index + 1
end

function Base.getproperty(result::Result, name::Symbol)
    haskey(result, String(name)) && return result[String(name)]
    group = "$name."
    members = String[chopprefix(key, group) for key in keys(result) if startswith(key, group)]
    isempty(members) && throw(KeyError(name))
    return Result(reference_of(result), getfield(result, :group) * group, members)
end

Base.propertynames(result::Result) = unique(Symbol(first(split(key, '.'))) for key in keys(result))

"""
    write_report(folder, result; title) -> path

Write report.html, metrics.json and arrays.npz, and give the path of the page.
"""
function write_report(folder::AbstractString, result::Result; title = nothing)
    call(cogmap_report_write, whole(result), title, folder)
    return joinpath(folder, "report.html")
end

"The page of `write_report`, as a string. `HTML(report_html(result))` shows it in a notebook."
function report_html(result::Result; title = nothing)
    return sole_entry("html", cogmap_report_html, whole(result), title)
end

function whole(result::Result)
    isempty(getfield(result, :group)) || throw(ArgumentError("pass the whole Result, not a group"))
    return reference_of(result)
end
