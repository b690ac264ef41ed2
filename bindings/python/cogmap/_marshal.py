"""Python's values as C's, checked so that no wrong type or shape reaches the library."""

import ctypes
import operator
import os
from collections import deque
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _raw as raw
from ._errors import ArgumentError

Path: TypeAlias = str | os.PathLike[str]
PixelFormat: TypeAlias = Literal["rgb", "bgr", "rgba", "grey"]
Shape: TypeAlias = tuple[int | str, ...]  # a name stands for any size
Bytes: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

C_TYPES: dict[np.dtype[Any], Any] = {
    np.dtype(c_type): c_type
    for c_type in (ctypes.c_uint8, ctypes.c_int64, ctypes.c_float, ctypes.c_double)
}

PIXEL_FORMATS = {  # each with its channels
    "rgb": (raw.COGMAP_PIXELS_RGB, 3),
    "bgr": (raw.COGMAP_PIXELS_BGR, 3),
    "rgba": (raw.COGMAP_PIXELS_RGBA, 4),
    "grey": (raw.COGMAP_PIXELS_GREY, 1),
}
USUAL_PIXEL_FORMATS: dict[Shape, str] = {(1,): "grey", (4,): "rgba"}  # by the last axis


def text(value: Path) -> bytes:
    """A string or a path."""
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ArgumentError(f"{value!r} holds a NUL character")
    return encoded


def whole(value: SupportsIndex, name: str, least: int = 0) -> int:
    """ctypes would wrap a number that is out of range without a word."""
    number = operator.index(value)
    if not least <= number < 2**63:
        raise ArgumentError(f"{name} is {number}; it must be from {least} to 2**63 - 1")
    return number


def signed(value: SupportsIndex, name: str) -> int:
    return whole(value, name, least=-(2**63))


def check_shape(array: NDArray[Any], name: str, shape: Shape) -> None:
    fits = array.ndim == len(shape)
    for size, found in zip(shape, array.shape, strict=False):
        fits &= size == found or isinstance(size, str)
    if not fits:
        wanted = str(shape).replace("'", "")
        raise ArgumentError(f"{name} has the shape {array.shape}; it must be {wanted}")


def holds_a_mask(value: object) -> bool:
    """NumPy drops the masks of arrays that it finds inside lists and the like."""
    if isinstance(value, list | tuple | deque):
        return any(holds_a_mask(item) for item in value if not isinstance(item, int | float))
    return isinstance(value, np.ma.MaskedArray)


def numbers(value: ArrayLike, name: str) -> NDArray[Any]:
    """Real numbers, as they are laid out. Masked ones become NaN."""
    if type(value) is np.ndarray and value.dtype in C_TYPES:  # as at each step of a control loop
        return value
    if isinstance(value, list | tuple | deque) and holds_a_mask(value):
        return np.array([numbers(item, name) for item in value])
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        found = array.dtype if isinstance(value, np.ndarray) else type(value).__name__
        raise TypeError(f"{name} must be an array of real numbers, not {found}")
    if isinstance(value, np.ma.MaskedArray) and np.ma.getmaskarray(value).any():
        return np.where(np.ma.getmaskarray(value), np.nan, array)
    return array


def packed(array: NDArray[Any], dtype: type[np.generic], name: str, shape: Shape) -> NDArray[Any]:
    """The same array if its layout allows, or else a copy in row-major order."""
    check_shape(array, name, shape)
    rows = np.asarray(array, dtype, "C")
    return rows if rows.flags.aligned else rows.copy()


def doubles(value: ArrayLike, name: str, *shape: int | str) -> Doubles:
    return packed(numbers(value, name), np.float64, name, shape)


def floats(value: ArrayLike, name: str, *shape: int | str) -> Floats:
    return packed(numbers(value, name), np.float32, name, shape)


def integers(value: ArrayLike, name: str, *shape: int | str) -> Integers:
    array = numbers(value, name)
    if array.dtype.kind == "f":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    return packed(array, np.int64, name, shape)


