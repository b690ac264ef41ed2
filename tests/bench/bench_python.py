"""The seeded scenario through the Python package, against the same calls from C.

Usage: python bench_python.py BUILD_DIR [SCALE [ROUNDS]]
"""

import os
import resource
import statistics
import sys
from pathlib import Path

BINDING = Path(__file__).resolve().parents[2] / "bindings/python"


def main(build: str, scale: str = "20", rounds: str = "7") -> None:
    os.environ["COGMAP_LIBRARY"] = str(Path(build, "src/libcogmap.so").resolve())
    sys.path[:0] = [str(BINDING), str(BINDING / "tests")]
    import scenario

    # Each round runs both, so that a change in the machine's load falls on both.
    pairs = [
        (scenario.in_c(build, int(scale)), scenario.in_python(int(scale)))
        for _ in range(int(rounds))
    ]
    print("| call | C, ms | Python, ms | Python / C | extra, µs |\n|---|---|---|---|---|")
    for name in pairs[0][0]:
        if name.startswith("seconds."):
            c, python = (statistics.median(pair[side][name] for pair in pairs) for side in (0, 1))
            times = (
                f"{c * 1e3:.4g} | {python * 1e3:.4g} | {python / c:.3f} | {(python - c) * 1e6:.1f}"
            )
            print(f"| {name.removeprefix('seconds.')} | {times} |")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"\nPython's peak memory: {peak / 1024:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
