"""The localiser under changes of light, viewpoint and frame rate, beside two classic methods.

Usage: python bench_changes.py BUILD_DIR [ROVER_MAP], with COGMAP_TEST_DATA set.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

os.environ.setdefault("COGMAP_LIBRARY", str(Path(sys.argv[1], "src/libcogmap.so").resolve()))
sys.path.append(str(Path(__file__).resolve().parents[2] / "bindings/python"))
import cogmap

Array = NDArray[np.float64]

LIGHTS: dict[str, Callable[[Array], Array]] = {
    "unchanged": lambda v: v,
    "gamma 0.6": lambda v: v**0.6,
    "gamma 1.8": lambda v: v**1.8,
    "exposure 0.25": lambda v: v / 4,
    "exposure 2": lambda v: v * 2,
    "red +20 %, blue -20 %": lambda v: v * [1.2, 1, 0.8],
    "red -20 %, blue +20 %": lambda v: v * [0.8, 1, 1.2],
}
SEQUENCE = 20
SPEED_RANGES = np.linspace(0.8, 1.2, 5), np.geomspace(0.3, 3, 13)


def normalized_patches(frames: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Grey at 32 x 64, with each patch of 8 x 8 pixels standardised."""
    grey = frames.reshape(-1, 32, 2, 64, 3).mean(axis=(2, 4), dtype=np.float32)
    patches = grey.reshape(-1, 4, 8, 8, 8)
    patches -= patches.mean(axis=(2, 4), keepdims=True)
    patches /= patches.std(axis=(2, 4), keepdims=True) + 1e-3
    return patches.reshape(len(frames), -1)


def seqslam(distances: Array, speeds: Array) -> NDArray[np.intp]:
    """Milford and Wyeth's search for the best straight line that ends at each query frame."""
    mean = uniform_filter1d(distances, 21, axis=1)
    spread = np.sqrt(np.maximum(uniform_filter1d(distances**2, 21, axis=1) - mean**2, 1e-6))
    enhanced, best = (distances - mean) / spread, np.full_like(distances, np.inf)
    for speed in speeds:
        total = enhanced.copy()
        for back in range(1, SEQUENCE):
            total[back:] += np.roll(enhanced[:-back], round(speed * back), axis=1)
        np.minimum(best, total, out=best)
    return best.argmin(axis=1)


def is_moving(poses: Array) -> NDArray[np.bool_]:
    steps = np.hypot(*np.diff(poses[:, :2], axis=0, prepend=poses[:1, :2]).T)
    return steps > 0.1 * steps[1:].mean()


class Peers:
    """Both get only the frames in which the camera moves, which suits a search for lines."""

    def __init__(self, survey: cogmap.Dataset, every: int = 1) -> None:
        kept = np.flatnonzero(is_moving(survey.poses))[::every]
        self.patches, self.poses = normalized_patches(survey.frames[kept]), survey.poses[kept]
        self.every = every

    def shares_within(self, drive: cogmap.Dataset, within: float, rate: int) -> tuple[float, float]:
        """Of the nearest frame, and of SeqSLAM with the better of two ranges of speed."""
        moving = is_moving(drive.poses)
        query = normalized_patches(drive.frames[moving])
        squares = (query**2).sum(axis=1)[:, None] + (self.patches**2).sum(axis=1)
        distances = np.sqrt(np.maximum(squares - 2 * query @ self.patches.T, 0))

        def share(matches: NDArray[np.intp]) -> float:
            errors = np.hypot(*(self.poses[matches, :2] - drive.poses[moving, :2]).T)
            return float(np.mean(errors <= within))

        lines = (seqslam(distances, speeds * rate / self.every) for speeds in SPEED_RANGES)
        return share(distances.argmin(axis=1)), max(map(share, lines))


def noisy_odometry(drive: cogmap.Dataset) -> Array:
    """The true steps, with 10 % noise on their lengths and up to a degree on their turns."""
    random, steps = np.random.default_rng(0), np.array(drive.odometry)
    steps[:, :2] *= 1 + 0.1 * random.normal(size=(len(steps), 1))
    steps[:, 2] += np.radians(random.uniform(-1, 1, len(steps)))
    return steps


