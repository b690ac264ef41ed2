"""Handles that are a file's contents: they load, save and pickle alike."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self

from ._context import Context, workers_of
from ._handle import Handle, Held
from ._marshal import Path, text
from ._result import Result, file_contents, result
from ._workers import Workers


class Functions(NamedTuple):
    load: Callable[..., Any]
    load_bytes: Callable[..., Any]
    save: Callable[..., None]
    save_bytes: Callable[..., Any]
    describe: Callable[..., Any]


class Stored(Handle[Held]):
    _functions: ClassVar[Functions]
    _workers: Workers

    @classmethod
    def _on(cls, workers: Workers, held: Held) -> Self:
        handle = cls._holding(held)
        handle._workers = workers
        return handle

    def _twin(self) -> Self:
        """Another hold on the same object, which stays open when this one is closed."""
        held = self._open
        return self._on(self._workers, held)

    @classmethod
    def load(cls, path: Path, *, context: Context | None = None) -> Self:
        workers = workers_of(context)
        return cls._on(workers, cls._functions.load(workers.context, text(path)))

    @classmethod
    def from_bytes(cls, contents: bytes, *, context: Context | None = None) -> Self:
        workers, data = workers_of(context), bytes(memoryview(contents))
        return cls._on(workers, cls._functions.load_bytes(workers.context, data, len(data)))

    def save(self, path: Path) -> None:
        self._functions.save(self._open, text(path))

    def to_bytes(self) -> bytes:
        """What save() would write."""
        return file_contents(self._functions.save_bytes(self._open))

    def describe(self) -> Result:
        """Its sizes and options."""
        return result(self._functions.describe(self._open))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)
