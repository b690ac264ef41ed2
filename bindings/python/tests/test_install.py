"""The package as pip installs it, used outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import cogmap
import numpy as np
import pytest

pytest.importorskip("mesonpy")

ROOT = Path(__file__).parents[3]

# Unoptimised, it builds in a fraction of the time, and with these paths ccache compiles it once.
BUILD = ["--no-build-isolation", "-Cbuild-dir=build", "-Csetup-args=-Doptimization=0"]
if "CI" in os.environ:
    BUILD.append("-Csetup-args=-Dwerror=true")


def pip(job, *arguments):
    command = [sys.executable, "-m", "pip", job, "--no-index", "--no-deps", *arguments]
    tools = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(command, env=os.environ | tools, check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed."""
    folder = tmp_path_factory.mktemp("source") / "cogmap"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".*cache", "build*", "out"))
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ("init -q", "add .", "commit -qm test"):
        subprocess.run([*git, *command.split()], check=True)
    return folder


def install_a_wheel(repository, target):
    pip("wheel", *BUILD, f"--wheel-dir={target}", repository)
    (wheel,) = target.glob("*.whl")
    assert wheel.match("cogmap-*-py3-none-linux_*.whl")
    pip("install", f"--target={target}", wheel)


def install_from_git(repository, target):
    pip("install", *BUILD, f"--target={target}", f"git+file://{repository}")


@pytest.mark.parametrize("install", [install_a_wheel, install_from_git])
def test_it_maps_a_recording_with_no_poses_and_localises(python, repository, install, tmp_path):
    install(repository, tmp_path)
    assert (tmp_path / "cogmap/py.typed").exists()
    np.save(tmp_path / "frames.npy", cogmap.Environment("forest").walk(frames=40, size=32).frames)
    script = """
        import cogmap, numpy as np, os
        assert os.path.samefile(cogmap.__file__, "cogmap/__init__.py")
        assert os.path.samefile(cogmap._raw.library.path, ".cogmap.mesonpy.libs/libcogmap.so.1")

        recording = cogmap.Dataset.from_recordings("frames.npy", size=32)
        assert recording.poses is None and recording.odometry is None
        tiny = dict(map_frames=640, slam_frames=256, map_width=8, places=64, hidden=16)
        found = cogmap.Map(recording, **tiny).localize(recording).map_frames
        assert np.median(abs(found - np.arange(40))) <= 2, found
    """
    ran = python(script, cwd=tmp_path, env={})
    assert ran.returncode == 0, ran.stderr
