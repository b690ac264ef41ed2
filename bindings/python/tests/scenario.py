"""tests/api/scenario.c, call for call, with the same input and output."""

import sys
import time
from contextlib import contextmanager

import cogmap
import numpy as np


def report(name, value):
    print(f"{name} {value:.17g}")


@contextmanager
def timing(name, repeats=1):
    start = time.perf_counter()
    yield
    report(f"seconds.{name}", (time.perf_counter() - start) / repeats)


def learn(dataset, pixels, poses):
    model = cogmap.Model(preset="contrastive", size=32, seed=2)
    with timing("train"):
        trainer = cogmap.Trainer(model, dataset, frames=len(pixels), seed=2)
        trainer.run(progress=False)
    report("train.loss", trainer.progress.loss)
    with timing("encode"):
        latents = model.encode(dataset)
    report("encode.latent", latents[11, 2])

    with timing("analyze"):
        analyzer = cogmap.Analyzer(latents, poses, bins=(8, 6), shuffles=0)
        decoding, maps = analyzer.linear_decoding(), analyzer.rate_maps()
    report("analyze.mean_error", decoding.mean_error)
    report("analyze.occupancy", maps.occupancy[5, 4])

    stream = model.stream()
    with timing("stream_step", len(pixels)):
        for frame in pixels:
            latent = stream.step(frame)
    report("stream.latent", latent[2])


def map_and_localize(unposed, pixels):
    frames = len(pixels)
    with timing("slam"):
        poses = cogmap.Slam(unposed, frames=frames).run(progress=False).poses
    report("slam.last_y", poses[-1, 1])
    with timing("map"):
        site = cogmap.Map(unposed, slam_frames=frames, map_frames=frames, progress=False)
    with timing("localize"):
        poses = site.localize(unposed).poses
    report("localize.last_y", poses[-1, 1])

    localizer = site.localizer()
    with timing("localizer_step", 100):
        for frame in pixels[:100]:
            localizer.step(frame)
            pose = localizer.pose()
    report("localizer.y", pose[1])


def analyze_spikes(poses, seconds):
    i = np.arange(50 * len(poses))
    spikes, units = i / 500, i * i % 10007 % 40
    with timing("spikes"):
        analyzer = cogmap.Analyzer.from_spikes(spikes, poses, seconds, units=units, shuffles=0)
    for name, entry in [("cells", "mean_rates"), ("poisson", "errors")]:
        with timing(name):
            values = analyzer.measure(name)[entry]
        report(name, values[2])


def fit_and_filter(form, sequences):
    samples = cogmap.System("linear").sample(sequences, 100, seed=4)
    states, observations, steps = samples.states, samples.observations, 100 * sequences
    with timing(f"{form}_fit"):
        ddc = cogmap.DDC(update=form, lags=4, samples=steps).fit(states, observations)
    with timing(f"{form}_infer"):
        means = ddc.infer(observations).mean
    report(f"{form}_belief", means[0, 7, 3, 0])

    belief = ddc.filter()
    with timing(f"{form}_step", steps):
        for observation in observations.reshape(steps, -1):
            belief.step(observation)
    report(f"{form}_mean", belief.mean(lag=3)[0])


def run(frames, video):
    forest = cogmap.Environment("forest")
    with timing("walk"):
        walked = forest.walk(frames=frames, size=32, seed=1)
    pixels, poses, odometry = walked.frames, walked.poses, walked.odometry
    report("walk.pixel", pixels[7, 20, 5, 1])
    with timing("dataset"):
        unposed = cogmap.Dataset(pixels, odometry=odometry)
    learn(unposed, pixels, poses)
    map_and_localize(unposed, pixels)
    analyze_spikes(poses, walked.times / 1e9)
    fit_and_filter("surprise", frames // 10)
    fit_and_filter("divisive", frames // 10)
    if video:
        with timing("import"):
            imported = cogmap.Dataset.from_recordings(video, size=32, progress=False)
        report("import.frames", len(imported))


cogmap.set_default_context(cogmap.Context(threads=2))
for line in sys.stdin:
    count, _, path = line.strip().partition(" ")
    run(int(count), path)
    print(flush=True)
