# Ctrl-C. Julia delivers it to the first thread, and only between ccalls. So that thread hands a
# long call to a helper, waits where it can be interrupted, and cancels the call if it is.
#
# The helper is a thread of its own and not a task, since there may be no other thread to run one.
# The first thread does not yield while it waits, or another task could get the interrupt.

mutable struct Mailbox
    const pipe::Vector{Cint}
    @atomic letter::Any
end

function Mailbox()
    pipe = zeros(Cint, 2)
    Base.uv_error("pipe", @ccall uv_pipe(pipe::Ptr{Cint}, 0::Cint, 0::Cint)::Cint)
    return Mailbox(pipe, nothing)
end

function post(box::Mailbox, @nospecialize(letter))
    @atomic box.letter = letter
    @ccall write(box.pipe[2]::Cint, "!"::Ptr{UInt8}, 1::Csize_t)::Cssize_t
    return nothing
end

function await_letter(box::Mailbox)
    readable, milliseconds = 1, 50
    request = Ref((box.pipe[1], Cshort(readable), Cshort(0))) # a struct pollfd
    while (@ccall gc_safe=true poll(request::Ptr{Cvoid}, 1::Culong, milliseconds::Cint)::Cint) != 1
        GC.safepoint()
    end
end

function receive(box::Mailbox)
    byte = Ref{UInt8}()
    while (@ccall gc_safe=true read(box.pipe[1]::Cint, byte::Ptr{UInt8}, 1::Csize_t)::Cssize_t) != 1
    end
    return @atomicswap box.letter = nothing
end

struct Outcome
    problem::Any # `nothing` after a success
end

function attempt(@nospecialize(work))
    try
        invokelatest(work)
        return Outcome(nothing)
    catch problem
        return Outcome(problem)
    end
end

mutable struct Helper
    const inbox::Mailbox
    const outbox::Mailbox
    thread::UInt64
    @atomic is_busy::Bool
end

function serve(address::Ptr{Cvoid})::Cvoid
    helper = unsafe_pointer_to_objref(address)::Helper
    task_local_storage(:cogmap_helper, helper)
    post(helper.outbox, cogmap_current_thread())
    while true
        post(helper.outbox, attempt(receive(helper.inbox)))
    end
end

const the_helper = OncePerProcess{Helper}() do
    helper = Helper(Mailbox(), Mailbox(), 0, false)
    start, thread = @cfunction(serve, Cvoid, (Ptr{Cvoid},)), Ref{Ptr{Cvoid}}()
    status = @ccall uv_thread_create(thread::Ptr{Ptr{Cvoid}}, start::Ptr{Cvoid}, helper::Any)::Cint
    Base.uv_error("thread", status)
    helper.thread = receive(helper.outbox)
    return helper
end

function claim_helper()
    (Threads.threadid() == 1 && !Base.generating_output()) || return nothing
    helper = the_helper()
    return (@atomicswap helper.is_busy = true) ? nothing : helper
end

"Run `work`, a call on `context`, so that Ctrl-C cancels it. Interrupts must be disabled."
function interruptibly(@nospecialize(work), context::Ptr{cogmap_context})
    helper = claim_helper()
    isnothing(helper) && return work()
    post(helper.inbox, work)
    interrupt = letter = nothing
    while !(letter isa Outcome)
        try
            reenable_sigint(() -> await_letter(helper.outbox))
        catch problem
            interrupt = problem
            cogmap_context_cancel_thread(context, helper.thread)
            continue
        end
        letter = receive(helper.outbox)
        letter isa Outcome || post(helper.inbox, attempt(letter))
    end
    isnothing(interrupt) || cogmap_context_cancel_thread(context, 0)
    @atomic helper.is_busy = false
    problem = isnothing(interrupt) ? letter.problem : interrupt
    isnothing(problem) || throw(problem)
    return nothing
end

"From inside a call, run the user's `work` on the task that made the call. Gives an `Outcome`."
function attempt_on_caller(@nospecialize(work))
    interruptible() = reenable_sigint(work)
    helper = get(task_local_storage(), :cogmap_helper, nothing)
    if !isnothing(helper)
        post(helper.outbox, interruptible)
        return receive(helper.inbox)
    end
    # The library's frames are on this task's stack, so it must not move to another thread.
    task = current_task()
    was_sticky, task.sticky = task.sticky, true
    outcome = attempt(interruptible)
    task.sticky = was_sticky
    return outcome
end
