"""Steps a second of the Gymnasium environment, as gymnasium.make wraps it, on one thread."""

import os
import sys
import time
from pathlib import Path

os.environ["COGMAP_LIBRARY"] = f"{sys.argv[1]}/src/libcogmap.so"
sys.path.insert(0, str(Path(__file__).parents[2] / "bindings/python"))

import gymnasium

STEPS = 10_000


def rate(**options: object) -> float:
    """With random actions, and a reset whenever an episode ends."""
    env = gymnasium.make("cogmap.gym:cogmap/World-v0", **options)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(STEPS)]
    env.reset(seed=0)
    start = time.process_time()
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()
    return STEPS / (time.process_time() - start)


print("| world | 32 x 32 | 32 x 32, continuous | 64 x 64 |\n|---|---|---|---|")
for world in ("cylinder", "corridor", "arena", "forest"):
    cases = {"size": 32}, {"size": 32, "continuous": True}, {"size": 64}
    print(f"| {world} |", *(f"{rate(world=world, **case):,.0f} |" for case in cases))
