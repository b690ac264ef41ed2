# The seeded scenario of tests/api/scenario.c, from C and from Julia.
using Cogmap

function scenario_in_c(scale = 1)
    program = joinpath(ENV["COGMAP_BUILD"], "tests", "api", "scenario")
    lines = split.(eachline(`$program $scale`))
    return Dict(String(name) => parse(Float64, value) for (name, value) in lines)
end

take_steps(belief, observations) = foreach(seen -> step!(belief, seen), eachcol(observations))

function scenario_in_julia(scale = 1)
    found = Dict{String,Float64}()
    function timed(work, stage)
        found["seconds.$stage"] = @elapsed value = work()
        return value
    end
    context = Context(threads = 2)

    forest = Environment("forest"; context)
    dataset = timed(() -> walk(forest; frames = 400scale, size = 32, seed = 1), "walk")
    found["walk.pixel"] = dataset.frames[2, 6, 21, 8]
    found["walk.last_y"] = dataset.poses[2, end]

    model = Model(; preset = :small, size = 32, seed = 2, context)
    trainer = Trainer(model, dataset; frames = 800scale, seed = 2)
    timed(() -> run!(trainer; progress = false), "train")
    found["train.loss"] = Cogmap.progress(trainer).loss

    latents, poses = timed(() -> encode(model, dataset), "encode"), dataset.poses
    found["encode.latent"] = latents[3, 12]

    decoding, maps = timed("analyze") do
        analyzer = Analyzer(latents, poses; bins = (8, 6), seed = 3, context)
        linear_decoding(analyzer), rate_maps(analyzer)
    end
    found["analyze.mean_error"] = decoding.mean_error
    found["analyze.mean_spatial_information"] = maps.mean_spatial_information
    found["analyze.occupancy"] = maps.occupancy[3, 5]

    system = System("linear"; context)
    (; states, observations) = simulate(system; sequences = 40scale, steps = 100, seed = 4)
    ddc = timed("fit") do
        DDC(states, observations; lags = 4, samples = 4000scale, seed = 5, context)
    end
    belief, sightings = Filter(ddc), reshape(observations, :, 4000scale)
    timed(() -> take_steps(belief, sightings), "filter_step")
    found["seconds.filter_step"] /= 4000scale
    found["filter.mean"] = state_mean(belief; lag = 3)[1]
    return found
end
