"""Fürnkranz's five ways to combine the predictions for a page's links into one for the page."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Scheme = Literal["vote-all", "vote", "norm", "weight", "max"]


def combine(
    scheme: Scheme, confidence: NDArray[np.float32], below: csr_array, sizes: NDArray[np.float32], default: int
) -> NDArray[np.float32]:
    """One page's support for each category, from 0 to 1. It ranks the categories as the paper's sums do.

    `confidence` is (links, categories): that of the best rule to cover the link, or 0. `below[a, b]` is 1 if b is a or
    lies under it: a link that supports a category supports its ancestors. `sizes` breaks ties, and `default` is the
    category of the default rule.
    """
    covered = confidence.max(axis=1) > 0
    if scheme != "vote-all":
        confidence, covered = confidence[covered], covered[covered]
    if not len(confidence):
        return np.zeros(len(sizes), np.float32)

    if scheme == "norm":
        return below @ (confidence / confidence.sum(axis=1, keepdims=True)).mean(axis=0)
    if scheme in ("vote", "vote-all"):
        best = confidence == confidence.max(axis=1, keepdims=True)
        votes = np.where(covered, np.where(best, sizes, -1).argmax(axis=1), default)
        return below @ (np.bincount(votes, minlength=len(sizes)) / len(votes)).astype(np.float32)
    if scheme == "max":
        confidence = confidence.max(axis=0, keepdims=True)
    return np.maximum.reduceat(confidence[:, below.indices], below.indptr[:-1], axis=1).mean(axis=0)
