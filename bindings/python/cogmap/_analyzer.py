"""Measuring the map in anyone's latents or firing rates."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _marshal as marshal
from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._dataset import Dataset
from ._errors import ArgumentError
from ._handle import Handle
from ._marshal import doubles, floats, pointer, sized
from ._result import Result, result

Spikes = ArrayLike | Sequence[ArrayLike] | Mapping[int, ArrayLike]


def places_of(poses: ArrayLike) -> marshal.Doubles:
    """Rows of x, y and yaw, of which x alone is needed."""
    given = marshal.numbers(poses, "poses")
    return doubles(given[:, None] if given.ndim == 1 else given, "poses", "frames", "1 to 3")


def spike_arguments(spikes: Spikes, units: ArrayLike | None) -> tuple[Any, ...]:
    """Spikes as the library's times, units and count, and its list of units."""
    chosen = None
    if isinstance(spikes, Sequence) and spikes and np.ndim(spikes[0]) > 0:
        spikes = dict(enumerate(spikes))
    if isinstance(spikes, Mapping):
        if units is not None:
            raise ArgumentError(
                "units go with one array of spike times, not with one for each unit"
            )
        trains = [doubles(train, "each unit's spikes", "spikes") for train in spikes.values()]
        chosen = marshal.integers(list(spikes), "the units", "units")
        spikes, units = np.concatenate(trains), np.repeat(chosen, [len(t) for t in trains])
    times = doubles(np.asarray(spikes), "spikes", "spikes")
    ids = marshal.optional_integers(units, "units", len(times))
    return pointer(times), pointer(ids), len(times), *sized(chosen)


def walk(
    latents: ArrayLike, poses: ArrayLike | Dataset, episodes: ArrayLike | None = None
) -> tuple[Any, ...]:
    """A walk as the library's arguments."""
    if isinstance(poses, Dataset):
        if (logged := poses.poses) is None:
            raise ArgumentError("the data set has no poses")
        return walk(latents, logged, poses.episodes if episodes is None else episodes)
    rates = floats(latents, "latents", "frames", "units")
    places = places_of(poses)
    numbers = marshal.optional_integers(episodes, "episodes", "frames")
    return pointer(rates), *rates.shape, pointer(places), *places.shape, *sized(numbers)


