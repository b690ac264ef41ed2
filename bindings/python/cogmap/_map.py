"""Maps, and localising on them."""

import ctypes
import math
import threading
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._dataset import Dataset
from ._handle import Handle
from ._marshal import (
    Doubles,
    Path,
    PixelFormat,
    camera_frame,
    doubles,
    nanoseconds,
    optional_doubles,
    pointer,
    signed,
    text,
)
from ._model import Model
from ._result import Result, file_contents, result
from ._stepper import Stepper, Steps
from ._stored import Functions, Stored


class Map(Stored[raw.cogmap_map]):
    """Learn a map, starting from a model's encoder if one is given. SLAM finds missing poses.

    Options: map.*, slam.*, seed. A Surveyor does the same, and keeps its work after Ctrl-C.
    """

    _functions = Functions(
        raw.cogmap_map_load,
        raw.cogmap_map_load_bytes,
        raw.cogmap_map_save,
        raw.cogmap_map_save_bytes,
        raw.cogmap_map_describe,
    )

    def __init__(
        self,
        dataset: Dataset,
        model: Model | None = None,
        *,
        progress: bool = True,
        context: Context | None = None,
        **options: Any,
    ) -> None:
        made = Surveyor(dataset, model, context=context, **options).run(progress=progress)
        self._workers, self._held = made._workers, made._held

    @property
    def places(self) -> Doubles:
        """The poses that the map tells apart: (places, 3)."""
        return np.asarray(self.describe()["places"])

    def localize(
        self, dataset: Dataset, odometry: ArrayLike | None = None, **options: Any
    ) -> Result:
        """Localise every frame: poses, covariances, map_frames. Options: localize.*, seed."""
        frames = Dataset._of(dataset, "dataset")
        moves = optional_doubles(odometry, "odometry", "frames", 3)
        rows, config = 0 if moves is None else len(moves), configure("localizer_create", options)
        arguments = self._open, frames, pointer(moves), rows, config
        return result(self._workers.call(raw.cogmap_map_localize, *arguments))

    def extend(self, dataset: Dataset, *, progress: bool = True, **options: Any) -> "Map":
        """A new map that has these frames too. This one's own recordings are not needed."""
        arguments = self._open, Dataset._of(dataset, "dataset"), configure("map_create", options)
        held = self._workers.call(raw.cogmap_map_extend, *arguments)
        return Surveyor.__new__(Surveyor)._start(self._workers, held).run(progress=progress)

    def localizer(self, **options: Any) -> "Localizer":
        return Localizer(self, **options)

    def _summary(self) -> str:
        return f"{raw.cogmap_map_places(self._open)} places"


class Surveyor(Stepper[raw.cogmap_surveyor]):
    """The making of a Map, in steps."""

    _steps = Steps(
        raw.cogmap_surveyor_step,
        raw.cogmap_surveyor_done,
        raw.cogmap_surveyor_progress,
        "Mapping",
    )

    def __init__(
        self,
        dataset: Dataset,
        model: Model | None = None,
        *,
        context: Context | None = None,
        **options: Any,
    ) -> None:
        sources = Dataset._of(dataset, "dataset"), Model._of_optional(model, "model")
        workers, config = workers_of(context), configure("map_create", options)
        arguments = workers.context, *sources, config
        self._start(workers, workers.call(raw.cogmap_surveyor_create, *arguments))

    @classmethod
    def load(cls, path: Path, dataset: Dataset, *, context: Context | None = None) -> Self:
        """Go on from a checkpoint, with the same data, exactly as if never stopped."""
        workers = workers_of(context)
        arguments = workers.context, text(path), Dataset._of(dataset, "dataset")
        return cls.__new__(cls)._start(workers, workers.call(raw.cogmap_surveyor_load, *arguments))

    def save(self, path: Path) -> None:
        """Write a checkpoint."""
        with self._lock:
            address = raw.cogmap_surveyor_trainer(self._open)
            raw.cogmap_trainer_retain(address)
            raw.cogmap_trainer_save(raw.cogmap_trainer(address), text(path))

    def run(self, *, progress: bool = True) -> Map:
        """Finish the map. After Ctrl-C, call it again to go on."""
        self._finish(progress)
        return self.map()

    def map(self) -> Map:
        """The map as it stands."""
        return Map._on(self._workers, self._in_turn(raw.cogmap_surveyor_map))


