"""Walk, learn a map, measure it, and filter a noisy signal. Usage: first_map.py [FRAMES]"""

import sys

import cogmap
import numpy as np

frames = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000

forest = cogmap.Environment("forest")
train = forest.walk(frames=frames, size=32, seed=1)
test = forest.walk(frames=frames // 4, size=32, seed=2)

model = cogmap.Model(preset="mapper")
cogmap.Trainer(model, train, epochs=10).run()

analyzer = cogmap.Analyzer(
    model.encode(test), test, training=(model.encode(train), train), neural=False
)
measured = analyzer.run()
print(f"held-out error: {measured.linear.mean_error:.2f} blocks")
print(f"chance: {measured.linear.chance_error:.2f} blocks")
measured.report("A first map").write("out/first_map")


def drifting(rng: np.random.Generator, sequences: int, steps: int) -> tuple[np.ndarray, np.ndarray]:
    """A state that wanders about 0, and noisy sightings of it."""
    states = rng.normal(size=(sequences, steps, 1))
    for step in range(1, steps):
        states[:, step] = 0.95 * states[:, step - 1] + 0.3 * states[:, step]
    return states, states + rng.normal(size=states.shape)


belief = cogmap.DDC(lags=4, samples=frames * 5).fit(drifting).filter()
(states,), (sightings,) = drifting(np.random.default_rng(0), 1, 50)
for sighting in sightings:
    belief.step(sighting)
print(f"three steps ago the state was {states[-4, 0]:.2f}; it seems {belief.mean(lag=3)[0]:.2f}")
