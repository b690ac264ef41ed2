"""What the two benchmarks of SLAM share: walks in a world that tuned nothing, and their errors."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from slam_peer import Floats

os.environ["COGMAP_LIBRARY"] = str(Path(sys.argv[1], "src/libcogmap.so").resolve())
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bindings/python"))
cogmap: Any = importlib.import_module("cogmap")


def walk(world: str, seed: int, frames: int = 20_000, **options: Any) -> Any:
    site = cogmap.Environment(world, world_seed=41)
    return site.walk(frames=frames, seed=seed, odometry_noise=0.1, turn_noise=2, **options)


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
