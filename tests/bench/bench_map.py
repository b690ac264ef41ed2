"""`cogmap map` from recordings to a map, beside another build of the command, such as a release.

Usage: python bench_map.py BUILD_DIR [OTHER_COMMAND], with COGMAP_TEST_DATA set. Under `./run bench
map`, COGMAP_OTHER_COMMAND names the other build. Without one, this build is timed alone.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

SEEDS = 3

# The recordings to map, those to follow on the map, and the error that counts as right.
SITES = {
    "gardens-point": (["day_right"], ["day_left", "night_right"], 3),
    "rover": (["map-1", "map-2"], ["query-1", "query-2", "query-3"], 5),
}


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def share_within(cogmap: str, site: Path, drive: Path, within: int, seed: int) -> float:
    options = "--set", f"localize.within={within}", "--set", f"seed={seed}"
    summary = run(cogmap, "localize", site, drive, *options, "-o", site.with_suffix(".tum"))
    return float(re.findall(r"([\d.]+) % within", summary)[0])


def seconds_to_map(cogmap: str, recordings: list[Path], threads: int, site: Path) -> float:
    start = time.perf_counter()
    run(cogmap, "map", *recordings, "--threads", threads, "-o", site)
    return time.perf_counter() - start


def compare(builds: dict[str, str], folder: Path) -> None:
    mapped, followed, within = SITES[folder.name]
    recordings, ours = [folder / name for name in mapped], None
    for label, cogmap in builds.items():
        with tempfile.TemporaryDirectory() as scratch:
            site = Path(scratch, "site.map")
            one, two = (seconds_to_map(cogmap, recordings, threads, site) for threads in (1, 2))
            shares = [
                mean(share_within(cogmap, site, folder / name, within, s) for s in range(SEEDS))
                for name in followed
            ]
        ours = ours or (one, two)
        print(
            f"| {folder.name} | {label} | {one:.1f} | {two:.1f} | {one / two:.2f} "
            f"| {one / ours[0]:.2f}, {two / ours[1]:.2f} "
            f"| {' / '.join(f'{share:.0f}' for share in shares)} |",
            flush=True,
        )


def main(build: str, other: str | None = os.environ.get("COGMAP_OTHER_COMMAND")) -> None:
    data = os.environ.get("COGMAP_TEST_DATA")
    if not data:
        print("skipped, as COGMAP_TEST_DATA is not set")
        sys.exit(77)
    builds = {"this": str(Path(build, "src/cli/cogmap"))} | ({"other": other} if other else {})
    print(
        "| site | build | 1 thread (s) | 2 threads (s) | 2 threads over 1 | time over this build's "
        "| placed by camera alone (%) |\n|---|---|---|---|---|---|---|"
    )
    for name in SITES:
        compare(builds, Path(data, name))


if __name__ == "__main__":
    main(*sys.argv[1:])
