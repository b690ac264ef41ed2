# The seeded scenario through the Julia package, against the same calls from C.
# Usage: bindings/julia/test/run BUILD_FOLDER tests/bench/bench_julia.jl [SCALE [ROUNDS]]
using Printf
include("../../bindings/julia/test/scenario.jl")

function main(scale = 20, rounds = 7)
    scenario_in_julia() # to compile it
    # Each round runs both, so that a change in the machine's load falls on both.
    pairs = [(scenario_in_c(scale), scenario_in_julia(scale)) for _ in 1:rounds]
    println("| call | C, ms | Julia, ms | Julia / C | extra, µs |\n|---|---|---|---|---|")
    for stage in ("walk", "train", "encode", "analyze", "fit", "filter_step")
        median(side) = sort([pair[side]["seconds.$stage"] for pair in pairs])[cld(rounds, 2)]
        c, julia = median(1), median(2)
        @printf "| %s | %.4g | %.4g | %.3f | %.1f |\n" stage 1e3c 1e3julia julia / c 1e6(julia - c)
    end
    @printf "\nJulia's peak memory: %.0f MB\n" Sys.maxrss() / 2^20
end

main(parse.(Int, ARGS)...)
