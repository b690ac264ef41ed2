"""Our files against NumPy and the safetensors package, in both directions."""

import ctypes
import json
import zlib

import numpy as np
import pytest
from library import Library, Size
from safetensors import safe_open
from safetensors.numpy import load_file, save

TYPES = ["f8", "f4", "i8", "u1"]


@pytest.fixture(scope="module")
def library():
    return Library()


@pytest.fixture(scope="module")
def context(library):
    return library.make("context_create", None)


def entry(library, result, name):
    kind, rank, shape, data = ctypes.c_int32(), Size(), (Size * 6)(), ctypes.c_void_p()
    library.call("result_get", result, name, *map(ctypes.byref, (kind, rank, shape, data)))
    array = np.empty(shape[: rank.value], TYPES[kind.value])
    ctypes.memmove(array.ctypes, data, array.nbytes)
    return array


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("kind", "?bBhHiIqQefdg")
def test_any_array_that_numpy_saves_reads(library, tmp_path, kind, byte_order, order):
    values = np.random.default_rng(0).uniform(0 if kind.isupper() else -99, 99, (2, 3, 5))
    array = np.asarray(values.astype(np.dtype(kind).newbyteorder(byte_order)), order=order)
    np.save(tmp_path / "a.npy", array)
    np.savez_compressed(tmp_path / "a.npz", note="text", array=array, pickled=np.array([{}]))
    for name in ("a.npy", "a.npz"):
        result = library.make("file_read_arrays", tmp_path / name)
        np.testing.assert_array_equal(entry(library, result, "array"), array.astype(float))


@pytest.fixture
def frames():
    return np.random.default_rng(0).integers(0, 256, (5, 3, 7, 3), np.uint8)


def test_numpy_and_json_read_what_we_write(library, context, frames, tmp_path):
    dataset = library.dataset(context, frames)
    shape = (Size * 4)(*frames.shape)
    library.call(
        "file_write_npy", tmp_path / "a.npy", frames.ctypes, Size(frames.size), 3, shape, Size(4)
    )
    library.call("result_save_npz", library.make("dataset_arrays", dataset), tmp_path / "a.npz")
    facts = library.make("dataset_describe", dataset)
    library.call("result_save_npz", facts, tmp_path / "empty.npz")
    library.call("result_save_json", facts, tmp_path / "a.json")
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), frames)
    np.testing.assert_array_equal(np.load(tmp_path / "a.npz")["frames"], frames)
    assert np.load(tmp_path / "empty.npz").files == []
    assert json.loads((tmp_path / "a.json").read_text())["frame_width"] == 7


def test_safetensors_reads_a_data_set_and_can_write_one(library, context, frames, tmp_path):
    path = tmp_path / "walk"
    library.call("dataset_save", library.dataset(context, frames), path)
    tensors = load_file(path)
    np.testing.assert_array_equal(tensors["frames"], frames)

    tensors["frames"] = 255 - frames
    with safe_open(path, "np") as file:
        data = save(tensors, file.metadata())
    at = data.index(b'"crc32":"') + 9
    path.write_bytes(data[:at] + b"%08x" % zlib.crc32(data[:at] + data[at + 8 :]) + data[at + 8 :])
    arrays = library.make("dataset_arrays", library.make("dataset_load", context, path))
    np.testing.assert_array_equal(entry(library, arrays, "frames"), 255 - frames)


def test_sixteen_bit_frames_are_scaled(library, context, frames, tmp_path):
    np.save(tmp_path / "a.npy", frames.astype(np.uint16) * 257)
    paths = (ctypes.c_char_p * 1)(bytes(tmp_path / "a.npy"))
    config = library.config("camera.size=[3,7]")
    dataset = library.make("dataset_import", context, config, paths, Size(1))
    np.testing.assert_array_equal(
        entry(library, library.make("dataset_arrays", dataset), "frames"), frames
    )
