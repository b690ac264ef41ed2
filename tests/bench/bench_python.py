"""The seeded scenario through the Python package, against the same calls from C.

Usage: python bench_python.py BUILD_DIR [SCALE [ROUNDS]]
"""

import os
import resource
import statistics
import subprocess
import sys
from pathlib import Path

BINDING = Path(__file__).resolve().parents[2] / "bindings/python"


def timings(*command: str | Path) -> dict[str, float]:
    lines = map(str.split, subprocess.check_output(command, text=True).splitlines())
    return {name[8:]: float(value) for name, value in lines if name.startswith("seconds.")}


def main(build: str, scale: str = "20", rounds: str = "7") -> None:
    os.environ["COGMAP_LIBRARY"] = str(Path(build, "src/libcogmap.so").resolve())
    os.environ["PYTHONPATH"] = str(BINDING)
    commands = [Path(build, "tests/api/scenario")], [sys.executable, BINDING / "tests/scenario.py"]

    # Each round runs both, so that a change in the machine's load falls on both.
    pairs = [[timings(*command, scale) for command in commands] for _ in range(int(rounds))]
    print("| call | C, ms | Python, ms | Python / C |\n|---|---|---|---|")
    for name in pairs[0][0]:
        c, python = (statistics.median(pair[side][name] for pair in pairs) for side in (0, 1))
        print(f"| {name} | {c * 1e3:.4g} | {python * 1e3:.4g} | {python / c:.2f} |")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"\nPeak memory: {peak / 1024:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
