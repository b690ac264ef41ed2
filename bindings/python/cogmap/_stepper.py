"""Long work that is done in steps, under a progress bar."""

import ctypes
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from ._errors import CancelledError
from ._handle import Handle, Held
from ._workers import Workers


class Progress(NamedTuple):
    """Frames so far and in all, and the recent loss, which is NaN if there is none."""

    stage: str
    frames: int
    total_frames: int
    loss: float


class Stepper(Handle[Held], ABC):
    """Calls from several threads take turns. Ctrl-C falls between two steps."""

    _workers: Workers

    def _start(self, workers: Workers, held: Held) -> None:
        self._workers, self._lock, self._held = workers, threading.RLock(), held

    @abstractmethod
    def step(self) -> None: ...

    @property
    @abstractmethod
    def done(self) -> bool: ...

    @property
    @abstractmethod
    def progress(self) -> Progress: ...

    def _ask_progress(self, stage: str, function: Callable[..., None]) -> Progress:
        frames, total_frames, loss = ctypes.c_int64(), ctypes.c_int64(), ctypes.c_double(math.nan)
        with self._lock:
            function(self._open, frames, total_frames, loss)
        return Progress(stage, frames.value, total_frames.value, loss.value)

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
