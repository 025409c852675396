"""Reach the pages beyond the sample by their terms alone, at a cost that grows with their number."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from categorizer.discovery.hierarchy import Rows, membership

_MIN_FIT = 0.2  # where a group's sampled pages are 1 and the others 0
_TOP_TERMS = 8
_SHARED_BY = 5  # pages, for a pair of top terms to hint at a subject
_BLOCK = 5000


def extended(terms: csr_array, sample: Rows, groups: Sequence[Rows], rest: Rows, ratio: float) -> list[Rows]:
    """`groups`, which lie in `sample`, each with the pages of `rest` that fit it best: `ratio` for each that it has."""
    if not groups or not len(rest):
        return list(groups)
    columns = np.flatnonzero(np.bincount(terms[sample].indices) > 1)
    targets = membership(groups, terms.shape[0])[:, sample].T.toarray()
    ridge = Ridge(alpha=1, fit_intercept=False, solver="sparse_cg", tol=0.02).fit(terms[sample][:, columns], targets)
    weights = np.ascontiguousarray(ridge.coef_.reshape(len(groups), -1).T, np.float32)
    blocks = (terms[rest[start : start + _BLOCK]][:, columns] @ weights for start in range(0, len(rest), _BLOCK))
    best, fit = map(np.concatenate, zip(*((fits.argmax(axis=1), fits.max(axis=1)) for fits in blocks), strict=True))
    order = np.argsort(-fit, kind="stable")[: np.count_nonzero(fit >= _MIN_FIT)]
    return [
        np.concatenate([rows, rest[order[best[order] == group][: round(ratio * len(rows))]]])
        for group, rows in enumerate(groups)
    ]


def most_crowded(terms: csr_array, rows: Rows, limit: int) -> Rows:
    """The pages most likely to have close neighbours among `rows`: those that share pairs of their top terms."""
    top = np.full((len(rows), _TOP_TERMS), -1, np.int64)
    for place, row in enumerate(rows):
        span = slice(*terms.indptr[row : row + 2])
        columns = terms.indices[span][np.argsort(terms.data[span])[-_TOP_TERMS:]]
        top[place, : len(columns)] = np.sort(columns)
    first, second = np.array(list(combinations(range(_TOP_TERMS), 2))).T
    _, pairs, counts = np.unique(top[:, first] << 32 | top[:, second], return_inverse=True, return_counts=True)
    crowding = ((counts[pairs] >= _SHARED_BY) & (top[:, second] >= 0)).sum(axis=1)
    return np.sort(rows[np.argsort(-crowding, kind="stable")[: min(limit, np.count_nonzero(crowding))]])
