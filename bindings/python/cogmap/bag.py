"""ROS 1 and ROS 2 bags as data sets. Needs rosbags: pip install 'cogmap[bag]'.

    python -m cogmap.bag drive.bag -o drive.dataset

A bag's topics go to a temporary folder as an ordinary recording, which the library imports.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._config import Config, resolve
from ._context import Context
from ._dataset import Dataset
from ._errors import Error, FileError
from ._marshal import Path as AnyPath
from ._ros_bag import ROLES, opened
from ._ros_recording import write_images, write_table

__all__ = ["read", "topics"]

_LONGEST_GAP = 1.5  # seconds between poses; GNSS often has 1


def topics(path: AnyPath) -> dict[str, tuple[str, int]]:
    """The type of each topic that has messages, and their number."""
    with opened(path) as bag:
        return {name: (str(each.msgtype), each.msgcount) for name, each in bag.topics.items()}


def read(
    *paths: AnyPath,
    images: str | None = None,
    poses: str | None = None,
    odometry: str | None = None,
    progress: bool = True,
    context: Context | None = None,
    **options: Any,
) -> Dataset:
    """Import .bag, .db3 and .mcap files and ROS 2 folders, as an episode each.

    A topic is needed only where a bag has a choice, and "none" leaves poses or odometry out.
    Options: camera.size, import.*, table.*.
    """
    config, gap = resolve("dataset_import", options), 0.0
    with TemporaryDirectory(dir=os.getenv("TMPDIR") or "/var/tmp") as top:  # /tmp may be in memory
        folders = [Path(top, f"{number}.recording") for number in range(len(paths))]
        for path, folder in zip(paths, folders, strict=True):
            folder.mkdir()
            with opened(path) as bag:
                given = {"images": images, "poses": poses, "odometry": odometry}
                chosen = {role: bag.choose(role, topic) for role, topic in given.items()}
                write_images(bag, chosen.pop("images"), folder, config, context, progress)
                for role, topic in chosen.items():
                    if topic:
                        gap = max(gap, write_table(bag.messages(topic), folder / f"{role}.csv"))

        # Topics have rates of their own, so a frame seldom has a pose of the same stamp.
        if "import.interpolate" not in config.to_dict():
            config["import.interpolate"] = min(2.5 * gap, _LONGEST_GAP)
        try:
            return Dataset.from_recordings(
                *folders, progress=progress, context=context, config=config
            )
        except Error as error:
            message = str(error)
            for name, folder in zip(map(os.fsdecode, paths), folders, strict=True):
                message = message.replace(f"{folder}/", f"{name}: ").replace(str(folder), name)
            raise type(error)(message) from None


def _convert(given: argparse.Namespace) -> None:
    output = Path(given.output)
    settings = {key: value for key, _, value in (each.partition("=") for each in given.set)}
    parts = [part for bag in map(Path, given.bags) for part in (bag, *bag.glob("*"))]
    parts += map(Path, settings.values())
    if output.exists() and any(part.exists() and output.samefile(part) for part in parts):
        raise FileError(f"{output} is also an input, which could be lost; choose another name")
    dataset = read(
        *given.bags,
        images=given.images,
        poses=given.poses,
        odometry=given.odometry,
        progress=sys.stderr.isatty(),
        context=Context(given.threads),
        config=Config(settings),
    )
    dataset.save(output)
    print(f"Wrote {output}: {dataset._summary()}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="cogmap-bag",
        description="Turn ROS bags into one data set. Without -o, list their topics.",
    )
    parser.add_argument(
        "bags", nargs="+", metavar="BAG", help=".bag, .db3, .mcap or a ROS 2 folder"
    )
    parser.add_argument("-o", "--output", metavar="DATASET")
    for role in ROLES:
        parser.add_argument(f"--{role}", metavar="TOPIC", help="needed only if there is a choice")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="an option")
    parser.add_argument("--threads", type=int, default=0, metavar="N")
    given = parser.parse_args(arguments)
    try:
        if given.output:
            _convert(given)
        for path in [] if given.output else given.bags:
            for name, (kind, count) in topics(path).items():
                print(f"{name}  ({kind}, {count} messages)")
    except Error as error:
        print(f"cogmap-bag: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
