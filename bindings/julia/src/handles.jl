# Ownership of the library's objects.

"One count of a C handle. Finalizers run at any point, so giving it back takes no lock."
mutable struct Reference{C}
    const cell::Base.RefValue{Ptr{C}}
    const lock::ReentrantLock
    const context::Ptr{cogmap_context} # what Ctrl-C cancels; the C object keeps it alive
    kept::Any # what the C object points to in Julia's heap

    function Reference{C}(context::Ptr{cogmap_context}, kept = nothing) where {C}
        empty = new{C}(Ref(Ptr{C}()), ReentrantLock(), context, kept)
        return finalizer(let_go, empty)
    end
end

function let_go(reference::Reference{C}) where {C}
    pointer, reference.cell[] = reference.cell[], Ptr{C}()
    release(pointer)
    return nothing
end

# Threads may use these at once. The others are locked for the length of each call.
const SHARED = (:analyzer, :context, :dataset, :ddc, :environment, :map, :model, :result, :system)
const LOCKED =
    (:agent, :config, :experiment, :filter, :importer, :localizer, :slam, :stream, :surveyor,
     :trainer)

for kind in (SHARED..., LOCKED...)
    C = Symbol(:cogmap_, kind)
    @eval retain(pointer::Ptr{$C}) = $(Symbol(C, :_retain))(pointer)
    @eval release(pointer::Ptr{$C}) = $(Symbol(C, :_release))(pointer)
    @eval is_shared(::Reference{$C}) = $(kind in SHARED)
    @eval kind_of(::Reference{$C}) = $(String(kind))
end

"An object of the library's. `close` frees it now; otherwise the garbage collector does."
abstract type Handle end

reference_of(handle::Handle) = getfield(handle, :reference)

context_of(handle::Handle) = context_of(reference_of(handle))
context_of(reference::Reference) = reference.context
context_of(reference::Reference{cogmap_context}) = reference.cell[]
context_of(_) = Ptr{cogmap_context}()

Base.isopen(handle::Handle) = reference_of(handle).cell[] != C_NULL
Base.close(handle::Handle) = close(reference_of(handle))
Base.close(reference::Reference) = @lock reference.lock let_go(reference)
Base.broadcastable(handle::Handle) = Ref(handle)

# A call borrows its arguments, so that no other thread can close a handle from under it.
borrow(value) = value
borrow(::Nothing) = C_NULL
borrow(handle::Handle) = borrow(reference_of(handle))
function borrow(reference::Reference)
    lock(reference.lock)
    pointer = reference.cell[]
    if is_shared(reference)
        retain(pointer)
        unlock(reference.lock)
    end
    return pointer
end

give_back(_, _) = nothing
give_back(handle::Handle, pointer) = give_back(reference_of(handle), pointer)
function give_back(reference::Reference, pointer)
    return is_shared(reference) ? release(pointer) : unlock(reference.lock)
end

check_open(_, _) = nothing
check_open(handle::Handle, pointer) = check_open(reference_of(handle), pointer)
function check_open(reference::Reference, pointer)
    pointer == C_NULL && throw(ArgumentError("this $(kind_of(reference)) is closed"))
    return nothing
end

"A count of its own for a pointer that `parent` has lent."
function adopt(pointer::Ptr{C}, parent::Reference) where {C}
    reference = Reference{C}(parent.context, parent.kept)
    retain(pointer)
    reference.cell[] = pointer
    return reference
end

share(reference::Reference) = query(pointer -> adopt(pointer, reference), reference)

# The default would copy the pointer but not its count.
function Base.deepcopy_internal(reference::Reference, ::IdDict)
    is_shared(reference) || throw(ArgumentError("a cogmap $(kind_of(reference)) cannot be copied"))
    return share(reference)
end

function Serialization.serialize(::AbstractSerializer, reference::Reference)
    throw(ArgumentError("""
        a cogmap $(kind_of(reference)) cannot be serialized; Cogmap.save keeps a Dataset or a \
        Trainer, and Dict(result) a Result"""))
end

"What a handle holds, in a few words."
function outline end

function Base.show(io::IO, handle::Handle)
    return print(io, nameof(typeof(handle)), "(", isopen(handle) ? outline(handle) : "closed", ")")
end

"""
    describe(handle)
    describe(path; context)

The sizes and options of a context, data set, environment, model, system, DDC or map, or of any
file that the library saved.
"""
function describe end
