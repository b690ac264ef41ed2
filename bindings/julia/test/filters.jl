@testset "a filter agrees with infer, and goes on after serialisation" begin
    seen = samples.observations[:, 1:10, 1]
    beliefs, filter = infer(ddc, seen; covariance = true), Filter(ddc)
    foreach(t -> step!(filter, seen[:, t]), 1:5)
    save("ddc", ddc)
    restored = Cogmap.restore_state!(Filter(load("ddc", DDC)), Cogmap.to_bytes(filter))
    for copy in (reserialized(filter), deepcopy(filter), restored, filter)
        foreach(t -> step!(copy, seen[:, t]), 6:10)
        @test state_mean(copy; lag = 2) ≈ beliefs.mean[:, 3, 10, 1]
    end
    @test covariance(filter; lag = 1) ≈ beliefs.covariance[:, :, 2, 10, 1]
    @test sum(state_density(filter, -5, 5; bins = 9)) ≈ 1
    before = Cogmap.code(filter)
    @test status_of(() -> step!(filter, fill(Inf, size(seen, 1)))) == :argument
    @test Cogmap.code(filter) == before
    @test Cogmap.steps(step!(step!(filter, nothing), missing)) == 12
    @test Cogmap.steps(reset!(filter)) == 0
    @test size(encode(ddc, samples.states[:, :, 1])) == (length(before), 50)
end

@testset "a linear system takes its matrices as they are written" begin
    transition, emission = [0.5 0.4; 0 0.9], [1.0 2.0]
    state_noise, observation_noise = [1e-8 0; 0 1], [1e-8;;]
    system = System(; transition, emission, state_noise, observation_noise)
    (; states, observations) = simulate(system; steps = 20)
    @test (transition * states[:, 1:19, 1])[1, :] ≈ states[1, 2:20, 1] atol = 0.01
    @test emission * states[:, :, 1] ≈ observations[:, :, 1] atol = 0.01

    seen, linear = samples.observations[:, :, 1], System("linear")
    exact = infer_exactly(linear, seen; lags = 1).mean
    @test infer_by_particles(linear, seen; lags = 1, particles = 4096).mean ≈ exact rtol = 0.3
end

@testset "sequences of any lengths, with controls and functions" begin
    controls = [randn(Xoshiro(steps), 1, steps) for steps in 40:80]
    states, noise = 2controls, [randn(Xoshiro(100 + steps), 1, steps) for steps in 40:80]
    filter = Filter(DDC(states, noise; controls, functions = 3controls, lags = 0, samples = 2000))
    step!(filter, 0.0; control = 0.5)
    @test state_mean(filter) ≈ [1.0] atol = 0.1
    @test expectations(filter) ≈ [1.5] atol = 0.15
end

@testset "a sampler runs on the caller's task, and its exceptions come through" begin
    tasks, is_broken = Set{Task}(), Ref(false)
    function shifted(rng, steps, sequences, parameters)
        push!(tasks, current_task())
        is_broken[] && error("the sampler broke")
        yield()
        noise = randn(rng, 1, steps, sequences)
        states = noise .+ parameters[1]
        return (; states, observations = states + 0.1randn(rng, size(noise)), functions = noise)
    end
    system = System(shifted; parameters = [0.0])
    GC.gc(false)
    observations = 1 .+ randn(Xoshiro(4), 1, 50, 10)
    adapted = adapt(system, observations; samples = 2000, lags = 1, adaptation_rounds = 5)
    @test adapted.parameters ≈ [1.0] atol = 0.3
    @test tasks == Set([current_task()])
    drawn() = simulate(system; steps = 3, seed = 7).states
    @test fetch(Threads.@spawn drawn()) == drawn()
    is_broken[] = true
    @test_throws "the sampler broke" DDC(system)
    @test_throws "the sampler broke" fetch(Threads.@spawn drawn())
    fixed = System((_...) -> (states = zeros(1, 3, 2), observations = zeros(1, 3, 2)))
    @test_throws DimensionMismatch simulate(fixed; steps = 100)
end

@test max_entropy([0 1], [0.25]) ≈ [0.75, 0.25] atol = 1e-3

@testset "ragged sequences with missing sensors are inferred as each alone" begin
    states = cumsum(randn(Xoshiro(1), 1, 100, 40); dims = 2)
    seen = Array{Union{Missing,Float64}}(states .+ randn(Xoshiro(2), 2, 100, 40))
    seen[1, 1:3:end, :] .= missing
    walk_ddc = DDC(states, seen; lags = 1)
    ragged = infer(walk_ddc, [seen[:, 1:7, 1], seen[:, 1:20, 2]])
    @test ragged.mean[1] == infer(walk_ddc, seen[:, 1:7, 1]).mean[:, :, :, 1]
    filter = step!(Filter(walk_ddc), seen[:, 1, 2])
    @test Cogmap.surprise(filter) == ragged.surprise[2][1]
    @test !Cogmap.out_of_range(filter)
    @test state_mean(step!(filter, [500, missing])) ≈ [500] atol = 1
    bounded = DDC(states, states; lags = 0, update = "divisive")
    @test Cogmap.out_of_range(step!(Filter(bounded), 500))
end
