"""Results and their reports."""

import ctypes
import html
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from . import _raw as raw
from ._errors import ArgumentError
from ._marshal import Path, text, view

DTYPES = {
    raw.COGMAP_FLOAT64: np.float64,
    raw.COGMAP_FLOAT32: np.float32,
    raw.COGMAP_INT64: np.int64,
    raw.COGMAP_UINT8: np.uint8,
}
FLAGS = re.compile(r"\b(is_\w+|out_of_range)$")


class Entries(Mapping[str, Any]):
    """A C result's entries, each converted when it is asked for."""

    def __init__(self, reference: raw.cogmap_result) -> None:
        self.reference = reference

    @cached_property
    def names(self) -> list[str]:
        indices = range(raw.cogmap_result_count(self.reference))
        return [os.fsdecode(raw.cogmap_result_name(self.reference, index)) for index in indices]

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: str) -> Any:
        kind, rank, data = ctypes.c_int32(), ctypes.c_size_t(), ctypes.c_void_p()
        shape = (ctypes.c_size_t * raw.COGMAP_MAX_RANK)()
        try:
            raw.cogmap_result_get(self.reference, text(name), kind, rank, shape, data)
        except ArgumentError:
            raise KeyError(name) from None
        if kind.value == raw.COGMAP_TEXT:
            return ctypes.string_at(data).decode(errors="replace")
        array = view(self.reference, data.value, DTYPES[kind.value], tuple(shape[: rank.value]))
        if kind.value == raw.COGMAP_UINT8 and FLAGS.search(name):
            array = array.view(bool)  # as an index, 0 and 1 would pick the first two units
        return array if rank.value else array.item()


class Result(Mapping[str, Any]):
    """Named numbers, texts and read-only arrays, which are not copies.

    Dots group names: result["linear.mean_error"] is also result.linear.mean_error.
    """

    def __init__(self, entries: Mapping[str, Any], prefix: str = "") -> None:
        self._entries, self._prefix = entries, prefix

    def __iter__(self) -> Iterator[str]:
        prefix = self._prefix
        return (name.removeprefix(prefix) for name in self._entries if name.startswith(prefix))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> Any:
        try:
            return self._entries[f"{self._prefix}{name}"]
        except KeyError:
            if group := Result(self._entries, f"{self._prefix}{name}."):
                return group
            raise KeyError(name) from None

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and (value := self.get(name)) is not None:
            return value
        raise AttributeError(f"this result has no entry {name!r}", name=name, obj=self)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError("a result is read-only; dict(result) gives one to change")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *(name.partition(".")[0] for name in self)})

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (dict(self),)

    def __repr__(self) -> str:
        lines = "".join(f"\n  {name}: {summarize(value)}" for name, value in self.items())
        return f"<cogmap.Result{lines}>"

    @property
    def _whole(self) -> raw.cogmap_result:
        if self._prefix or not isinstance(self._entries, Entries):
            raise ArgumentError("this needs a result as the library gave it, not a part or a copy")
        return self._entries.reference

    def report(self, title: str | None = None) -> "Report":
        """The result as a page of figures."""
        return Report(self, title)

    def save_json(self, path: Path) -> None:
        """Write the numbers and texts, nested at the dots."""
        raw.cogmap_result_save_json(self._whole, text(path))

    def save_npz(self, path: Path) -> None:
        """Write the arrays."""
        raw.cogmap_result_save_npz(self._whole, text(path))

    def save_csv(self, path: Path) -> None:
        """Write what Map.localize found, with a row for each frame."""
        raw.cogmap_result_save_track(self._whole, text(path))


class Report:
    """A result as one self-contained page, which a notebook displays."""

    def __init__(self, result: Result, title: str | None = None) -> None:
        if not isinstance(result, Result):
            raise TypeError(f"result must be a Result, not {type(result).__name__}")
        self._result = result._whole
        self._title = None if title is None else text(title)

    @cached_property
    def html(self) -> str:
        return str(Entries(raw.cogmap_report_html(self._result, self._title))["html"])

    def write(self, folder: Path) -> None:
        """Write report.html, metrics.json and arrays.npz."""
        raw.cogmap_report_write(self._result, self._title, text(folder))

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        style = "width: 100%; height: 80vh; border: 0"
        return f'<iframe srcdoc="{html.escape(self.html)}" style="{style}"></iframe>'


def summarize(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape}"
    shown = f"{value:.6g}" if isinstance(value, float) else repr(value)
    return shown if len(shown) <= 72 else f"{shown[:69]}..."


def result(reference: raw.cogmap_result) -> Result:
    return Result(Entries(reference))


def file_contents(reference: raw.cogmap_result) -> bytes:
    return bytes(Entries(reference)["bytes"])
