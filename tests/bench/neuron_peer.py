"""The analyses of cells and spikes in vectorised NumPy and SciPy, for frames 0.1 s apart.

They take the library's shortcuts too: float32, blurs as matrix products, Fourier autocorrelograms
and shuffles that stop early. The central peak gets one threshold, which is less work than the
library's search. Each returns figures under the library's names; an array stands for its mean.
"""

from collections.abc import Callable

import numpy as np
from analysis_peer import FOLDS, Figures, Peer, correlate_columns, row_norms, sum_groups
from scipy import fft, ndimage, sparse

IN_PLANE = np.pad(ndimage.generate_binary_structure(2, 1)[None], ((1, 1), (0, 0), (0, 0)))


def gaussian(size: int, sigma: float) -> np.ndarray:
    away = np.abs(np.arange(size)[:, None] - np.arange(size))
    return (np.exp(-((away / sigma) ** 2) / 2) * (away <= int(4 * sigma + 0.5))).astype(np.float32)


class Maps:
    """Smoothed maps as (units, x, y), with `longest` bins along the longer side."""

    def __init__(self, peer: Peer, longest: int, sigma: float, frames=slice(None)) -> None:
        self.shape = np.round(longest * peer.side / peer.side.max()).astype(int)
        self.width, self.threads = peer.side / self.shape, peer.threads
        self.bins = peer.locate(self.width, self.shape)[frames]
        self.visits = np.bincount(self.bins, minlength=self.shape.prod()).reshape(self.shape)
        self.blurs = [gaussian(size, sigma) for size in self.shape]
        seen = self.visits > 0
        self.inside = seen | (ndimage.uniform_filter(seen * 9.0, 3, mode="constant") > 3.5)
        self.scales = (self.inside / np.maximum(self.blur(self.visits), 1e-9)).astype(np.float32)

    def blur(self, maps: np.ndarray) -> np.ndarray:
        return self.blurs[0] @ maps @ self.blurs[1]

    def of(self, rates: np.ndarray, shift: int = 0) -> np.ndarray:
        sums = sum_groups(np.roll(self.bins, shift), self.visits.size, rates)
        return self.blur(np.ascontiguousarray(sums.T).reshape(-1, *self.shape)) * self.scales


