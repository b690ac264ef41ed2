"""Importing video, against the ffmpeg command decoding it and scaling it to the same size.

bench_video.py BUILD

The import also checksums and saves its frames, which ffmpeg throws away. On one thread the times
are CPU time; on two, wall time.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from safetensors.numpy import load_file

REPEATS = 3
FFMPEG = "ffmpeg -v error -nostdin -y"

# A walk through the forest, enlarged and given a sensor's noise: its size, frames and encoder.
VIDEOS = {
    "h264.mp4": ("1920:1080", 150, "-c:v libx264 -preset veryfast -b:v 12M -pix_fmt yuv420p"),
    "hevc.mov": ("1920:1080", 90, "-c:v libx265 -preset ultrafast -b:v 8M -pix_fmt yuv420p10le"),
    "small.mkv": ("320:240", 3000, "-c:v libx264 -preset veryfast -b:v 600k -pix_fmt yuv420p"),
    "mjpeg.avi": ("640:480", 1000, "-c:v mjpeg -q:v 5"),
}
# The peer gets whichever is faster. Its fast_bilinear is left out: it skips most of the pixels.
SCALERS = ["area", "bilinear"]


def seconds(line: str, threads: int, folder: str) -> float:
    def clock() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime if threads == 1 else time.perf_counter()

    def once() -> float:
        start = clock()
        subprocess.run(line, shell=True, cwd=folder, check=True, capture_output=True)
        return clock() - start

    return min(once() for _ in range(REPEATS))


def main(build: str) -> None:
    cogmap = Path(build, "src/cli/cogmap").resolve()
    print(
        "| video | size | threads | import (frames/s) | ffmpeg | ratio |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        walk = f"{cogmap} simulate forest --set camera.size=[120,160] --set walk.frames=300 -o walk"
        subprocess.run(walk, shell=True, cwd=folder, check=True, capture_output=True)
        load_file(Path(folder, "walk"))["frames"].tofile(Path(folder, "raw"))
        for name, (size, frames, encoder) in VIDEOS.items():
            source = "-f rawvideo -pix_fmt rgb24 -s 160x120 -r 30 -stream_loop -1 -i raw"
            encode = f"-frames:v {frames} -vf scale={size},format=yuv420p,noise=alls=4:allf=t"
            line = f"{FFMPEG} {source} {encode} {encoder} {name}"
            subprocess.run(line, shell=True, cwd=folder, check=True, capture_output=True)
            for threads in 1, 2:
                ours = seconds(
                    f"{cogmap} import {name} --threads {threads} -o set", threads, folder
                )
                decode = f"{FFMPEG} -threads {threads} -filter_threads {threads} -i {name} -vf"
                theirs = min(
                    seconds(
                        f"{decode} scale=64:64:flags={scaler},format=rgb24 -f null -",
                        threads,
                        folder,
                    )
                    for scaler in SCALERS
                )
                print(
                    f"| {name} | {size.replace(':', ' x ')} | {threads} | {frames / ours:,.0f} | "
                    f"{frames / theirs:,.0f} | {theirs / ours:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
