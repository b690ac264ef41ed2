"""Worlds as Gymnasium environments. Importing this registers "cogmap/World-v0".

It needs the package's `gym` extra.
"""

import math
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ._environment import Environment, Observation, World
from ._errors import ArgumentError
from ._marshal import Bytes, doubles

__all__ = ["WorldEnv"]

START_TRIES = 1000


class WorldEnv(gymnasium.Env[Bytes, Any]):
    """An agent in a world, which observes uint8 frames of (height, width, 3).

    Actions 0, 1 and 2 go ahead by `speed` blocks, and turn left and right by `turn_rate` degrees.
    If `continuous`, an action is the shares of those two, each from -1 to 1.

    `goal` is the name of one of the world's regions, or an extent (x0, x1, y0, y1). A step that
    ends there earns 1 and ends the episode; every other earns 0. Options: agent.*.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        world: Environment | World = "arena",
        *,
        size: int | tuple[int, int] = 64,
        goal: str | Sequence[float] | None = None,
        continuous: bool = False,
        speed: float = 1,
        turn_rate: float = 30,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ArgumentError(f'render_mode is {render_mode!r}; it must be "rgb_array" or None')
        if "seed" in options:
            raise ArgumentError("give the seed to reset(), as Gymnasium does")
        self.world = world if isinstance(world, Environment) else Environment(world)
        self.render_mode = render_mode
        self._goal = None if goal is None else self._extent_of(goal)
        self._continuous, self._speed, self._turn = continuous, speed, math.radians(turn_rate)
        self._moves = {0: (speed, 0, 0), 1: (0, 0, self._turn), 2: (0, 0, -self._turn)}
        self._options = {"size": size, **options}
        self._agent = self.world.agent(**self._options)
        self._drawn_from: np.random.Generator | None = None
        self.observation_space = spaces.Box(0, 255, self._agent.step().frame.shape, np.uint8)
        self.action_space = spaces.Box(-1, 1, (2,)) if continuous else spaces.Discrete(3)

    def _extent_of(self, goal: str | Sequence[float]) -> list[float]:
        if isinstance(goal, str):
            facts = self.world.describe()
            regions = [key.removeprefix("regions.") for key in facts if key.startswith("regions.")]
            if goal not in regions:
                raise ArgumentError(f"goal is {goal!r}, but the world's regions are {regions}")
            goal = facts[f"regions.{goal}"]
        x0, x1, y0, y1 = doubles(goal, "goal", 4).tolist()
        if not (x0 < x1 and y0 < y1):
            raise ArgumentError("goal must be (x0, x1, y0, y1), each lower edge before its upper")
        return [x0, x1, y0, y1]

    def _is_at_goal(self, seen: Observation) -> bool:
        if self._goal is None:
            return False
        (x0, x1, y0, y1), (x, y, _) = self._goal, seen.pose.tolist()
        return bool(x0 <= x <= x1 and y0 <= y <= y1)

    def _start_at_random(self) -> Observation:
        for _ in range(START_TRIES):
            if not self._is_at_goal(seen := self._agent.reset()):
                return seen
        raise ArgumentError("found nowhere to start outside the goal; make the goal smaller")

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bytes, dict[str, Any]]:
        """Start at options["pose"], or else at random, outside the goal."""
        super().reset(seed=seed)
        if self._drawn_from is not self.np_random:
            self._drawn_from = self.np_random
            self._agent = self.world.agent(**self._options, seed=self.np_random.integers(10**15))
        pose = (options or {}).get("pose")
        seen = self._start_at_random() if pose is None else self._agent.reset(pose)
        return seen.frame, info_of(seen)

    def _motion_of(self, action: Any) -> tuple[float, float, float]:
        if self._continuous:
            ahead, turn = (min(max(x, -1), 1) for x in doubles(action, "action", 2).tolist())
            return ahead * self._speed, 0, turn * self._turn
        if (move := self._moves.get(np.asarray(action).item())) is None:
            raise ArgumentError(f"action is {action!r}; it must be 0, 1 or 2")
        return move

    def step(self, action: Any) -> tuple[Bytes, float, bool, bool, dict[str, Any]]:
        seen = self._agent.step(self._motion_of(action))
        arrived = self._is_at_goal(seen)
        return seen.frame, float(arrived), arrived, False, info_of(seen)

    def render(self) -> Any:
        """What the agent sees."""
        return self._agent.step().frame if self.render_mode else None


def info_of(seen: Observation) -> dict[str, Any]:
    return {"pose": seen.pose, "odometry": seen.odometry, "collided": seen.collided}


gymnasium.register("cogmap/World-v0", f"{__name__}:WorldEnv", max_episode_steps=1000)