class Localizer(Handle[raw.cogmap_localizer]):
    """One camera's belief about where it is on a map. Options: localize.*, seed."""

    def __init__(self, map: Map, **options: Any) -> None:
        config = configure("localizer_create", options)
        self._start(map, raw.cogmap_localizer_create(Map._of(map, "map"), config))

    def _start(self, map: Map, held: raw.cogmap_localizer) -> Self:
        self._map, self._lock, self._held = map._twin(), threading.RLock(), held
        return self

    @classmethod
    def load(cls, map: Map, path: Path) -> Self:
        """Go on from a saved state, on the same map, exactly as if never stopped."""
        held = raw.cogmap_localizer_load(Map._of(map, "map"), text(path))
        return cls.__new__(cls)._start(map, held)

    @classmethod
    def from_bytes(cls, map: Map, contents: bytes) -> Self:
        data = bytes(memoryview(contents))
        held = raw.cogmap_localizer_load_bytes(Map._of(map, "map"), data, len(data))
        return cls.__new__(cls)._start(map, held)

    def save(self, path: Path) -> None:
        """Write the state, which leaves out the map."""
        with self._lock:
            raw.cogmap_localizer_save(self._open, text(path))

    def to_bytes(self) -> bytes:
        with self._lock:
            return file_contents(raw.cogmap_localizer_save_bytes(self._open))

    def step(
        self,
        frame: ArrayLike | None,
        odometry: ArrayLike | None = None,
        *,
        time: ArrayLike | None = None,
        pixel_format: PixelFormat | None = None,
    ) -> None:
        """Move by dx, dy, dyaw, and then weigh a uint8 frame of any size. Either may be None.

        A time, in nanoseconds, lets a camera with no odometry run at another rate than the map's.
        """
        pixels = (None, 0, 0, 0, 0) if frame is None else camera_frame(frame, pixel_format)
        moved = pointer(optional_doubles(odometry, "odometry", 3))
        with self._lock:
            if time is None:
                raw.cogmap_localizer_step(self._open, *pixels, moved)
            else:
                stamp = int(nanoseconds(np.atleast_1d(time), 1)[0])
                raw.cogmap_localizer_step_at(self._open, stamp, *pixels, moved)

    def hint(
        self, pose: ArrayLike, position_deviation: float, yaw_deviation: float = math.pi / 8
    ) -> None:
        """Replace the belief with x, y, yaw, give or take these. A NaN yaw is any heading."""
        deviations = float(position_deviation), float(yaw_deviation)
        with self._lock:
            raw.cogmap_localizer_hint(self._open, pointer(doubles(pose, "pose", 3)), *deviations)

    def _estimate(self, lag: int, covariance: Doubles | None) -> Doubles:
        pose = np.empty(3)
        arguments = signed(lag, "lag"), pointer(pose), pointer(covariance)
        with self._lock:
            raw.cogmap_localizer_pose(self._open, *arguments)
        return pose

    def pose(self, lag: int = 0) -> Doubles:
        """The likeliest x, y, yaw `lag` steps ago, as it now seems."""
        return self._estimate(lag, None)

    def covariance(self, lag: int = 0) -> Doubles:
        """The 3 x 3 covariance of that pose's error."""
        covariance = np.empty((3, 3))
        self._estimate(lag, covariance)
        return covariance

    def hypotheses(self, lag: int = 0) -> Doubles:
        """The poses that could be true, likeliest first, as rows of x, y, yaw, probability."""
        rows, count = np.empty((raw.COGMAP_MAX_HYPOTHESES, 4)), ctypes.c_size_t()
        arguments = signed(lag, "lag"), pointer(rows), len(rows), count
        with self._lock:
            raw.cogmap_localizer_hypotheses(self._open, *arguments)
        return rows[: count.value]

    @property
    def fix(self) -> str:
        """How far the pose can be trusted: "lost", "ambiguous" or "tracking"."""
        with self._lock:
            return str(raw.cogmap_fix_name(raw.cogmap_localizer_fix(self._open)), "ascii")

    @property
    def map_frame(self) -> int:
        """The frame of the map's recordings that is nearest the present pose."""
        with self._lock:
            return int(raw.cogmap_localizer_map_frame(self._open))

    @property
    def steps(self) -> int:
        """Steps taken since the last reset."""
        with self._lock:
            return int(raw.cogmap_localizer_steps(self._open))

    def reset(self) -> None:
        """Forget every step and hint."""
        with self._lock:
            raw.cogmap_localizer_reset(self._open)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self._map, self.to_bytes())

    def _summary(self) -> str:
        return f"{self.fix} after {self.steps} steps"
