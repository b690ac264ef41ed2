# The three ways to call a raw function. Each takes handles for pointers and `nothing` for NULL.

"Call a function that cannot fail."
function query(f::F, arguments::Vararg{Any,N}) where {F,N}
    return disable_sigint() do
        loans = map(borrow, arguments)
        try
            map(check_open, arguments, loans)
            GC.@preserve arguments f(loans...)
        finally
            map(give_back, arguments, loans)
        end
    end
end

@noinline function raise(record::Ref{cogmap_error})
    throw(pop!(task_local_storage(), :cogmap_sampler_problem, CogmapError(record)))
end

function checked(f::F, loans::Tuple) where {F}
    record = Ref{cogmap_error}()
    f(loans..., record) == COGMAP_OK || raise(record)
    return nothing
end

"Call a function whose last argument is an error record."
function call(f::F, arguments::Vararg{Any,N}) where {F,N}
    return query((loans...) -> checked(f, loans), arguments...)
end

"A function that can be cancelled through the context of its first argument."
struct Long
    f::Function
end

function call(long::Long, @nospecialize(arguments...))
    context = context_of(first(arguments))
    return query(arguments...) do loans...
        interruptibly(() -> checked(long.f, loans), context)
    end
end

"Call a function that makes a handle of the C type `C`."
function make(::Type{C}, @nospecialize(f), @nospecialize(arguments...)) where {C}
    reference = Reference{C}(context_of(get(arguments, 1, nothing)))
    call(f, arguments..., reference.cell)
    return reference
end
