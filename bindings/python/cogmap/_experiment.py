"""Experiment files: simulate or import, train, analyse and report."""

from typing import Any

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._marshal import Path, text
from ._result import Result, result
from ._stepper import Stepper, Steps


class Experiment(Stepper[raw.cogmap_experiment]):
    """A YAML experiment, which writes its report and models into `folder` if there is one.

    Options, such as train_epochs=1, win over the file's.
    """

    _steps = Steps(
        raw.cogmap_experiment_step,
        raw.cogmap_experiment_done,
        raw.cogmap_experiment_progress,
        raw.cogmap_experiment_stage,
        is_long=True,
    )

    def __init__(
        self,
        path: Path,
        folder: Path | None = None,
        *,
        context: Context | None = None,
        **options: Any,
    ) -> None:
        workers, output = workers_of(context), None if folder is None else text(folder)
        arguments = workers.context, text(path), output, configure("experiment_create", options)
        self._start(workers, raw.cogmap_experiment_create(*arguments))

    def run(self, *, progress: bool = True) -> Result:
        """Finish, and give everything measured. After Ctrl-C, call it again to go on."""
        self._finish(progress)
        return result(self._in_turn(raw.cogmap_experiment_result))
