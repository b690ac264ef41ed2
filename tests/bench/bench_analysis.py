"""Each analysis against NumPy and SciPy; it fails if their figures differ.

Both sides have two threads, unless the process may use only one CPU.

Usage: python bench_analysis.py BUILD_DIR [FRAMESxUNITS...]
"""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from analysis_peer import Figures
from neuron_peer import NeuronPeer, SpikePeer

ANALYSES = (
    "rate_maps",
    "linear_decoding",
    "nearest_decoding",
    "distances",
    "place_fields",
    "place_units",
    "heading_tuning",
    "vector_navigation",
    "cells",
    "speed",
    "stability",
)
SHAPES = [(10000, 128), (40000, 75)]
OF_SPIKES = ("poisson", "poisson_filter")
BY_NAME = ("cells", "speed", *OF_SPIKES)
THREADS = min(2, len(os.sched_getaffinity(0)))
CLOCK = time.perf_counter if THREADS > 1 else time.process_time  # which others' work leaves alone
INT64 = 2  # COGMAP_INT64

# The two sides draw different random pairs, whose extremes also set the bins of information.
TOLERANCES = {"random.mutual": 0.1} | dict.fromkeys(
    ("random.", "shuffle_", "distance_", "direction_", "significant_"), 0.03
)
# Means of scores that may be near 0. The peer's walls and central peaks are simpler than ours.
MARGINS = {
    "grid_scores": 0.06,
    "border_scores": 0.03,
    "speed_scores": 0.001,
    "rotation_correlations": 0.01,
    "count": 2,
    "field_counts": 0.02,
}


