"""Loading libcogmap, and the three kinds of function that _raw.py declares in it."""

import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from ._errors import BY_STATUS, Error


class Reference(ctypes.c_void_p):
    """One count of a C handle, given back when Python has no more use for it.

    A call in progress holds its arguments, so nothing can release a handle from under it.
    """

    release: ClassVar[Callable[..., None]]

    def __del__(self) -> None:
        self.release(self)


Made = TypeVar("Made", bound=Reference)


def find_library(abi_version: int) -> str:
    """COGMAP_LIBRARY, or else the wheel's own copy, or else the system's."""
    name = f"libcogmap.so.{abi_version}"
    places = (Path(folder, ".cogmap.mesonpy.libs", name) for folder in sys.path)
    return os.environ.get("COGMAP_LIBRARY") or str(next(filter(os.path.isfile, places), name))


class Library:
    def __init__(self, abi_version: int, message_size: int) -> None:
        class ErrorRecord(ctypes.Structure):
            _fields_ = (("status", ctypes.c_int32), ("message", ctypes.c_char * message_size))

        self._error_record = ErrorRecord
        self.path = find_library(abi_version)
        try:
            self._symbols = ctypes.CDLL(self.path)
        except OSError as error:
            raise ImportError(
                f"cannot load libcogmap: {error}. Install cogmap with pip, which builds the "
                "library into the package, or set COGMAP_LIBRARY to the path of libcogmap.so"
            ) from None
        found = self.function("cogmap_abi_version", ctypes.c_int32)()
        if found != abi_version:
            raise ImportError(
                f"{self.path} has ABI version {found}, but this package needs {abi_version}; "
                "install both from one release"
            )

    def function(self, name: str, returns: Any, *parameters: Any) -> Callable[..., Any]:
        """A function that cannot fail."""
        try:
            function = self._symbols[name]
        except AttributeError:
            raise ImportError(
                f"{self.path} has no {name}; install a libcogmap as new as this package"
            ) from None
        function.restype, function.argtypes = returns, parameters
        return function

    def fallible(self, name: str, *parameters: Any) -> Callable[..., None]:
        """A function whose status and error record become an exception."""
        error_record = self._error_record
        function = self.function(name, ctypes.c_int32, *parameters, ctypes.POINTER(error_record))

        def call(*arguments: Any) -> None:
            record = error_record()
            if function(*arguments, record):
                raise BY_STATUS.get(record.status, Error)(record.message.decode(errors="replace"))

        return call

    def maker(self, name: str, kind: type[Made], *parameters: Any) -> Callable[..., Made]:
        """A fallible function that gives a new handle."""
        function = self.fallible(name, *parameters, ctypes.POINTER(kind))

        def call(*arguments: Any) -> Made:
            made = kind()
            function(*arguments, made)
            return made

        return call
