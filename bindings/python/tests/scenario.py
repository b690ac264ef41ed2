"""tests/api/scenario.c, step for step, with the same output. Usage: scenario.py SCALE"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import cogmap


def run(scale: int) -> dict[str, float]:
    numbers: dict[str, float] = {}

    @contextmanager
    def timing(stage: str, repeats: int = 1) -> Iterator[None]:
        start = time.perf_counter()
        yield
        numbers[f"seconds.{stage}"] = (time.perf_counter() - start) / repeats

    context = cogmap.Context(threads=2)
    forest = cogmap.Environment("forest", context=context)
    with timing("walk"):
        dataset = forest.walk(frames=400 * scale, size=32, seed=1)
    poses = dataset.poses
    numbers["walk.pixel"] = dataset.frames[7, 20, 5, 1]
    numbers["walk.last_y"] = poses[-1, 1]

    model = cogmap.Model(preset="small", size=32, seed=2, context=context)
    trainer = cogmap.Trainer(model, dataset, frames=800 * scale, seed=2)
    with timing("train"):
        trainer.run(progress=False)
    numbers["train.loss"] = trainer.progress.loss
    trainer.close()

    with timing("encode"):
        latents = model.encode(dataset)
    numbers["encode.latent"] = latents[11, 2]

    with timing("analyze"):
        analyzer = cogmap.Analyzer(latents, poses, bins=(8, 6), seed=3, context=context)
        decoding, maps = analyzer.linear_decoding(), analyzer.rate_maps()
    numbers["analyze.mean_error"] = decoding.mean_error
    numbers["analyze.mean_spatial_information"] = maps.mean_spatial_information
    numbers["analyze.occupancy"] = maps.occupancy[4, 2]

    samples = cogmap.System("linear", context=context).sample(40 * scale, 100, seed=4)
    ddc = cogmap.DDC(lags=4, samples=4000 * scale, seed=5, context=context)
    with timing("fit"):
        ddc.fit(samples.states, samples.observations)

    belief, observations = ddc.filter(), samples.observations.reshape(4000 * scale, -1)
    with timing("filter_step", len(observations)):
        for observation in observations:
            belief.step(observation)
    numbers["filter.mean"] = belief.mean(lag=3)[0]
    return {name: float(value) for name, value in numbers.items()}


if __name__ == "__main__":
    for name, value in run(int(sys.argv[1])).items():
        print(f"{name} {value:.17g}")
