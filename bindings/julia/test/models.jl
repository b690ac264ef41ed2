@testset "training goes on from a checkpoint as if never stopped" begin
    trainer = step!(Trainer(Model(; TINY...), dataset; frames = 400))
    save("checkpoint", trainer)
    resumed = load("checkpoint", Trainer, dataset)
    redirect_stdio(() -> run!(trainer; progress = true), stderr = "said")
    @test contains(read("said", String), r"Training: (\d+) of \1 frames, loss")
    @test last(run!(resumed; progress = false).frames) >= 400
    @test encode(Model(resumed), dataset) == encode(Model(trainer), dataset)
    @test encode(Model(trainer), dataset) != encode(model, dataset)
end

@testset "a sum of gradients over ranks is what gets applied" begin
    function after(sum_over_ranks!)
        trainer = share!(Trainer(Model(; TINY...), dataset; frames = 400), 0, 1)
        return encode(Model(step!(sum_over_ranks!, trainer)), dataset)
    end
    @test after(identity) == after(identity) != after(gradients -> gradients .*= -1)
    @test_throws DimensionMismatch after(empty!)
end

@testset "a model survives files, serialisation and deepcopy" begin
    save("model", model)
    for copy in (load("model", Model), reserialized(model), deepcopy(model))
        @test encode(copy, dataset) == encode(model, dataset)
    end
    @test_throws "cannot be serialized" reserialized(dataset)
    @test_throws "cannot be copied" deepcopy(Stream(model))
end

@testset "streams and grids agree with the batch" begin
    stream, latents = Stream(model), encode(model, dataset)
    live() = stack(frame -> step!(stream, frame), eachslice(dataset.frames; dims = 4)[1:3])
    @test live() ≈ latents[:, 1:3] rtol = 1e-4
    reset!(stream)
    @test live() ≈ latents[:, 1:3] rtol = 1e-4
    @test size(predict_frame(stream)) == (3, 16, 16)
    grids = encode_grids(model, dataset)
    @test activity(model, dataset, "attention.0.0.output.normalized") == grids
    @test vec(sum(grids; dims = (2, 3))) / prod(size(grids)[2:3]) ≈ vec(latents) rtol = 1e-4
    @test size(evaluate(model, dataset; examples = 2).predicted) == (3, 16, 16, 2)
    @test grid_decoding(Analyzer(latents, dataset; decoder_epochs = 1), grids).mean_error > 0
end

@testset "analyses keep x, y, frames and units apart" begin
    poses = dataset.poses
    latents = [poses[1:2, :]; randn(Xoshiro(3), 1, 600)]
    analyzer = Analyzer(latents, dataset; bins = (5, 3), shuffles = 0, decoder_epochs = 1)
    maps = rate_maps(analyzer)
    @test size(maps.rate_maps) == (3, 5, 3)
    @test issorted(filter(isfinite, maps.rate_maps[2, :, 1])) # the first unit is x
    @test linear_decoding(analyzer).mean_error < 0.5
    scores = score_positions(analyzer, poses[1:2, :] .+ [3, 4])
    @test scores.mean_error ≈ 5
    @test scores.rows == 1:600
    @test stability(analyzer, analyzer).mean_jaccard == 1
    @test status_of(() -> aliasing(analyzer)) == :argument

    everything = analyze(analyzer)
    @test everything.nearest.mean_error == nearest_decoding(analyzer).mean_error
    @test everything.neural.mean_error == neural_decoding(analyzer).mean_error
    @test everything["distances.pairs"] == distances(analyzer).pairs
    @test everything.fields.centers == place_fields(analyzer).centers
    @test everything.place_units.is_place_unit == place_units(analyzer).is_place_unit
    @test everything.heading.vector_length == heading_tuning(analyzer).vector_length
    @test everything.navigation.pairs == vector_navigation(analyzer).pairs
    @test_throws KeyError everything.nothing_like_this
    @test contains(Cogmap.report_html(everything; title = "Mine"), "Mine")
    save("maps.npz", maps)
    @test isequal(Cogmap.read_arrays("maps.npz")["rate_maps"], maps.rate_maps)
    save("maps.json", maps)
    @test contains(read("maps.json", String), "mean_sparsity")
