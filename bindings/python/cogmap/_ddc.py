"""Temporal distributed distributional codes: learned filters that revise the past."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _raw as raw
from ._config import Config, resolve
from ._context import Context, workers_of
from ._errors import ArgumentError
from ._handle import Handle
from ._marshal import (
    Doubles,
    by_rows,
    check_shape,
    doubles,
    numbers,
    optional_doubles,
    optional_integers,
    pointer,
    signed,
    sized,
    whole,
)
from ._result import Result, file_contents, result
from ._stored import Functions, Stored
from ._system import Sampler, System, observed

Sequences: TypeAlias = ArrayLike | Sequence[ArrayLike]


def pad(sequences: Sequences, name: str) -> tuple[Doubles, list[int]]:
    """One array of (sequences, steps, size), and the steps in each, which a list may vary."""
    if not isinstance(sequences, list | tuple) or not sequences:
        array = doubles(sequences, name, "sequences", "steps", "size")  # type: ignore[arg-type]
        return array, [array.shape[1]] * len(array)
    size = doubles(sequences[0], f"{name}[0]", "steps", "size").shape[1]
    parts = [doubles(part, f"{name}[{i}]", "steps", size) for i, part in enumerate(sequences)]
    lengths = [len(part) for part in parts]
    array = np.zeros((len(parts), max(lengths), size))
    for padded, part in zip(array, parts, strict=True):
        padded[: len(part)] = part
    return array, lengths


def unpad(array: Doubles, lengths: list[int]) -> list[Doubles]:
    return [part[:length] for part, length in zip(array, lengths, strict=True)]


def recordings(
    states: Sequences, lengths: ArrayLike | None, **others: Sequences | None
) -> list[Any]:
    """The arguments of cogmap_ddc_fit, from sequences to function_size."""
    hidden, steps = pad(states, "states")
    used = optional_integers(lengths, "lengths", len(hidden))
    if used is not None and np.any(used > steps):
        raise ArgumentError("lengths goes past the end of a sequence")
    arguments = [*hidden.shape[:2], pointer(np.array(steps, np.int64) if used is None else used)]
    arguments += by_rows(hidden)
    for name, sequences in others.items():
        array = None
        if sequences is not None:
            array, its_steps = pad(sequences, name)
            check_shape(array, name, (*hidden.shape[:2], "size"))
            if its_steps != steps:
                raise ArgumentError(f"each sequence must have as many {name} as states")
        arguments += by_rows(array)
    return arguments


class DDC(Stored[raw.cogmap_ddc]):
    """A filter to be learned by fit(). Options: ddc.*, seed."""

    _functions = Functions(
        raw.cogmap_ddc_load,
        raw.cogmap_ddc_load_bytes,
        raw.cogmap_ddc_save,
        raw.cogmap_ddc_save_bytes,
        raw.cogmap_ddc_describe,
    )
    _config: Config | None = None  # until closed, unless it was loaded

    def __init__(self, *, context: Context | None = None, **options: Any) -> None:
        self._workers, self._config = workers_of(context), resolve("ddc_fit", options)

    def fit(
        self,
        states: Sequences | System | Sampler,
        observations: Sequences | None = None,
        *,
        controls: Sequences | None = None,
        functions: Sequences | None = None,
        lengths: ArrayLike | None = None,
    ) -> Self:
        """Learn from recordings, or from a System or a sampler in place of `states`.

        Each array is (sequences, steps, size), or a list of (steps, size) of any lengths. NaN is
        a missing sensor, or an unknown state. `functions` are any other quantities whose
        expectations the filter should give.
        """
        if self._config is None:
            raise ArgumentError("this DDC is closed or was loaded; fit a new one")
        config, workers = self._config._open, self._workers
        others = {"observations": observations, "controls": controls, "functions": functions}
        if not (isinstance(states, System) or callable(states)):
            if observations is None:
                raise TypeError("fit needs observations along with the states")
            arguments = workers.context, config, *recordings(states, lengths, **others)
            self._held = workers.call(raw.cogmap_ddc_fit, *arguments)
            return self
        if any(value is not None for value in [*others.values(), lengths]):
            raise TypeError("fit takes no arrays along with a system, which samples its own")
        system = states if isinstance(states, System) else System._sampling(workers, states, None)
        source = system._open
        self._held = source.call(raw.cogmap_ddc_fit_system, config)
        self._workers = source.workers
        return self

    @property
    def _open(self) -> raw.cogmap_ddc:
        if self._is_unfitted:
            raise ArgumentError("this DDC is not fitted yet; call fit first")
        return super()._open

    @property
    def _is_unfitted(self) -> bool:
        return self._held is None and self._config is not None

    @property
    def closed(self) -> bool:
        return self._held is None and self._config is None

    def close(self) -> None:
        self._held = self._config = None

    def filter(self) -> "Filter":
        return Filter(self)

    def infer(
        self,
        observations: Sequences,
        controls: Sequences | None = None,
        *,
        covariance: bool = False,
    ) -> Result:
        """Filter whole sequences: mean and functions are (sequences, steps, lags + 1, size).

        surprise and out_of_range are (sequences, steps). If the sequences' lengths differ, each of
        these is a list with an array for each sequence.
        """
        seen, steps = pad(observations, "observations")
        steered, its_steps = (None, steps) if controls is None else pad(controls, "controls")
        arguments = self._open, *observed(seen, steered), bool(covariance)
        if its_steps != steps:
            raise ArgumentError("each sequence must have as many controls as observations")
        beliefs = result(self._workers.call(raw.cogmap_ddc_infer, *arguments))
        if len(set(steps)) == 1:
            return beliefs
        return Result({name: unpad(array, steps) for name, array in beliefs.items()})

    def encode(self, states: ArrayLike, functions: ArrayLike | None = None) -> Doubles:
        """The temporal code of one sequence of known states: (steps, code_size)."""
        known = doubles(states, "states", "steps", "size")
        values = optional_doubles(functions, "functions", len(known), "size")
        codes = np.empty((len(known), self.describe().code_size))
        arguments = len(known), *by_rows(known), *by_rows(values), *sized(codes)
        raw.cogmap_ddc_encode(self._open, *arguments)
        return codes

    def __reduce__(self) -> tuple[Any, ...]:
        if self._is_unfitted:
            return partial(type(self), config=self._config), ()
        return super().__reduce__()

    def _summary(self) -> str:
        if self._is_unfitted:
            return "not fitted"
        facts = self.describe()
        return f"{facts.state_size} states, {facts.lags} lags, a code of {facts.code_size}"


class Slot:
    """An array with its pointer, which costs more to make than a filter's step."""

    def __init__(self, name: str, *shape: int) -> None:
        self.name, self.array = name, np.empty(shape)
        self.arguments = sized(self.array)

    def holding(self, value: ArrayLike | None) -> tuple[Any, int]:
        if value is None:
            return None, 0
        given = numbers(value, self.name)
        if given.shape != self.array.shape:
            check_shape(np.atleast_1d(given), self.name, self.array.shape)
        self.array[...] = given
        return self.arguments


