"""How much the presence of a feature tells about a document's class, in bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import sparray
from scipy.special import entr


def expected_entropy_loss(presence: sparray, positive: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Glover et al. (2002): the information gain for two classes. It is as high for a sign against as for one for.

    `presence` is (documents, features) of 0 and 1, `positive` is (documents,), and the result is (features,).
    """
    return information_gain(presence, np.column_stack([positive, ~positive]))


def information_gain(presence: sparray, classes: NDArray[Any]) -> NDArray[np.float64]:
    """Quinlan (1986). `classes` is (documents, classes): each document's share in each class."""
    shares = classes.astype(np.float64)
    return gain_from_counts(presence.T @ shares, shares.sum(axis=0))


def gain_from_counts(present: NDArray[Any], sizes: NDArray[Any]) -> NDArray[np.float64]:
    """`present` is (features, classes): how many of each class's `sizes` documents have the feature."""
    if not sizes.any():
        return np.zeros(len(present))
    absent = np.maximum(sizes - present, 0)
    return np.maximum(_total_entropy(sizes) - _total_entropy(present) - _total_entropy(absent), 0) / sizes.sum()


def _total_entropy(counts: NDArray[Any]) -> NDArray[np.float64]:
    """The entropy of the distribution along the last axis, times its number of documents."""
    return (entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1))) / np.log(2)
