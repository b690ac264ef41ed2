"""Options, results, data sets, worlds and files."""

import html
import json
import pickle

import cogmap
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

FRAMES = np.random.default_rng(0).integers(0, 256, (6, 10, 14, 3), dtype=np.uint8)
POSES = np.arange(18.0).reshape(6, 3) / 10


def layouts(array):
    """The same values in Fortran order, reversed, sliced, cropped and misaligned."""
    backwards = (slice(None, None, -1),) * array.ndim
    shifted = np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    return [
        np.asfortranarray(array),
        array[backwards].copy()[backwards],
        array[::-1].copy()[::-1],
        np.repeat(array, 2, axis=-1)[..., ::2],
        np.concatenate([array, array], axis=1)[:, : array.shape[1]],
        shifted,
        array.astype(array.dtype.newbyteorder()),
    ]


def test_every_layout_gives_the_same_data_set():
    for frames, poses in zip(layouts(FRAMES), layouts(POSES), strict=True):
        dataset = cogmap.Dataset(frames, poses)
        assert_array_equal(dataset.frames, FRAMES)
        assert_array_equal(dataset.poses, POSES)


def test_every_layout_of_a_frame_gives_the_same_latent(model):
    frame = FRAMES[0]
    expected = model.encode(cogmap.Dataset(frame[None]))[0]
    latents = [model.stream().step(layout) for layout in [frame, *layouts(frame)]]
    latents.append(model.stream().step(frame[..., ::-1], pixel_format="bgr"))
    latents.append(model.stream().step(np.dstack([frame, frame[..., :1]])))
    assert_allclose(latents[0], expected, atol=1e-4)
    assert_array_equal(latents, [latents[0]] * len(latents))
    assert not np.allclose(model.stream().step(frame.swapaxes(0, 1)), expected, atol=1e-4)


def test_a_data_set_takes_grey_frames_positions_masks_and_dates():
    dates = np.datetime64("2024-01-01T00:00:00") + np.arange(6)
    positions = np.ma.masked_greater(POSES[:, :2], 1.4)
    dataset = cogmap.Dataset(FRAMES[..., 0], positions, times=dates, episode_starts=[0, 4])
    assert_array_equal(dataset.frames, FRAMES[..., [0, 0, 0]])
    assert_array_equal(dataset.poses[:, :2], positions.filled(np.nan))
    assert np.isnan(dataset.poses[:, 2]).all()
    assert_array_equal(dataset.times, (1704067200 + np.arange(6)) * 10**9)
    assert_array_equal(dataset.episodes, [0, 0, 0, 0, 1, 1])
    assert cogmap.Dataset(FRAMES).poses is None


def test_a_data_sets_arrays_are_read_only_views(walk):
    assert np.shares_memory(walk.frames, walk.frames)
    with pytest.raises(ValueError, match="read-only"):
        walk.frames[0] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        walk.frames.setflags(write=True)


@pytest.mark.parametrize("odometry", [None, POSES[::-1]])
def test_a_pickled_data_set_knows_where_its_odometry_came_from(odometry):
    dataset = cogmap.Dataset(FRAMES, POSES, odometry=odometry, episode_starts=[0, 2])
    again = pickle.loads(pickle.dumps(dataset))
    assert again.describe().odometry_is_derived == (odometry is None)
    for name in ("frames", "poses", "odometry", "compass", "times", "episode_starts"):
        assert_array_equal(getattr(again, name), getattr(dataset, name))


@pytest.mark.parametrize("progress", [False, True])
def test_data_sets_are_saved_imported_and_joined(tmp_path, capsys, progress):
    path = tmp_path / "día 1.safetensors"
    cogmap.Dataset(FRAMES, POSES).save(path)
    assert cogmap.files.describe(path).kind == "dataset"
    joined = cogmap.Dataset.concatenate(cogmap.Dataset.load(path) for _ in range(2))
    imported = cogmap.Dataset.from_recordings(path, path, progress=progress)
    assert ("12/12" in capsys.readouterr().err) == progress
    for dataset in (joined, imported):
        assert_array_equal(dataset.frames, np.concatenate([FRAMES, FRAMES]))
        assert_array_equal(dataset.episode_starts, [0, 6])


def test_tables_are_written_and_read(tmp_path):
    dataset = cogmap.Dataset(FRAMES, POSES)
    dataset.save_poses(tmp_path / "poses.csv")
    cogmap.files.write_tum(tmp_path / "track.tum", dataset.times, POSES)
    assert_allclose(np.loadtxt(tmp_path / "track.tum")[:, 1:3], POSES[:, :2])
    cogmap.files.write_tum(tmp_path / "track.tum", [0], [[1, 2, 0]], frame="optical")
    assert_allclose(np.loadtxt(tmp_path / "track.tum")[4:], [-0.5, 0.5, -0.5, 0.5])
    assert_allclose(cogmap.files.read_poses(tmp_path / "poses.csv").poses, POSES)
    (tmp_path / "odometry.csv").write_text("dx,dy,dyaw\n0,0,0\n1,2,90\n")
    odometry = cogmap.files.read_odometry(tmp_path / "odometry.csv", angle_unit="degrees")
    assert_allclose(odometry, [[0, 0, 0], [1, 2, np.pi / 2]])


