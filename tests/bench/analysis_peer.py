"""The analyses in vectorised NumPy and SciPy, for one episode of rates, with default options.

They use the library's own shortcuts wherever NumPy can: float32, sparse products for sums by bin,
and one Gram matrix a fold. Each returns figures under the library's names.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import linalg, sparse, special

FOLDS = 5
Figures = dict[str, float]


def sum_groups(groups: np.ndarray, count: int, values: np.ndarray) -> np.ndarray:
    frames = len(groups)
    ones = np.ones(frames, values.dtype)
    return sparse.csc_array((ones, groups, np.arange(frames + 1)), (count, frames)) @ values


def equal_bins(values: np.ndarray, bins: int) -> np.ndarray:
    low, high = values.min(), values.max()
    return np.minimum(((values - low) * bins / (high - low)).astype(np.int32), bins - 1)


def information(joint: np.ndarray) -> float:
    p = joint.reshape(10, 5, 10, 5).sum((1, 3)) / joint.sum()
    return float(special.rel_entr(p, np.outer(p.sum(1), p.sum(0))).sum() / np.log(2))


def row_norms(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def correlate_columns(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    one, other = one - one.mean(0), other - other.mean(0)
    return (one * other).sum(0) / np.sqrt((one**2).sum(0) * (other**2).sum(0) + 1e-30)


class Peer:
    def __init__(self, latents: np.ndarray, poses: np.ndarray, threads: int) -> None:
        assert np.isfinite(latents).all()
        self.latents, self.xy, self.yaw = latents, poses[:, :2].copy(), poses[:, 2].copy()
        self.frames, self.units = latents.shape
        self.threads = threads
        self.random = np.random.default_rng(0)
        self.path = np.concatenate([[0], np.cumsum(row_norms(np.diff(self.xy, axis=0)))])
        self.low, self.side = self.xy.min(0), np.ptp(self.xy, axis=0)
        shape = np.round(32 * self.side / self.side.max()).astype(int)
        self.bins, self.bin_count = self.locate(self.side / shape, shape), int(shape.prod())

        segments = FOLDS * np.clip(self.frames // 2500, 1, 4)
        edges = np.arange(segments + 1) * self.frames // segments
        self.fold = np.repeat(np.arange(segments) % FOLDS, np.diff(edges))
        self.is_core = np.ones(self.frames, bool)
        for edge in edges[1:-1]:
            after = max(edge + 32, np.searchsorted(self.path, self.path[edge - 1] + 10))
            before = min(edge - 32, np.searchsorted(self.path, self.path[edge] - 10, "right"))
            self.is_core[before:after] = False

    def locate(self, size: np.ndarray | float, shape: np.ndarray) -> np.ndarray:
        cells = np.minimum(((self.xy - self.low) / size).astype(np.int32), shape - 1)
        return (cells[:, 0] * shape[1] + cells[:, 1]).astype(np.int32)

    def mean_map(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.bins, values) / np.maximum(np.bincount(self.bins), 1)

    def thresholds(self) -> np.ndarray:
        rank = int(0.9 * (self.frames - 1))

        def some(first: int) -> np.ndarray:
            columns = np.ascontiguousarray(self.latents[:, first : first + 16].T)
            columns.partition(rank, axis=1)
            return columns[:, rank]

        with ThreadPoolExecutor(self.threads) as pool:
            return np.concatenate(list(pool.map(some, range(0, self.units, 16))))

    def rate_maps(self) -> Figures:
        rates = self.latents
        visits = np.bincount(self.bins, minlength=self.bin_count)
        seen = visits > 0
        occupancy = (visits[seen, None] / self.frames).astype(np.float32)

        def skaggs(shift: int) -> np.ndarray:
            sums = sum_groups(np.roll(self.bins, shift), self.bin_count, rates)[seen]
            share = sums / sums.sum(0)
            return (share * np.log2(np.maximum(share / occupancy, 1e-30))).sum(0)

        shifts = self.random.integers(self.frames // 10, self.frames * 9 // 10, 100)
        with ThreadPoolExecutor(self.threads) as pool:
            bits = np.array(list(pool.map(skaggs, [0, *shifts])))
        maps = sum_groups(self.bins, self.bin_count, rates)[seen] / visits[seen, None]
        sparsity = (occupancy * maps).sum(0) ** 2 / (occupancy * maps**2).sum(0)
        return {
            "mean_spatial_information": bits[0].mean(),
            "mean_sparsity": sparsity.mean(),
            "significant_units": ((bits >= bits[0]).mean(0) <= 0.05).sum(),
        }

    def ridge(self, features: np.ndarray) -> np.ndarray:
        n, middle = self.units, self.low + self.side / 2
        rows = np.empty((self.frames, n + 3), np.float32)
        rows[:, :n], rows[:, n], rows[:, n + 1 :] = features, 1, self.xy - middle
        parts = (rows[self.is_core & (self.fold == fold)] for fold in range(FOLDS))
        grams = [(part.T @ part).astype(np.float64) for part in parts]
        total = sum(grams[1:], grams[0])

        def solve(gram: np.ndarray, power: int) -> np.ndarray:
            system = gram[: n + 1, : n + 1].copy()
            system[range(n), range(n)] += 10.0**power * np.trace(gram[:n, :n]) / n
            factor = linalg.cho_factor(system, overwrite_a=True, check_finite=False)
            return linalg.cho_solve(factor, gram[: n + 1, n + 1 :], check_finite=False)

        def error(gram: np.ndarray, held: np.ndarray, power: int) -> float:
            weights = np.vstack([solve(gram, power), -np.eye(2)])
            return float((weights * (held @ weights)).sum())

        decoded = np.empty((self.frames, 2))
        for fold in range(FOLDS):
            held = grams[(fold + 2) % FOLDS]
            inner, power = total - grams[fold] - held, -2
            least = error(inner, held, power)
            for step in (-1, 1):
                while -7 <= power + step <= 4 and (new := error(inner, held, power + step)) < least:
                    least, power = new, power + step
                if power != -2:
                    break
            weights = solve(total - grams[fold], power).astype(np.float32)
            scored = self.fold == fold
            decoded[scored] = rows[scored, : n + 1] @ weights + middle
        return decoded

    def score(self, decoded: np.ndarray) -> Figures:
        errors = row_norms(decoded - self.xy)
        shuffled = row_norms(decoded[self.random.permutation(self.frames)] - self.xy)
        for sample in (errors, shuffled):
            np.histogram(sample, 50, (0, np.hypot(*self.side)))
        self.mean_map(errors)
        median, p80 = np.quantile(errors, [0.5, 0.8])
        return {
            "mean_error": errors.mean(),
            "median_error": median,
            "p80_error": p80,
            "share_within": (errors <= 5).mean(),
            "chance_error": row_norms(self.xy - self.xy.mean(0)).mean(),
            "shuffle_error": shuffled.mean(),
        }

    def linear_decoding(self) -> Figures:
        return self.score(self.ridge(self.latents - self.latents.mean(0)))

    def nearest_decoding(self) -> Figures:
        rows = np.ones((self.frames, self.units + 1), np.float32)
        rows[:, :-1] = self.latents - self.latents.mean(0)
        decoded = np.empty((self.frames, 2))
        for fold in range(FOLDS):
            known = np.flatnonzero(self.is_core & (self.fold != fold))
            count = min(len(known), 10000)
            known = known[np.arange(count) * len(known) // count]
            library = rows[known]
            library[:, -1] = -(row_norms(library[:, :-1]) ** 2) / 2
            scored = np.flatnonzero(self.fold == fold)
            for batch in np.array_split(scored, len(scored) // 512 + 1):
                decoded[batch] = self.xy[known[(rows[batch] @ library.T).argmax(1)]]
        return self.score(decoded)

    def compare(self, physical: np.ndarray, latent: np.ndarray, *others: np.ndarray) -> list[float]:
        rows = equal_bins(physical, 50) * 50
        joints = [np.bincount(rows + equal_bins(v, 50), minlength=2500) for v in (latent, *others)]
        logs = np.log(np.maximum(physical, 0.1))
        logs, latent, physical = (v - v.mean() for v in (logs, latent, physical))
        spread = latent @ latent
        return [
            logs @ latent / np.sqrt(logs @ logs * spread),
            physical @ latent / np.sqrt(physical @ physical * spread),
            *map(information, joints),
        ]

    def distances(self) -> Figures:
        active = np.zeros((self.frames, -(-self.units // 64) * 64), bool)
        active[:, : self.units] = self.latents > self.thresholds()
        words = np.ascontiguousarray(np.packbits(active, axis=1).view(np.uint64).T)
        squares = np.einsum("ij,ij->i", self.latents, self.latents)
        x, y = self.xy.T.astype(np.float32)

        def at_lag(lag: int) -> np.ndarray:
            dots = np.vecdot(self.latents[lag:], self.latents[:-lag])
            measures = [
                np.sqrt((x[lag:] - x[:-lag]) ** 2 + (y[lag:] - y[:-lag]) ** 2),
                np.sqrt(np.maximum(squares[lag:] + squares[:-lag] - 2 * dots, 0)),
                np.bitwise_count(words[:, lag:] ^ words[:, :-lag]).sum(0, np.float32),
                np.full(len(dots), lag, np.float32),
            ]
            return np.compress(self.path[lag:] - self.path[:-lag] <= 25, measures, axis=1)

        reach = np.searchsorted(self.path, self.path + 25, "right") - np.arange(self.frames)
        with ThreadPoolExecutor(self.threads) as pool:
            near = np.concatenate(list(pool.map(at_lag, range(1, reach.max()))), axis=1)
        one, other = self.random.integers(self.frames, size=(2, 100000))
        anywhere = self.compare(
            row_norms(self.xy[one] - self.xy[other]),
            row_norms(self.latents[one] - self.latents[other]),
        )
        names = ["pearson_r", "linear_r", "mutual_information"]
        return {
            **dict(
                zip(
                    [*names, "hamming_information", "time_information"],
                    self.compare(*near),
                    strict=True,
                )
            ),
            **{f"random.{name}": value for name, value in zip(names, anywhere, strict=True)},
        }

    def place_fields(self) -> Figures:
        active = (self.latents > self.thresholds()).astype(np.float32)
        x, y = (self.xy - self.xy.mean(0)).T.astype(np.float32)
        sums = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y]) @ active
        mx, my, xx, xy, yy = sums[1:] / sums[0]
        sigma_area = np.pi * np.sqrt((xx - mx**2) * (yy - my**2) - (xy - mx * my) ** 2)
        area = 2 * sigma_area * np.log(1 / (2 * sigma_area * 0.0005))
        counts = active @ np.ones(self.units, np.float32)
        self.mean_map(counts)
        return {
            "mean_area": area[area > 0].mean(),
            "mean_sigma_area": sigma_area[area > 0].mean(),
            "mean_active_units": counts.mean(),
        }

    def judge_places(self) -> tuple[np.ndarray, np.ndarray]:
        """Which units position explains, and which agree between opposite headings."""
        shape = np.ceil(self.side / 4).astype(int)
        bins, count = self.locate(4, shape), int(shape.prod())

        def totals(labels: np.ndarray, kinds: int) -> tuple[np.ndarray, np.ndarray]:
            groups = (labels * count + bins).astype(np.int32)
            sums = sum_groups(groups, kinds * count, self.latents).reshape(kinds, count, -1)
            return sums, np.bincount(groups, minlength=kinds * count).reshape(kinds, count, 1)

        sums, visits = totals(self.fold + FOLDS * self.is_core, 2 * FOLDS)
        fit_sums, fit_visits = (v[FOLDS:].sum(0) - v[FOLDS:] for v in (sums, visits))
        sums, visits = (v[:FOLDS] + v[FOLDS:] for v in (sums, visits))
        overall = fit_sums.sum(1, keepdims=True) / fit_visits.sum(1, keepdims=True)
        maps = np.where(fit_visits > 0, fit_sums / np.maximum(fit_visits, 1), overall)
        squares = np.einsum("ij,ij->j", self.latents, self.latents)
        residual = squares - (maps * (2 * sums - visits * maps)).sum((0, 1))
        r2 = 1 - residual / (squares - sums.sum((0, 1)) ** 2 / self.frames)

        sums, visits = totals(np.floor(self.yaw * 2 / np.pi).astype(int) % 4, 4)
        correlations = []
        for halves in (([0, 1], [2, 3]), ([0, 3], [1, 2])):
            both = np.all([visits[half].sum(0)[:, 0] >= 3 for half in halves], axis=0)
            pair = (sums[half].sum(0)[both] / visits[half].sum(0)[both] for half in halves)
            correlations.append(correlate_columns(*pair))
        return r2 > 0.5, np.min(correlations, axis=0) > 0.5

    def heading_tuning(self) -> Figures:
        bins = np.floor(self.yaw * 12 / np.pi + 12).astype(np.int32) % 24
        curves = sum_groups(bins, 24, self.latents) / np.bincount(bins)[:, None]
        directions = np.exp(1j * np.pi * ((np.arange(24) + 0.5) / 12 - 1))
        return {"mean_vector_length": np.abs(directions @ curves / curves.sum(0)).mean()}

    def vector_navigation(self) -> Figures:
        decoded = self.ridge(self.latents > self.thresholds())
        folds = (np.flatnonzero(self.fold == fold) for fold in range(FOLDS))
        one, other = np.hstack([self.random.choice(frames, (2, 10000)) for frames in folds])
        true, found = (xy[one] - xy[other] for xy in (self.xy, decoded))
        lengths = [row_norms(way) for way in (true, found)]
        angles = [np.degrees(np.arctan2(way[:, 1], way[:, 0])) for way in (true, found)]
        miss = (angles[1] - angles[0] + 180) % 360 - 180
        return {
            "distance_error": np.abs(lengths[0] - lengths[1]).mean(),
            "direction_error": np.abs(miss).mean(),
            "distance_r": np.corrcoef(lengths)[0, 1],
            "direction_r": np.corrcoef(angles[0], angles[0] + miss)[0, 1],
        }
