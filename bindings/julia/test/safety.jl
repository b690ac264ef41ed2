@testset "wrong types and shapes are exceptions" begin
    stream, filter = Stream(model), Filter(ddc)
    @test_throws DimensionMismatch step!(stream, zeros(UInt8, 16, 16, 3))
    @test_throws DimensionMismatch step!(stream, zeros(UInt8, 3, 16, 16); motion = [1, 2])
    @test_throws ArgumentError step!(stream, zeros(3, 16, 16))
    @test_throws InexactError step!(stream, fill(300, 3, 16, 16))
    @test_throws CogmapError step!(stream, zeros(UInt8, 3, 0, 16))
    @test_throws ArgumentError step!(filter, "one")
    @test_throws CogmapError step!(filter, zeros(40))
    @test_throws DimensionMismatch Dataset(zeros(UInt8, 3, 4, 4, 5); poses = zeros(3, 4))
    @test_throws ArgumentError Dataset(zeros(UInt8, 3, 4, 4, 1); times = [0.5])
    @test_throws CogmapError Analyzer(zeros(2, 600), zeros(600, 3))
    @test_throws DimensionMismatch DDC(zeros(1, 50, 4), zeros(1, 49, 4))
    @test_throws InexactError simulate(System("linear"); steps = -1)
    @test_throws ArgumentError load("a\0b", Model)
    @test_throws CogmapError Cogmap.from_bytes(UInt8[], DDC)
    @test_throws MethodError encode(model, ddc)
end

@testset "handles close twice and in any order" begin
    context = Context(threads = 2)
    world = Environment("corridor"; context)
    walked, own = walk(world; frames = 100, size = 16), Model(; context, TINY...)
    trainer, frames = Trainer(own, walked; frames = 200), walked.frames
    expected, twin = copy(frames), deepcopy(walked)
    foreach(close, (context, world, walked, own, context, walked))
    GC.gc()
    @test last(run!(trainer; progress = false).frames) >= 200
    @test frames == expected == twin.frames
    @test !isopen(own) && repr(own) == "Model(closed)"
    @test_throws "this model is closed" encode(own, dataset)
    @test_throws "this dataset is closed" Dataset([dataset, walked])
    close(trainer)
    @test_throws "this trainer is closed" step!(trainer)
end

@testset "tasks may share a filter, and close it under each other" begin
    filter, seen = Filter(ddc), samples.observations[:, 1, 1]
    stepping(count) = Threads.@spawn foreach(_ -> step!(filter, seen), 1:count)
    foreach(wait, [stepping(1000) for _ in 1:4])
    @test Cogmap.steps(filter) == 4000
    endless = stepping(typemax(Int))
    close(filter)
    @test_throws "this filter is closed" wait(endless)
end

# Hours of work, so a test that ends at all has been cancelled.
function endless_decoding(context)
    analyzer = Analyzer(encode(model, dataset), dataset; decoder_epochs = 1_000_000, context)
    return () -> neural_decoding(analyzer)
end

if Threads.nthreads(:interactive) > 0 # so that a spawned task has another thread
    @testset "a long call leaves the collector free, and can be cancelled" begin
        context = Context(threads = 1)
        decode = endless_decoding(context)
        task = Threads.@spawn status_of(decode)
        sleep(0.5)
        GC.gc(false)
        cancel!(context)
        @test fetch(task) == :cancelled
        resume!(context)
        @test length(walk(Environment("forest"; context); frames = 5)) == 5
    end
end

@testset "Ctrl-C stops a long call or a training, and all goes on afterwards" begin
    Base.exit_on_sigint(false)
    function is_interrupted(work)
        run(`sh -c "sleep 1; kill -INT $(getpid())"`; wait = false)
        try
            work()
        catch problem
            return problem isa InterruptException
        end
    end
    @test is_interrupted(endless_decoding(Cogmap.default_context()))
    @test length(walk(forest; frames = 5)) == 5

    trainer = step!(Trainer(Model(; TINY...), dataset; epochs = 1_000_000))
    @test is_interrupted(() -> run!(trainer; progress = false))
    save("interrupted", Model(step!(trainer)))
    @test describe(load("interrupted", Model)).trained_frames > 0
    Base.exit_on_sigint(true)
end