class Analyzer(Handle[raw.cogmap_analyzer]):
    """The analyses of latents (frames, units) against poses (frames, 1 to 3).

    A Dataset in place of the poses brings its episodes and times too. Decoders are fitted on
    `training`, another walk's (latents, poses) or (latents, poses, episodes); without it they are
    cross-validated in blocks of time. Options: analysis.*, decoder.*, ddc.*, poses.*, seed.
    """

    def __init__(
        self,
        latents: ArrayLike,
        poses: ArrayLike | Dataset,
        *,
        episodes: ArrayLike | None = None,
        times: ArrayLike | None = None,
        training: tuple[Any, ...] | None = None,
        context: Context | None = None,
        **options: Any,
    ) -> None:
        if isinstance(poses, Dataset):  # whose poses have been checked
            times = poses.times if times is None else times
            estimated = bool(poses.describe().poses_are_estimated) or None
            options = {"poses_check": False, "poses_estimated": estimated, **options}
        self._workers = workers_of(context)
        analyzer = raw.cogmap_analyzer_create(
            self._workers.context,
            configure("analyzer_create", options),
            *walk(latents, poses, episodes),
            *sized(None if times is None else marshal.nanoseconds(times, "frames")),
        )
        if training is not None:
            raw.cogmap_analyzer_set_training(analyzer, *walk(*training))
        self._held = analyzer

    @classmethod
    def from_spikes(
        cls,
        spikes: Spikes,
        poses: ArrayLike,
        times: ArrayLike,
        *,
        units: ArrayLike | None = None,
        epochs: ArrayLike | None = None,
        context: Context | None = None,
        **options: Any,
    ) -> Self:
        """The analyses of spike times, against tracking that has `times` of its own.

        `spikes` is one array, with each spike's unit in `units`, or a list or dict of an array for
        each unit. `epochs` has rows of (start, end). All times are in seconds. Options: as above,
        and spikes.*.
        """
        places, seconds = places_of(poses), doubles(times, "times", "frames")
        if not np.all(np.abs(seconds) < 9e9):
            raise ArgumentError("times must be finite, and in seconds")
        spans = None if epochs is None else doubles(np.atleast_2d(epochs), "epochs", "epochs", 2)
        workers = workers_of(context)
        self = cls._holding(
            raw.cogmap_analyzer_from_spikes(
                workers.context,
                configure("analyzer_from_spikes", options),
                *spike_arguments(spikes, units),
                pointer(places),
                *places.shape,
                *sized(np.round(seconds * 1e9).astype(np.int64)),
                pointer(spans),
                0 if spans is None else len(spans),
            )
        )
        self._workers = workers
        return self

    def _analyze(self, function: Callable[..., raw.cogmap_result], *arguments: Any) -> Result:
        return result(self._workers.call(function, self._open, *arguments))

    def run(self) -> Result:
        """Every analysis that applies, as in run().linear.mean_error and run().report()."""
        return self._analyze(raw.cogmap_analyzer_run)

    def measure(self, name: str) -> Result:
        """One analysis by name, such as "cells", "speed", "poisson", "poisson_filter" or "ddc"."""
        return self._analyze(raw.cogmap_analyzer_measure, marshal.text(name))

    def rate_maps(self) -> Result:
        """rate_maps (units, x bins, y bins), occupancy, spatial_information and sparsity."""
        return self._analyze(raw.cogmap_analyzer_rate_maps)

    def score_positions(self, decoded: ArrayLike) -> Result:
        """The errors of positions (frames, 2) from any source. Each decoder gives these too."""
        positions = doubles(decoded, "decoded", "frames", 2)
        return self._analyze(raw.cogmap_analyzer_score_positions, *sized(positions))

    def linear_decoding(self) -> Result:
        """Position by ridge regression: mean_error, decoded_positions and more."""
        return self._analyze(raw.cogmap_analyzer_linear_decoding)

    def nearest_decoding(self) -> Result:
        """Position as that of the fitting frame with the nearest latent."""
        return self._analyze(raw.cogmap_analyzer_nearest_decoding)

    def neural_decoding(self) -> Result:
        """Position by a small network."""
        return self._analyze(raw.cogmap_analyzer_neural_decoding)

    def grid_decoding(self, grids: ArrayLike, training_grids: ArrayLike | None = None) -> Result:
        """The same from Model.encode_grids of this walk, and of the training walk if any."""
        scored, fitted = floats(grids, "grids", "frames", "height", "width", "units"), None
        if training_grids is not None:
            fitted = floats(training_grids, "training_grids", "frames", *scored.shape[1:])
        arguments = *sized(scored), *sized(fitted), *scored.shape[1:3]
        return self._analyze(raw.cogmap_analyzer_grid_decoding, *arguments)

    def distances(self) -> Result:
        """Latent against physical distance: mutual_information, joint_density and more."""
        return self._analyze(raw.cogmap_analyzer_distances)

    def place_fields(self) -> Result:
        """A Gaussian for each unit: centers, covariances, areas and outcomes."""
        return self._analyze(raw.cogmap_analyzer_place_fields)

    def place_units(self) -> Result:
        """The units that code for place whatever the heading: count and is_place_unit."""
        return self._analyze(raw.cogmap_analyzer_place_units)

    def heading_tuning(self) -> Result:
        """curves, preferred_heading and vector_length for each unit."""
        return self._analyze(raw.cogmap_analyzer_heading_tuning)

    def vector_navigation(self) -> Result:
        """The vector between two frames from their codes: distance_error and direction_error."""
        return self._analyze(raw.cogmap_analyzer_vector_navigation)

    def aliasing(self) -> Result:
        """The accuracy with which the two regions of the option `aliased` are told apart."""
        return self._analyze(raw.cogmap_analyzer_aliasing)

    def stability(self, changed: "Analyzer") -> Result:
        """How the same units' maps differ after a change: overlap, correlation and rotation."""
        return self._analyze(raw.cogmap_analyzer_stability, Analyzer._of(changed, "changed"))
