"""Which template speaks for which category.

A filing column finds the pages that belong in a category itself, and competes with the other filing columns. Every
leaf has one, as has an internal category with examples of its own. A branch column finds the pages that belong in an
internal category or anywhere below it, so that a page stops there when no child fits.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.model import Scores
from categorizer.quality import with_ancestors
from taxonomy.graph import Taxonomy

NOTABLE = 0.02  # a lower probability is not passed up to ancestors


class Columns:
    """The filing columns come first. After a merge, a category has the columns of both."""

    def __init__(self, taxonomy: Taxonomy, filing: Sequence[str], branches: Sequence[str]) -> None:
        self.taxonomy, self.filing, self.branches = taxonomy, list(filing), list(branches)
        self.owners = [*filing, *branches]
        self.groups = (slice(0, len(filing)), slice(len(filing), len(self.owners)))
        self._index = {id_: index for index, id_ in enumerate(taxonomy.ids)}
        self._owners = np.array([self._index[id_] for id_ in self.owners], np.intp)
        last = {id_: column for column, id_ in enumerate(self.owners)}
        self.main = np.array([last[id_] for id_ in taxonomy.ids], np.intp)  # each category's widest column
        self._internal = np.flatnonzero([not taxonomy.is_leaf(id_) for id_ in taxonomy.ids])

    def __len__(self) -> int:
        return len(self.owners)

    @classmethod
    def of(cls, taxonomy: Taxonomy, filed_in: Collection[str] = ()) -> Self:
        filing = [id_ for id_ in taxonomy.ids if taxonomy.is_leaf(id_) or id_ in filed_in]
        return cls(taxonomy, filing, [id_ for id_ in taxonomy.ids if not taxonomy.is_leaf(id_)])

    def owned_by(self, id_: str) -> list[int]:
        return np.flatnonzero(self._owners == self._index[id_]).tolist()

    def targets(self, truths: Iterable[frozenset[str]]) -> Scores:
        """(pages, columns): 1 where a page with these categories belongs."""
        truths = list(truths)
        filed = self._incidence(truths)[:, self._owners[self.groups[0]]]
        under = self._incidence([with_ancestors(self.taxonomy, ids) for ids in truths])
        return np.hstack((filed.toarray(), under[:, self._owners[self.groups[1]]].toarray()))

    @cached_property
    def above(self) -> csr_array:
        """(filing columns, columns): 1 at a filing column's own place, and at the branches that hold it."""
        return csr_array(self.targets(frozenset([id_]) for id_ in self.filing))

    @cached_property
    def parents(self) -> csr_array:
        """(filing columns, columns): averages the branch columns of a category's parents, or its own if it has none."""
        parents = [self.taxonomy[id_].parents or (id_,) for id_ in self.filing]
        shares = np.repeat([1 / len(ids) for ids in parents], list(map(len, parents))).astype(np.float32)
        chosen = self._incidence(parents)
        return csr_array((shares, self.main[chosen.indices], chosen.indptr), shape=(len(parents), len(self)))

    def scores(self, chances: Scores, stopping_odds: float) -> tuple[Scores, Scores]:
        """From (pages, columns) to two (pages, categories): in it or below it, and filed in it."""
        rows, columns = np.divmod(np.flatnonzero(chances > NOTABLE), max(len(self), 1))
        notable = chances[rows, columns]
        scores = chances.take(self.main, axis=1)
        np.maximum.at(scores, (rows, self._owners[columns]), notable)
        ancestors = self._ancestors[columns].tocoo()
        own = scores.take(self._internal, axis=1)
        below = np.zeros_like(own)
        np.maximum.at(below, (rows[ancestors.row], ancestors.col), notable[ancestors.row])
        filing = scores.copy()
        filing[:, self._internal] = stopping_odds * np.maximum(own - below, 0)
        filed = columns < len(self.filing)
        np.maximum.at(filing, (rows[filed], self._owners[columns[filed]]), notable[filed])
        scores[:, self._internal] = np.maximum(own, below)
        return scores, filing

    @cached_property
    def _ancestors(self) -> csr_array:
        """(columns, internal categories)"""
        return self._incidence(list(map(self.taxonomy.ancestors, self.owners)))[:, self._internal]

    def _incidence(self, rows: Sequence[Collection[str]]) -> csr_array:
        indices = np.array([index for ids in rows for index in sorted(map(self._index.__getitem__, ids))], np.int32)
        edges = np.cumsum([0, *map(len, rows)])
        return csr_array((np.ones(len(indices), np.float32), indices, edges), shape=(len(rows), len(self._index)))