def optional_doubles(value: ArrayLike | None, name: str, *shape: int | str) -> Doubles | None:
    return None if value is None else doubles(value, name, *shape)


def optional_integers(value: ArrayLike | None, name: str, *shape: int | str) -> Integers | None:
    return None if value is None else integers(value, name, *shape)


def nanoseconds(value: ArrayLike, count: int | str) -> Integers:
    if np.ma.is_masked(value):
        raise ArgumentError("times cannot be masked; leave those frames out")
    times = np.asarray(value)
    if times.dtype.kind in "mM":
        times = times.astype(f"{times.dtype.kind}8[ns]").view(np.int64)
    if times.dtype.kind == "f":
        raise TypeError(
            "times must be integer nanoseconds or datetime64; "
            "from seconds, use np.round(times * 1e9).astype(np.int64)"
        )
    return integers(times, "times", count)


def full_poses(value: ArrayLike, count: int | str) -> Doubles:
    """Rows of x, y and yaw, from those or from x and y alone."""
    poses = numbers(value, "poses")
    if poses.ndim == 2 and poses.shape[1] == 2:
        poses = np.column_stack([poses, np.full(len(poses), np.nan)])
    return doubles(poses, "poses", count, 3)


def pixels(value: ArrayLike, name: str, form: PixelFormat | None, *axes: str) -> tuple[Bytes, int]:
    """Images as (*axes, channels) in any layout, and the number of their pixel format."""
    array = numbers(value, name)
    if array.dtype != np.uint8:
        raise TypeError(f"{name} must be uint8, from 0 to 255, not {array.dtype}")
    if array.ndim == len(axes):
        array = array[..., np.newaxis]
    chosen = form or USUAL_PIXEL_FORMATS.get(array.shape[-1:], "rgb")
    if chosen not in PIXEL_FORMATS:
        raise ArgumentError(f"pixel_format is {form!r}; it must be one of {list(PIXEL_FORMATS)}")
    number, channels = PIXEL_FORMATS[chosen]
    check_shape(array, name, (*axes, channels))
    return array, number


def camera_frame(value: ArrayLike, form: PixelFormat | None) -> tuple[Any, int, int, int, int]:
    """The arguments pixels, height, width, stride and format. A crop needs no copy."""
    frame, number = pixels(value, "frame", form, "height", "width")
    height, width, channels = frame.shape
    stride = frame.strides[0]
    if stride < width * channels or not frame[:1].flags.c_contiguous:
        frame, stride = np.ascontiguousarray(frame), width * channels
    return pointer(frame), height, width, stride, number


def pointer(array: NDArray[Any] | None) -> Any:
    """A typed pointer, which keeps the array alive."""
    if array is None:
        return None
    c_type = C_TYPES[array.dtype]
    if array.flags.carray and array.size:  # what from_buffer needs, which is six times as quick
        return c_type.from_buffer(array)
    return array.ctypes.data_as(ctypes.POINTER(c_type))


def sized(array: NDArray[Any] | None) -> tuple[Any, int]:
    """The arguments for an array and its number of elements."""
    return pointer(array), 0 if array is None else array.size


def by_rows(array: NDArray[Any] | None) -> tuple[Any, int]:
    """The arguments for an array and the length of its last axis."""
    return pointer(array), 0 if array is None else array.shape[-1]


class Memory:
    """The base of an array over C's memory, which keeps that memory's owner alive."""

    def __init__(self, owner: object, interface: dict[str, Any]) -> None:
        self.owner = owner
        self.__array_interface__ = interface


def view(
    owner: object, address: int | None, dtype: type, shape: tuple[int, ...], writable: bool = False
) -> NDArray[Any]:
    if not address:
        return np.empty(shape, dtype)
    data = (address, not writable)
    interface = {"version": 3, "shape": shape, "typestr": np.dtype(dtype).str, "data": data}
    return np.asarray(Memory(owner, interface))
