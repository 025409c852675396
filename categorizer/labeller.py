"""From a model's scores to a page's labels. Crawling, ingesting, classifying and relabelling all come this way."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from categorizer.document import Document
from categorizer.label import Decisions, Label, Labelling
from categorizer.model import Model, Scores
from taxonomy.graph import ROOT, Taxonomy

CANDIDATES = 3
BATCH = 256  # pages scored at once, which bounds memory whatever the caller passes
STOPPING_ODDS = 0.5  # the part of an internal category's score that its children leave counts this much as a candidate
PATH_SEPARATOR = " > "


class Labeller:
    def __init__(self, taxonomy: Taxonomy, model: Model) -> None:
        self.taxonomy, self.model = taxonomy, model
        self._ids = model.categories
        self._columns = {id_: column for column, id_ in enumerate(self._ids) if id_ in taxonomy}
        self._names = {category.id: category.name for category in taxonomy}
        self._unknown = [column for column, id_ in enumerate(self._ids) if id_ not in taxonomy]
        self.thresholds = np.array(model.thresholds, np.float32)
        self.thresholds[self._unknown] = np.inf
        for id_, column in self._columns.items():
            if (threshold := taxonomy[id_].threshold) is not None:
                self.thresholds[column] = threshold
        self._internal = [column for id_, column in self._columns.items() if not taxonomy.is_leaf(id_)]
        children = [self._columns_of(taxonomy.children(self._ids[column])) for column in self._internal]
        edges = np.array([child for row in children for child in row], np.int32)
        self._children = csr_array(
            (np.ones(len(edges), np.float32), edges, np.cumsum([0, *map(len, children)])),
            shape=(len(children), len(self._ids)),
        )
        self._place = lru_cache(maxsize=10_000)(self._find_place)
        self._lineage = lru_cache(maxsize=None)(self._find_lineage)

    def label(
        self, documents: Sequence[Document], decisions: Sequence[Decisions | None] | None = None
    ) -> list[Labelling]:
        labellings = []
        for start in range(0, len(documents), BATCH):
            batch = slice(start, start + BATCH)
            labellings += self._label(*self.assess(documents[batch]), decisions and decisions[batch])
        return labellings

    def assess(self, documents: Sequence[Document]) -> tuple[Scores, Scores]:
        """Two (documents, the model's categories): the scores, and how likely a page is to be filed just there."""
        scores, filing = self.model.assess(documents)
        if filing is None:
            filing = scores.copy()
            left = scores[:, self._internal] - (self._children @ scores.T).T
            filing[:, self._internal] = STOPPING_ODDS * np.maximum(left, 0)
        return scores, filing

    def _label(self, scores: Scores, filing: Scores, decisions: Sequence[Decisions | None] | None) -> list[Labelling]:
        uncertainties = np.round(self.model.uncertainty(scores, self.thresholds).astype(float), 4).tolist()
        matched = scores >= self.thresholds
        filing[:, self._unknown] = -1
        pins = {
            row: self._decide(decided, matched[row], filing[row])
            for row, decided in enumerate(decisions or ())
            if decided is not None
        }
        matches: list[list[Label]] = [[] for _ in range(len(scores))]
        rows, columns = np.divmod(np.flatnonzero(matched), max(len(self._ids), 1))
        for row, label in zip(rows.tolist(), self._labels(columns, scores[rows, columns]), strict=True):
            matches[row].append(label)
        labellings = []
        for row, candidates in enumerate(self._candidates(filing)):
            pinned = pins.get(row, [])
            labels = pinned + sorted(matches[row], key=lambda label: (-label.score, label.id))
            kept, ancestors, paths, negative_of = self._place(tuple([label.id for label in labels]), len(pinned))
            labellings.append(
                Labelling(
                    [labels[index] for index in kept],
                    (pinned + candidates)[:CANDIDATES],
                    list(ancestors),
                    list(paths),
                    list(negative_of),
                    0.0 if pinned else uncertainties[row],
                )
            )
        return labellings

    def _decide(self, decisions: Decisions, matched: np.ndarray, filing: Scores) -> list[Label]:
        """Strike from one page's rows what its decisions rule out, and return its pinned labels."""
        taxonomy = self.taxonomy
        pinned = taxonomy.most_specific(sorted(set(filter(None, map(taxonomy.current, decisions.pinned)))))
        struck = [column for id_ in pinned for column in self._lineage(self._columns.get(id_, -1))]
        for id_ in filter(None, map(taxonomy.current, decisions.forbidden)):
            struck += self._columns_of({id_, *taxonomy.descendants(id_)})
        matched[struck], filing[struck] = False, -1
        return [Label(id_, self._names[id_], 1.0, "curator") for id_ in pinned]

    def _candidates(self, filing: Scores) -> list[list[Label]]:
        candidates: list[list[Label]] = [[] for _ in range(len(filing))]
        for _ in range(min(CANDIDATES, len(self._ids))):
            best = filing.argmax(axis=1)
            rows = np.flatnonzero(filing[np.arange(len(filing)), best] >= 0)
            columns = best[rows]
            for row, label in zip(rows.tolist(), self._labels(columns, filing[rows, columns]), strict=True):
                candidates[row].append(label)
            lineages = [self._lineage(column) for column in columns.tolist()]
            if lineages:
                filing[np.repeat(rows, list(map(len, lineages))), np.concatenate(lineages)] = -1
        return candidates

    def _labels(self, columns: np.ndarray, scores: Scores) -> list[Label]:
        ids, rounded = [self._ids[column] for column in columns.tolist()], np.round(scores.astype(float), 4).tolist()
        return list(map(Label, ids, map(self._names.__getitem__, ids), rounded))

    def _find_place(self, ids: tuple[str, ...], pins: int) -> tuple[list[int], list[str], list[str], list[str]]:
        """For matches that start with `pins` pinned ones: which to keep, their ancestors, paths and negative_of."""
        taxonomy = self.taxonomy
        kept = taxonomy.most_specific(ids)
        if self.model.leaf_cancels_internal and any(map(taxonomy.is_leaf, kept)):
            kept = [id_ for id_ in kept if taxonomy.is_leaf(id_) or id_ in ids[:pins]]
        paths = [path for id_ in kept for path in taxonomy.paths(id_)]
        return (
            [ids.index(id_) for id_ in kept],
            sorted({ancestor for id_ in kept for ancestor in taxonomy.ancestors(id_)}),
            sorted({PATH_SEPARATOR.join(map(self._names.__getitem__, path)) for path in paths}),
            sorted(id_ for id_ in kept if not taxonomy.is_leaf(id_)) if kept else [ROOT],
        )

    def _find_lineage(self, column: int) -> np.ndarray:
        """The columns of a category, its ancestors and its descendants."""
        if column < 0:
            return np.empty(0, np.intp)
        id_ = self._ids[column]
        return np.array(self._columns_of({id_, *self.taxonomy.ancestors(id_), *self.taxonomy.descendants(id_)}))

    def _columns_of(self, ids: Iterable[str]) -> list[int]:
        return [self._columns[id_] for id_ in ids if id_ in self._columns]
