using Cogmap
using Cogmap: describe, load, save
using Random: Xoshiro
using Serialization
using Test

include("scenario.jl")

const TINY = (size = 16, width = 4, heads = 2)
const forest = Environment("forest")
const dataset = walk(forest; frames = 600, size = 16, episodes = 2, seed = 1)
const model = Model(; TINY...)
const samples = simulate(System("linear"); steps = 50, sequences = 40)
const ddc = DDC(samples.states, samples.observations; lags = 2, samples = 2000)

function reserialized(value)
    buffer = IOBuffer()
    serialize(buffer, value)
    return deserialize(seekstart(buffer))
end

function status_of(work)
    try
        work()
    catch problem
        return problem.status
    end
end

function report(passed, failed)
    println("$passed passed, $failed failed, 0 skipped")
    failed == 0 || exit(1)
end

try
    tests = @testset "Cogmap" begin
        @testset "$name" for name in split("package arrays worlds models slam filters safety")
            mktempdir(folder -> cd(() -> include("$name.jl"), folder))
        end
    end
    report(Test.get_test_counts(tests).cumulative_passes, 0)
catch problem
    problem isa Test.TestSetException || rethrow()
    report(problem.pass, problem.fail + problem.error)
end
