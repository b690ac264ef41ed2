"""Loading, living beside other libraries, and agreeing with C."""

import ctypes.util
import os
import subprocess
import sys
from pathlib import Path

import cogmap
import pytest
from cogmap import _library, _raw

ROOT = Path(__file__).parents[3]


def test_the_scenario_gives_the_same_numbers_as_in_c():
    def numbers(*command):
        lines = subprocess.check_output(command, input="100\n", text=True).splitlines()
        return [line for line in lines if not line.startswith("seconds.")]

    expected = numbers(Path(os.environ["COGMAP_BUILD"], "tests/api/scenario"))
    assert len(expected) == 16
    assert numbers(sys.executable, Path(__file__).with_name("scenario.py")) == expected


def test_the_example_runs(tmp_path):
    command = [sys.executable, ROOT / "examples/first_map.py", "1000"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert "held-out error" in printed
    assert "<svg" in (tmp_path / "out/first_map/report.html").read_text()


def test_a_call_takes_the_options_that_it_reads_and_no_others(walk):
    with pytest.raises(cogmap.OptionError, match="int16"):
        cogmap.Context(precision="int4")
    with pytest.raises(cogmap.OptionError):
        cogmap.Dataset.concatenate([walk], poses_check=False)


def test_each_status_has_its_exception():
    statuses = {name: value for name, value in vars(_raw).items() if "COGMAP_ERROR_" in name}
    kinds = {kind.status: kind.__name__.upper() for kind in cogmap.Error.__subclasses__()}
    assert len(kinds) == len(statuses)
    for name, status in statuses.items():
        assert kinds[status].endswith(name.removeprefix("COGMAP_ERROR_") + "ERROR")


def test_a_library_of_another_abi_version_is_refused():
    with pytest.raises(ImportError, match="has ABI version 1, but this package needs 2"):
        _library.Library(2, message_size=1020)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("missing.so", "set COGMAP_LIBRARY"),
        (ctypes.util.find_library("m"), "no cogmap_abi_version"),
    ],
)
def test_a_missing_or_wrong_library_is_named(monkeypatch, path, message):
    monkeypatch.setenv("COGMAP_LIBRARY", path)
    with pytest.raises(ImportError, match=message):
        _library.Library(1, message_size=1020)


@pytest.mark.parametrize("library_first", [True, False])
def test_it_leaves_numpy_and_pytorch_alone_in_either_import_order(python, library_first):
    pytest.importorskip("torch")
    # The package imports NumPy, so to come first the library itself is loaded beforehand.
    script = f"""
        import ctypes, os
        if {library_first}:
            ctypes.CDLL(os.environ["COGMAP_LIBRARY"])
            import cogmap
        import numpy as np, torch

        def thread_counts():
            blas = ctypes.CDLL(np._core._multiarray_umath.__file__)
            names = ["MKL_Get_Max_Threads", "openblas_get_num_threads"]
            names += ["scipy_openblas_get_num_threads64_"]
            ask = next(getattr(blas, name) for name in names if hasattr(blas, name))
            return ask(), torch.get_num_threads()

        import cogmap
        assert thread_counts() == (2, 2), thread_counts()
        samples = cogmap.System("linear").sample(20, 50)
        cogmap.DDC(samples=1000, lags=1, state_scale=1).fit(samples.states, samples.observations)
        assert thread_counts() == (2, 2), thread_counts()
        assert (np.ones((200, 200)) @ np.ones((200, 200)) == 200).all()
        assert (torch.ones(200, 200) @ torch.ones(200, 200) == 200).all()
        assert len(cogmap.Dataset(torch.zeros(4, 8, 8, 3, dtype=torch.uint8))) == 4
    """
    ran = python(script, env=os.environ | {"OMP_NUM_THREADS": "2", "MKL_DYNAMIC": "false"})
    assert ran.returncode == 0, ran.stderr


def test_importing_starts_no_thread(python):
    ran = python("""
        import os, numpy
        before = os.listdir("/proc/self/task")
        import cogmap
        assert os.listdir("/proc/self/task") == before
    """)
    assert ran.returncode == 0, ran.stderr


def test_parent_and_child_both_train_after_a_fork(python):
    ran = python("""
        import os, cogmap, numpy as np

        cogmap.set_default_context(cogmap.Context(threads=2))
        np.ones((300, 300)) @ np.ones((300, 300))
        walk = cogmap.Environment("arena").walk(frames=100, size=32)
        model = cogmap.Model(size=32, width=8)

        def train():
            cogmap.Trainer(model, walk, frames=100).run(progress=False)
            return model.encode(walk)[-1].tobytes()

        train()
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            os.write(writing, train())
        else:
            os.close(writing)
            assert train() == os.read(reading, 4096)
            assert os.waitpid(child, 0)[1] == 0
    """)
    assert ran.returncode == 0, ran.stderr
