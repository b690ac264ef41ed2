"""Bags that rosbags writes, of a drive whose frames and poses are known."""

import math
import subprocess
import sys
from pathlib import Path

import cogmap
import numpy as np
import pytest
from cogmap import bag

pytest.importorskip("rosbags")
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

START = 1_700_000_000_123_456_789
COUNT, INTERVAL = 10, 100_000_000
ORANGE = [240, 128, 16]
PICTURE = Path(__file__).parents[3] / "docs/report.png"


class Recorder:
    def __init__(self, form):
        self.form, self.entries = form, []
        self.store = get_typestore(Stores.ROS1_NOETIC if form == "bag" else Stores.ROS2_HUMBLE)

    def make(self, kind, *fields):
        package, name = kind.split("/")
        return self.store.types[f"{package}/msg/{name}"](*fields)

    def header(self, time):
        stamp = self.make("builtin_interfaces/Time", *divmod(time, 10**9))
        return self.make("std_msgs/Header", *[0] * (self.form == "bag"), stamp, "map")

    def add(self, topic, kind, time, *fields):
        """It arrives a while after its stamp."""
        message = self.make(kind, self.header(time), *fields)
        self.entries.append((topic, START + 10**9 + len(self.entries), message))

    def image(self, topic, time, rows, encoding="rgb8", width=None):
        """The rows are padded."""
        width = width or rows.shape[1]
        data = np.pad(rows.reshape(len(rows), -1).view(np.uint8), ((0, 0), (0, 4)))
        fields = len(rows), width, encoding, 0, data.shape[1], data.ravel()
        self.add(topic, "sensor_msgs/Image", time, *fields)

    def pose(self, time, offset=0):
        """On a circle of radius 2, at half a radian a second."""
        yaw = (time - START) / 2e9
        at = self.make("geometry_msgs/Point", 2 * math.sin(yaw) + offset, -2 * math.cos(yaw), 0.0)
        turn = 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)
        return self.make("geometry_msgs/Pose", at, self.make("geometry_msgs/Quaternion", *turn))

    def odometry(self, topic, time):
        still = self.make("geometry_msgs/Vector3", 0.0, 0.0, 0.0)
        twist = self.make("geometry_msgs/Twist", still, still)
        fields = (
            self.make("geometry_msgs/PoseWithCovariance", self.pose(time, 50), np.zeros(36)),
            self.make("geometry_msgs/TwistWithCovariance", twist, np.zeros(36)),
        )
        self.add(topic, "nav_msgs/Odometry", time, "base_link", *fields)

    def save(self, folder):
        if self.form == "bag":
            writer, serialize = rosbag1.Writer(folder / "drive.bag"), self.store.serialize_ros1
        else:
            plugin = rosbag2.StoragePlugin["MCAP" if self.form == "mcap" else "SQLITE3"]
            writer = rosbag2.Writer(folder / "drive", version=9, storage_plugin=plugin)
            serialize = self.store.serialize_cdr
        links = {}
        with writer:
            for topic, time, message in self.entries:
                kind = message.__msgtype__
                if topic not in links:
                    links[topic] = writer.add_connection(topic, kind, typestore=self.store)
                writer.write(links[topic], time, serialize(message, kind))
        return folder / "drive" if self.form == "folder" else next(folder.rglob(f"*.{self.form}"))


def drive(form="bag", compressed=False):
    """Frame i is grey 20 i, and two come late. Poses and odometry have rates of their own."""
    recorder = Recorder(form)
    for i in [0, 1, 3, 2, *range(4, COUNT)]:
        time = START + i * INTERVAL
        if compressed:
            data = np.frombuffer(PICTURE.read_bytes(), np.uint8)
            recorder.add("/camera/compressed", "sensor_msgs/CompressedImage", time, "png", data)
        else:
            recorder.image("/camera", time, np.full((6, 8, 3), 20 * i, np.uint8))
        recorder.image("/depth", time, np.ones((6, 8), np.uint16), "16UC1")
    for time in range(START - INTERVAL, START + COUNT * INTERVAL, 70_000_000):
        recorder.add("/truth", "geometry_msgs/PoseStamped", time, recorder.pose(time))
    for time in range(START - INTERVAL, START + COUNT * INTERVAL, 30_000_000):
        recorder.odometry("/odom", time)
    recorder.add("/goal_pose", "geometry_msgs/PoseStamped", START, recorder.pose(START, 9))
    return recorder


def read(*paths, **options):
    return bag.read(*paths, progress=False, size=4, **options)


def assert_motion(dataset):
    yaws = np.arange(COUNT) / 20
    assert dataset.times.tolist() == [START + i * INTERVAL for i in range(COUNT)]
    truth = np.stack([2 * np.sin(yaws), -2 * np.cos(yaws), yaws], axis=1)
    np.testing.assert_allclose(dataset.poses, truth, atol=1e-3)
    step = [2 * math.sin(0.05), 2 - 2 * math.cos(0.05), 0.05]
    np.testing.assert_allclose(dataset.odometry[1:], [step] * (COUNT - 1), atol=1e-3)
    assert not dataset.describe().odometry_is_derived


@pytest.mark.parametrize("form", ["bag", "db3", "mcap", "folder"])
def test_frames_poses_and_odometry_come_by_their_stamps(form, tmp_path):
    dataset = read(drive(form).save(tmp_path))
    assert dataset.frames[:, 0, 0, 0].tolist() == list(range(0, 20 * COUNT, 20))
    assert_motion(dataset)


