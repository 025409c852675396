"""Pages and labels over time, and the categories that swelled or emptied."""

import time
from math import sqrt

import msgspec

from catalog.history import Sample
from catalog.record import ALL, negative, under
from taxocrawl.workspace import Workspace
from taxonomy.graph import ROOT

MOVERS = 6
_LEAST_SURPRISE = 1.0  # in standard deviations of a count


class Totals(msgspec.Struct):
    at: float
    pages: int
    labelled: int


class Mover(msgspec.Struct):
    id: str
    name: str
    before: int
    now: int


class Trends(msgspec.Struct):
    totals: list[Totals]  # oldest first; the last is the present
    since: float | None  # what the movers are compared with: the period's start, or the first labels if later
    swelled: list[Mover]  # by more than the pages as a whole have grown
    emptied: list[Mover]


def trends(workspace: Workspace, hours: float | None = None) -> Trends:
    """Over the last `hours`, or all time."""
    catalog, now = workspace.catalog, time.time()
    samples, start = catalog.history.samples(), now - hours * 3600 if hours else 0
    earlier = [sample for sample in samples if sample.at <= start]
    samples = samples[max(len(earlier) - 1, 0) :]
    pages, unlabelled = catalog.records.counts_of([ALL, negative(ROOT)])
    totals = [Totals(max(s.at, start), s.pages, s.labelled) for s in samples] + [Totals(now, pages, pages - unlabelled)]
    first = next((sample for sample in samples if sample.labelled), None)
    if first is None:
        return Trends(totals, None, [], [])
    return Trends(totals, max(first.at, start), *_movers(workspace, first, samples[-1]))


def _movers(workspace: Workspace, first: Sample, last: Sample) -> tuple[list[Mover], list[Mover]]:
    """Chosen by the samples, since counting a large taxonomy is slow, and then counted afresh."""
    catalog, taxonomy = workspace.catalog, workspace.catalog.versions.taxonomy()
    was, became, growth = catalog.history.counts(first), catalog.history.counts(last), last.pages / first.pages
    surprises = {}
    for id_ in was.keys() | became.keys():
        if id_ in taxonomy:
            before, after = was.get(id_, 0), became.get(id_, 0)
            expected = before * max(growth, 1) if after > before else before
            if (after - expected) * (after - before) > 0:
                surprises[id_] = (after - expected) / sqrt(after + expected)

    def chosen(sign: int) -> list[Mover]:
        ranked = sorted((-sign * surprise, id_) for id_, surprise in surprises.items())[: MOVERS * 4]
        ids = taxonomy.most_specific(id_ for rank, id_ in ranked if -rank >= _LEAST_SURPRISE)[:MOVERS]
        counted = zip(ids, catalog.records.counts_of([under(id_) for id_ in ids]), strict=True)
        movers = (Mover(id_, taxonomy[id_].name, was.get(id_, 0), count) for id_, count in counted)
        return [mover for mover in movers if (mover.now - mover.before) * sign > 0]

    return chosen(1), chosen(-1)
