"""A bounded sample of the pages as dense vectors, with the graph of which are near which."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from categorizer.discovery.hierarchy import Rows, membership
from categorizer.document import Document

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

Vectors = NDArray[np.float32]

NEIGHBOURS = 15
_DIMENSIONS = 200  # of latent semantic analysis
_PAGES_PER_DIMENSION = 4  # more dimensions than a small collection can fill are noise
_TERMS_WEIGHT = 0.8  # against 1 for the encoder; together they found more than either did alone
_SHRINKAGE = 2.0  # times the mean variance, added to each so that the quietest directions are not blown up
_GENERIC = 0.4  # mixed pages have a mean about this long. What a mean has beyond it is a subject, and is kept.
_PROBE_PAGES = 500
_UNDERSTOOD = 0.45  # MiniLM gets 0.53 to 0.78 on three English sets, and 0.21 to 0.43 on the same in ROT13
_BLOCK = 1000


@dataclass(frozen=True)
class Space:
    """Rows are numbered within the space."""

    vectors: Vectors  # unit rows, taken from the mean of the sample
    terms: csr_array

    def __len__(self) -> int:
        return len(self.vectors)

    def part(self, rows: Rows) -> "Space":
        return Space(self.vectors[rows], self.terms[rows])

    def steadied(self, categories: Sequence[Rows]) -> "Space":
        """The space with those directions shrunk in which pages of one category differ, such as town or genre."""
        spreads = [self.vectors[rows] - self.vectors[rows].mean(axis=0) for rows in categories if len(rows) > 1]
        if sum(map(len, spreads)) < self.vectors.shape[1]:  # too few to tell the directions
            return self
        spread = np.vstack(spreads)
        variances, directions = np.linalg.eigh(spread.T @ spread)
        scales = np.sqrt(np.maximum(variances, 0) + _SHRINKAGE * variances.mean() + 1e-6)
        return Space(normalize(self.vectors @ (directions / scales)), self.terms)

    def centres(self, groups: Sequence[Rows]) -> Vectors:
        return normalize(membership(groups, len(self)) @ self.vectors) if groups else self.vectors[:0]

    @cached_property
    def graph(self) -> csr_array:
        """Each page linked both ways with its nearest. Near and mutual neighbours weigh most."""
        count = min(NEIGHBOURS, len(self) - 1)
        nearest = np.vstack([self._nearest(start, count) for start in range(0, len(self), _BLOCK)])
        weights = np.tile(1 / np.sqrt(np.arange(1, count + 1, dtype=np.float32)), len(self))
        links = csr_array((weights, nearest.ravel(), np.arange(len(self) + 1) * count), shape=(len(self), len(self)))
        return csr_array(links + links.T)

    def around(self, values: NDArray[np.floating]) -> NDArray[np.floating]:
        """For each page, the mean of its neighbours' values or rows of values."""
        return ((self.graph @ values).T / self.graph.sum(axis=1)).T

    def closedness(self, rows: Rows) -> float:
        """The share of these pages' links that stay among them."""
        links = self.graph[rows]
        return float(links[:, rows].sum() / links.sum())

    def _nearest(self, start: int, count: int) -> Rows:
        distance = -self.vectors[start : start + _BLOCK] @ self.vectors.T
        np.fill_diagonal(distance[:, start:], np.inf)
        nearest = np.argpartition(distance, count - 1, axis=1)[:, :count]
        return np.take_along_axis(nearest, np.take_along_axis(distance, nearest, 1).argsort(axis=1), 1)


def embed(
    documents: Sequence[Document], terms: csr_array, encoder: "Encoder | None", report: Callable[[str], None]
) -> Space:
    """`terms` has a row for each document."""
    shared = terms[:, np.flatnonzero(np.bincount(terms.indices) > 1)]
    dimensions = min(_DIMENSIONS, len(documents) // _PAGES_PER_DIMENSION, shared.shape[1])
    parts = [np.zeros((len(documents), 1), np.float32)]
    if dimensions:
        left, strengths, _ = randomized_svd(shared, dimensions, n_iter=3, random_state=0)
        parts = [_TERMS_WEIGHT * _centred(left * strengths)]
    if encoder is not None:
        parts.append(_centred(encoder.encode_documents(documents, report)))
    return Space(normalize(np.hstack(parts)).astype(np.float32), terms)


def is_understood(documents: Sequence[Document], terms: csr_array, encoder: "Encoder") -> bool:
    """Whether the pages that the encoder takes for nearest are near in their terms too. If not, it only adds noise."""
    by_terms = embed(documents, terms, None, lambda message: None).vectors[:_PROBE_PAGES]
    encoded = _centred(encoder.encode_documents(documents[:_PROBE_PAGES]))
    cosines, encoders = by_terms @ by_terms.T, encoded @ encoded.T
    usual = (cosines.sum() - cosines.trace()) / (cosines.size - len(cosines))
    np.fill_diagonal(cosines, -1)
    np.fill_diagonal(encoders, -1)
    found = np.take_along_axis(cosines, encoders.argmax(axis=1)[:, None], 1)
    return bool(found.mean() - usual >= _UNDERSTOOD * (cosines.max(axis=1).mean() - usual))


def _centred(vectors: Vectors) -> Vectors:
    vectors = normalize(vectors)
    mean = vectors.mean(axis=0)
    return normalize(vectors - mean * _GENERIC / max(float(np.linalg.norm(mean)), _GENERIC))
