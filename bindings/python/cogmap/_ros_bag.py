"""A bag that rosbags has opened: choosing its topics, and reading them."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import _ros_messages as ros
from ._errors import ArgumentError, Error, FileError, FormatError, UnsupportedError
from ._marshal import Path as AnyPath

# The types that can play each role. Those that are taken unasked come before the bar.
POSES = "PoseStamped PoseWithCovarianceStamped TransformStamped PointStamped NavSatFix"
ROLES = {
    "images": "Image CompressedImage |",
    "poses": f"{POSES} | Odometry TFMessage tfMessage",
    "odometry": "Odometry | PoseStamped PoseWithCovarianceStamped TFMessage tfMessage",
}
COMMANDS = re.compile("goal|setpoint|target|initialpose|clicked_point")  # not where the robot is


class Bag:
    """An open bag, which knows how far it has been read."""

    def __init__(self, reader: Any) -> None:
        self.reader, self.count, self.arrival = reader, 0, 0
        self.topics: dict[str, Any] = {
            name: each for name, each in reader.topics.items() if each.msgcount
        }

    def type_of(self, topic: str) -> str:
        return str(self.topics[topic].msgtype).rpartition("/")[2]

    def messages(self, topic: str) -> Iterator[tuple[int, Any]]:
        """Each with its stamp. "/tf:FRAME" gives the transforms to that frame from its parent."""
        topic, _, frame = topic.partition(":")
        self.count, expected = 0, self.topics[topic].msgcount
        for link, arrival, data in self.reader.messages(self.topics[topic].connections):
            message = self.reader.deserialize(data, link.msgtype)
            for part in message.transforms if frame else [message]:
                if not frame or part.child_frame_id.lstrip("/") == frame.lstrip("/"):
                    yield ros.stamp(part, arrival), part
            self.count, self.arrival = self.count + 1, arrival
        if self.count < expected:
            raise FormatError(f"{topic} should have {expected} messages")

    def is_likely(self, topic: str, role: str) -> bool:
        if self.type_of(topic) not in ROLES[role].partition("|")[0].split():
            return False
        if role == "images":
            return not ros.is_depth(next(self.messages(topic))[1])
        return not COMMANDS.search(topic)

    def choose(self, role: str, given: str | None) -> str:
        """The topic for a role, or "" if it goes without."""
        if given == "none" and role != "images":
            return ""
        fitting = [name for name in self.topics if self.type_of(name) in ROLES[role].split()]
        if given is None:
            likely = [name for name in fitting if self.is_likely(name, role)]
            if len(likely) == 1 or (not likely and role != "images"):
                return "".join(likely)
            fault = f"has {len(likely) or 'no'} topics of {role}"
        else:
            topic, colon, frame = given.partition(":")
            for name in fitting:
                is_tf = self.type_of(name).lower() == "tfmessage"
                if name.lstrip("/") == topic.lstrip("/") and is_tf == bool(frame):
                    return name + colon + frame
            fault = f"{given} is no topic of {role}"
        advice = f"; choose with --{role} TOPIC, or {role}= in Python" if fitting else ""
        listing = [
            f"\n  {name}{':FRAME' * (self.type_of(name).lower() == 'tfmessage')}  "
            f"({self.type_of(name)}, {self.topics[name].msgcount} messages)"
            for name in fitting or self.topics
        ]
        raise ArgumentError(fault + advice + "".join(listing))

    def progress(self) -> str:
        if not self.count:
            return "no message was read"
        seconds = (self.arrival - self.reader.start_time) / 1e9
        return f"{self.count} messages of the topic were read, to {seconds:.2f} s"


@contextmanager
def opened(path: AnyPath) -> Iterator[Bag]:
    """Any failure within becomes one of ours, with the file's name and how far it was read."""
    try:
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    except ImportError as error:
        raise UnsupportedError("ROS bags need rosbags: pip install 'cogmap[bag]'") from error

    name, bag = os.fsdecode(path), None
    try:
        if not Path(name).stat().st_size and Path(name).is_file():
            raise FormatError("is empty")
        # Before Iron, a ROS 2 bag does not define its types.
        with AnyReader([Path(name)], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
            bag = Bag(reader)
            if not bag.topics:
                raise FormatError("is empty")
            yield bag
    except Exception as error:  # rosbags passes on whatever sqlite3, lz4 or struct raises
        if isinstance(error, Error | MemoryError) and not isinstance(error, FormatError):
            raise type(error)(f"{name}: {error}") from None
        # A seek to before the start of a short file is EINVAL.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise FileError(f"{name}: {error}") from None
        fault = str(error)
        if not isinstance(error, FormatError):
            fault = f"is cut short, damaged or not a bag ({fault.rstrip('.') or repr(error)})"
        progress = bag.progress() if bag else "no message was read"
        raise FormatError(f"{name}: {fault}; {progress}") from error
