"""Both papers in one chain, from frames alone. Usage: frames_alone.py [FRAMES]

SLAM gives a walk its poses, the contrastive coder gives it latents, and a temporal DDC learns the
one from the other. It then follows a new walk, live and revised. True poses only score the result.
"""

import sys

import cogmap
import numpy as np
from numpy.typing import NDArray

LAGS, WINDOW = 4, 100
frames = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000

forest = cogmap.Environment("forest")
walk = forest.walk(frames=frames, seed=1)
new_walk = forest.walk(frames=frames // 4, seed=2)
footage = cogmap.Dataset(walk.frames)

poses = cogmap.Slam(footage).run().poses
model = cogmap.Model(preset="contrastive", memory=0)  # the DDC is the memory
cogmap.Trainer(model, footage).run()


def windows(rows: NDArray[np.floating]) -> NDArray[np.floating]:
    return rows[: len(rows) // WINDOW * WINDOW].reshape(-1, WINDOW, rows.shape[1])


states = np.column_stack([poses[:, :2], np.cos(poses[:, 2]), np.sin(poses[:, 2])])
ddc = cogmap.DDC(lags=LAGS).fit(windows(states), windows(model.encode(footage)))
(beliefs,) = ddc.infer(model.encode(new_walk)[np.newaxis]).mean


def points(rows: NDArray[np.floating]) -> NDArray[np.complexfloating]:
    return rows[:, 0] + 1j * rows[:, 1]


# A map from frames alone has no origin, bearing or unit. The first walk gives them: z -> a z + b.
to_world = np.polyfit(points(poses), points(walk.poses), 1)
truth = points(new_walk.poses)[:-LAGS]
for name, belief in {"live": beliefs[:-LAGS, 0], "revised": beliefs[LAGS:, LAGS]}.items():
    error = np.abs(np.polyval(to_world, points(belief)) - truth).mean()
    print(f"{name}: a mean error of {error:.2f} blocks")
