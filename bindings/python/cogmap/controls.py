"""Features to analyse in place of latents, as (frames, features)."""

import numpy as np
from numpy.typing import ArrayLike

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._dataset import Dataset
from ._marshal import Floats, floats, optional_integers, pointer, sized, whole
from ._result import result

__all__ = ["patches", "pixels", "shuffle", "stack"]


def _features(reference: raw.cogmap_result) -> Floats:
    return np.asarray(result(reference)["features"])


def pixels(dataset: Dataset, side: int = 16, *, context: Context | None = None) -> Floats:
    """Each frame resized to side x side x 3, from 0 to 1."""
    workers = workers_of(context)
    arguments = workers.context, Dataset._of(dataset, "dataset"), whole(side, "side")
    return _features(workers.call(raw.cogmap_control_pixels, *arguments))


def patches(
    dataset: Dataset, side: int = 32, patch: int = 8, *, context: Context | None = None
) -> Floats:
    """Each frame in grey at side x side, with every square of patch x patch standardised."""
    workers = workers_of(context)
    arguments = workers.context, Dataset._of(dataset, "dataset"), whole(side, "side")
    return _features(workers.call(raw.cogmap_control_patches, *arguments, whole(patch, "patch")))


def stack(latents: ArrayLike, depth: int, episodes: ArrayLike | None = None) -> Floats:
    """The last `depth` latents, newest first."""
    rates = floats(latents, "latents", "frames", "units")
    numbers = optional_integers(episodes, "episodes", "frames")
    arguments = pointer(rates), *rates.shape, *sized(numbers), whole(depth, "depth")
    return _features(raw.cogmap_control_stack(*arguments))


def shuffle(latents: ArrayLike, seed: int = 0) -> Floats:
    """The latents in a random order, which puts every analysis at chance."""
    rates = floats(latents, "latents", "frames", "units")
    config = configure("control_shuffle", {"seed": seed})
    return _features(raw.cogmap_control_shuffle(config, pointer(rates), *rates.shape))
