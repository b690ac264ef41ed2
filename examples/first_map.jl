# Walk, learn a map, measure it, and filter a noisy signal. Usage: julia first_map.jl [FRAMES]
using Cogmap
using Random: Xoshiro

frames = isempty(ARGS) ? 20_000 : parse(Int, ARGS[1])

forest = Environment("forest")
train = walk(forest; frames, size = 32, seed = 1)
test = walk(forest; frames = frames ÷ 4, size = 32, seed = 2)

model = Model(preset = :mapper)
run!(Trainer(model, train; epochs = 10))

training = encode(model, train), train
measured = analyze(Analyzer(encode(model, test), test; training, neural = false))
println("held-out error: ", round(measured.linear.mean_error; digits = 2), " blocks")
println("chance: ", round(measured.linear.chance_error; digits = 2), " blocks")
write_report("out/first_map", measured; title = "A first map")

"A state that wanders about 0, and noisy sightings of it."
function drifting(rng, steps, sequences)
    states = randn(rng, 1, steps, sequences)
    for step in 2:steps, sequence in 1:sequences
        states[1, step, sequence] = 0.95states[1, step - 1, sequence] + 0.3randn(rng)
    end
    return (; states, observations = states + randn(rng, size(states)))
end

belief = Filter(DDC(System(drifting); lags = 4, samples = 5frames))
(; states, observations) = drifting(Xoshiro(0), 50, 1)
for sighting in observations
    step!(belief, sighting)
end
truth, estimate = round.((states[end - 3], only(state_mean(belief; lag = 3))); digits = 2)
println("three steps ago the state was $truth; it seems $estimate")
