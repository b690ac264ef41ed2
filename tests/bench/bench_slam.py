"""The time of SLAM from frames alone, beside the same steps in NumPy and SciPy.

Usage: python bench_slam.py BUILD_DIR [FRAMES...]
"""

import sys
import time
from typing import Any

import numpy as np
import slam_peer
from slam_scores import cogmap, error, walk

TRAINING = 0.16, 0.6  # the shares of a slam's progress between which its code is trained
MOST_FOR_PEER = 5000  # frames


def timed_slam(walked: Any, threads: int) -> tuple[Any, float, float]:
    """The result, and the seconds in all and outside training."""
    clock = time.perf_counter if threads > 1 else time.process_time
    slam = cogmap.Slam(walked, odometry=False, context=cogmap.Context(threads))
    seconds = untrained = 0.0
    while not slam.done:
        _, frames, total, _ = slam.progress
        began = clock()
        slam.step()
        spent = clock() - began
        seconds += spent
        untrained += 0 if TRAINING[0] * total - 1 < frames < TRAINING[1] * total - 1 else spent
    return slam.run(progress=False), seconds, untrained


def timed_peer(walked: Any, found: Any) -> tuple[float, float]:
    """The seconds and the error."""
    keyframes = found["keyframes"]
    codes = np.random.default_rng(0).random((len(keyframes), 128), np.float32)
    revisits = np.unique(np.searchsorted(keyframes, found["revisits"]), axis=0)
    focal_length = 1 / np.tan(np.radians(found["field_of_view"]) / 2)
    began = time.process_time()
    poses = slam_peer.slam(walked.frames[keyframes], codes, revisits, focal_length)
    return time.process_time() - began, error(poses, walked.poses[keyframes], scaled=True)


print(
    "| frames | whole, 1 thread (s) | 2 threads (s) | 2 threads over 1 | without training (s) "
    "| NumPy and SciPy (s) | times as fast | error, ours; theirs (blocks) |\n" + "|---" * 8 + "|"
)
for count in map(int, sys.argv[2:] or (1000, MOST_FOR_PEER, 20_000)):
    walked = walk("forest", 11, count)
    found, one, ours = timed_slam(walked, 1)
    two = timed_slam(walked, 2)[1]
    row = f"| {count:,} | {one:.1f} | {two:.1f} | {one / two:.2f} | {ours:.1f} |"
    own_error = f"{error(found['poses'], walked.poses, scaled=True):.2f}"
    if count > MOST_FOR_PEER:
        print(row, f"| | {own_error} |")
        continue
    theirs, their_error = timed_peer(walked, found)
    print(row, f"{theirs:.1f} | {theirs / ours:.1f} | {own_error}; {their_error:.2f} |", flush=True)
