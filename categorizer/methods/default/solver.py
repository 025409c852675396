"""Learns templates: for each column, a linear support vector machine with squared hinge loss and soft targets.

All columns descend together by conjugate gradients, so a step is two sparse products however many there are.
"""

import numpy as np
from scipy.sparse import csr_array, hstack

from categorizer.methods.default.vocabulary import Floats

PENALTY = 0.5  # on the squared weights; from 0.3 to 1 moves no benchmark by more than a point
STEPS = 12
MAX_FEATURES = 70_000  # those that weigh most in the pages; the rest change no benchmark
COLUMNS_AT_ONCE = 64
LEAST_WEIGHT = 0.01  # a smaller weight is dropped


class Solver:
    def __init__(self, vectors: csr_array, importance: Floats | None = None) -> None:
        """`importance` weighs each row's errors."""
        self._width = vectors.shape[1]
        self._features, energy = weightiest(vectors, MAX_FEATURES)
        self._vectors = vectors[:, self._features]
        self._transposed = self._vectors.T.tocsr()
        self._importance = (np.ones(vectors.shape[0], np.float32) if importance is None else importance)[:, None]
        self._easing = (1 / (PENALTY + 0.1 * energy[:, None])).astype(np.float32)

    def templates(self, targets: Floats, offsets: Floats) -> csr_array:
        """(features, columns) such that offsets + vectors @ templates comes near `targets`.

        A margin may go above a target of 1, or below a target of 0, at no cost.
        """
        parts = [csr_array((len(self._features), 0), dtype=np.float32)]
        for start in range(0, targets.shape[1], COLUMNS_AT_ONCE):
            columns = slice(start, start + COLUMNS_AT_ONCE)
            weights = self._descend(targets[:, columns], offsets[:, columns])
            parts.append(csr_array(weights * (np.abs(weights) >= LEAST_WEIGHT)))
        narrow = hstack(parts, "coo")
        places = (self._features[narrow.row].astype(np.int32), narrow.col.astype(np.int32))
        return csr_array((narrow.data, places), shape=(self._width, targets.shape[1]))

    def _descend(self, targets: Floats, offsets: Floats) -> Floats:
        lowest = np.where(targets >= 1, np.float32(0), np.float32(-np.inf))
        highest = np.where(targets <= 0, np.float32(0), np.float32(np.inf))
        gaps = targets - offsets
        weights = np.zeros((len(self._features), targets.shape[1]), np.float32)
        direction, eased = np.zeros_like(weights), np.zeros_like(weights)
        progress = np.ones(targets.shape[1], np.float32)
        for _ in range(STEPS):
            slope = self._transposed @ (np.clip(gaps, lowest, highest) * self._importance)
            slope -= PENALTY * weights
            overlap = _dots(slope, eased)
            np.multiply(slope, self._easing, out=eased)
            earlier, progress = progress, _dots(slope, eased) + 1e-20
            direction *= np.maximum((progress - overlap) / earlier, 0)  # Polak and Ribière's rule
            direction += eased
            change = self._vectors @ direction
            weighed = change * self._importance
            pull, stiffness = PENALTY * _dots(weights, direction), PENALTY * _dots(direction, direction) + 1e-20
            step = np.zeros_like(progress)
            for _ in range(2):  # Newton's method along the line
                errors = np.clip(gaps, lowest, highest)
                curve = _dots(weighed * (errors == gaps), change) + stiffness
                further = (_dots(errors, weighed) - pull - step * stiffness) / curve
                gaps -= further * change
                step += further
            weights += step * direction
        return weights


def weightiest(vectors: csr_array, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The features with the largest sums of squares, in their own order, and those sums."""
    energy = np.bincount(vectors.indices, vectors.data**2, vectors.shape[1])
    used = np.flatnonzero(energy)
    features = np.sort(used[np.argsort(-energy[used], kind="stable")[:most]])
    return features, energy[features]


def _dots(left: Floats, right: Floats) -> Floats:
    return np.einsum("ij,ij->j", left, right)
