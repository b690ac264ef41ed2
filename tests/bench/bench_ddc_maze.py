"""A default DDC as a decoder of position from hippocampal spikes, on five contiguous folds.

Needs w-maze/ in the folder that COGMAP_TEST_DATA names.
"""

import os
from pathlib import Path

import cogmap
import numpy as np

RUNS = [(105, 1180), (2220, 3410)]  # seconds
BIN, GUARD, LAG, FOLDS = 0.1, 100, 8, 5
INTERNEURON = 19
SEEDS = range(101, 106)


def load(folder):
    """The position and the counts in each bin, and the bin at which the second run begins."""
    times, units = np.load(folder / "spike_times.npy"), np.load(folder / "spike_units.npy")
    tracking = np.loadtxt(folder / "tracking.csv", delimiter=",", skiprows=1)
    positions, counts = [], []
    for begin, end in RUNS:
        edges = np.arange(begin, end + BIN / 2, BIN)
        kept = [unit for unit in np.unique(units) if unit != INTERNEURON]
        counts.append(np.stack([np.histogram(times[units == u], edges)[0] for u in kept], axis=1))
        along = [np.interp(edges[:-1] + BIN / 2, tracking[:, 0], tracking[:, i]) for i in (1, 2)]
        positions.append(np.stack(along, axis=1))
    return np.concatenate(positions), np.concatenate(counts), len(counts[0])


def score(positions, counts, second_run, fold, seed):
    """The mean errors, live and revised, and the share of positions within the 95 % interval."""
    total = len(counts)
    begin, end = total * fold // FOLDS, total * (fold + 1) // FOLDS
    stretches = [
        slice(max(low, first), min(high, last))
        for low, high in [(0, begin - GUARD), (end + GUARD, total)]
        for first, last in [(0, second_run), (second_run, total)]
        if max(low, first) < min(high, last)
    ]
    ddc = cogmap.DDC(seed=seed)
    ddc.fit([positions[part] for part in stretches], [counts[part] for part in stretches])
    beliefs, truth = ddc.infer(counts[None, begin:end], covariance=True), positions[begin:end]
    live, revised = beliefs.mean[0, :, 0] - truth, beliefs.mean[0, LAG:, LAG] - truth[:-LAG]
    deviations = np.sqrt(np.einsum("tii->ti", beliefs.covariance[0, :, 0]))
    errors = [np.linalg.norm(error, axis=1).mean() for error in (live, revised)]
    return *errors, 100 * np.mean(np.abs(live) <= 1.96 * deviations)


def main():
    folder = Path(os.environ.get("COGMAP_TEST_DATA", "")) / "w-maze"
    if not folder.is_dir():
        print("Skipped: COGMAP_TEST_DATA has no w-maze.")
        return
    data = load(folder)
    print("| seed | live (pixels) | 0.8 s later | coverage (%) |\n|---|---|---|---|")
    for seed in SEEDS:
        means = np.mean([score(*data, fold, seed) for fold in range(FOLDS)], axis=0)
        print(f"| {seed} | " + " | ".join(f"{value:.1f}" for value in means) + " |", flush=True)


if __name__ == "__main__":
    main()
