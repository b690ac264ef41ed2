"""Poses from frames: their error on worlds and seeds that tuned nothing, and their cost.

Usage: python bench_slam.py BUILD_DIR [peer] [scaling] [worlds] [new_walk] [rover] [rover_map]
"""

import importlib
import os
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import slam_peer
from slam_peer import Floats

os.environ["COGMAP_LIBRARY"] = str(Path(sys.argv[1], "src/libcogmap.so").resolve())
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bindings/python"))
cogmap: Any = importlib.import_module("cogmap")

FRAMES, SEEDS, WORLD_SEED = 20_000, (11, 12, 13), 41
THREADS = len(os.sched_getaffinity(0))
CLOCK = time.perf_counter if THREADS > 1 else time.process_time  # which others' work leaves alone
TRAINING = 0.16, 0.6  # the shares of a slam's progress between which its code is trained


def places(poses: Floats) -> Any:
    return poses[:, 0] + 1j * poses[:, 1]


def errors(poses: Floats, truth: Floats, by: tuple[Floats, Floats], *, scaled: bool) -> Floats:
    """Distances from the truth, after the move that best lays by[0] on by[1]."""
    source, target = map(places, by)
    arms = source - source.mean()
    turn = np.vdot(arms, target - target.mean()) / np.vdot(arms, arms)
    laid = (places(poses) - source.mean()) * (turn if scaled else turn / abs(turn)) + target.mean()
    return np.asarray(abs(laid - places(truth)))


def error(poses: Floats, truth: Floats, *, scaled: bool) -> float:
    return float(errors(poses, truth, (poses, truth), scaled=scaled).mean())


def walk(world: str, seed: int, frames: int = FRAMES) -> Any:
    noise = {"odometry_noise": 0.1, "turn_noise": 2}
    return cogmap.Environment(world, world_seed=WORLD_SEED).walk(frames=frames, seed=seed, **noise)


def timed_slam(dataset: Any, **options: Any) -> tuple[Any, float, float]:
    """The result, and the seconds in all and in training."""
    slam, seconds, training = cogmap.Slam(dataset, **options), 0.0, 0.0
    while not slam.done:
        _, frames, total, _ = slam.progress
        began = CLOCK()
        slam.step()
        spent = CLOCK() - began
        seconds += spent
        training += spent * (TRAINING[0] * total <= frames < TRAINING[1] * total)
    return slam.run(progress=False), seconds, training


def peer() -> Iterator[str]:
    walked = walk("forest", SEEDS[0], 4000)
    found, seconds, training = timed_slam(walked, odometry=False)
    keyframes = found["keyframes"]
    codes = np.random.default_rng(0).random((len(keyframes), 128), np.float32)
    revisits = np.unique(np.searchsorted(keyframes, found["revisits"]), axis=0)
    focal_length = 1 / np.tan(np.radians(found["field_of_view"]) / 2)
    began = CLOCK()
    poses = slam_peer.slam(walked.frames[keyframes], codes, revisits, focal_length)
    theirs, ours = CLOCK() - began, seconds - training
    truth = walked.poses[keyframes]
    yield f"cogmap: {ours:.1f} s, error {error(found['poses'][keyframes], truth, scaled=True):.2f}"
    yield f"NumPy and SciPy: {theirs:.1f} s, error {error(poses, truth, scaled=True):.2f}"
    yield f"{theirs / ours:.1f} times as fast"


def cost(frames: int) -> tuple[float, float]:
    seconds = timed_slam(walk("forest", SEEDS[0], frames))[1]
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def scaling() -> Iterator[str]:
    for frames in (FRAMES // 10, FRAMES, FRAMES * 10):
        with ProcessPoolExecutor(1) as fresh:
            seconds, megabytes = fresh.submit(cost, frames).result()
        yield f"{frames} frames: {seconds:.1f} s, {megabytes:.0f} MB with the frames"


def worlds() -> Iterator[str]:
    for world in ("forest", "arena"):
        for seed in SEEDS:
            walked = walk(world, seed)
            for odometry in (True, False):
                found, seconds, _ = timed_slam(walked, odometry=odometry, seed=seed)
                mean = error(found["poses"], walked.poses, scaled=not odometry)
                yield f"{world}, seed {seed}, odometry {odometry}: {mean:.2f} in {seconds:.0f} s"


def new_walk() -> Iterator[str]:
    for seed in SEEDS:
        walked, new = walk("forest", seed), walk("forest", seed + 100, 2000)
        posed = cogmap.Slam(cogmap.Dataset(walked.frames), seed=seed).dataset(progress=False)
        track = cogmap.Map(posed, progress=False, seed=seed).localize(cogmap.Dataset(new.frames))
        off = errors(track["poses"], new.poses, (posed.poses, walked.poses), scaled=True)
        own = error(posed.poses, walked.poses, scaled=True)
        yield f"seed {seed}: mean {off.mean():.2f}, on a map with an error of {own:.2f}"


def drives(*names: str) -> Any:
    folder = Path(os.environ["COGMAP_TEST_DATA"], "rover")
    return cogmap.Dataset.from_recordings(*(folder / name for name in names), progress=False)


def with_noisy_odometry(driven: Any, seed: int) -> Any:
    random, odometry = np.random.default_rng(seed), np.array(driven.odometry)
    odometry[:, :2] *= 1 + 0.1 * random.normal(size=(len(odometry), 1))
    odometry[:, 2] += np.radians(random.uniform(-1, 1, len(odometry)))
    return cogmap.Dataset(driven.frames, odometry=odometry, episode_starts=driven.episode_starts)


def rover() -> Iterator[str]:
    driven = drives("map-1", "map-2", "query-1", "query-2", "query-3")
    for seed in range(101, 106):
        found = cogmap.Slam(with_noisy_odometry(driven, seed), seed=seed).run(progress=False)
        yield f"noise {seed}: {error(found['poses'], driven.poses, scaled=False):.2f} m"
    found = cogmap.Slam(driven).run(progress=False)
    yield f"frames alone: {error(found['poses'], driven.poses, scaled=True):.1f} m"


def rover_map() -> Iterator[str]:
    driven = drives("map-1", "map-2")
    posed = cogmap.Slam(with_noisy_odometry(driven, 101)).dataset(progress=False)
    site = cogmap.Map(posed, progress=False)
    yield f"the map's own frames: {error(posed.poses, driven.poses, scaled=False):.2f} m"
    for name in ("query-1", "query-2", "query-3"):
        query = drives(name)
        moving = np.hypot(*query.odometry[:, :2].T) > 0.02
        track = site.localize(with_noisy_odometry(query, 102))
        off = errors(track["poses"], query.poses, (posed.poses, driven.poses), scaled=False)[moving]
        yield f"{name}: {100 * np.mean(off < 5):.1f} % of moving frames within 5 m"


def main() -> None:
    for part in (peer, scaling, worlds, new_walk, rover, rover_map):
        has_data = "COGMAP_TEST_DATA" in os.environ or "rover" not in part.__name__
        if has_data and (part.__name__ in sys.argv[2:] or not sys.argv[2:]):
            for line in part():
                print(f"{part.__name__}: {line}", flush=True)


if __name__ == "__main__":
    main()