def test_compressed_images_are_the_importers(tmp_path):
    dataset = read(drive("mcap", compressed=True).save(tmp_path))
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/0.png").write_bytes(PICTURE.read_bytes())
    plain = cogmap.Dataset.from_recordings(tmp_path / "plain", progress=False, size=4)
    assert (dataset.frames == plain.frames).all()
    assert_motion(dataset)


@pytest.mark.parametrize(
    ("encoding", "cell", "width"),
    [
        ("bgr8", [[16, 128, 240]], 1),
        ("bgra8", [[16, 128, 240, 0]], 1),
        ("rgba8", [[240, 128, 16, 0]], 1),
        ("rgb16", [[9, 240, 9, 128, 9, 16]], 1),
        ("bayer_rggb8", [[240, 128], [128, 16]], 2),
        ("bayer_gbrg16", [[9, 128, 9, 16], [9, 240, 9, 128]], 2),
        ("yuv422", [[62, 144, 185, 144]], 2),
        ("yuv422_yuy2", [[144, 62, 144, 185]], 2),
    ],
)
def test_raw_encodings_give_their_colour(encoding, cell, width, tmp_path):
    recorder = Recorder("bag")
    recorder.image("/camera", START, np.tile(np.uint8(cell), (4, 4)), encoding, 4 * width)
    frames = read(recorder.save(tmp_path)).frames
    np.testing.assert_allclose(frames.reshape(-1, 3), [ORANGE] * 16, atol=2)


def test_a_choice_is_listed_and_can_be_made(tmp_path):
    recorder = drive()
    recorder.image("/rear", 0, np.full((6, 8), 7, np.uint8), "mono8")
    arrival, path = recorder.entries[-1][1], recorder.save(tmp_path)
    with pytest.raises(cogmap.ArgumentError, match=r"(?s)--images.*/camera .*10 messages.*/rear"):
        read(path)
    with pytest.raises(cogmap.ArgumentError, match="/camera is no topic of poses"):
        read(path, images="/camera", poses="/camera")
    assert read(path, images="camera", poses="/odom").poses[0, 0] == pytest.approx(50, abs=1e-3)
    rear = read(path, images="/rear", poses="none", odometry="none")
    assert (rear.frames == 7).all()
    assert rear.times.tolist() == [arrival]  # as it has no stamp
    assert rear.poses is None


def test_a_transform_gives_poses(tmp_path):
    recorder = drive("db3")
    for time in range(START, START + COUNT * INTERVAL, INTERVAL):
        links = []
        for frame, offset in [("wheel", 3), ("base_link", 7)]:
            pose = recorder.pose(time, offset)
            at = recorder.make("geometry_msgs/Vector3", pose.position.x, pose.position.y, 0.0)
            link = recorder.make("geometry_msgs/Transform", at, pose.orientation)
            links.append(
                recorder.make("geometry_msgs/TransformStamped", recorder.header(time), frame, link)
            )
        recorder.entries.append(("/tf", time, recorder.make("tf2_msgs/TFMessage", links)))
    assert read(recorder.save(tmp_path), poses="/tf:base_link").poses[0].tolist() == [7, -2, 0]


def test_fixes_become_metres_and_a_lost_one_is_no_place(tmp_path):
    recorder = drive()
    for i in range(COUNT):
        status = recorder.make("sensor_msgs/NavSatStatus", -1 if i == 0 else 0, 1)
        fields = status, 1e-5 * i * (i > 0), 10.0 * (i > 0), 0.0, np.zeros(9), 0
        recorder.add("/fix", "sensor_msgs/NavSatFix", START + i * INTERVAL, *fields)
    poses = read(recorder.save(tmp_path), poses="/fix", odometry="none").poses
    assert np.isnan(poses[0]).all()
    np.testing.assert_allclose(np.diff(poses[1:, :2], axis=0), [[0, 1.1057]] * 8, atol=1e-3)


def test_an_undecodable_image_is_named_within_its_bag(tmp_path):
    recorder = drive(compressed=True)
    recorder.entries[8][2].data = np.zeros(9, np.uint8)
    with pytest.raises(cogmap.FormatError, match=r"drive\.bag: message-4.*cannot be decoded"):
        read(recorder.save(tmp_path))


@pytest.mark.parametrize("form", ["bag", "db3", "mcap"])
def test_a_cut_or_empty_bag_says_how_far_it_was_read(form, tmp_path):
    path = drive(form, compressed=True).save(tmp_path)
    whole = path.read_bytes()
    for size in [0, 5, len(whole) // 2, len(whole) * 9 // 10]:
        path.write_bytes(whole[:size])
        with pytest.raises(
            cogmap.FormatError, match=rf"drive\.{form}: is (empty|cut short).* read"
        ):
            read(path)


def test_a_bad_message_says_how_far_the_bag_was_read(tmp_path):
    recorder = drive()
    recorder.entries[6][2].height = 60
    with pytest.raises(cogmap.FormatError, match=r"drive\.bag: .* 60 x 8 .* 3 messages"):
        read(recorder.save(tmp_path))


def test_the_command_converts_and_spares_its_bag(tmp_path, capsys):
    path = drive("folder").save(tmp_path)
    line = [
        sys.executable,
        "-m",
        "cogmap.bag",
        path,
        "--set",
        "camera.size=8",
        "-o",
        tmp_path / "a",
    ]
    subprocess.run(line, check=True)
    assert cogmap.Dataset.load(tmp_path / "a").frames.shape == (COUNT, 8, 8, 3)
    assert bag.main([str(path)]) == 0
    assert "/odom  (nav_msgs/msg/Odometry, 37 messages)" in capsys.readouterr().out
    assert bag.main([str(path), "-o", str(path / "metadata.yaml")]) == 1
    assert "is also an input" in capsys.readouterr().err
