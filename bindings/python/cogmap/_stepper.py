"""Long work that is done in steps, under a progress bar."""

import ctypes
import math
import threading
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self

from ._errors import CancelledError
from ._handle import Handle, Held
from ._workers import Workers


class Progress(NamedTuple):
    """Frames so far and in all, and the recent loss, which is NaN if there is none."""

    stage: str
    frames: int
    total_frames: int
    loss: float


class Steps(NamedTuple):
    """One kind of work's C functions, and its stage's name or the function that gives it."""

    step: Callable[..., None]
    done: Callable[..., int]
    progress: Callable[..., None]
    stage: str | Callable[..., bytes]
    has_loss: bool = True
    is_long: bool = False  # so that Ctrl-C must cancel a step, and cannot wait for its end


class Stepper(Handle[Held]):
    """Calls from several threads take turns."""

    _steps: ClassVar[Steps]

    def _start(self, workers: Workers, held: Held) -> Self:
        self._workers, self._lock, self._held = workers, threading.RLock(), held
        return self

    def _in_turn(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._lock:
            return function(self._open, *arguments)

    def step(self) -> None:
        """Do the next piece of work, such as one micro-batch of training."""
        if self._steps.is_long:
            self._workers.call(self._in_turn, self._steps.step)
        else:
            self._in_turn(self._steps.step)

    @property
    def done(self) -> bool:
        return bool(self._in_turn(self._steps.done))

    @property
    def progress(self) -> Progress:
        frames, total_frames, loss = ctypes.c_int64(), ctypes.c_int64(), ctypes.c_double(math.nan)
        stage, losses = self._steps.stage, [loss] if self._steps.has_loss else []
        with self._lock:
            self._steps.progress(self._open, frames, total_frames, *losses)
            name = stage if isinstance(stage, str) else stage(self._open).decode(errors="replace")
        return Progress(name, frames.value, total_frames.value, loss.value)

    def _step_unless_cancelled(self) -> None:
        if self._workers.cancelled:
            raise CancelledError("cancelled")
        self.step()

    def _finish_stage_under_bar(self) -> None:
        # Slow to import, and often not needed.
        from tqdm.auto import tqdm  # type: ignore[import-untyped, unused-ignore]

        stage, frames, total_frames, _ = self.progress
        layout = None if total_frames else "{desc}: {elapsed}"
        with tqdm(
            desc=stage, initial=frames, total=total_frames, unit=" frames", bar_format=layout
        ) as bar:
            while not self.done and self.progress.stage == stage:
                self._step_unless_cancelled()
                now = self.progress
                if math.isfinite(now.loss) and now.stage == stage:
                    bar.set_postfix_str(f"loss {now.loss:.4f}", refresh=False)
                bar.update((now.frames if now.stage == stage else total_frames) - bar.n)

    def _finish(self, progress: bool) -> None:
        while not self.done:
            if progress:
                self._finish_stage_under_bar()
            else:
                self._step_unless_cancelled()

    def _summary(self) -> str:
        stage, frames, total_frames, _ = self.progress
        return "done" if self.done else f"{stage}, {frames} of {total_frames} frames"
