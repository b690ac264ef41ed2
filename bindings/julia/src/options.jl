# Options, and the contexts that work runs on.

"""
    Config(path)
    Config("train.epochs" => 10, ...)

Options by their full keys, from a YAML file or from pairs. Any call that takes options takes one
as `config = ...`, and its other keywords win.
"""
struct Config <: Handle
    reference::Reference{cogmap_config}
end

function Config(settings::Pair...)
    config = Config(make(cogmap_config, cogmap_config_create))
    foreach(((key, value),) -> config[key] = value, settings)
    return config
end

function Config(path::AbstractString)
    config = Config()
    call(cogmap_config_load, config, path)
    return config
end

Base.copy(config::Config) = Config(make(cogmap_config, cogmap_config_copy, config))

spell(value::Union{AbstractString,Symbol,Integer}) = string(value)
spell(value::Real) = string(Float64(value))
spell(values::Union{Tuple,AbstractVector}) = "[" * join(map(spell, values), ", ") * "]"
spell(value) = throw(ArgumentError("an option cannot be a $(typeof(value))"))

function Base.setindex!(config::Config, value, key::AbstractString)
    call(cogmap_config_set, config, key, spell(value))
    return config
end

function Base.get(config::Config, key::AbstractString, default)
    return query(config) do pointer
        text = cogmap_config_get(pointer, key)
        text == C_NULL ? default : unsafe_string(text)
    end
end

function Base.getindex(config::Config, key::AbstractString)
    return @something get(config, key, nothing) throw(KeyError(key))
end

function Base.keys(config::Config)
    known = [chopsuffix(name, ".help") for name in keys(options()) if endswith(name, ".help")]
    return String[key for key in known if !isnothing(get(config, key, nothing))]
end

outline(config::Config) = join((repr(key => config[key]) for key in keys(config)), ", ")

"Every option's type, default, range and help: `options().train.epochs.help`."
options() = result_of(cogmap_config_describe, Config())

"A call's keyword arguments, among the options that it reads."
function configure(reader::String, @nospecialize(keywords))
    settings = Dict{Symbol,Any}(pairs(keywords))
    base = pop!(settings, :config, nothing)
    config = isnothing(base) ? Config() : copy(base::Config)
    for (name, value) in settings
        isnothing(value) && continue
        call(cogmap_config_set_keyword, config, reader, String(name), spell(value)::String)
    end
    return config
end

"""
    Context(; threads = 0, instruction_set = :auto, precision = :float32)

Worker threads, which are the library's own and not Julia's. 0 is every CPU that the process may
use. Calls that make or load something take one as `context = ...`.
"""
struct Context <: Handle
    reference::Reference{cogmap_context}
end

function Context(; threads = 0, options...)
    config = configure("context_create", (; threads, options...))
    return Context(make(cogmap_context, cogmap_context_create, config))
end

function describe(context::Context)
    threads = Int(query(cogmap_context_threads, context))
    instruction_set = unsafe_string(query(cogmap_context_instruction_set, context))
    return (; threads, instruction_set)
end

outline(context::Context) = join(describe(context), " threads, ")

"Make the context's long calls, on any task, throw a `CogmapError` until `resume!`."
cancel!(context::Context) = query(cogmap_context_cancel, context)

"Undo `cancel!`."
resume!(context::Context) = query(cogmap_context_resume, context)

const chosen_context = Base.Lockable(Ref{Union{Context,Nothing}}(nothing))

"The context of calls that are given none. At first it has every CPU that the process may use."
function default_context()
    return lock(chosen_context) do chosen
        (isnothing(chosen[]) || !isopen(chosen[])) && (chosen[] = Context())
        chosen[]::Context
    end
end

"Replace `default_context()` for what is made from now on."
set_default_context!(context::Context) = lock(chosen -> chosen[] = context, chosen_context)
