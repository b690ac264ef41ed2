# tests/api/scenario.c, call for call. As a script, it has the same input and output.
module Scenario

using Cogmap

const found = Dict{String,Float64}()

function timed(work, name, repeats = 1)
    found["seconds.$name"] = @elapsed(value = work()) / repeats
    return value
end

function learn(dataset, pixels, poses)
    model = Model(; preset = :contrastive, size = 32, seed = 2)
    trainer = timed("train") do
        trainer = Trainer(model, dataset; frames = length(dataset), seed = 2)
        run!(trainer; progress = false)
        trainer
    end
    found["train.loss"] = Cogmap.progress(trainer).loss
    latents = timed(() -> encode(model, dataset), "encode")
    found["encode.latent"] = latents[3, 12]

    decoding, maps = timed("analyze") do
        analyzer = Analyzer(latents, poses; bins = (8, 6), shuffles = 0)
        linear_decoding(analyzer), rate_maps(analyzer)
    end
    found["analyze.mean_error"] = decoding.mean_error
    found["analyze.occupancy"] = maps.occupancy[5, 6]

    stream = Stream(model)
    live = timed("stream_step", length(dataset)) do
        [step!(stream, frame) for frame in eachslice(pixels; dims = 4)]
    end
    found["stream.latent"] = live[end][3]
end

function map_and_localize(unposed, pixels)
    frames = length(unposed)
    poses = timed(() -> run!(Slam(unposed; frames); progress = false).poses, "slam")
    found["slam.last_y"] = poses[2, end]
    site = timed("map") do
        Map(unposed; slam_frames = frames, map_frames = frames, progress = false)
    end
    found["localize.last_y"] = timed(() -> localize(site, unposed).poses, "localize")[2, end]

    localizer = Localizer(site)
    track = timed("localizer_step", 100) do
        [pose(step!(localizer, view(pixels, :, :, :, i))) for i in 1:100]
    end
    found["localizer.y"] = track[end][2]
end

function analyze_spikes(poses, seconds)
    i = collect(0:(50length(seconds) - 1))
    spikes, units = i ./ 500, i .^ 2 .% 10007 .% 40
    analyzer = timed(() -> spike_analyzer(spikes, poses, seconds; units, shuffles = 0), "spikes")
    for (name, entry) in ("cells" => "mean_rates", "poisson" => "errors")
        found[name] = timed(() -> measure(analyzer, name)[entry], name)[3]
    end
end

take_steps(belief, sightings) = foreach(seen -> step!(belief, seen), eachcol(sightings))

function fit_and_filter(form, sequences)
    (; states, observations) = simulate(System("linear"); sequences, steps = 100, seed = 4)
    samples = 100sequences
    ddc = timed(() -> DDC(states, observations; update = form, lags = 4, samples), "$(form)_fit")
    means = timed(() -> infer(ddc, observations).mean, "$(form)_infer")
    found["$(form)_belief"] = means[1, 4, 8, 1]

    belief = Filter(ddc)
    timed(() -> take_steps(belief, reshape(observations, :, samples)), "$(form)_step", samples)
    found["$(form)_mean"] = state_mean(belief; lag = 3)[1]
end

function run(frames, video = nothing)
    forest = Environment("forest")
    walked = timed(() -> walk(forest; frames, size = 32, seed = 1), "walk")
    pixels, poses, odometry = walked.frames, walked.poses, walked.odometry
    found["walk.pixel"] = pixels[2, 6, 21, 8]
    unposed = timed(() -> Dataset(pixels; odometry), "dataset")
    learn(unposed, pixels, poses)
    map_and_localize(unposed, pixels)
    analyze_spikes(poses, walked.times ./ 1e9)
    fit_and_filter("surprise", frames ÷ 10)
    fit_and_filter("divisive", frames ÷ 10)
    if !isnothing(video)
        imported = timed(() -> import_recordings(video; size = 32, progress = false), "import")
        found["import.frames"] = length(imported)
    end
    return found
end

Cogmap.set_default_context!(Context(threads = 2))

if abspath(PROGRAM_FILE) == @__FILE__
    for line in eachline()
        frames, video... = split(line; limit = 2)
        foreach(pair -> println(join(pair, ' ')), run(parse(Int, frames), video...))
        println()
        flush(stdout)
        GC.gc() # so that no round pays for the garbage of another
    end
end

end
