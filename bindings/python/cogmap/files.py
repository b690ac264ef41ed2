"""Other programs' files."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._marshal import Doubles, Path, full_poses, nanoseconds, pointer, text
from ._result import Result, result

__all__ = ["describe", "read_odometry", "read_poses", "write_tum"]


def describe(path: Path, *, context: Context | None = None) -> Result:
    """Check any file that cogmap saved, and give its kind, sizes and options."""
    workers = workers_of(context)
    return result(workers.call(raw.cogmap_file_describe, workers.context, text(path)))


def read_poses(path: Path, **options: Any) -> Result:
    """A table's or trajectory's poses, and its times and episodes if any. Options: table.*."""
    return result(raw.cogmap_file_read_poses(configure("file_read_poses", options), text(path)))


def read_odometry(path: Path, **options: Any) -> Doubles:
    """Rows of dx, dy, dyaw. Options: table.*."""
    config = configure("file_read_odometry", options)
    table = result(raw.cogmap_file_read_odometry(config, text(path)))
    return np.asarray(table["odometry"])


def write_tum(path: Path, times: ArrayLike, poses: ArrayLike, **options: Any) -> None:
    """Write a TUM trajectory, from nanoseconds and rows of x, y, yaw. Options: trajectory.*."""
    rows = full_poses(poses, "frames")
    stamps = nanoseconds(times, len(rows))
    config = configure("file_write_trajectory", options)
    raw.cogmap_file_write_trajectory(config, text(path), pointer(stamps), pointer(rows), len(rows))
