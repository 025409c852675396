"""Stand-ins for off-topic pages: real pages, thinned to the words that the other subjects use as well.

Every example belongs somewhere, so without these a template learns that "the" and "welcome" are evidence too, and a
taxonomy with few top categories takes in the whole web.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from categorizer.methods.default.columns import Columns
from categorizer.methods.default.vectors import BLOCKS
from categorizer.methods.default.vocabulary import STOP_KEYS, Floats, Vocabulary
from taxonomy.graph import ROOT

DOMINANT = 0.9  # a subject with this share of the pages has nothing to be compared with, so its children are
LEAST_ROWS, MOST_ROWS, PAGES_A_ROW = 100, 1000, 4
SLACK = 0.1  # a row that is nearly empty stays short


class Background:
    def __init__(self, vectors: csr_array, targets: Floats, columns: Columns, vocabulary: Vocabulary) -> None:
        inside = _subjects(targets, columns) > 0.5
        self._vectors, self._subject, self._plain = vectors, inside.argmax(axis=1), inside.sum(axis=1) == 1
        self._sizes, self._totals = inside.sum(axis=0), vectors.sum(axis=0)
        self._sums = (csr_array(inside.T.astype(np.float32)) @ vectors).sorted_indices()
        self._stop = np.isin(vocabulary.keys, STOP_KEYS)

    def sample(self) -> csr_array:
        """Enough rows to learn from."""
        pages = len(self._plain)
        count = min(max(pages // PAGES_A_ROW, LEAST_ROWS), MOST_ROWS, pages)
        return self.of(np.linspace(0, pages - 1, count).astype(np.intp))

    def of(self, rows: NDArray[np.intp]) -> csr_array:
        """A row for each of `rows` that is on just one subject."""
        rows = rows[self._plain[rows]]
        thinned = self._vectors[rows]
        if not thinned.nnz:
            return thinned
        lengths, features = np.diff(thinned.indptr), thinned.indices
        subject = np.repeat(self._subject[rows], lengths)
        within, size = self._sums[subject, features], self._sizes[subject]
        others = len(self._plain) - size
        elsewhere = (self._totals[features] - within) / np.maximum(others, 1)
        shared = np.where(others > 0, elsewhere / (within / size), self._stop[features // len(BLOCKS)])
        thinned.data *= shared.clip(0, 1).astype(np.float32)
        thinned.data /= np.repeat(np.sqrt(thinned.power(2).sum(axis=1)) + SLACK, lengths)
        thinned.eliminate_zeros()
        return thinned


def _subjects(targets: Floats, columns: Columns) -> Floats:
    """(pages, subjects): the targets of the highest categories that divide the pages."""
    taxonomy = columns.taxonomy
    column_of = dict(zip(taxonomy.ids, columns.main.tolist(), strict=True))
    ids = list(taxonomy.children(ROOT))
    while True:
        chosen = targets[:, [column_of[id_] for id_ in ids]]
        sizes = chosen.sum(axis=0)
        largest = ids[sizes.argmax()]
        if sizes.max() <= DOMINANT * len(targets) or taxonomy.is_leaf(largest):
            return chosen
        ids = [id_ for id_ in dict.fromkeys([*ids, *taxonomy.children(largest)]) if id_ != largest]
