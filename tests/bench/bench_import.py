"""Importing folders of images, against the ffmpeg command; and reading files, against NumPy.

bench_import.py BUILD

Rates are in CPU time on one thread; the gain from a second thread is in wall time.
"""

import os
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
from bench_video import Footage, best_of, print_header
from safetensors.numpy import load_file

os.environ.setdefault("COGMAP_LIBRARY", str(Path(sys.argv[1], "src/libcogmap.so").resolve()))
sys.path.append(str(Path(__file__).resolve().parents[2] / "bindings/python"))
import cogmap

# The size, the frames, their kind, and how often each decoder halves them on its way to 64 x 64.
FOLDERS = {
    "JPEG, 320 x 240": ("320:240", 3000, "jpg", 0),
    "JPEG, 1920 x 1080": ("1920:1080", 200, "jpg", 3),
    "PNG, 640 x 480": ("640:480", 200, "png", 0),
}
DISTINCT = 50


def time_images(footage: Footage) -> None:
    print_header("images")
    for number, (label, (size, frames, kind, halvings)) in enumerate(FOLDERS.items()):
        folder = footage.folder / str(number)
        folder.mkdir()
        footage.encode(size, DISTINCT, f"-q:v 5 -start_number 0 {folder}/%d.{kind}")
        for i in range(DISTINCT, frames):
            (folder / f"{i}.{kind}").hardlink_to(folder / f"{i % DISTINCT}.{kind}")
        footage.compare(label, frames, str(folder), [f"-lowres {halvings} -i {folder}/%d.{kind}"])


def print_row(label: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {label} | {1e3 * ours:.1f} | {peer} | {1e3 * theirs:.1f} | {theirs / ours:.2f} |")


def time_table(path: Path, rows: int) -> None:
    t = np.arange(rows) / 30
    table = np.c_[
        t, 50 * np.sin(t / 30), -50 * np.cos(t / 30), (t / 30 + np.pi) % (2 * np.pi) - np.pi
    ]
    np.savetxt(path, table, "%.5f", ",", header="t,x,y,yaw", comments="")
    ours = best_of(lambda: cogmap.files.read_poses(path))[0]
    theirs = best_of(lambda: np.loadtxt(path, delimiter=",", skiprows=1))[0]
    print_row(f"read and check {rows:,} poses", ours, "`numpy.loadtxt`", theirs)


def time_data_set(path: Path, frames: int) -> None:
    context = cogmap.Context(threads=1)
    cogmap.Dataset(np.ones((frames, 64, 64, 3), np.uint8), context=context).save(path)
    ours = best_of(lambda: cogmap.Dataset.load(path, context=context))[0]
    theirs = best_of(lambda: zlib.crc32(load_file(path)["frames"]))[0]
    label = f"load and check a data set of {path.stat().st_size / 1e6:.0f} MB"
    print_row(label, ours, "safetensors and zlib", theirs)


def main(build: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_images(Footage(build, folder))
        print("\n| job | cogmap (ms) | peer | its ms | ratio |\n|---|---|---|---|---|")
        for rows in 3_000, 300_000:
            time_table(Path(folder, "poses.csv"), rows)
        for frames in 1_000, 20_000:
            time_data_set(Path(folder, "set"), frames)


if __name__ == "__main__":
    main(*sys.argv[1:])
