"""The same calls from C, Python, Julia and R: tests/api/scenario.c, and each binding's copy of it.

Each figure is the best of its rounds. Usage: python bench_bindings.py BUILD_DIR
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BINDINGS = Path(__file__).resolve().parents[2] / "bindings"
ROUNDS = {300: 4, 3000: 2}  # by the frames of the walk
CALLS = {
    "import": "import a video",
    "walk": "simulate a walk",
    "dataset": "make a data set from arrays",
    "train": "train `contrastive`",
    "encode": "encode",
    "stream_step": "one stream step",
    "slam": "SLAM",
    "map": "map with no poses",
    "localize": "localise a recording",
    "localizer_step": "one localiser step, and its pose",
    "analyze": "linear decoding and rate maps",
    "spikes": "bin spikes",
    "cells": "score cells",
    "poisson": "Poisson decoding",
    **{
        f"{form}_{call}": f"{words}, `{form}`"
        for form in ("surprise", "divisive")
        for call, words in [("fit", "fit a DDC"), ("infer", "infer"), ("step", "one filter step")]
    },
}


def start(build: Path) -> dict[str, subprocess.Popen[str]]:
    commands = {
        "C": [build / "tests/api/scenario"],
        "Python": [sys.executable, BINDINGS / "python/tests/scenario.py"],
        "Julia": [BINDINGS / "julia/test/run", build, BINDINGS / "julia/test/scenario.jl"],
        "R": [BINDINGS / "r/test", build, BINDINGS / "r/tests/testthat/scenario.R"],
    }
    os.environ["COGMAP_LIBRARY"] = str(build / "src/libcogmap.so")
    os.environ["PYTHONPATH"] = str(BINDINGS / "python")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return {side: subprocess.Popen(command, **pipes) for side, command in commands.items()}


def take_turn(side: subprocess.Popen[str], frames: int, video: Path) -> dict[str, float]:
    print(frames, video, file=side.stdin, flush=True)
    found = {}
    while line := side.stdout.readline().split():
        found[line[0]] = float(line[1])
    return {call: found[f"seconds.{call}"] for call in CALLS}


def make_video(frames: int, folder: str) -> Path:
    video = Path(folder, f"{frames}.mp4")
    source = f"-f lavfi -i testsrc2=s=320x240 -frames:v {frames} -preset ultrafast".split()
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *source, video], check=True)
    return video


def spell(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def main(build: Path, folder: str) -> None:
    sides = start(build)
    videos = {frames: make_video(frames, folder) for frames in ROUNDS}
    for side in sides.values():  # Julia and R compile what they first run
        take_turn(side, min(videos), videos[min(videos)])
    # The sides take turns, so that a change in the machine's load falls on them all.
    rounds = {
        frames: [
            [take_turn(side, frames, videos[frames]) for side in sides.values()]
            for _ in range(count)
        ]
        for frames, count in ROUNDS.items()
    }
    for side in sides.values():
        side.communicate()

    print("| call | frames |", " | ".join(sides), "|\n|---|---|---|---|---|---|")
    for call, words in CALLS.items():
        for frames, turns in rounds.items():
            by_side = zip(*turns, strict=True)
            c, *others = (min(turn[call] for turn in side) for side in by_side)
            ratios = " | ".join(f"{seconds / c:.2f}" for seconds in others)
            print(f"| {words} | {frames:,} | {spell(c)} | {ratios} |")
            words = ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), scratch)