class GridScorer:
    def __init__(self, maps: Maps) -> None:
        self.inside, self.threads = maps.inside.astype(np.float32), maps.threads
        self.reach = (round(1.8 * maps.shape.min()) - 1) // 2
        self.size = [fft.next_fast_len(int(side + self.reach), True) for side in maps.shape]
        self.arena = fft.rfft2(self.inside, self.size)
        self.overlaps = np.maximum(self.lags(self.arena, self.arena), 1)
        x, y = np.mgrid[-self.reach : self.reach + 1, -self.reach : self.reach + 1].reshape(2, -1)
        self.half = np.flatnonzero((np.hypot(x, y) < self.reach) & (x * 1000 + y > 0))
        x, y, side = x[self.half], y[self.half], 2 * self.reach + 1
        distance = np.hypot(x, y)
        self.rings = (np.floor(distance) + np.ceil(distance)).astype(np.int32)
        self.turns = []
        for angle in np.radians(range(30, 151, 30)):
            to = (x + 1j * y) * np.exp(1j * angle) + self.reach * (1 + 1j)
            across, up = np.modf(to.real), np.modf(to.imag)
            turn = 0
            for i, j in np.ndindex(2, 2):
                weights = np.abs((1 - i - across[0]) * (1 - j - up[0])).astype(np.float32)
                columns = ((across[1] + i) * side + up[1] + j).astype(int)
                turn += sparse.csr_array((weights, (range(len(x)), columns)), (len(x), side**2))
            self.turns.append(turn)

    def lags(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        whole = fft.irfft2(one.conj() * other, self.size, workers=self.threads)
        wanted = np.arange(-self.reach, self.reach + 1)
        return whole[..., wanted, :][..., wanted]

    def autocorrelograms(self, maps: np.ndarray) -> np.ndarray:
        maps = (maps - maps.sum((1, 2), keepdims=True) / self.inside.sum()) * self.inside
        plain, squared = (fft.rfft2(v, self.size, workers=self.threads) for v in (maps, maps**2))
        sums = self.lags(plain, self.arena)
        spread = np.maximum(self.lags(squared, self.arena) - sums**2 / self.overlaps, 1e-9)
        products = self.lags(plain, plain) - sums * sums[:, ::-1, ::-1] / self.overlaps
        return products / np.sqrt(spread * spread[:, ::-1, ::-1])

    def __call__(self, maps: np.ndarray) -> np.ndarray:
        r, middle, units = self.autocorrelograms(maps), self.reach, np.arange(len(maps))
        shoulder = np.minimum(r[:, middle + 1, middle], r[:, middle, middle + 1])
        labels, _ = ndimage.label(r > shoulder[:, None, None] / 5, IN_PLANE)
        inner = np.sqrt(np.bincount(labels.ravel())[labels[:, middle, middle]] / np.pi).astype(int)
        flat = np.ascontiguousarray(r.reshape(len(r), -1).T)

        def annuli(values: np.ndarray) -> np.ndarray:
            sums = sum_groups(self.rings, 2 * self.reach, values).cumsum(0)
            return sums[1::2] - sums[2 * np.minimum(inner, self.reach - 1), units]

        a = flat[self.half]
        n, sa, saa = np.maximum(annuli(np.ones_like(a)), 1), annuli(a), annuli(a * a)
        rs = []
        for turn in self.turns:
            b = turn @ flat
            sb = annuli(b)
            spreads = np.abs((saa - sa**2 / n) * (annuli(b * b) - sb**2 / n)) + 1e-20
            rs.append((annuli(a * b) - sa * sb / n) / np.sqrt(spreads))
        scores = np.minimum(rs[1], rs[3]) - np.max(rs[::2], axis=0)
        scores[np.arange(self.reach)[:, None] < np.maximum(inner, 2)] = -np.inf
        best = (scores[:-3] + scores[1:-2] + scores[2:-1]).max(0) / 3
        return np.where(np.isfinite(best), best, 0)


def find_fields(maps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's field, and whether each field is large enough."""
    labels, _ = ndimage.label(maps > 0.3 * maps.max((1, 2), keepdims=True), IN_PLANE)
    counts = np.bincount(labels.ravel()) >= maps[0].size * 9 / 1600
    counts[0] = False
    return labels, counts


def border_scores(maps: np.ndarray) -> np.ndarray:
    labels, counts = find_fields(maps)
    walls = labels[:, 0], labels[:, -1], labels[:, :, 0], labels[:, :, -1]
    lined = [
        (np.bincount(w.ravel(), None, len(counts)) * counts)[w].max(1) / w.shape[1] for w in walls
    ]
    depths = [np.minimum(np.arange(1, n + 1), np.arange(n, 0, -1)) for n in maps.shape[1:]]
    rates = (maps * counts[labels]).reshape(len(maps), -1)
    away = rates @ np.minimum.outer(*depths).ravel() / rates.sum(1) / min(maps.shape[1:]) * 2
    return (np.max(lined, axis=0) - away) / (np.max(lined, axis=0) + away)


class NeuronPeer(Peer):
    def shifts(self, frames: int) -> np.ndarray:
        return self.random.integers(frames // 10, frames * 9 // 10, 100)

    def test(self, maps: Maps, score: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        observed, as_high = score(maps.of(self.latents)), np.ones(self.units)
        for shifts in np.split(self.shifts(self.frames), [7, 23, 55]):
            left = np.flatnonzero(as_high / 101 <= 0.05)
            rates = np.ascontiguousarray(self.latents[:, left])
            for shift in shifts if len(left) else []:
                as_high[left] += score(maps.of(rates, shift)) >= observed[left]
        return observed

    def cells(self) -> Figures:
        maps = Maps(self, 40, 2)
        self.rate_maps()
        grid, border = self.test(maps, GridScorer(maps)), self.test(maps, border_scores)
        fields = find_fields(maps.of(self.latents))[1].sum() / self.units
        return {"grid_scores": grid.mean(), "border_scores": border.mean(), "field_counts": fields}

    def place_units(self) -> Figures:
        maps = Maps(self, 40, 2)
        smoothed = maps.of(self.latents)
        others = (GridScorer(maps)(smoothed) > 0.4) | (border_scores(smoothed) > 0.5)
        spatial, steady = self.judge_places()
        return {"spatial_units": spatial.sum(), "count": (spatial & steady & ~others).sum()}

    def speed(self) -> Figures:
        places = np.arange(self.frames)
        first, last = np.maximum(places - 2, 0), np.minimum(places + 2, self.frames - 1)
        speeds = (row_norms(self.xy[last] - self.xy[first]) / (last - first)).astype(np.float32)
        offsets = np.arange(-12, 13)
        taps = np.exp(-((offsets / 4) ** 2) / 2).astype(np.float32)
        blur = sparse.diags_array(taps, offsets=offsets, shape=(self.frames,) * 2).tocsr()[::2]
        rates, speeds = (blur @ v / blur.sum(1)[:, None] for v in (self.latents, speeds[:, None]))
        sum_groups((speeds[:, 0] * 19 / speeds.max()).astype(np.int32), 20, rates)
        shifted = np.stack([np.roll(speeds[:, 0], shift) for shift in self.shifts(len(rates))])
        np.abs((shifted - speeds.mean()) @ rates)
        return {"speed_scores": correlate_columns(rates, speeds).mean()}

    def stability(self) -> Figures:
        maps = Maps(self, 40, 2)
        before, after = (maps.of(self.latents).reshape(self.units, -1) for _ in range(2))
        both = np.hstack([before, after])
        scaled = (both - both.mean(1, keepdims=True)) / both.std(1, keepdims=True)
        for vectors in (before, after), np.hsplit(scaled, 2):
            one, other = ((v - v.mean(0)) / (v.std(0) + 1e-20) for v in vectors)
            for _ in range(100):
                np.vdot(one, other[self.random.permutation(self.units)])
        places = (np.indices(maps.shape).reshape(2, -1).T + 0.5 - maps.shape / 2) * maps.width
        before, after, curve = before.T.copy(), after.T.copy(), []
        for angle in np.radians(range(0, 360, 5)):
            to = places @ [1, 1j] * np.exp(1j * angle)
            cells = np.floor(np.stack([to.real, to.imag], 1) / maps.width + maps.shape / 2)
            kept = ((cells >= 0) & (cells < maps.shape)).all(1)
            images = (cells[kept] @ [maps.shape[1], 1]).astype(int)
            curve.append(correlate_columns(before[kept], after[images]).mean())
        codes = [self.latents > self.thresholds() for _ in range(2)]
        return {
            "mean_frame_jaccard": (
                (codes[0] & codes[1]).sum(0) / (codes[0] | codes[1]).sum(0)
            ).mean(),
            "rotated_correlation": max(curve),
            "rotation_correlations": np.mean(curve),
        }


class SpikePeer(Peer):
    """Its latents are counts."""

    def tuning(self, frames: np.ndarray) -> tuple[Maps, np.ndarray, np.ndarray, np.ndarray]:
        maps, counts = Maps(self, 32, 1, frames), self.latents[frames]
        rates = maps.of(counts).reshape(self.units, -1) + 0.01 * counts.mean(0)[:, None]
        visits = maps.visits.ravel()
        places = (
            sum_groups(maps.bins, len(visits), self.xy[frames]) / np.maximum(visits, 1)[:, None]
        )
        biases = np.where(visits > 0, -rates.sum(0), -1e30).astype(np.float32)
        return maps, np.log(rates + 1e-30), biases, places.astype(np.float32)

    def poisson(self) -> Figures:
        means = ndimage.uniform_filter1d(self.latents, 5, axis=0, origin=2)
        decoded = np.empty((self.frames, 2))
        for fold in range(FOLDS):
            maps, logs, biases, places = self.tuning(self.is_core & (self.fold != fold))
            scored = np.flatnonzero(self.fold == fold)
            for batch in np.array_split(scored, len(scored) // 256 + 1):
                power = means[batch] @ logs + biases
                belief = np.exp(np.maximum(5 * (power - power.max(1, keepdims=True)), -50))
                belief *= maps.visits.ravel().astype(np.float32)
                decoded[batch] = belief @ places / belief.sum(1, keepdims=True)
        return {"mean_error": self.score(decoded)["mean_error"]}

    def follow(self, fitted: np.ndarray, frames: np.ndarray, priors: np.ndarray) -> np.ndarray:
        """Positions as (frames, priors, 2), for rows of tempering and spread."""
        maps, logs, biases, places = self.tuning(fitted)
        left, right = (np.stack([gaussian(n, s) for s in priors[:, 1]]) for n in maps.shape)
        roots = np.sqrt(maps.visits / len(fitted)).astype(np.float32)
        scales = (roots > 0) / np.maximum(left @ roots @ right, 1e-20)
        powers = (self.latents[frames] @ logs + biases).reshape(-1, *maps.shape)
        powers -= powers.max((1, 2), keepdims=True)
        tempering = priors[:, 0, None, None].astype(np.float32)
        belief, decoded = roots**2, np.empty((len(frames), len(priors), 2))
        for power, follows, out in zip(
            powers, np.diff(frames, prepend=-9) == 1, decoded, strict=True
        ):
            belief = left @ (belief * scales) @ right * roots if follows else roots**2
            belief = belief * np.exp(np.maximum(tempering * power, -50))
            belief /= belief.sum((1, 2), keepdims=True)
            out[:] = belief.reshape(len(priors), -1) @ places
            belief = np.maximum(belief, 1e-8)
        return decoded

    def poisson_filter(self) -> Figures:
        step = max(0.3, np.sqrt(np.mean(np.diff(self.path) ** 2) / 2) * 32 / self.side.max())
        priors = np.array([(0.5**i, step * 2**j) for i, j in np.ndindex(4, 3)])
        decoded = np.empty((self.frames, 2))
        for fold in range(FOLDS):
            fitted = np.flatnonzero(self.is_core & (self.fold != fold))
            trial = fitted[len(fitted) // 2 :][: min(1500, len(fitted) // FOLDS)]
            tried = self.follow(np.setdiff1d(fitted, trial), trial, priors)
            best = np.linalg.norm(tried - self.xy[trial, None], axis=2).sum(0).argmin()
            scored = np.flatnonzero(self.fold == fold)
            decoded[scored] = self.follow(fitted, scored, priors[[best]])[:, 0]
        return {"mean_error": self.score(decoded)["mean_error"]}
