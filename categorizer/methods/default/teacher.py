"""Labels the stored pages with the encoder's help, so that the templates can learn from them too.

Several judges give margins. Held-out examples decide how much each is heeded, so an encoder that does not suit the
task or the language is outvoted by the words.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve, solve_triangular
from scipy.optimize import minimize
from scipy.special import log_softmax

from categorizer.methods.default import calibration
from categorizer.methods.default.columns import Columns
from categorizer.methods.default.prototypes import Prototypes
from categorizer.methods.default.vocabulary import Floats

Rows = NDArray[np.intp]

NEIGHBOURS, NEIGHBOUR_SHARPNESS = 20, 20
KERNEL_WIDTH, KERNEL_NOISE, KERNEL_WORK = 2, 0.3, 3e10  # the work is pages times landmarks squared
# The judges: words, kernel regression, neighbours, the parent's margin, closeness to the prototype.
UNFITTED = np.array([5, 5, 1.5, 1, 3])
STEADINESS = 0.3
HALF_TRUST = 3  # with this many examples, a category's examples and its name are heeded alike
SHARPEN = 2
# A page's cosine to its nearest example, as a share of that between an example and its nearest: unrelated below,
# related above. On dmoz and schools, 98% of a subject's pages are above, and most pages on other subjects below.
NEAR_EXAMPLES = (0.55, 0.72)
USUAL_NEARNESS = (0.5, 0.7)  # beyond these bounds, the examples are too few or too much alike to set the scale
RARE_LIFT = 0.15  # margins grow with a category's examples; this power of their number is taken out again


class Opinions(NamedTuple):
    """What the judges say of some pages."""

    margins: Floats  # (judges, pages, columns)
    by_name: Floats  # (pages, columns): the prototypes' probabilities
    trust: Floats  # (columns,): how far to prefer the margins to `by_name`
    related: Floats  # (pages,): 0 for a page that is near no name and no example

    def of(self, pages: slice) -> "Opinions":
        return Opinions(self.margins[:, pages], self.by_name[pages], self.trust, self.related[pages])


class Teacher:
    def __init__(self, columns: Columns, embeddings: Floats, examples: int, prototypes: Prototypes) -> None:
        """The first `examples` rows of `embeddings` are examples."""
        self._columns, self._embeddings, self._prototypes = columns, embeddings, prototypes
        self._heed, self._curves = UNFITTED, calibration.UNFITTED
        landmarks = embeddings[: min(examples, int((KERNEL_WORK / len(embeddings)) ** 0.5))]
        self._features = _kernel(embeddings, landmarks)  # Nyström's method
        if len(landmarks):
            root = cholesky(
                self._features[: len(landmarks)] + np.eye(len(landmarks), dtype=np.float32) / 100, lower=True
            )
            self._features = solve_triangular(root, self._features.T, lower=True).T

    def opinions(self, known: Rows, targets: Floats, asked: Rows, word_margins: Floats) -> Opinions:
        """Of the rows `asked`, having learned the `targets` of the rows `known`."""
        filing = self._columns.groups[0]
        margins = np.zeros((len(UNFITTED), *word_margins.shape), np.float32)
        related = self._prototypes.near_name[asked]
        closeness = self._prototypes.closeness(known, targets)
        if len(known):
            features = self._features[known]
            normal = features.T @ features + KERNEL_NOISE * np.eye(features.shape[1], dtype=np.float32)
            margins[0] = word_margins
            margins[1] = self._features[asked] @ solve(normal, features.T @ targets, assume_a="pos")
            margins[1] *= rare_lift(targets, self._columns)
            margins[2], nearest = _neighbours_vote(self._embeddings[asked], self._embeddings[known], targets)
            usual = _usual_nearness(self._embeddings[known])
            related = np.maximum(related, np.interp(nearest / usual, NEAR_EXAMPLES, (0, 1)))
            margins[3, :, filing] = (self._columns.parents @ (margins[0] + margins[1]).T).T / 2
            margins[4, :, filing] = closeness[asked]
        return Opinions(margins, self._prototypes.chances(closeness[asked]), example_trust(targets), related)

    def tune(self, margins: Floats, targets: Floats) -> None:
        """Fit the judges' weights and the calibration to held-out examples."""
        filing = self._columns.groups[0]
        truth = targets[:, filing]
        filed = truth.any(axis=1)
        votes, truth = margins[:, filed, filing], truth[filed] / truth[filed].sum(axis=1, keepdims=True)

        def loss(heed: np.ndarray) -> tuple[float, np.ndarray]:
            logs, drift = log_softmax(np.tensordot(heed, votes, 1), axis=1), heed - UNFITTED
            value = STEADINESS * drift @ drift / 2 - (truth * logs).sum()
            return value, STEADINESS * drift + np.tensordot(votes, np.exp(logs) - truth)

        self._heed = minimize(loss, UNFITTED, jac=True, bounds=[(0.1, None)] + [(0, None)] * (len(UNFITTED) - 1)).x
        self._curves = calibration.fit_curves(self._pooled(margins), targets, self._columns)

    def targets(self, opinions: Opinions) -> Floats:
        """(pages, columns): the probabilities, with those that trail a page's best pushed further down."""
        learned = calibration.chances(self._pooled(opinions.margins), self._columns, self._curves)
        chances = opinions.trust * learned + (1 - opinions.trust) * opinions.by_name
        chances *= opinions.related[:, None]
        filed = chances[:, self._columns.groups[0]]
        filed *= np.minimum(filed / np.clip(filed.max(axis=1, keepdims=True), 1e-6, 0.6), 1) ** SHARPEN
        return np.where(chances < 0.02, 0, np.where(chances > 0.95, 1, chances)).astype(np.float32)

    def _pooled(self, margins: Floats) -> Floats:
        return np.tensordot((self._heed / self._heed.sum()).astype(np.float32), margins, 1)


