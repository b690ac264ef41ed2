"""Each command on a walk and on one ten times as long, and two ranks against one.

bench_commands.py BUILD
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

REPEATS, FRAMES = 3, 3000

# Each reads what those before it wrote.
COMMANDS = [
    "simulate forest --set camera.size=32 --set walk.frames={frames} -o walk",
    "import walk --set camera.size=24 -o smaller",
    "train walk --set train.epochs=1 -o model",
    "encode model walk -o codes",
    "analyze codes/latents.npy codes/poses.csv --set analysis.neural=false -o report",
    "map walk --set map.frames={frames} --set map.places=1000 -o map",
    "localize map walk -o track.tum",
]
SHARED_TRAINING = (
    "train walk --threads 1 --set model.preset=paper --set train.batch=16 "
    "--set train.frames=640 -o model"
)


def seconds(command: list[str], folder: str) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start

    return median(once() for _ in range(REPEATS))


def main(build: str) -> None:
    cogmap = str(Path(build, "src/cli/cogmap").resolve())
    print(f"| command | {FRAMES:,} frames (s) | {10 * FRAMES:,} (s) | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as short, tempfile.TemporaryDirectory() as long:
        for command in COMMANDS:
            few, many = (
                seconds([cogmap, *command.format(frames=frames).split()], folder)
                for frames, folder in ((FRAMES, short), (10 * FRAMES, long))
            )
            print(f"| `{command.split()[0]}` | {few:.3f} | {many:.2f} | {many / few:.1f} |")
        if shutil.which("mpirun"):
            one, two = (
                seconds(["mpirun", "-n", ranks, cogmap, *SHARED_TRAINING.split()], short)
                for ranks in "12"
            )
            print(f"\nTraining paper on 2 ranks over 1, start-up included: {one / two:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
