"""Worlds of one's own, and acting in them."""

import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import cogmap
import numpy as np
import pytest

ROOM = {
    "extent": np.array([0, 10, 0, 10]),
    "blocks": {"it's 🧱": {"colour": (200, np.float32(40), 40), "solid": True}},
    "shapes": [{"box": "it's 🧱", "x": [6, 7], "y": [0, 8], "z": [0, 3]}],
    "regions": {"home": [0, 3, 0, 10]},
}
ROOM_TEXT = """
    extent: [0, 10, 0, 10]
    blocks: {red: {colour: [200, 40, 40]}}
    shapes:
      - {box: red, x: [6, 7], y: [0, 8], z: [0, 3]}
"""


def test_a_mapping_a_text_and_a_pickle_give_one_world():
    worlds = [cogmap.Environment(ROOM), cogmap.Environment(ROOM_TEXT)]
    worlds.append(pickle.loads(pickle.dumps(worlds[0])))
    frames = [world.render([3, 4, 0], 16) for world in worlds]
    assert frames[0][8, 8, 0] > 3 * frames[0][8, 8, 1].astype(int)
    np.testing.assert_array_equal(frames[1:], [frames[0]] * 2)


def test_a_mistake_in_a_mapping_is_named():
    with pytest.raises(cogmap.Error, match='did you mean "shapes"'):
        cogmap.Environment(ROOM | {"shape": []})
    with pytest.raises(TypeError, match="not set"):
        cogmap.Environment({"extent": {0, 10}})


def test_free_space_has_the_shape_of_its_points():
    world = cogmap.Environment(ROOM)
    x, y = np.meshgrid(np.arange(10) + 0.5, np.arange(10) + 0.5)
    np.testing.assert_array_equal(world.is_free(np.dstack([x, y])), (x != 6.5) | (y > 8))
    assert world.is_free([5.5, 4]) is np.True_
    assert not world.is_free([5.5, 4], radius=0.6)
    with pytest.raises(cogmap.ArgumentError, match="points has the shape"):
        world.is_free([1, 2, 3])


def test_an_agent_stops_at_a_wall_and_keeps_what_it_returned():
    world = cogmap.Environment(ROOM)
    agent = world.agent((6, 8), radius=0.5)
    first, second = agent.reset([4, 2, 0]), agent.step([3, 0, 1])
    assert (first.pose.tolist(), first.collided, second.collided) == ([4, 2, 0], False, True)
    np.testing.assert_allclose([second.pose, second.odometry], [[5.5, 2, 1], [1.5, 0, 1]])
    frames = world.render([first.pose, second.pose], (6, 8))
    np.testing.assert_array_equal([first.frame, second.frame], frames)
    with pytest.raises(cogmap.ArgumentError, match="motion has the shape"):
        agent.step(1)


def test_the_contrastive_code_follows_the_card_and_the_mapper_its_compass():
    example = Path(__file__).parents[3] / "examples/cue_rotation.py"
    table = subprocess.check_output([sys.executable, example, "120", "3000"], text=True)
    rotations = [float(row.split("|")[3]) for row in table.splitlines()[2:]]
    # Each model, with nothing turned, the card, the compass, and both.
    np.testing.assert_allclose(rotations, [0, 120, 0, 120, 0, 0, 120, 120], atol=25)


@pytest.fixture
def make():
    gymnasium = pytest.importorskip("gymnasium")
    return lambda **options: gymnasium.make("cogmap.gym:cogmap/World-v0", world=ROOM, **options)


@pytest.mark.parametrize("continuous", [False, True])
def test_gymnasium_finds_no_fault(make, continuous):
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings(action="error"):
        check_env(make(continuous=continuous, goal="home", render_mode="rgb_array").unwrapped)


def test_the_goal_rewards_and_ends_an_episode_that_never_starts_there(make):
    env = make(goal="home", size=4, turn_rate=90)
    assert min(env.reset(seed=seed)[1]["pose"][0] for seed in range(50)) > 3
    env.reset(options={"pose": [4.5, 5, np.pi / 2]})
    outcomes = [env.step(action)[1:3] for action in (1, 0, 0)]
    assert outcomes == [(0, False), (0, False), (1, True)]
    with pytest.raises(cogmap.ArgumentError, match="must be 0, 1 or 2"):
        env.step(-1)
    with pytest.raises(cogmap.ArgumentError, match=r"regions are \['home'\]"):
        make(goal="away")


def test_continuous_actions_are_clipped_shares(make):
    env = make(continuous=True, size=4, speed=2, turn_rate=90)
    env.reset(options={"pose": [1, 5, 0]})
    np.testing.assert_allclose(env.step(np.float32([7, -0.5]))[4]["pose"], [3, 5, -np.pi / 4])
