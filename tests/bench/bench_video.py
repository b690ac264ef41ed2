"""Importing video, against the ffmpeg command decoding it and scaling it to the same size.

bench_video.py BUILD

The import also checksums and saves its frames, which ffmpeg throws away. Rates are in CPU time on
one thread; the gain from a second thread is in wall time.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

REPEATS = 3
FFMPEG = "ffmpeg -v error -nostdin -y"
H264 = "-c:v libx264 -preset veryfast"

# The size, the frames that are encoded, how often they are repeated, the encoder and the container.
VIDEOS = {
    "H.264, 320 x 240": ("320:240", 300, 10, f"{H264} -b:v 600k", "mkv"),
    "H.264, 1920 x 1080": ("1920:1080", 60, 3, f"{H264} -b:v 12M", "mp4"),
    "HEVC, 1920 x 1080, 10 bits": (
        "1920:1080",
        30,
        4,
        "-c:v libx265 -preset ultrafast -b:v 8M -pix_fmt yuv420p10le",
        "mov",
    ),
    "Motion JPEG, 640 x 480": ("640:480", 150, 8, "-c:v mjpeg -q:v 5", "avi"),
}
# The peer gets whichever is faster. Its fast_bilinear is left out: it skips most of the pixels.
SCALERS = ["area", "bilinear"]


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime + time.process_time()


def best_of(work: Callable[[], object]) -> np.ndarray:
    """The least CPU time and the least wall time."""

    def once() -> np.ndarray:
        start = np.array([cpu_seconds(), time.perf_counter()])
        work()
        return np.array([cpu_seconds(), time.perf_counter()]) - start

    return np.min([once() for _ in range(REPEATS)], axis=0)


class Footage:
    """A walk through the forest, in a folder where commands run."""

    def __init__(self, build: str, folder: str) -> None:
        self.cogmap, self.folder = Path(build, "src/cli/cogmap").resolve(), Path(folder)
        options = "--set camera.size=[120,160] --set walk.frames=300"
        self.run(f"{self.cogmap} simulate forest {options} -o walk")
        load_file(self.folder / "walk")["frames"].tofile(self.folder / "raw")

    def run(self, line: str) -> None:
        subprocess.run(line, shell=True, cwd=self.folder, check=True, capture_output=True)

    def encode(self, size: str, frames: int, output: str) -> None:
        """Enlarge the walk, and give it a sensor's noise."""
        source = "-f rawvideo -pix_fmt rgb24 -s 160x120 -r 30 -i raw"
        filters = f"scale={size},format=yuv420p,noise=alls=4:allf=t"
        self.run(f"{FFMPEG} {source} -frames:v {frames} -vf {filters} {output}")

    def compare(self, label: str, frames: int, recording: str, peers_inputs: list[str]) -> None:
        def seconds(line: str) -> np.ndarray:
            return best_of(lambda: self.run(line))

        one, two = (
            seconds(f"{self.cogmap} import {recording} --threads {n} -o set") for n in (1, 2)
        )
        theirs = min(
            seconds(
                f"{FFMPEG} -threads 1 -filter_threads 1 {source} "
                f"-vf scale=64:64:flags={scaler},format=rgb24 -f null -"
            )[0]
            for source in peers_inputs
            for scaler in SCALERS
        )
        print(
            f"| {label} | {frames / one[0]:,.0f} | {frames / theirs:,.0f} | "
            f"{theirs / one[0]:.2f} | {one[1] / two[1]:.2f} |",
            flush=True,
        )


def print_header(kind: str) -> None:
    print(
        f"| {kind} | import (frames/s) | FFmpeg | ratio | 2 threads over 1 |\n|---|---|---|---|---|"
    )


def main(build: str) -> None:
    print_header("video")
    with tempfile.TemporaryDirectory() as folder:
        footage = Footage(build, folder)
        for label, (size, frames, repeats, encoder, kind) in VIDEOS.items():
            footage.encode(size, frames, f"{encoder} clip.{kind}")
            footage.run(f"{FFMPEG} -stream_loop {repeats - 1} -i clip.{kind} -c copy video.{kind}")
            footage.compare(label, frames * repeats, f"video.{kind}", [f"-i video.{kind}"])


if __name__ == "__main__":
    main(*sys.argv[1:])
