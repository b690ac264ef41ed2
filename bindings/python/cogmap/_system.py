"""State-space models to sample from, and the reference filters that a DDC is judged by."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._errors import ArgumentError
from ._handle import Handle
from ._marshal import Doubles, by_rows, doubles, optional_doubles, pointer, sized, text, view, whole
from ._result import Result, result
from ._workers import Workers, delegate

Sampler: TypeAlias = Callable[..., Sequence[ArrayLike | None] | Mapping[str, ArrayLike | None]]
Value = TypeVar("Value")

PARTS = ("states", "observations", "controls", "functions")


def observed(observations: ArrayLike, controls: ArrayLike | None) -> tuple[Any, ...]:
    """The arguments sequences, steps, observations, observation_size, controls, control_size."""
    seen = doubles(observations, "observations", "sequences", "steps", "size")
    steered = optional_doubles(controls, "controls", *seen.shape[:2], "size")
    return *seen.shape[:2], *by_rows(seen), *by_rows(steered)


class Simulator:
    """A Python sampler, behind the function pointer that the library calls."""

    def __init__(self, sampler: Sampler, parameters: Doubles | None) -> None:
        self.sampler, self.parameters = sampler, parameters
        self.sizes = [part.shape[2] for part in self.draw(parameters, 0, 2, 3, ["size"] * 4)]

    def draw(
        self,
        parameters: Doubles | None,
        seed: int,
        sequences: int,
        steps: int,
        sizes: Sequence[int | str],
    ) -> list[Doubles]:
        extras = [] if parameters is None else [parameters.copy()]
        drawn = self.sampler(np.random.default_rng(seed), sequences, steps, *extras)
        if isinstance(drawn, tuple | list) and 2 <= len(drawn) <= len(PARTS):
            drawn = dict(zip(PARTS, drawn, strict=False))
        if not isinstance(drawn, Mapping) or not set(drawn) <= set(PARTS):
            raise ArgumentError(f"a sampler must return a tuple or a dict of {', '.join(PARTS)}")
        absent = np.empty((sequences, steps, 0))
        parts = [absent if (part := drawn.get(name)) is None else part for name in PARTS]
        return [
            doubles(part, f"the sampler's array of {name}", sequences, steps, size)
            for part, name, size in zip(parts, PARTS, sizes, strict=True)
        ]

    def fill(self, address: int, seed: int, sequences: int, steps: int, *outputs: int) -> None:
        parameters = self.parameters
        if parameters is not None:
            parameters = view(None, address, np.float64, parameters.shape)
        parts = self.draw(parameters, seed, sequences, steps, self.sizes)
        for part, output in zip(parts, outputs, strict=True):
            view(None, output, np.float64, part.shape, writable=True)[...] = part

    def __call__(self, user: None, *arguments: int) -> int:
        return 0 if delegate(partial(self.fill, *arguments)) else 1


class Source(NamedTuple):
    """A system, with the callback that must outlive every call on it."""

    workers: Workers
    system: raw.cogmap_system
    callback: object = None

    def call(self, function: Callable[..., Value], *arguments: Any) -> Value:
        call = self.workers.call_aside if self.callback else self.workers.call
        return call(lambda: function(self.system, *arguments))


class System(Handle[Source]):
    """A built-in system: "tones", "flash-lag", "tracking", "linear" or "growth".

    Arrays of sequences are (sequences, steps, size).
    """

    def __init__(self, name: str, *, context: Context | None = None) -> None:
        workers = workers_of(context)
        self._held = Source(workers, raw.cogmap_system_create(workers.context, text(name)))

    @classmethod
    def linear(
        cls,
        transition: ArrayLike,
        state_noise: ArrayLike,
        emission: ArrayLike,
        observation_noise: ArrayLike,
        *,
        context: Context | None = None,
    ) -> Self:
        """z' = transition @ z + N(0, state_noise); x = emission @ z + N(0, observation_noise)."""
        emitted = doubles(emission, "emission", "observation size", "state size")
        (seen, hidden), workers = emitted.shape, workers_of(context)
        system = raw.cogmap_system_create_linear(
            workers.context,
            hidden,
            seen,
            pointer(doubles(transition, "transition", hidden, hidden)),
            pointer(doubles(state_noise, "state_noise", hidden, hidden)),
            pointer(emitted),
            pointer(doubles(observation_noise, "observation_noise", seen, seen)),
        )
        return cls._holding(Source(workers, system))

    @classmethod
    def custom(
        cls,
        sampler: Sampler,
        parameters: ArrayLike | None = None,
        *,
        context: Context | None = None,
    ) -> Self:
        """Your own simulator: sampler(rng, sequences, steps), with `parameters` last if given.

        It returns states, observations and optionally controls and functions, as a tuple or a
        dict. It is called once now, to learn their sizes, and always on the caller's thread.
        """
        return cls._sampling(workers_of(context), sampler, parameters)

    @classmethod
    def _sampling(cls, workers: Workers, sampler: Sampler, parameters: ArrayLike | None) -> Self:
        simulator = Simulator(sampler, optional_doubles(parameters, "parameters", "count"))
        callback = raw.cogmap_sampler(simulator)
        system = raw.cogmap_system_create_custom(
            workers.context, callback, None, *simulator.sizes, *sized(simulator.parameters)
        )
        return cls._holding(Source(workers, system, callback))

    def describe(self) -> Result:
        return result(raw.cogmap_system_describe(self._open.system))

    def sample(self, sequences: int, steps: int, seed: int = 0) -> Result:
        """states, observations, controls and functions."""
        arguments = whole(sequences, "sequences"), whole(steps, "steps"), whole(seed, "seed")
        return result(self._open.call(raw.cogmap_system_sample, *arguments))

    def infer_exactly(self, observations: ArrayLike, lags: int = 0) -> Result:
        """The Kalman smoother's or forward-backward's beliefs, laid out as by DDC.infer."""
        arguments = *observed(observations, None)[:4], whole(lags, "lags")
        return result(self._open.call(raw.cogmap_system_infer_exactly, *arguments))

    def infer_by_particles(
        self,
        observations: ArrayLike,
        controls: ArrayLike | None = None,
        *,
        lags: int = 0,
        particles: int = 1024,
        seed: int = 0,
    ) -> Result:
        """A bootstrap particle filter's mean, laid out as by DDC.infer."""
        settings = whole(lags, "lags"), whole(particles, "particles"), whole(seed, "seed")
        arguments = *observed(observations, controls), *settings
        return result(self._open.call(raw.cogmap_system_infer_by_particles, *arguments))

    def adapt(
        self, observations: ArrayLike, controls: ArrayLike | None = None, **options: Any
    ) -> Result:
        """The parameters of a custom system that explain the observations, and their history.

        Its functions must be the gradient of a step's log density. Options: ddc.*, seed.
        """
        arguments = configure("ddc_fit", options), *observed(observations, controls)
        return result(self._open.call(raw.cogmap_system_adapt, *arguments))

    def _summary(self) -> str:
        return str(self.describe().name)