end

@testset "controls" begin
    @test control_pixels(dataset) ≈ reshape(dataset.frames, :, 600) / 255 rtol = 1e-6
    @test size(control_patches(dataset; side = 8, patch = 4)) == (64, 600)
    @test control_stack([1 2 3], 2; episodes = [1, 1, 2]) == [1 2 3; 1 1 3]
    shuffled = vec(control_shuffle(collect((1:20)')))
    @test sort(shuffled) == 1:20 != shuffled
end

@testset "an experiment" begin
    write("trial.yaml", "world: forest\nmodels: {only: {}}\n")
    experiment = Experiment(
        "trial.yaml"; folder = "out", TINY..., walk_frames = 600, train_epochs = 1,
        controls = false, stability = false, neural = false, shuffles = 0, test_frames = 300,
    )
    @test run!(experiment; progress = false).models.only.linear.mean_error > 0
    @test repr(experiment) == "Experiment(Done)"
    @test isfile("out/report.html")
end

@testset "maps and localisers" begin
    map = Map(dataset; frames = 640, width = 4, places = 64, hidden = 8, progress = false)
    save("map", map)
    save("checkpoint", step!(Surveyor(dataset; frames = 640, width = 4, places = 64, hidden = 8)))
    save("resumed", run!(load("checkpoint", Surveyor, dataset); progress = false))
    @test read("resumed") == read("map")
    track = localize(load("map", Map), dataset; odometry = dataset.odometry)
    @test size(track.poses) == (3, 600)
    @test track.fixes ⊆ (:lost, :ambiguous, :tracking)

    localizer = hint!(Localizer(map), (dataset.poses[:, 1]...,), 0.01, 0.001)
    close(map)
    step!(localizer, dataset.frames[:, :, :, 1])
    save("localizer", localizer)
    copies = reserialized(localizer), load("localizer", Localizer, load("map", Map))
    foreach(each -> step!(each, nothing; odometry = dataset.odometry[:, 2]), (localizer, copies...))
    @test pose(localizer)[1:2] ≈ dataset.poses[1:2, 2] atol = 2
    @test all(copy -> pose(copy; lag = 1) == pose(localizer; lag = 1), copies)
    @test hypotheses(localizer)[1:3, 1] == pose(localizer)
    @test covariance(localizer)[1, 1] > 0
    @test repr(localizer) == "Localizer(2 steps, $(fix(localizer)))"
    @test Cogmap.steps(reset!(localizer)) == 0

    foreach(i -> step!(localizer, dataset.frames[:, :, :, i]; time = dataset.times[i]), 1:3)
    alone = localize(load("map", Map), dataset; localize_odometry = false)
    @test map_frame(localizer) == alone.map_frames[3]
    save("track.csv", alone)
    @test split(readlines("track.csv")[4], ',')[7] == string(map_frame(localizer) - 1)
    larger = extend(load("map", Map), dataset; frames = 64, progress = false)
    @test Cogmap.describe(larger).posed_frames == 1200
end

@testset "spike times are counted against their tracking" begin
    times = collect(0:0.04:20)
    trains = [[3.2, 3.1], Float64[], [11.9, 0.5]]
    listed = spike_analyzer(trains, 2 .* times, times; bin = 1, epochs = [2, 12])
    frames = measure(listed, :frames)
    @test frames.latents[:, 2] == [2, 0, 0] && frames.latents[:, 10] == [0, 0, 1]
    @test frames.positions[1, 2] ≈ 7
    flat = spike_analyzer([3.2, 3.1, 11.9, 0.5], 2 .* times, times; units = [1, 1, 3, 3], bin = 1)
    @test measure(flat, "cells").spike_counts == [2, 0, 2]
    @test repr(listed) == "Analyzer(10 frames of 3 units)"
    cells = measure(spike_analyzer([[0.5], collect(9:0.01:11)], 2 .* times, times), :cells)
    @test cells.unit_ids[cells.is_active] == [2]
    @test cells.field_units[argmax(cells.field_peak_rates)] == 2
    @test status_of(() -> spike_analyzer(trains, times, times .+ 99)) == :argument
end
