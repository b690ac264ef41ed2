# Long work that goes in steps: training, importing, surveying and experiments.

"Work that `step!` advances and `run!` finishes. After Ctrl-C, `run!` goes on where it stopped."
abstract type Job <: Handle end

"Whether a job has no steps left."
function isdone end

"A job's `stage`, its `frames` so far, its `total_frames` and its recent `loss`."
function progress end

function progress_of(f, job::Job, stage::String)
    frames, total, loss = Ref{Int64}(), Ref{Int64}(), Ref(NaN)
    query(f, job, frames, total, loss)
    return (; stage, frames = frames[], total_frames = total[], loss = loss[])
end

function outline(job::Job)
    (; stage, frames, total_frames, loss) = progress(job)
    counts = total_frames > 0 ? ": $frames of $total_frames frames" : ""
    return stage * counts * (loss > 0 ? ", loss $(round(loss; sigdigits = 4))" : "")
end

"""
    run!(job; progress = stderr isa Base.TTY)

Step until done. A `Trainer` gives its `history`, an `Importer` its `Dataset`, a `Surveyor` its
`Map`, and an `Experiment` all that it measured.
"""
function run!(job::Job; progress::Bool = stderr isa Base.TTY)
    shown_at = 0.0
    try
        while !isdone(job)
            if progress && time() > shown_at + 0.2
                print(stderr, "\r", rpad(outline(job), 72))
                shown_at = time()
            end
            step!(job)
        end
    finally
        shown_at > 0 && println(stderr, "\r", rpad(outline(job), 72))
    end
    return product(job)
end

function run_and_close(job::Job, progress::Bool)
    try
        return run!(job; progress)
    finally
        close(job)
    end
end

"""
    Trainer(model, training; validation, options...)

The training of `model`, which gets the new weights at each update. Options: train.*, seed.
"""
struct Trainer <: Job
    reference::Reference{cogmap_trainer}
end

function Trainer(
    model::Model, training::Dataset; validation::Union{Dataset,Nothing} = nothing, options...,
)
    arguments = model, training, validation, configure("trainer_create", options)
    return Trainer(make(cogmap_trainer, cogmap_trainer_create, arguments...))
end

"""
    Model(trainer)

The model that is being trained.
"""
function Model(trainer::Trainer)
    parent = reference_of(trainer)
    return Model(query(pointer -> adopt(cogmap_trainer_model(pointer), parent), trainer))
end

"The loss curve: `frames` and `loss`, and the same for validation."
history(trainer::Trainer) = result_of(cogmap_trainer_history, trainer)

"Take the share of every batch that falls to `rank`, from 0 as in MPI, among `ranks` processes."
function share!(trainer::Trainer, rank::Integer, ranks::Integer)
    call(cogmap_trainer_share, trainer, rank, ranks)
    return trainer
end

"""
    step!(job)
    step!(sum_over_ranks!, trainer)

Do the next piece of work. After `share!`, the second form learns from one batch:
`sum_over_ranks!(gradients)` must replace the vector with its sum over all the processes.
"""
step!(trainer::Trainer) = (call(cogmap_trainer_step, trainer); trainer)

function step!(sum_over_ranks!::Function, trainer::Trainer)
    data, count = Ref{Ptr{Float32}}(), Ref{Csize_t}()
    gradients = query(trainer) do pointer
        checked(cogmap_trainer_compute, (pointer, data, count))
        copy(unsafe_wrap(Array, data[], count[]))
    end
    sum_over_ranks!(gradients) # on a copy, which the function may keep
    check_size(gradients, "the sum", (Int(count[]),))
    query(trainer) do pointer
        copyto!(unsafe_wrap(Array, data[], count[]), gradients)
        checked(cogmap_trainer_apply, (pointer,))
    end
    return trainer
end

isdone(trainer::Trainer) = query(cogmap_trainer_done, trainer) != 0
progress(trainer::Trainer) = progress_of(cogmap_trainer_progress, trainer, "Training")
product(trainer::Trainer) = history(trainer)

"""
    Importer(paths...; options...)

`import_recordings` in steps.
"""
struct Importer <: Job
    reference::Reference{cogmap_importer}
end

function Importer(paths::AbstractString...; context::Context = default_context(), options...)
    config = configure("dataset_import", options)
    arguments = context, config, counted(String[paths...])...
    return Importer(make(cogmap_importer, cogmap_importer_create, arguments...))
end

"Read recordings and saved data sets as one `Dataset`. Options: camera.size, import.*, table.*."
function import_recordings(paths::AbstractString...; progress = stderr isa Base.TTY, options...)
    return run_and_close(Importer(paths...; options...), progress)
end

step!(importer::Importer) = (call(cogmap_importer_step, importer); importer)
isdone(importer::Importer) = query(cogmap_importer_done, importer) != 0
product(importer::Importer) = Dataset(make(cogmap_dataset, Long(cogmap_importer_finish), importer))

function progress(importer::Importer)
    return progress_of(importer, "Importing") do pointer, frames, total, _
        cogmap_importer_progress(pointer, frames, total)
    end
end

"""
    Surveyor(dataset; model, options...)

The making of a `Map` in steps. `Map(surveyor)` is the map as it stands.
"""
struct Surveyor <: Job
    reference::Reference{cogmap_surveyor}
end

function Surveyor(
    dataset::Dataset; model::Union{Model,Nothing} = nothing, context::Context = default_context(),
    options...,
)
    arguments = context, dataset, model, configure("map_create", options)
    return Surveyor(make(cogmap_surveyor, Long(cogmap_surveyor_create), arguments...))
end

Map(surveyor::Surveyor) = Map(make(cogmap_map, cogmap_surveyor_map, surveyor))

function Map(dataset::Dataset; progress = stderr isa Base.TTY, options...)
    return run_and_close(Surveyor(dataset; options...), progress)
end

step!(surveyor::Surveyor) = (call(cogmap_surveyor_step, surveyor); surveyor)
isdone(surveyor::Surveyor) = query(cogmap_surveyor_done, surveyor) != 0
progress(surveyor::Surveyor) = progress_of(cogmap_surveyor_progress, surveyor, "Mapping")
product(surveyor::Surveyor) = Map(surveyor)

"""
    Experiment(path; folder, options...)

An experiment file, whose options the keywords override. The report and the models go into
`folder`, if there is one.
"""
struct Experiment <: Job
    reference::Reference{cogmap_experiment}
end

function Experiment(
    path::AbstractString; folder::Union{AbstractString,Nothing} = nothing,
    context::Context = default_context(), options...,
)
    arguments = context, path, folder, configure("experiment_create", options)
    return Experiment(make(cogmap_experiment, cogmap_experiment_create, arguments...))
end

step!(experiment::Experiment) = (call(Long(cogmap_experiment_step), experiment); experiment)
isdone(experiment::Experiment) = query(cogmap_experiment_done, experiment) != 0
product(experiment::Experiment) = result_of(cogmap_experiment_result, experiment)

function progress(experiment::Experiment)
    stage = query(unsafe_string ∘ cogmap_experiment_stage, experiment)
    return progress_of(cogmap_experiment_progress, experiment, stage)
end
