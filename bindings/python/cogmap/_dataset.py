"""Episodes of frames, with their poses, odometry and times."""

import ctypes
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _marshal as marshal
from . import _raw as raw
from ._config import Config, configure
from ._context import Context, workers_of
from ._handle import Handle
from ._marshal import Bytes, Doubles, Integers, Path, PixelFormat, pointer, sized, text
from ._result import Result, result
from ._stepper import Stepper, Steps


class Dataset(Handle[raw.cogmap_dataset]):
    """A copy of uint8 frames: (frames, height, width, channels), or grey without the last axis.

    poses are rows of x, y and optionally yaw; odometry rows of dx, dy, dyaw; compass a heading
    and times nanoseconds for each frame. Options: camera.size, poses.*, odometry.*.
    """

    def __init__(
        self,
        frames: ArrayLike,
        poses: ArrayLike | None = None,
        *,
        odometry: ArrayLike | None = None,
        compass: ArrayLike | None = None,
        times: ArrayLike | None = None,
        episode_starts: ArrayLike | None = None,
        pixel_format: PixelFormat | None = None,
        context: Context | None = None,
        **options: Any,
    ) -> None:
        pixels, form = marshal.pixels(frames, "frames", pixel_format, "frames", "height", "width")
        count, workers = len(pixels), workers_of(context)
        self._held = workers.call(
            raw.cogmap_dataset_create,
            workers.context,
            configure("dataset_create", options),
            pointer(np.ascontiguousarray(pixels)),
            *pixels.shape[:3],
            form,
            pointer(None if poses is None else marshal.full_poses(poses, count)),
            pointer(marshal.optional_doubles(odometry, "odometry", count, 3)),
            pointer(marshal.optional_doubles(compass, "compass", count)),
            pointer(None if times is None else marshal.nanoseconds(times, count)),
            *sized(marshal.optional_integers(episode_starts, "episode_starts", "episodes")),
        )

    @classmethod
    def load(cls, path: Path, *, context: Context | None = None) -> Self:
        """Open a saved data set, which may exceed memory."""
        workers = workers_of(context)
        return cls._holding(workers.call(raw.cogmap_dataset_load, workers.context, text(path)))

    @classmethod
    def from_recordings(
        cls, *paths: Path, progress: bool = True, context: Context | None = None, **options: Any
    ) -> Self:
        """Recordings and saved data sets. Options: camera.size, import.*, table.*, odometry.*."""
        return cls._holding(Importer(paths, context, options).run(progress))

    @classmethod
    def concatenate(
        cls, parts: Iterable["Dataset"], *, context: Context | None = None, **options: Any
    ) -> Self:
        """The episodes of several data sets. Options: camera.size."""
        held, workers = [Dataset._of(part, "each part") for part in parts], workers_of(context)
        config = configure("dataset_concatenate", options)

        def join() -> raw.cogmap_dataset:  # holds the parts for as long as it runs
            array = (ctypes.c_void_p * len(held))(*held)
            return raw.cogmap_dataset_concatenate(workers.context, config, array, len(held))

        return cls._holding(workers.call(join))

    def save(self, path: Path) -> None:
        raw.cogmap_dataset_save(self._open, text(path))

    def save_poses(self, path: Path) -> None:
        """Write a table of episode,t,x,y,yaw."""
        raw.cogmap_dataset_save_poses(self._open, text(path))

    def describe(self) -> Result:
        return result(raw.cogmap_dataset_describe(self._open))

    def __len__(self) -> int:
        return int(raw.cogmap_dataset_count(self._open))

    @property
    def _arrays(self) -> Result:
        return result(raw.cogmap_dataset_arrays(self._open))

    @property
    def frames(self) -> Bytes:
        """(frames, height, width, 3) of RGB. Like the other arrays, a read-only view."""
        return np.asarray(self._arrays["frames"])

    @property
    def poses(self) -> Doubles | None:
        return self._arrays.get("poses")

    @property
    def odometry(self) -> Doubles | None:
        return self._arrays.get("odometry")

    @property
    def compass(self) -> Doubles | None:
        return self._arrays.get("compass")

    @property
    def times(self) -> Integers:
        return np.asarray(self._arrays["times"])

    @property
    def episode_starts(self) -> Integers:
        return np.asarray(self._arrays["episode_starts"])

    @property
    def episodes(self) -> Integers:
        """The number of each frame's episode."""
        return np.searchsorted(self.episode_starts, np.arange(len(self)), side="right") - 1

    def __reduce__(self) -> tuple[Any, ...]:
        arrays, facts = dict(self._arrays), self.describe()
        for name in ("odometry", "compass"):
            if facts[f"{name}_is_derived"]:
                del arrays[name]  # or it would pass for a measurement
        options = {"poses.check": False, "poses.estimated": bool(facts.poses_are_estimated)}
        origin = [facts[name] for name in ("origin_latitude", "origin_longitude") if name in facts]
        config = Config({**options, "poses.origin": origin})
        return partial(type(self), **arrays, config=config), ()

    def _summary(self) -> str:
        facts = self.describe()
        return (
            f"{facts.frames} frames of {facts.frame_height} x {facts.frame_width}, "
            f"{facts.posed_frames} with poses"
        )


class Importer(Stepper[raw.cogmap_importer]):
    _steps = Steps(
        raw.cogmap_importer_step,
        raw.cogmap_importer_done,
        raw.cogmap_importer_progress,
        "Importing",
        has_loss=False,
        is_long=True,
    )

    def __init__(
        self, paths: Sequence[Path], context: Context | None, options: Mapping[str, Any]
    ) -> None:
        workers, config = workers_of(context), configure("dataset_import", options)
        names = (ctypes.c_char_p * len(paths))(*map(text, paths))
        arguments = workers.context, config, names, len(paths)
        self._start(workers, workers.call(raw.cogmap_importer_create, *arguments))

    def run(self, progress: bool) -> raw.cogmap_dataset:
        if progress:
            self._finish(progress)
        return self._workers.call(raw.cogmap_importer_finish, self._open)
