"""Networks that turn frames into latents, in bulk or live."""

import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _raw as raw
from ._config import resolve
from ._context import Context, workers_of
from ._dataset import Dataset
from ._handle import Handle
from ._marshal import (
    Bytes,
    Floats,
    PixelFormat,
    camera_frame,
    optional_doubles,
    pointer,
    sized,
    text,
    whole,
)
from ._result import Result, result
from ._stored import Functions, Stored


class Model(Stored[raw.cogmap_model]):
    """An untrained network. Options: model.*, camera.size, seed."""

    _functions = Functions(
        raw.cogmap_model_load,
        raw.cogmap_model_load_bytes,
        raw.cogmap_model_save,
        raw.cogmap_model_save_bytes,
        raw.cogmap_model_describe,
    )

    def __init__(
        self, *, sequence_length: int | None = None, context: Context | None = None, **options: Any
    ) -> None:
        config = resolve("model_create", options)
        if sequence_length is not None:
            config["train.sequence_length"] = sequence_length
        self._workers = workers_of(context)
        self._held = raw.cogmap_model_create(self._workers.context, config._open)

    @property
    def units(self) -> int:
        """The length of a frame's latent."""
        return int(raw.cogmap_model_units(self._open))

    def encode(self, dataset: Dataset) -> Floats:
        """Every frame's latent: (frames, units)."""
        frames = Dataset._of(dataset, "dataset")
        latents = np.empty((len(dataset), self.units), np.float32)
        self._workers.call(raw.cogmap_model_encode, self._open, frames, *sized(latents))
        return latents

    def encode_grids(self, dataset: Dataset) -> Floats:
        """The same before averaging: (frames, latent_height, latent_width, units)."""
        frames, facts = Dataset._of(dataset, "dataset"), self.describe()
        shape = len(dataset), facts.latent_height, facts.latent_width, facts.units
        grids = np.empty(shape, np.float32)
        self._workers.call(raw.cogmap_model_encode_grids, self._open, frames, *sized(grids))
        return grids

    @property
    def layers(self) -> list[str]:
        """The names that activity() takes, from the input on."""
        return str(self.describe().layers).split()

    def activity(self, dataset: Dataset, layer: str) -> Floats:
        """A layer's output for every frame: (frames, height, width, channels)."""
        arguments = self._open, Dataset._of(dataset, "dataset"), text(layer)
        return np.asarray(
            result(self._workers.call(raw.cogmap_model_activity, *arguments)).activity
        )

    def evaluate(self, dataset: Dataset, examples: int = 0) -> Result:
        """The loss and copy_loss, with some examples: seen, target and predicted."""
        arguments = self._open, Dataset._of(dataset, "dataset"), whole(examples, "examples")
        return result(self._workers.call(raw.cogmap_model_evaluate, *arguments))

    def stream(self) -> "Stream":
        return Stream(self)

    def _summary(self) -> str:
        facts = self.describe()
        return (
            f"{facts.parameters} parameters, {facts.units} units, "
            f"trained on {facts.trained_frames} frames"
        )


class Stream(Handle[raw.cogmap_stream]):
    """A model applied to live frames, with the weights that it has now."""

    def __init__(self, model: Model) -> None:
        self._held = raw.cogmap_stream_create(Model._of(model, "model"))
        facts = model.describe()
        self._units, self._frame_shape = facts.units, (facts.frame_height, facts.frame_width, 3)
        self._lock = threading.RLock()

    def step(
        self,
        frame: ArrayLike,
        motion: ArrayLike | None = None,
        *,
        pixel_format: PixelFormat | None = None,
    ) -> Floats:
        """The latent of a uint8 frame of any size. `motion` is dx, dy and the compass heading."""
        pixels = camera_frame(frame, pixel_format)
        moved = pointer(optional_doubles(motion, "motion", 3))
        latent = np.empty(self._units, np.float32)
        with self._lock:
            raw.cogmap_stream_step(self._open, *pixels, moved, *sized(latent))
        return latent

    def predict(self) -> Bytes:
        """The frame that the model expects next."""
        frame = np.empty(self._frame_shape, np.uint8)
        with self._lock:
            raw.cogmap_stream_predict(self._open, *sized(frame))
        return frame

    def reset(self) -> None:
        """Forget the frames seen, as at the start of an episode."""
        with self._lock:
            raw.cogmap_stream_reset(self._open)
