"""ROS's standard messages, as frames and as rows of a pose table."""

import re
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ._errors import FormatError
from ._marshal import Bytes, PixelFormat

Shrink: TypeAlias = Callable[[Bytes, PixelFormat], Bytes]

# For each raw encoding: the bytes of a sample, the samples of a pixel, and their order.
LAYOUTS: dict[str, tuple[int, int, PixelFormat]] = {
    "mono8": (1, 1, "grey"),
    "mono16": (2, 1, "grey"),
    "rgb8": (1, 3, "rgb"),
    "rgb16": (2, 3, "rgb"),
    "rgba8": (1, 4, "rgba"),
    "rgba16": (2, 4, "rgba"),
    "bgr8": (1, 3, "bgr"),
    "bgr16": (2, 3, "bgr"),
    "bgra8": (1, 4, "bgr"),
    "bgra16": (2, 4, "bgr"),
    "8uc1": (1, 1, "grey"),
    "8uc3": (1, 3, "bgr"),  # as OpenCV has them
    "8uc4": (1, 4, "bgr"),
}
# Where U is in each four bytes of YUV 4:2:2. A Y and then V follow it.
PACKINGS = {"yuv422": 0, "uyvy": 0, "yuv422_yuy2": 1, "yuyv": 1}
# ITU-R BT.601 in video range, as cv_bridge reads it.
UYV_TO_RGB = np.array([[0, -0.392, 2.017], [1.164, 1.164, 1.164], [1.596, -0.813, 0]])


def stamp(message: Any, arrival: int) -> int:
    """In nanoseconds. Some drivers leave the stamp at 0, and then only the recorder's is known."""
    return int(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec or arrival)


def is_depth(image: Any) -> bool:
    return bool(re.search("16UC1|32FC1|Depth", getattr(image, "encoding", None) or image.format))


def samples(image: Any, size: int, count: int) -> Bytes:
    """Height x width x count, without the rows' padding, and with each sample's high byte alone."""
    height, width, step = image.height, image.width, image.step
    if not height * width or step < width * count * size or len(image.data) < height * step:
        raise FormatError(
            f"{len(image.data)} bytes are no {height} x {width} {image.encoding} image"
        )
    rows: Bytes = image.data[: height * step].reshape(height, step)[:, : width * count * size]
    return rows.reshape(height, width, count, size)[..., 0 if image.is_bigendian else -1]


def from_bayer(mosaic: Bytes, pattern: str) -> Bytes:
    """A pixel for each cell of four, which spares interpolating what will be shrunk."""
    height, width = mosaic.shape[0] // 2, mosaic.shape[1] // 2
    cells = [mosaic[y : 2 * height : 2, x : 2 * width : 2, 0] for y in (0, 1) for x in (0, 1)]
    green = cells[pattern.index("g")].astype(np.uint16) + cells[pattern.rindex("g")] + 1 >> 1
    return np.dstack([cells[pattern.index("r")], green.astype(np.uint8), cells[pattern.index("b")]])


def from_yuv(image: Any, start: int, shrink: Shrink) -> Bytes:
    """The colours are converted last, when there are few of them."""
    pairs = samples(image, 1, 2)[:, : image.width // 2 * 2].reshape(image.height, -1, 4)
    words = np.ascontiguousarray(pairs).view("<u4") >> 8 * start
    rgb = (shrink(words.view(np.uint8), "rgba") - np.array([128, 16, 128])) @ UYV_TO_RGB
    return np.array(np.clip(rgb + 0.5, 0, 255), np.uint8)


def frame(image: Any, shrink: Shrink) -> Bytes:
    """A raw image as RGB, at the size that `shrink` gives."""
    encoding = image.encoding.lower()
    if bayer := re.fullmatch("bayer_(rggb|bggr|gbrg|grbg)(8|16)", encoding):
        return shrink(from_bayer(samples(image, int(bayer[2]) // 8, 1), bayer[1]), "rgb")
    if encoding in PACKINGS:
        return from_yuv(image, PACKINGS[encoding], shrink)
    if encoding not in LAYOUTS:
        raise FormatError(f"its images are {image.encoding}, which is no camera's encoding")
    size, count, form = LAYOUTS[encoding]
    values = samples(image, size, count)
    return shrink(
        values[..., 0] if count == 1 else values[..., :3] if form == "bgr" else values, form
    )


def pose_row(message: Any) -> tuple[str, tuple[float, ...]]:
    """The names of a message's columns, and its values, which are NaN if it has no fix."""
    if hasattr(message, "latitude"):
        place = message.latitude, message.longitude
        return "latitude,longitude", place if message.status.status >= 0 else (np.nan, np.nan)
    if hasattr(message, "point"):
        return "x,y", (message.point.x, message.point.y)
    while hasattr(message, "pose"):
        message = message.pose
    if hasattr(message, "transform"):
        at, turn = message.transform.translation, message.transform.rotation
    else:
        at, turn = message.position, message.orientation
    return "x,y,z,qx,qy,qz,qw", (at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w)
