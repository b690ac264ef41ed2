"""Small objects that the tests share. `../test` sets COGMAP_BUILD and COGMAP_LIBRARY."""

import subprocess
import sys
import textwrap

import cogmap
import pytest


@pytest.fixture(scope="session")
def forest():
    return cogmap.Environment("forest")


@pytest.fixture(scope="session")
def walk(forest):
    return forest.walk(frames=300, episodes=2, size=32, seed=1)


@pytest.fixture(scope="session")
def model(walk):
    model = cogmap.Model(size=32, width=8, seed=1)
    cogmap.Trainer(model, walk, frames=200).run(progress=False)
    return model


@pytest.fixture(scope="session")
def samples():
    return cogmap.System("linear").sample(40, 50, seed=1)


@pytest.fixture(scope="session")
def ddc(samples):
    ddc = cogmap.DDC(lags=3, samples=4000, state_scale=1, state_units=4, observation_units=4)
    return ddc.fit(samples.states, samples.observations)


@pytest.fixture(scope="session")
def site(walk):
    return cogmap.Map(walk, frames=640, width=8, places=64, hidden=16, progress=False)


@pytest.fixture
def python():
    """Runs a script in an interpreter of its own, where a crash or a hang fails only one test."""

    def run(script, **options):
        command = [sys.executable, "-c", textwrap.dedent(script)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return run