def test_rendering_or_following_the_logged_poses_gives_the_walks_frames(forest):
    walk = forest.walk(frames=5, size=(12, 20))
    assert_array_equal(forest.render(walk.poses, (12, 20)), walk.frames)
    assert_array_equal(forest.render(walk.poses[3], (12, 20)), walk.frames[3])
    assert_array_equal(forest.follow(walk.poses, size=[12, 20]).frames, walk.frames)
    x0, x1, y0, y1 = (top := forest.top_view(2)).extent
    assert top.image.shape == (2 * (y1 - y0), 2 * (x1 - x0), 3)


def test_a_pickled_environment_keeps_its_options(forest):
    changed = cogmap.Environment("forest", tree_seed=5)
    trees = pickle.loads(pickle.dumps(changed)).describe().trees
    assert_array_equal(trees, changed.describe().trees)
    assert not np.array_equal(trees, forest.describe().trees)


def test_keywords_win_over_a_config_which_they_leave_alone(forest, tmp_path):
    (tmp_path / "options.yaml").write_text("walk: {frames: 7}\ncamera.size: 8\ntrain.epochs: 2\n")
    config = cogmap.Config(tmp_path / "options.yaml")
    walk = forest.walk(config=config, camera_size=np.array([4, 6]), poses=False, seed=None)
    assert (walk.frames.shape, walk.poses) == ((7, 4, 6, 3), None)
    assert len(forest.walk(config={"walk.frames": np.int64(3)})) == 3
    settings = {"walk.frames": "7", "camera.size": "8", "train.epochs": "2"}
    assert pickle.loads(pickle.dumps(config)).to_dict() == settings
    assert config.describe().walk.frames.type == "whole number"


@pytest.fixture(scope="module")
def measured(walk):
    return cogmap.Analyzer(walk.poses[:, :2], walk, neural=False, bins=(4, 3)).run()


def test_a_result_is_a_read_only_mapping_with_groups(measured):
    assert (
        measured.linear.mean_error
        == measured["linear.mean_error"]
        == measured["linear"]["mean_error"]
    )
    assert {f"linear.{name}" for name in measured.linear} < set(measured)
    assert (type(measured.frames), type(measured.linear.held_out)) == (int, str)
    assert measured.rate_maps.shape == (2, 4, 3)
    assert "linear" in dir(measured)
    assert "rate_maps: float64 (2, 4, 3)" in repr(measured)
    assert "absent" not in measured
    assert not hasattr(measured, "absent")
    with pytest.raises(AttributeError, match="read-only"):
        measured.frames = 0
    assert_array_equal(pickle.loads(pickle.dumps(measured)).linear.errors, measured.linear.errors)


def test_a_result_is_saved_and_reported(measured, tmp_path):
    measured.save_json(tmp_path / "numbers.json")
    measured.save_npz(tmp_path / "arrays.npz")
    assert json.loads((tmp_path / "numbers.json").read_text())["frames"] == 300
    assert_array_equal(np.load(tmp_path / "arrays.npz")["occupancy"], measured.occupancy)
    report = measured.report('A "title" <b>')
    report.write(tmp_path / "report")
    assert (tmp_path / "report/report.html").read_text() == report.html
    assert html.unescape(report._repr_html_().split('"')[1]) == report.html
    with pytest.raises(cogmap.ArgumentError, match="not a part"):
        measured.linear.report()


def test_yaw_in_degrees_is_refused_until_it_is_stated():
    poses = np.array([[0, 0, 0], [1, 0, 90], [1, 1, 180]])
    frames = np.zeros((3, 4, 4), np.uint8)
    with pytest.raises(ValueError, match=r"poses\.angle_unit=degrees"):
        cogmap.Dataset(frames, poses)
    dataset = cogmap.Dataset(frames, poses, angle_unit="degrees")
    assert_allclose(dataset.poses[:, 2], [0, np.pi / 2, np.pi])


def test_masks_inside_a_list_become_nan():
    rows = np.ma.masked_equal([[1.0, 2], [0, 0], [3, 4]], 0)
    frames = np.zeros((3, 4, 4), np.uint8)
    for poses in (rows, list(rows), [tuple(row) for row in rows]):
        assert_allclose(cogmap.Dataset(frames, poses).poses[:, 0], [1, np.nan, 3])


def test_datetimes_in_an_archive_are_its_times(tmp_path):
    times = np.datetime64("2024-05-01T10:00", "ms") + np.array([0, 40, 70], "m8[ms]")
    np.savez(tmp_path / "a.npz", frames=np.zeros((3, 8, 8), np.uint8), t=times)
    dataset = cogmap.Dataset.from_recordings(tmp_path / "a.npz", progress=False)
    assert np.array_equal(dataset.times.astype("M8[ns]"), times)


def test_a_pickle_keeps_what_is_derived_or_estimated_and_the_origin():
    fixes = [[7, 45, 0], [7.001, 45, 0]]
    made = cogmap.Dataset(np.zeros((2, 4, 4), np.uint8), fixes, position="lon_lat", estimated=True)
    again = pickle.loads(pickle.dumps(made))
    facts = again.describe()
    assert facts.compass_is_derived and facts.poses_are_estimated and facts.origin_latitude == 45
    assert_allclose(again.poses[1, 0], 78.847, atol=1e-3)
