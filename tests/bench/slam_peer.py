"""The steps of a slam after its code is trained, in NumPy and SciPy, on batches of frames.

It is spared some work: it is told the camera, the keyframes and which revisits to keep, so it
neither calibrates, aligns the frames between, tries false candidates nor verifies.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse import csgraph, linalg

Floats = NDArray[np.floating]
Indices = NDArray[np.integer]

BATCH = 32  # pairs, which keeps the arrays in cache
STIFFNESS = np.float32([1, 4, 1, 1100, 1e4])  # of the prior on ahead, left, turn, pitch and roll
AROUND = np.float32([[0, 0], [0.5, 0], [-0.5, 0], [0, 0.35], [0, -0.35]])
ONWARD = np.float32([[0.4, 0], [0.4, 0.2], [0.4, -0.2], [0.25, 0]])


def blur(pictures: Floats, taps: list[int]) -> Floats:
    weights = np.float32(taps) / sum(taps)
    for axis in (1, 2):
        pictures = ndimage.correlate1d(pictures, weights, axis, mode="nearest")
    return pictures


def pyramid(frames: NDArray[np.uint8]) -> list[Floats]:
    grey, levels = np.log(frames.mean(axis=3, dtype=np.float32) + 16), []
    for _ in range(3):
        detail = grey - blur(grey, [1, 4, 6, 4, 1])
        detail -= detail.mean(axis=2, keepdims=True)
        levels.append(detail / np.sqrt(blur(detail**2, [1, 4, 6, 4, 1]) + 1e-3))
        grey = blur(grey, [1, 3, 3, 1])[:, 1::2, 1::2]
    return levels[::-1]


class Level:
    """A batch of pairs at one size. Pixels are laid out as (pairs, 16 in a cell, cells)."""

    def __init__(self, before: Floats, after: Floats, focal_length: float) -> None:
        self.side, self.focal, self.before = after.shape[1], np.float32(focal_length), before
        padded = np.pad(after, ((0, 0), (0, 1), (0, 1)), mode="edge")
        a, b, c, d = padded[:, :-1, :-1], padded[:, :-1, 1:], padded[:, 1:, :-1], padded[:, 1:, 1:]
        self.value = self.cells((a + b + c + d) / 4)
        self.gu, self.gv = self.cells((b - a + d - c) / 2), self.cells((c - a + d - b) / 2)
        steps = np.arange(1, self.side + 1, dtype=np.float32) * 2 / self.side - 1
        self.u, self.v = (self.cells(grid[None]) for grid in np.meshgrid(steps, steps))

    def cells(self, pixels: Floats) -> Floats:
        n = self.side // 4
        return pixels.reshape(-1, n, 4, n, 4).transpose(0, 2, 4, 1, 3).reshape(-1, 16, n * n)

    def project(self, motion: Floats, u: Floats, v: Floats, extra: Floats) -> list[Floats]:
        ahead, left, turn, pitch, roll = motion.T[:, :, None, None]
        near, right = np.maximum(v, 0) + extra, u / self.focal
        zoom = 1 / np.maximum(near * ahead + np.cos(turn) + right * np.sin(turn), 0.25)
        across = -self.focal * (near * left + np.sin(turn) - right * np.cos(turn)) * zoom
        return [across - roll * v, v * zoom + pitch + roll * u, zoom, near]

    def compare(self, motion: Floats, extra: Floats) -> list[Floats]:
        u, v, _, _ = self.project(motion, self.u, self.v, extra)
        x, y = (u + 1) * (self.side / 2) - 0.5, (v + 1) * (self.side / 2) - 0.5
        cx, cy = np.clip(x, 0, self.side - 1.001), np.clip(y, 0, self.side - 1.001)
        seen = ((x == cx) & (y == cy)).astype(np.float32)
        column, row = np.floor(cx), np.floor(cy)
        first = np.arange(len(motion))[:, None, None] * self.side**2
        index, flat = (row * self.side + column).astype(np.intp) + first, self.before.ravel()
        a, b, c, d = (flat[shift:].take(index) for shift in (0, 1, self.side, self.side + 1))
        upper, lower = a + (cx - column) * (b - a), c + (cx - column) * (d - c)
        was = (upper + (cy - row) * (lower - upper)) * seen
        r = self.value * seen - was
        rr, count = np.einsum("bpc,bpc->bc", r, r), seen.sum(axis=1)
        energy = rr + 2 * np.einsum("bpc,bpc->bc", self.value, was)
        votes = ((energy - rr) / (energy + 0.3 * count + 1e-3) * count).sum(axis=1)
        return [votes / np.sqrt((count.sum(axis=1) + 1) * self.side**2), r, seen, rr, energy, count]

    def improve(self, motion: Floats, extra: Floats) -> Floats:
        """One step of Gauss-Newton, in place. Returns the fit before it."""
        fit, r, seen, rr, energy, count = self.compare(motion, extra)
        gu, gv = self.gu * seen, self.gv * seen
        weight = np.maximum(1 - rr / (energy + 1e-3), 0.3) / (rr / (count + 1e-3) + 0.01)
        weight *= 0.05 if self.side == 16 else 0.25
        pairs = (gu, gu), (gu, gv), (gv, gv), (gu, r), (gv, r)
        uu, uv, vv, ur, vr = ((weight * np.einsum("bpc,bpc->bc", *p))[:, None] for p in pairs)
        u, v = self.u.mean(axis=1, keepdims=True), self.v.mean(axis=1, keepdims=True)
        across, _, zoom, near = self.project(motion, u, v, extra)
        ahead, left, turn = motion.T[:3, :, None, None]
        right, f, none = u / self.focal, self.focal, 0 * zoom
        swing, sweep = right * np.cos(turn) - np.sin(turn), np.cos(turn) + right * np.sin(turn)
        du = [-across * near, -f * near, -across * swing - f * sweep, none, -v / zoom]
        dv = [-v * zoom * near, none, -v * zoom * swing, 1 / zoom, u / zoom]
        ju, jv = (np.concatenate(rows, axis=1) * (self.side / 2) for rows in (du, dv))
        nu, nv = (-across * ahead - f * left) * (self.side / 2), -v * zoom * ahead * (self.side / 2)
        mu, mv = uu * ju + uv * jv, uv * ju + vv * jv
        stiff = 1 / (np.where(v > 0.25, np.float32(9e-4), np.float32(0.09)) + 1.5 * extra**2)
        pivot = 1 / (stiff + uu * nu**2 + 2 * uv * nu * nv + vv * nv**2)
        coupling = mu * nu + mv * nv
        pull = (ur * nu + vr * nv - stiff * (extra - np.clip(0.1 - v, 0, 0.1))) * pivot
        normal = ju @ mu.mT + jv @ mv.mT - (coupling * pivot) @ coupling.mT + np.diag(STIFFNESS)
        gradient = (ju * ur + jv * vr - coupling * pull).sum(axis=2) - STIFFNESS * motion
        change = np.linalg.solve(normal, gradient[..., None])
        motion += change[..., 0]
        np.clip(extra + pull - change.mT @ coupling * pivot, -0.05, 3, out=extra)
        return fit


def split(extra: Floats) -> Floats:
    n = round(extra.shape[2] ** 0.5)
    return extra.reshape(-1, n, n).repeat(2, axis=1).repeat(2, axis=2).reshape(len(extra), 1, -1)


def align(levels: list[Level], starts: Floats) -> Floats:
    """Rows of ahead, left, turn and fit."""
    coarse, middle, fine = levels
    count = len(coarse.value)
    turns = np.arange(-8, 9, dtype=np.float32) / (8 * coarse.focal)
    trials = [np.tile(np.float32([*starts[0], turn, 0, 0]), (count, 1)) for turn in turns]
    turn = turns[np.argmax([coarse.compare(m, np.float32(0))[0] for m in trials], axis=0)]
    tried = []
    for start in starts:
        motion = np.zeros((count, 5), np.float32)
        motion[:, :2], motion[:, 2] = start, turn
        extra = np.clip(0.2 - coarse.v.mean(axis=1, keepdims=True), 0, 0.2).repeat(count, axis=0)
        for _ in range(3):
            coarse.improve(motion, extra)
        extra = split(extra)
        tried.append(([middle.improve(motion, extra) for _ in range(4)][-1], motion, extra))
    fits, motions, extras = map(np.array, zip(*tried, strict=True))
    best = fits.argmax(axis=0), np.arange(count)
    motion, extra = motions[best], split(extras[best])
    fit = [fine.improve(motion, extra) for _ in range(5)][-1]
    return np.c_[motion[:, :3], fit]


def align_pairs(pictures: list[Floats], pairs: Indices, focal: float, starts: Floats) -> Floats:
    batches = np.split(pairs, range(BATCH, len(pairs), BATCH))
    return np.concatenate(
        [align([Level(p[b[:, 0]], p[b[:, 1]], focal) for p in pictures], starts) for b in batches]
    )


def most_similar(codes: Floats) -> Indices:
    blocks = range(256, len(codes), 256)
    return np.concatenate([(codes[i : i + 256] @ codes[:i].T).argmax(axis=1) for i in blocks])


def first_guess(pairs: Indices, steps: Floats, costs: Floats) -> Floats:
    count = pairs.max() + 1
    graph = sparse.coo_array((costs, pairs.T), shape=(count, count))
    depths, parents = csgraph.dijkstra(graph, False, 0, return_predecessors=True)
    known, poses = dict(zip(map(tuple, pairs.tolist()), steps, strict=True)), np.zeros((count, 3))
    for node in np.argsort(depths)[1:].tolist():
        parent = int(parents[node])
        sign = 1 if parent < node else -1
        ahead, left, turn = known[min(parent, node), max(parent, node)]
        yaw = poses[parent, 2] + sign * turn
        shift = sign * complex(ahead, left) * np.exp(1j * (poses[parent, 2] if sign > 0 else yaw))
        poses[node] = poses[parent, 0] + shift.real, poses[parent, 1] + shift.imag, yaw
    return poses


def solve(pairs: Indices, steps: Floats, deviations: Floats) -> Floats:
    poses, (i, j) = first_guess(pairs, steps, deviations[:, 2] ** 2), pairs.T
    rows, ones = 3 * np.arange(len(pairs)), np.ones(len(pairs))
    at_rows = np.concatenate([rows + k for k in (0, 1, 2, 0, 1, 2, 0, 1)])
    at_columns = np.concatenate([3 * end + k for end in (j, i) for k in range(3)] + [3 * i + 2] * 2)
    for width in (64, 32, 16, 8, 4, 2, 2, 2, 2, 2):
        shift = (steps[:, 0] + 1j * steps[:, 1]) * np.exp(1j * poses[i, 2])
        off = poses[j] - poses[i] - np.c_[shift.real, shift.imag, steps[:, 2]]
        off[:, 2] = (off[:, 2] + np.pi) % (2 * np.pi) - np.pi
        weights = (1 / (deviations**2 + (off / width) ** 2)).ravel()
        values = np.concatenate([ones] * 3 + [-ones] * 3 + [shift.imag, -shift.real])
        jacobian = sparse.csr_array((values, (at_rows, at_columns)))
        weighted = jacobian.T.multiply(weights)
        normal = (weighted @ jacobian + 1e-6 * sparse.eye_array(poses.size)).tocsc()
        symmetric = {"SymmetricMode": True}
        factor = linalg.splu(normal, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=symmetric)
        poses -= factor.solve(weighted @ off.ravel()).reshape(-1, 3)
    return poses


def slam(keyframes: NDArray[np.uint8], codes: Floats, revisits: Indices, focal: float) -> Floats:
    """The keyframes' poses, from frames alone."""
    batches = np.split(keyframes, range(BATCH, len(keyframes), BATCH))
    pictures = [np.concatenate(level) for level in zip(*map(pyramid, batches), strict=True)]
    chain = np.c_[np.arange(len(keyframes) - 1), np.arange(1, len(keyframes))]
    most_similar(codes)
    walked = align_pairs(pictures, chain, focal, ONWARD)
    motions = np.r_[walked, align_pairs(pictures, revisits, focal, AROUND)].astype(float)
    doubt = 1 + (np.quantile(walked[:, 3], 0.75) / np.maximum(motions[:, 3:], 0.08)) ** 3
    return solve(np.r_[chain, revisits], motions[:, :3], doubt * [0.02, 0.02, 0.0035])
