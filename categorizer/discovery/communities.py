"""The default method: subjects that no category accounts for, and leaves that hold several subjects."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from categorizer.discovery.coverage import Coverage, Filing, leaves_of, measure_coverage
from categorizer.discovery.group import Group
from categorizer.discovery.hierarchy import Rows
from categorizer.discovery.misfits import without_misfits
from categorizer.discovery.placement import Placer
from categorizer.discovery.proposal import MIN_PAGES, FiledPage
from categorizer.discovery.reach import extended, most_crowded
from categorizer.discovery.space import Space, embed
from categorizer.discovery.subjects import find_subjects
from categorizer.discovery.terms import Terms
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

SAMPLE_PAGES = 8000  # two minutes of encoding on one core, and all that is ever compared pair by pair

_MAX_COVERAGE = 0.6
_MIN_SURPRISE = 9.0  # nats; the best of the groups that chance leaves bare of examples reach about 9
_NEGATIVE_SHARE = 0.8  # a group that the model itself cannot file needs no surprise, if it is also...
_CLOSED = 0.8  # ...a community that keeps this share of its links
_CLOSED_UNTAUGHT = 0.6  # with no examples to go by, a looser group is only the pages that the model is unsure of
_MIN_DISTINCTNESS = 18.0  # nats; unrelated pages that happen to be neighbours reach about 15
_LEFTOVER_COSINE = 0.4  # from which a small group is only what a larger one left behind

_SPLIT_PAGES = 50  # in a leaf, before it is worth splitting
_SPLIT_CLOSED = 0.75
_SPLIT_SHARE = 0.6  # of a leaf's pages must fall into its clear groups
_SPLIT_COSINE = 0.5  # at most, between the terms of any two of them
_SPLIT_WORTH = 0.3  # a split is less pressing than pages with no place at all


@dataclass(frozen=True)
class _Search:
    taxonomy: Taxonomy
    pages: Sequence[FiledPage]
    terms: Terms
    report: Callable[[str], None]

    def space(self, rows: Rows, encoder: "Encoder | None" = None) -> Space:
        return embed([self.pages[row].document for row in rows], self.terms.vectors[rows], encoder, self.report)

    def uncovered(self, sample: Rows, encoder: "Encoder | None" = None) -> list[tuple[Rows, float]]:
        """The subjects in `sample` that deserve a proposal, each with its score."""
        filing = Filing.of(self.taxonomy, [self.pages[row] for row in sample])
        space = self.space(sample, encoder).steadied(list(filing.known.values()))
        if encoder is not None:
            documents = [self.pages[row].document for row in sample]
            filing = without_misfits(filing, self.taxonomy, documents, space, self.terms, encoder)
        coverage = measure_coverage(filing, space)
        covered, found = space.around(coverage.claims), []
        for region in find_subjects(space, coverage):
            rows = region[~coverage.settled[region]]
            if len(rows) < MIN_PAGES or covered[rows].mean() > _MAX_COVERAGE:
                continue
            closedness = space.closedness(region)
            if not filing.taught and (closedness < _CLOSED_UNTAUGHT or covered[rows].mean() > _MAX_COVERAGE / 2):
                continue
            negative = np.mean([not leaves_of(self.taxonomy, self.pages[row]) for row in sample[rows]])
            bare = coverage.claims[region].mean() <= _MAX_COVERAGE / 2
            unfiled = bare and negative >= _NEGATIVE_SHARE and closedness >= _CLOSED
            surprise = coverage.surprise(region, sum(bool(self.pages[row].example_of) for row in sample[rows]))
            if (unfiled or surprise >= _MIN_SURPRISE) and self._is_distinct(sample[rows]):
                found.append((sample[rows], closedness * (1 - covered[rows].mean())))
        return found

    def small_subjects(self, found: list[Rows]) -> list[tuple[Rows, float]]:
        """A second look, for subjects with too few pages to show in the sample."""
        left = np.setdiff1d(np.arange(len(self.pages)), np.concatenate([[], *found]))
        if sum(bool(self.pages[row].negative_of) for row in left) < 2 * SAMPLE_PAGES:
            return []
        rows = most_crowded(self.terms.vectors, left, SAMPLE_PAGES)
        larger = self.terms.centres(found)
        return [
            (group, score)
            for group, score in (self.uncovered(rows) if len(rows) >= MIN_PAGES else ())
            if score >= _CLOSED and not (larger @ self.terms.centres([group]).T >= _LEFTOVER_COSINE).nnz
        ]

    def splits(self, leaf: str, filed: Rows) -> Iterator[Group]:
        sample, rest = filed[: SAMPLE_PAGES // 4], filed[SAMPLE_PAGES // 4 :]
        space = self.space(sample)
        clear = [
            rows
            for rows in find_subjects(space, Coverage.none(len(space)))
            if len(rows) >= MIN_PAGES
            and space.closedness(rows) >= _SPLIT_CLOSED
            and self._is_distinct(sample[rows], sample)
        ]
        if len(clear) < 2 or sum(map(len, clear)) < _SPLIT_SHARE * len(sample):
            return
        groups = [sample[rows] for rows in clear]
        centres = self.terms.centres(groups)
        if np.triu((centres @ centres.T).toarray(), 1).max() <= _SPLIT_COSINE:
            whole = extended(self.terms.vectors, sample, groups, rest, len(rest) / len(sample))
            for rows, part in zip(whole, clear, strict=True):
                score = _SPLIT_WORTH * space.closedness(part) * _weight(rows)
                yield Group(self.terms.by_closeness(rows, rows), "split", (leaf,), score)

    def _is_distinct(self, rows: Rows, among: Rows | None = None) -> bool:
        return self.terms.distinctness(rows, among) >= _MIN_DISTINCTNESS


def find_groups(
    taxonomy: Taxonomy,
    pages: Sequence[FiledPage],
    terms: Terms,
    encoder: "Encoder | None",
    report: Callable[[str], None],
) -> list[Group]:
    """`pages` are in an order that makes the first so many a fair sample."""
    search = _Search(taxonomy, pages, terms, report)
    sample = np.arange(min(len(pages), SAMPLE_PAGES))
    report(f"Looking for subjects among {len(sample):,} pages")
    found = search.uncovered(sample, encoder)
    if len(pages) > len(sample):
        report(f"Matching the other {len(pages) - len(sample):,} pages")
        rest = np.arange(len(sample), len(pages))
        free = rest[[page.example_of is None or not leaves_of(taxonomy, page) for page in pages[len(sample) :]]]
        whole = extended(terms.vectors, sample, [rows for rows, _ in found], free, len(rest) / len(sample))
        found = [(rows, score) for rows, (_, score) in zip(whole, found, strict=True)] + search.small_subjects(whole)

    placer = Placer(taxonomy, pages, terms, [rows for rows, _ in found])
    placed = [placer.place(terms.by_closeness(rows, rows), score * _weight(rows)) for rows, score in found]
    large = {leaf: rows for leaf, rows in placer.filed.items() if len(rows) >= _SPLIT_PAGES}
    return [*filter(None, placed), *(group for leaf, rows in large.items() for group in search.splits(leaf, rows))]


def _weight(rows: Rows) -> float:
    """Rises towards 1 with the number of pages."""
    return len(rows) / (len(rows) + MIN_PAGES)
