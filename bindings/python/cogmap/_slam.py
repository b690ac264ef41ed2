"""Poses for recordings that have none."""

from typing import Any

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._dataset import Dataset
from ._result import Result, result
from ._stepper import Stepper, Steps


class Slam(Stepper[raw.cogmap_slam]):
    """Find every frame's pose from the frames and any odometry. Options: slam.*, seed."""

    _steps = Steps(
        raw.cogmap_slam_step,
        raw.cogmap_slam_done,
        raw.cogmap_slam_progress,
        "Finding poses",
        has_loss=False,
        is_long=True,
    )

    def __init__(self, dataset: Dataset, *, context: Context | None = None, **options: Any) -> None:
        workers, config = workers_of(context), configure("slam_create", options)
        frames = Dataset._of(dataset, "dataset")
        self._start(workers, raw.cogmap_slam_create(workers.context, frames, config))

    def run(self, *, progress: bool = True) -> Result:
        """Finish: poses, dead_reckoning, revisits, summary. After Ctrl-C, call it again."""
        self._finish(progress)
        return result(self._in_turn(raw.cogmap_slam_result))

    def dataset(self, *, progress: bool = True) -> Dataset:
        """Finish, and give the frames with their poses, which are marked as estimated."""
        self._finish(progress)
        return Dataset._holding(self._in_turn(raw.cogmap_slam_dataset))
