"""Training, one micro-batch at a time."""

import ctypes
from typing import Any, Self

import numpy as np

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._dataset import Dataset
from ._marshal import Floats, Path, text, view, whole
from ._model import Model
from ._result import Result, result
from ._stepper import Stepper, Steps


def data(training: Dataset, validation: Dataset | None) -> tuple[Any, Any]:
    return Dataset._of(training, "training"), Dataset._of_optional(validation, "validation")


class Trainer(Stepper[raw.cogmap_trainer]):
    """Trains `model` in place. Positions are never read. Options: train.*, seed."""

    _steps = Steps(
        raw.cogmap_trainer_step,
        raw.cogmap_trainer_done,
        raw.cogmap_trainer_progress,
        "Training",
    )

    def __init__(
        self, model: Model, training: Dataset, validation: Dataset | None = None, **options: Any
    ) -> None:
        arguments = Model._of(model, "model"), *data(training, validation)
        config, workers = configure("trainer_create", options), model._workers
        self._start(workers, workers.call(raw.cogmap_trainer_create, *arguments, config))

    @classmethod
    def load(
        cls,
        path: Path,
        training: Dataset,
        validation: Dataset | None = None,
        *,
        context: Context | None = None,
    ) -> Self:
        """Go on from a checkpoint, with the same data, exactly as if never stopped."""
        workers = workers_of(context)
        arguments = workers.context, text(path), *data(training, validation)
        return cls.__new__(cls)._start(workers, workers.call(raw.cogmap_trainer_load, *arguments))

    def save(self, path: Path) -> None:
        """Write a checkpoint, which Model.load opens too."""
        self._in_turn(raw.cogmap_trainer_save, text(path))

    @property
    def model(self) -> Model:
        trainer = self._open
        address = raw.cogmap_trainer_model(trainer)
        raw.cogmap_model_retain(address)
        return Model._on(self._workers, raw.cogmap_model(address))

    def run(self, *, progress: bool = True) -> Result:
        """Train to the end, and give the history. After Ctrl-C, call it again to go on."""
        self._finish(progress)
        return self.history()

    def history(self) -> Result:
        """The loss curves: frames and loss, validation_frames and validation_loss."""
        return result(self._in_turn(raw.cogmap_trainer_history))

    def share(self, rank: int, ranks: int) -> None:
        """Take one of `ranks` shares of each batch: compute(), sum over the ranks, apply()."""
        self._in_turn(raw.cogmap_trainer_share, whole(rank, "rank"), whole(ranks, "ranks"))

    def compute(self) -> Floats:
        """This rank's gradients, as a view in which to leave the sum."""
        trainer, address, count = self._open, ctypes.c_void_p(), ctypes.c_size_t()
        with self._lock:
            raw.cogmap_trainer_compute(trainer, address, count)
        return view(trainer, address.value, np.float32, (count.value,), writable=True)

    def apply(self) -> None:
        self._in_turn(raw.cogmap_trainer_apply)
