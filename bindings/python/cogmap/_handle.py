"""What every handle shares: closing, and the check that an argument is an open one."""

from typing import Any, Generic, Self, TypeVar

from ._errors import ArgumentError

Held = TypeVar("Held")


class Handle(Generic[Held]):
    """An object of the library. It is freed when collected, or sooner by close() or `with`."""

    _held: Held | None = None

    @property
    def _open(self) -> Held:
        held = self._held
        if held is None:
            raise ArgumentError(f"this {type(self).__name__} is closed")
        return held

    @classmethod
    def _of(cls, argument: "Handle[Held]", name: str) -> Held:
        if not isinstance(argument, cls):
            raise TypeError(f"{name} must be a {cls.__name__}, not {type(argument).__name__}")
        return argument._open

    @classmethod
    def _of_optional(cls, argument: "Handle[Held] | None", name: str) -> Held | None:
        return None if argument is None else cls._of(argument, name)

    @classmethod
    def _holding(cls, held: Held) -> Self:
        handle = cls.__new__(cls)
        handle._held = held
        return handle

    @property
    def closed(self) -> bool:
        return self._held is None

    def close(self) -> None:
        """Let go of it. Arrays, other handles and calls in progress keep what they need."""
        self._held = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied")

    def _summary(self) -> str:
        return "open"

    def __repr__(self) -> str:
        return f"<cogmap.{type(self).__name__}: {'closed' if self.closed else self._summary()}>"
