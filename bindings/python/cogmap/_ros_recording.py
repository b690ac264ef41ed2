"""A bag's topics as the files of an ordinary recording, for the library's importer."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import _ros_messages as ros
from ._config import Config
from ._context import Context
from ._dataset import Dataset
from ._errors import ArgumentError
from ._marshal import Bytes, PixelFormat
from ._ros_bag import Bag


def seconds(nanoseconds: int) -> str:
    return f"{nanoseconds // 10**9}.{nanoseconds % 10**9:09}"


def write_table(messages: Iterator[tuple[int, Any]], path: Path) -> float:
    """Returns the usual interval between rows, in seconds."""
    rows = sorted(((time, *ros.pose_row(each)) for time, each in messages), key=lambda row: row[0])
    if not rows:
        raise ArgumentError(f"the frame that was named for {path.stem} has no transforms")
    with path.open("w") as table:
        table.write(f"t,{rows[0][1]}\n")
        for time, _, values in rows:
            table.write(f"{seconds(time)},{','.join(map(str, values))}\n")
    return float(np.median(np.diff([row[0] for row in rows]))) / 1e9 if len(rows) > 1 else 0


def write_compressed(messages: Iterator[tuple[int, Any]], folder: Path) -> None:
    """The library tells JPEG from PNG by their contents."""
    times = []
    for number, (time, image) in enumerate(messages):
        (folder / f"message-{number}.jpg").write_bytes(image.data)
        times.append((time, number))
    lines = (f"{seconds(time)} message-{number}.jpg\n" for time, number in sorted(times))
    (folder / "rgb.txt").write_text("".join(lines))


def write_raw(
    messages: Iterator[tuple[int, Any]], folder: Path, config: Config, context: Context | None
) -> None:
    """Each is shrunk as it comes, since a bag's raw images can be larger than the free disk."""
    size = config.to_dict().get("camera.size") or config.describe()["camera.size.default"]

    def shrink(pixels: Bytes, form: PixelFormat) -> Bytes:
        alone = Dataset(pixels[None], pixel_format=form, context=context, size=size)
        return np.asarray(alone.frames[0])

    times = []
    with (folder / "unsorted").open("w+b") as store:
        for time, image in messages:
            frame = ros.frame(image, shrink)
            store.write(frame)
            times.append(time)
        order = np.argsort(times, kind="stable")
        with zipfile.ZipFile(folder / "frames.npz", "w") as archive:
            with archive.open("times.npy", "w") as member:
                np.save(member, np.array(times)[order])
            with archive.open("frames.npy", "w", force_zip64=True) as member:
                shape = len(times), *frame.shape
                header = {"descr": "|u1", "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                for index in order:
                    store.seek(int(index) * frame.nbytes)
                    member.write(store.read(frame.nbytes))


def write_images(
    bag: Bag, topic: str, folder: Path, config: Config, context: Context | None, progress: bool
) -> None:
    messages = bag.messages(topic)
    if progress:
        from tqdm.auto import tqdm  # type: ignore[import-untyped, unused-ignore]

        messages = iter(tqdm(messages, topic, bag.topics[topic].msgcount, unit=" frames"))
    if bag.type_of(topic) == "Image":
        write_raw(messages, folder, config, context)
    else:
        write_compressed(messages, folder)