class Filter(Handle[raw.cogmap_filter]):
    """One belief. A lag counts steps back from the last one, and a negative lag predicts."""

    def __init__(self, ddc: DDC) -> None:
        DDC._of(ddc, "ddc")
        self._ddc, self._lock = ddc._twin(), threading.RLock()
        sizes = self._ddc.describe()
        self._observation = Slot("observation", sizes.observation_size)
        self._control = Slot("control", sizes.control_size)
        self._mean = Slot("mean", sizes.state_size)
        self._covariance = Slot("covariance", sizes.state_size, sizes.state_size)
        self._expectations = Slot("functions", sizes.function_size)
        self._code = Slot("code", sizes.code_size)
        self._held = raw.cogmap_filter_create(self._ddc._open)

    def step(self, observation: ArrayLike | None, control: ArrayLike | None = None) -> None:
        """Advance by one observation, or by None for none. Any of several sensors may be NaN."""
        with self._lock:
            seen = self._observation.holding(observation)
            if control is None:
                raw.cogmap_filter_step(self._open, *seen)
            else:
                steered = self._control.holding(control)
                raw.cogmap_filter_step_controlled(self._open, *seen, *steered)

    def _read(self, function: Callable[..., None], slot: Slot, *arguments: int) -> Doubles:
        with self._lock:
            function(self._open, *arguments, *slot.arguments)
            return slot.array.copy()

    def mean(self, lag: int = 0) -> Doubles:
        """The state `lag` steps ago, as it now seems."""
        return self._read(raw.cogmap_filter_mean, self._mean, signed(lag, "lag"))

    def covariance(self, lag: int = 0) -> Doubles:
        return self._read(raw.cogmap_filter_covariance, self._covariance, signed(lag, "lag"))

    def functions(self, lag: int = 0) -> Doubles:
        """The expectations of the functions given at fitting."""
        return self._read(raw.cogmap_filter_functions, self._expectations, signed(lag, "lag"))

    def code(self) -> Doubles:
        """The belief itself."""
        return self._read(raw.cogmap_filter_code, self._code)

    def density(
        self, low: float, high: float, bins: int = 64, *, dimension: int = 0, lag: int = 0
    ) -> Doubles:
        """The probability of each of equal bins along one dimension of the state."""
        probabilities = np.empty(whole(bins, "bins"))
        arguments = signed(lag, "lag"), whole(dimension, "dimension"), float(low), float(high)
        with self._lock:
            raw.cogmap_filter_density(self._open, *arguments, *sized(probabilities))
        return probabilities

    @property
    def steps(self) -> int:
        """Steps taken since the last reset."""
        with self._lock:
            return int(raw.cogmap_filter_steps(self._open))

    @property
    def surprise(self) -> float:
        """The last observation's normalised squared innovation, which averages 1; NaN for none."""
        with self._lock:
            return float(raw.cogmap_filter_surprise(self._open))

    @property
    def out_of_range(self) -> bool:
        """Whether the last step lay outside what the DDC has learned."""
        with self._lock:
            return bool(raw.cogmap_filter_out_of_range(self._open))

    def reset(self) -> None:
        with self._lock:
            raw.cogmap_filter_reset(self._open)

    def save_state(self) -> bytes:
        with self._lock:
            return file_contents(raw.cogmap_filter_save_state(self._open))

    def restore_state(self, state: bytes) -> None:
        """Go on from what a filter of the same DDC saved."""
        data = bytes(memoryview(state))
        with self._lock:
            raw.cogmap_filter_restore_state(self._open, data, len(data))

    __setstate__ = restore_state

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._ddc,), self.save_state()

    def _summary(self) -> str:
        return f"{self.steps} steps"


def max_entropy(
    features: ArrayLike, moments: ArrayLike, base: ArrayLike | None = None, ridge: float = 1e-6
) -> Doubles:
    """The distribution nearest to `base` that gives features (points, size) these moments."""
    table = doubles(features, "features", "points", "size")
    probabilities = np.empty(len(table))
    raw.cogmap_max_entropy(
        pointer(table),
        *table.shape,
        pointer(optional_doubles(base, "base", len(table))),
        pointer(doubles(moments, "moments", table.shape[1])),
        float(ridge),
        pointer(probabilities),
    )
    return probabilities
