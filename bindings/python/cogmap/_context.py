"""The threads that work runs on."""

from typing import Any

from . import _raw as raw
from ._config import configure
from ._handle import Handle
from ._workers import Workers


class Context(Handle[Workers]):
    """Worker threads. 0 threads is every CPU that the process may use. Options: precision.

    Whatever is made with context= computes on it, and so do the objects that it makes in turn.
    """

    def __init__(self, threads: int = 0, instruction_set: str = "auto", **options: Any) -> None:
        options |= {"threads": threads, "instruction_set": instruction_set}
        config = configure("context_create", options)
        self._held = Workers(raw.cogmap_context_create(config))

    @property
    def threads(self) -> int:
        return int(raw.cogmap_context_threads(self._open.context))

    @property
    def instruction_set(self) -> str:
        return str(raw.cogmap_context_instruction_set(self._open.context), "ascii")

    def cancel(self) -> None:
        """Make every thread's long calls on this context raise CancelledError, until resume()."""
        workers = self._open
        workers.cancelled = True
        raw.cogmap_context_cancel(workers.context)

    def resume(self) -> None:
        workers = self._open
        workers.cancelled = False
        raw.cogmap_context_resume(workers.context)

    def _summary(self) -> str:
        return f"{self.threads} threads, {self.instruction_set}"


_default: Context | None = None


def default_context() -> Context:
    """The context of calls that are given none. Its threads start when it is first needed."""
    global _default
    if _default is None or _default.closed:
        _default = Context()
    return _default


def set_default_context(context: Context) -> None:
    """Objects that already exist keep the context that they were made on."""
    global _default
    Context._of(context, "context")
    _default = context


def workers_of(context: Context | None) -> Workers:
    return Context._of(default_context() if context is None else context, "context")