class Library:
    def __init__(self, build: Path, threads: int) -> None:
        self.library = ctypes.CDLL(str(build / "src" / "libcogmap.so"))
        self.error = ctypes.create_string_buffer(1024)
        config = self.make("config_create")
        self.call("config_set", config, b"threads", str(threads).encode())
        self.call("config_set", config, b"analysis.neural", b"false")
        self.config, self.context = config, self.make("context_create", config)

    def call(self, name: str, *arguments: object) -> None:
        sized = (ctypes.c_size_t(a) if isinstance(a, int) else a for a in arguments)
        if getattr(self.library, f"cogmap_{name}")(*sized, self.error):
            sys.exit(ctypes.string_at(ctypes.byref(self.error, 4)).decode())

    def make(self, name: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def analyzer(self, latents: np.ndarray, poses: np.ndarray) -> ctypes.c_void_p:
        times = np.arange(len(poses)) * 10**8
        arrays = (latents.ctypes, *latents.shape, poses.ctypes, *poses.shape, None, 0)
        return self.make(
            "analyzer_create", self.context, self.config, *arrays, times.ctypes, len(times)
        )

    def mean(self, result: ctypes.c_void_p, name: str) -> float:
        kind, rank, data = ctypes.c_int32(), ctypes.c_size_t(), ctypes.c_void_p()
        shape = (ctypes.c_size_t * 8)()
        self.call(
            "result_get", result, name.encode(), *map(ctypes.byref, (kind, rank, shape, data))
        )
        values = ctypes.string_at(data, 8 * int(np.prod(shape[: rank.value])))
        return np.frombuffer(values, np.int64 if kind.value == INT64 else np.float64).mean()

    def analyze(self, analyzer: ctypes.c_void_p, analysis: str, names: list[str]) -> Figures:
        if analysis in BY_NAME:
            result = self.make("analyzer_measure", analyzer, analysis.encode())
        else:
            result = self.make(
                f"analyzer_{analysis}", *[analyzer] * (1 + (analysis == "stability"))
            )
        figures = {name: self.mean(result, name) for name in names}
        self.library.cogmap_result_release(result)
        return figures


def make_walk(frames: int, units: int) -> tuple[np.ndarray, np.ndarray]:
    """A wandering path that bounces around 40 x 65 blocks, and place cells with varied noise."""
    random, arena = np.random.default_rng(frames), np.array([40, 65])
    turning = np.cumsum(random.normal(0, 0.2, frames))
    steps = np.stack([np.cos(turning), np.sin(turning)], 1) * random.uniform(0.6, 1.4, (frames, 1))
    xy = np.abs(np.cumsum(steps, 0) % (2 * arena) - arena)
    yaw = np.arctan2(*np.diff(xy, axis=0, prepend=0).T[::-1])
    away = np.abs((xy @ [1, 1j])[:, None] - (random.random((units, 2)) * arena) @ [1, 1j])
    noise = random.standard_normal((frames, units), np.float32) * np.linspace(0.02, 0.3, units)
    latents = np.maximum(np.exp(-(away**2) / 128) + noise - 0.05, 0)
    return latents.astype(np.float32), np.column_stack([xy, yaw])


def least_seconds(work: Callable[[], object]) -> float:
    seconds: list[float] = []
    while len(seconds) < 20 and sum(seconds) < 0.15:
        start = CLOCK()
        work()
        seconds.append(CLOCK() - start)
    return min(seconds)


def check(analysis: str, figures: Figures, expected: Figures) -> None:
    usual = 0.02 if analysis in OF_SPIKES else 1e-3
    for name, value in figures.items():
        tolerance = next((t for start, t in TOLERANCES.items() if name.startswith(start)), usual)
        if not np.isclose(value, expected[name], rtol=tolerance, atol=MARGINS.get(name, 0)):
            sys.exit(f"{analysis}: {name} is {value}, but NumPy has {expected[name]}")


def compare(libraries: list[Library], frames: int, units: int) -> np.ndarray:
    """A row of seconds for each analysis: ours on one thread and on all, and the peer's best."""
    latents, poses = make_walk(frames, units)
    counts = np.random.default_rng(0).poisson(latents / 4).astype(np.float32)
    rows = []
    for values, kind, analyses in (latents, NeuronPeer, ANALYSES), (counts, SpikePeer, OF_SPIKES):
        analyzers = [(library, library.analyzer(values, poses)) for library in libraries]
        peers = [kind(values, poses, threads) for threads in {1, THREADS}]
        for analysis in analyses:
            expected = getattr(peers[-1], analysis)()
            theirs = min(least_seconds(getattr(peer, analysis)) for peer in peers)
            time.sleep(0.1)  # lets the peer's threads stop spinning
            library, analyzer = analyzers[-1]
            check(analysis, library.analyze(analyzer, analysis, list(expected)), expected)
            ours = [least_seconds(partial(lib.analyze, a, analysis, [])) for lib, a in analyzers]
            rows.append([ours[0], ours[-1], theirs])
        for library, analyzer in analyzers:
            library.library.cogmap_analyzer_release(analyzer)
    return np.vstack([rows, np.sum(rows, axis=0)])


def scale(library: Library, frames: int) -> None:
    seconds = []
    for units in 300, 3000:
        analyzer = library.analyzer(*make_walk(frames, units))
        seconds.append(least_seconds(partial(library.analyze, analyzer, "run", [])))
        library.library.cogmap_analyzer_release(analyzer)
    print(
        f"\nEvery analysis but the neural decoder, on {frames:,} frames, takes {seconds[0]:.2f} s "
        f"with 300 units and {seconds[1]:.1f} s with 3,000: {seconds[1] / seconds[0]:.0f} times."
    )


def main() -> None:
    libraries = [Library(Path(sys.argv[1]), threads) for threads in range(1, THREADS + 1)]
    shapes = [tuple(map(int, shape.split("x"))) for shape in sys.argv[2:]] or SHAPES
    tables = [compare(libraries, *shape) for shape in shapes]
    heads = (f" {f:,} x {u} (ms) | Over NumPy | {THREADS} threads over 1 |" for f, u in shapes)
    print("| Analysis |", *heads, "\n|---|", "---|" * 3 * len(shapes), sep="")
    for name, *rows in zip((*ANALYSES, *OF_SPIKES, "all"), *tables, strict=True):
        cells = (
            f" {1e3 * two:.1f} | {peer / two:.1f} | {one / two:.2f} |" for one, two, peer in rows
        )
        print(f"| {name.replace('_', ' ')} |", *cells, sep="")
    if not sys.argv[2:]:
        scale(libraries[-1], 10000)


if __name__ == "__main__":
    main()
