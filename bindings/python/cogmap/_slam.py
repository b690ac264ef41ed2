"""Poses for recordings that have none."""

from typing import Any

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._dataset import Dataset
from ._result import Result, result
from ._stepper import Progress, Stepper


class Slam(Stepper[raw.cogmap_slam]):
    """Find every frame's pose from the frames and any odometry. Options: slam.*, seed."""

    def __init__(self, dataset: Dataset, *, context: Context | None = None, **options: Any) -> None:
        workers, config = workers_of(context), configure("slam_create", options)
        frames = Dataset._of(dataset, "dataset")
        self._start(workers, raw.cogmap_slam_create(workers.context, frames, config))

    def run(self, *, progress: bool = True) -> Result:
        """Finish: poses, dead_reckoning, revisits, summary. After Ctrl-C, call it again."""
        self._finish(progress)
        with self._lock:
            return result(raw.cogmap_slam_result(self._open))

    def dataset(self, *, progress: bool = True) -> Dataset:
        """Finish, and give the frames with their poses, which are marked as estimated."""
        self._finish(progress)
        with self._lock:
            return Dataset._holding(raw.cogmap_slam_dataset(self._open))

    def step(self) -> None:
        with self._lock:
            self._workers.call(raw.cogmap_slam_step, self._open)

    @property
    def done(self) -> bool:
        with self._lock:
            return bool(raw.cogmap_slam_done(self._open))

    @property
    def progress(self) -> Progress:
        return self._ask_progress(
            "Finding poses",
            lambda slam, frames, total, _: raw.cogmap_slam_progress(slam, frames, total),
        )