def example_trust(targets: Floats) -> Floats:
    """(columns,): how far to go by a category's examples rather than by its name."""
    counts = targets.sum(axis=0)
    return counts / (counts + HALF_TRUST)


def rare_lift(targets: Floats, columns: Columns) -> Floats:
    """(columns,): a factor for each column's margins that offsets the advantage of having many pages."""
    lift = np.ones(len(columns), np.float32)
    counts = targets[:, columns.groups[0]].sum(axis=0) + 1
    lift[columns.groups[0]] = np.minimum((counts @ counts / counts.sum() / counts) ** RARE_LIFT, 1.6)
    return lift


def _kernel(left: Floats, right: Floats) -> Floats:
    return np.exp(KERNEL_WIDTH * (left @ right.T - 1))


def _usual_nearness(examples: Floats) -> float:
    """The median cosine between an example and the nearest other."""
    cosines = examples[:500] @ examples.T
    np.fill_diagonal(cosines, 0)
    return float(np.clip(np.median(cosines.max(axis=1)), *USUAL_NEARNESS))


def _neighbours_vote(pages: Floats, examples: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The votes, and each page's cosine to its nearest example. Neighbours further off than is usual count less."""

    def nearest(rows: Floats) -> tuple[np.ndarray, Floats]:
        cosines = rows @ examples.T
        order = np.argpartition(cosines, -count, axis=1)[:, -count:]
        return order, np.take_along_axis(cosines, order, axis=1)

    count = min(NEIGHBOURS, len(examples))
    abstention = count / 4 * np.exp(NEIGHBOUR_SHARPNESS * np.median(nearest(examples[:500])[1].min(axis=1)))
    votes, best = np.empty((len(pages), targets.shape[1]), np.float32), np.empty(len(pages), np.float32)
    for start in range(0, len(pages), 256):
        rows = slice(start, start + 256)
        order, cosines = nearest(pages[rows])
        weights = np.exp(NEIGHBOUR_SHARPNESS * cosines)
        weights /= weights.sum(axis=1, keepdims=True) + abstention
        votes[rows], best[rows] = np.einsum("pn,pnc->pc", weights, targets[order]), cosines.max(axis=1)
    return votes, best
