@testset "no ambiguous methods, unbound parameters, undocumented names or long lines" begin
    @test isempty(detect_ambiguities(Cogmap))
    @test isempty(detect_unbound_args(Cogmap))
    @test isempty(Docs.undocumented_names(Cogmap))
    sources = filter(!endswith("raw.jl"), readdir(pkgdir(Cogmap, "src"); join = true))
    @test all(line -> length(line) <= 100, Iterators.flatmap(eachline, sources))
    @test Cogmap.version() == pkgversion(Cogmap)
end

@testset "a library that is missing or of another ABI is explained" begin
    write("other.c", "int cogmap_abi_version(void) { return 99; }")
    run(`cc -shared -fPIC other.c -o other.so`)
    function loading(library)
        command = `$(Base.julia_cmd()) -e "using Cogmap"`
        with_library = addenv(ignorestatus(command), "COGMAP_LIBRARY" => abspath(library))
        run(pipeline(with_library; stderr = "said"))
        return read("said", String)
    end
    @test contains(loading("missing.so"), r"missing.so.*meson install"s)
    @test contains(loading("other.so"), "has ABI version 99")
end

if haskey(ENV, "COGMAP_BUILD")
    @testset "the seeded scenario gives C's numbers" begin
        program = joinpath(ENV["COGMAP_BUILD"], "tests", "api", "scenario")
        expected = split.(readlines(pipeline(`echo 100`, `$program`))[1:(end - 1)])
        found = Scenario.run(100)
        @test issetequal(keys(found), first.(expected))
        filter!(line -> !startswith(line[1], "seconds."), expected)
        @testset "$name" for (name, value) in expected
            @test found[name] == parse(Float64, value)
        end
    end

    @testset "the example runs" begin
        push!(ARGS, "600")
        redirect_stdio(stdout = "said") do
            Base.include(Module(), joinpath(ENV["COGMAP_EXAMPLES"], "first_map.jl"))
        end
        @test contains(read("said", String), r"held-out error: \d.*it seems -?\d"s)
        @test contains(read("out/first_map/report.html", String), "A first map")
    end
end

@testset "options" begin
    write("short.yaml", "walk: {frames: 7}\ncamera.size: 8\n")
    config = Config("short.yaml")
    @test size(walk(forest; config).frames) == (3, 8, 8, 7)
    @test size(walk(forest; config, camera_size = (4, 6), frames = nothing).frames) == (3, 6, 4, 7)
    @test repr(config) == """Config("camera.size" => "8", "walk.frames" => "7")"""
    @test Config("walk.speed" => 1 // 2)["walk.speed"] == "0.5"
    @test Cogmap.options().train.optimizer.default == "adamw"
    @test_throws "did you mean \"walk.frames\"" walk(forest; frame = 7)
    @test status_of(() -> walk(forest; epochs = 7)) == :option
    @test_throws "int16" Context(precision = :int4)
    @test status_of(() -> Dataset([dataset]; poses_check = false)) == :option
    @test describe(Context(threads = 3, instruction_set = :baseline)) == (
        threads = 3, instruction_set = "baseline",
    )
end
