"""Voxel worlds, and an agent that walks through them."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _raw as raw
from ._config import configure, resolve
from ._context import Context, workers_of
from ._dataset import Dataset
from ._handle import Handle
from ._marshal import Bytes, Path, doubles, numbers, pointer, sized, text, whole
from ._result import Result, result


class Environment(Handle[raw.cogmap_environment]):
    """The world "forest", "corridor" or "arena", or one from a YAML file. Options: world.*."""

    def __init__(self, world: Path, *, context: Context | None = None, **options: Any) -> None:
        self._workers = workers = workers_of(context)
        self._world, self._config = world, resolve("environment_create", options)
        arguments = workers.context, text(world), self._config._open
        self._held = workers.call(raw.cogmap_environment_create, *arguments)

    def describe(self) -> Result:
        return result(raw.cogmap_environment_describe(self._open))

    def walk(self, **options: Any) -> Dataset:
        """Let the agent walk, and log it. Options: walk.*, camera.size, seed, table.*."""
        arguments = self._open, configure("environment_walk", options)
        return Dataset._holding(self._workers.call(raw.cogmap_environment_walk, *arguments))

    def follow(self, points: ArrayLike, **options: Any) -> Dataset:
        """The same along a path, as rows of x, y and optionally yaw."""
        path = doubles(points, "points", "points", "2 or 3")
        arguments = self._open, pointer(path), *path.shape, configure("environment_walk", options)
        return Dataset._holding(self._workers.call(raw.cogmap_environment_follow, *arguments))

    def render(self, poses: ArrayLike, size: int | tuple[int, int] = 64) -> Bytes:
        """The frame seen from a pose (x, y, yaw), or one from each of many rows of poses."""
        height, width = (whole(side, "size") for side in np.broadcast_to(size, 2))
        given = numbers(poses, "poses")
        rows = doubles(np.atleast_2d(given), "poses", "frames", 3)
        frames = np.empty((*given.shape[:-1], height, width, 3), np.uint8)
        arguments = self._open, pointer(rows), len(rows), height, width, *sized(frames)
        if given.ndim == 1:  # as in a control loop, where a helper thread would double the time
            raw.cogmap_environment_render(*arguments)
        else:
            self._workers.call(raw.cogmap_environment_render, *arguments)
        return frames

    def top_view(self, pixels_per_block: int = 8) -> Result:
        """The world from above: image, and the extent that it covers."""
        scale = whole(pixels_per_block, "pixels_per_block")
        return result(raw.cogmap_environment_top_view(self._open, scale))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self._world, config=self._config), ()

    def _summary(self) -> str:
        return str(self.describe().name)
