"""Experiment files: simulate or import, train, analyse and report."""

from typing import Any

from . import _raw as raw
from ._config import configure
from ._context import Context, workers_of
from ._marshal import Path, text
from ._result import Result, result
from ._stepper import Progress, Stepper


class Experiment(Stepper[raw.cogmap_experiment]):
    """A YAML experiment, which writes its report and models into `folder` if there is one.

    Options, such as train_epochs=1, win over the file's.
    """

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
        if progress:
            self._finish(progress)
        else:
            self._workers.call(self._in_turn, raw.cogmap_experiment_run)
        return result(self._in_turn(raw.cogmap_experiment_result))

    def _in_turn(self, function: Any) -> Any:
        with self._lock:
            return function(self._open)

    def step(self) -> None:
        """Do one micro-batch of training, or one walk or analysis."""
        self._workers.call(self._in_turn, raw.cogmap_experiment_step)

    @property
    def done(self) -> bool:
        return bool(self._in_turn(raw.cogmap_experiment_done))

    @property
    def progress(self) -> Progress:
        with self._lock:
            stage = self._in_turn(raw.cogmap_experiment_stage).decode(errors="replace")
            return self._ask_progress(stage, raw.cogmap_experiment_progress)
