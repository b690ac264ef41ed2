"""Voxel worlds, walks through them, and agents that you steer."""

import ctypes
import json
import threading
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _raw as raw
from ._config import configure, resolve
from ._context import Context, workers_of
from ._dataset import Dataset
from ._handle import Handle
from ._marshal import (
    Bytes,
    Doubles,
    Path,
    check_shape,
    doubles,
    numbers,
    optional_doubles,
    pointer,
    sized,
    text,
    whole,
)
from ._result import Result, result

World: TypeAlias = Path | Mapping[str, Any]


def as_plain(value: Any) -> Any:
    """What JSON lacks a form for, as what it has."""
    if isinstance(value, Mapping):
        return dict(value)
    return numbers(value, "each part of a world that is not a string, list or mapping").tolist()


def frame_shape(size: int | tuple[int, int]) -> tuple[int, int, int]:
    height, width = (whole(side, "size") for side in np.broadcast_to(size, 2))
    return height, width, 3


class Environment(Handle[raw.cogmap_environment]):
    """The world "forest", "corridor", "arena" or "cylinder", or your own: a YAML file, its text,
    or a mapping with the same keys. Options: world.*.
    """

    def __init__(self, world: World, *, context: Context | None = None, **options: Any) -> None:
        if isinstance(world, Mapping):
            world = json.dumps(world, default=as_plain, ensure_ascii=False)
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
        height, width, _ = frame_shape(size)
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

    def is_free(self, points: ArrayLike, radius: float = 0) -> NDArray[np.bool_]:
        """Whether a disc fits at a point (x, y), or at each of an array of them, (..., 2)."""
        given = np.atleast_1d(numbers(points, "points"))
        rows = doubles(given.reshape(-1, given.shape[-1]), "points", "points", 2)
        answers = np.empty(given.shape[:-1], np.uint8)
        arguments = self._open, pointer(rows), len(rows), float(radius), pointer(answers)
        raw.cogmap_environment_is_free(*arguments)
        return answers.view(bool)[()]

    def agent(self, size: int | tuple[int, int] = 64, **options: Any) -> "Agent":
        return Agent(self, size, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self._world, config=self._config), ()

    def _summary(self) -> str:
        return str(self.describe().name)


class Observation(NamedTuple):
    """What an agent sees, where it is, the motion that it made, and whether it met an obstacle."""

    frame: Bytes
    pose: Doubles
    odometry: Doubles
    collided: bool


class Agent(Handle[raw.cogmap_agent]):
    """A disc with a camera, which you steer. It starts at a random pose. Options: agent.*, seed."""

    def __init__(
        self, environment: Environment, size: int | tuple[int, int] = 64, **options: Any
    ) -> None:
        world = Environment._of(environment, "environment")
        self._held = raw.cogmap_agent_create(world, configure("agent_create", options))
        self._lock = threading.RLock()
        # A step writes to these and returns copies, which is quicker than making new pointers.
        self._frame, self._collided = np.empty(frame_shape(size), np.uint8), ctypes.c_uint8()
        self._motion, self._pose, self._odometry = np.empty((3, 3))
        self._arguments = (
            *map(pointer, (self._motion, self._pose, self._odometry)),
            ctypes.pointer(self._collided),
            *self._frame.shape[:2],
            *sized(self._frame),
        )
        self.step()  # so that a bad size is refused here

    def reset(self, pose: ArrayLike | None = None) -> Observation:
        """Start again at a pose (x, y, yaw), or at a random one."""
        with self._lock:
            raw.cogmap_agent_reset(self._open, pointer(optional_doubles(pose, "pose", 3)))
            return self.step()

    def step(self, motion: ArrayLike = (0, 0, 0)) -> Observation:
        """Move by dx ahead and dy to the left, as far as obstacles allow, and then turn by dyaw."""
        wanted = numbers(motion, "motion")
        check_shape(wanted, "motion", (3,))
        with self._lock:
            self._motion[:] = wanted
            raw.cogmap_agent_step(self._open, *self._arguments)
            return Observation(
                self._frame.copy(), self._pose.copy(), self._odometry.copy(), bool(self._collided)
            )

    def _summary(self) -> str:
        return "at ({:.2f}, {:.2f}, {:.2f})".format(*self.step().pose)
