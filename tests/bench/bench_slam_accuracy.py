"""The error of SLAM, beside that of dead reckoning from the same motion with no loop closed.

Usage: python bench_slam_accuracy.py BUILD_DIR [worlds] [small] [new_walk] [rover] [rover_map]
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from slam_scores import cogmap, error, errors, walk

SEEDS = 11, 12, 13


def scores(dataset: Any, truth: Any, *, odometry: bool, seed: int) -> str:
    found = cogmap.Slam(dataset, odometry=odometry, seed=seed).run(progress=False)
    closed, reckoned = (
        error(found[track], truth, scaled=not odometry) for track in ("poses", "dead_reckoning")
    )
    source = "odometry" if odometry else "frames alone"
    return f"seed {seed}, {source}: {closed:.2f}; dead reckoning {reckoned:.1f}"


def worlds() -> Iterator[str]:
    for world, seeds in ("forest", SEEDS), ("arena", SEEDS[:2]):
        for seed in seeds:
            walked = walk(world, seed)
            for odometry in (True, False):
                yield f"{world}, {scores(walked, walked.poses, odometry=odometry, seed=seed)}"


def small() -> Iterator[str]:
    for world in ("forest", "arena"):
        walked = walk(world, SEEDS[0], size=32)
        yield f"{world}, {scores(walked, walked.poses, odometry=False, seed=SEEDS[0])}"


def new_walk() -> Iterator[str]:
    seed = SEEDS[0]
    walked, new = walk("forest", seed), walk("forest", seed + 100, 2000)
    posed = cogmap.Slam(cogmap.Dataset(walked.frames), seed=seed).dataset(progress=False)
    track = cogmap.Map(posed, progress=False, seed=seed).localize(cogmap.Dataset(new.frames))
    off = errors(track["poses"], new.poses, (posed.poses, walked.poses), scaled=True)
    own = error(posed.poses, walked.poses, scaled=True)
    yield f"mean {off.mean():.2f}, on a map with an error of {own:.2f}"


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
        yield scores(with_noisy_odometry(driven, seed), driven.poses, odometry=True, seed=seed)
    yield scores(driven, driven.poses, odometry=False, seed=0)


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
    for part in (worlds, small, new_walk, rover, rover_map):
        has_data = "COGMAP_TEST_DATA" in os.environ or "rover" not in part.__name__
        if has_data and (part.__name__ in sys.argv[2:] or not sys.argv[2:]):
            for line in part():
                print(f"{part.__name__}: {line}", flush=True)


if __name__ == "__main__":
    main()