def changed(drive: cogmap.Dataset, light: str, every: int) -> cogmap.Dataset:
    levels = np.arange(256)[:, None].repeat(3, axis=1) / 255
    table = np.rint(255 * LIGHTS[light](levels)).clip(0, 255).astype(np.uint8)
    frames = table[drive.frames[::every], np.arange(3)]
    return cogmap.Dataset(frames, drive.poses[::every], times=drive.times[::every])


def print_row(label: str, *columns: list[float]) -> None:
    cells = (" / ".join(f"{100 * share:.3g}" for share in column) for column in columns)
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def print_header(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


def gardens_point(folder: Path) -> None:
    names = "day_right", "day_left", "night_right"
    walks = {name: cogmap.Dataset.from_recordings(folder / name, progress=False) for name in names}
    print_header("map, query", "nearest frame", "SeqSLAM", "ours", "tracking", "tracking, far out")
    for index, name in enumerate(names[:2]):
        site, peers = cogmap.Map(walks[name], progress=False), Peers(walks[name])
        for query in names[index + 1 :]:
            track = site.localize(walks[query], within=3)
            ours = "score.moving.share_within", "fix.tracking", "score.all.false_tracking"
            shares = *peers.shares_within(walks[query], 3, 1), *(track[key] for key in ours)
            print_row(f"{name}, {query}", *([round(share, 3)] for share in shares))


def rover(folder: Path, saved_map: str | None) -> None:
    survey = cogmap.Dataset.from_recordings(folder / "map-1", folder / "map-2", progress=False)
    site = cogmap.Map.load(saved_map) if saved_map else cogmap.Map(survey, progress=False)
    peers = Peers(survey, every=3)
    queries = [
        cogmap.Dataset.from_recordings(folder / f"query-{n}", progress=False) for n in (1, 2, 3)
    ]
    print_header(
        "change", "nearest frame", "SeqSLAM", "camera alone", "with odometry",
        "in the 95 % region, alone", "with odometry", "tracking, far out",
    )  # fmt: skip
    for light, every in [*((light, 1) for light in LIGHTS), ("unchanged", 3), ("unchanged", 6)]:
        drives = [changed(query, light, every) for query in queries]
        classic = zip(*(peers.shares_within(drive, 5, every) for drive in drives), strict=True)
        alone = [site.localize(drive, within=5) for drive in drives]
        helped = [site.localize(drive, noisy_odometry(drive), within=5) for drive in drives]
        ours = [
            [track[key] for track in tracks]
            for key in ("score.moving.share_within", "score.tracking.coverage")
            for tracks in (alone, helped)
        ]
        misled = max(track["score.all.false_tracking"] for track in alone + helped)
        label = light if every == 1 else f"one frame in {every}"
        print_row(label, *(list(np.round(shares, 2)) for shares in (*classic, *ours)), [misled])


def simulated_worlds() -> None:
    print_header("world", "within 1 block", "tracking", "in the 95 % region")
    for name, frames in ("corridor", 2000), ("forest", 20_000):
        world, noise = cogmap.Environment(name), {"odometry_noise": 0.1, "turn_noise": 1}
        site = cogmap.Map(world.walk(frames=frames, seed=1), progress=False)
        walk = world.walk(frames=2000, seed=2, **noise)
        tracks = [site.localize(walk, within=1, localize_odometry=used) for used in (False, True)]
        keys = "score.moving.share_within", "fix.tracking", "score.tracking.coverage"
        print_row(f"{name}, alone / with odometry", *([t[key] for t in tracks] for key in keys))


if __name__ == "__main__":
    if data := os.environ.get("COGMAP_TEST_DATA"):
        gardens_point(Path(data, "gardens-point"))
        rover(Path(data, "rover"), sys.argv[2] if len(sys.argv) > 2 else None)
    simulated_worlds()
