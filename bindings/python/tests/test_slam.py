"""Poses from frames."""

import cogmap
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def test_a_slam_in_steps_follows_exact_odometry_and_marks_its_poses():
    walk = cogmap.Environment("forest").walk(frames=40, seed=3)
    slam = cogmap.Slam(walk, slam_frames=1000)
    slam.step()
    assert not slam.done and slam.progress.total_frames == 40
    found = slam.run(progress=False)
    travelled = np.linalg.norm(walk.poses[:, :2] - walk.poses[0, :2], axis=1)
    assert_allclose(np.linalg.norm(found["poses"][:, :2], axis=1), travelled, atol=0.05)
    assert "No loop closed" in found["summary"]
    assert_array_equal(slam.dataset().poses, found["poses"])
    assert slam.dataset().describe()["poses_are_estimated"]


def test_constant_frames_are_refused():
    with pytest.raises(cogmap.ArgumentError, match="constant"):
        cogmap.Slam(cogmap.Dataset(np.zeros((20, 8, 8, 3), np.uint8))).run(progress=False)
