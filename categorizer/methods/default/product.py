"""The product of page vectors and templates, which is most of the arithmetic in labelling."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from categorizer.methods.default.vocabulary import Floats

DENSE_SHARE = 1 / 12  # a dense row costs about this much for each weight, against a sparse one
MOST_DENSE_WEIGHTS = 4_000_000


class Product:
    """Common terms have a weight in most templates, so their rows are kept dense."""

    def __init__(self, weights: csr_array) -> None:
        counts = np.diff(weights.indptr)
        crowded = np.flatnonzero(counts > DENSE_SHARE * weights.shape[1])
        crowded = crowded[: MOST_DENSE_WEIGHTS // max(weights.shape[1], 1)]  # terms are in order of frequency
        self._sparse, self._dense = weights, weights[crowded].toarray()
        self._places = np.where(counts > 0, np.int32(-1), np.int32(-2))  # a row of `_dense`, sparse, or empty
        self._places[crowded] = np.arange(len(crowded))

    def __call__(self, vectors: csr_array) -> Floats:
        places = self._places.take(vectors.indices)
        margins = (_part(vectors, places == -1, vectors.indices, vectors.shape[1]) @ self._sparse).toarray()
        if len(self._dense):
            margins += _part(vectors, places >= 0, places, len(self._dense)) @ self._dense
        return margins


def _part(vectors: csr_array, kept: NDArray[np.bool_], columns: NDArray[np.int32], width: int) -> csr_array:
    entries = np.flatnonzero(kept)
    edges = np.searchsorted(entries, vectors.indptr).astype(np.int32)
    return csr_array((vectors.data.take(entries), columns.take(entries), edges), shape=(vectors.shape[0], width))
