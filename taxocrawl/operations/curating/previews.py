"""What a planned change would do to the pages, found by labelling them with it. Nothing is written."""

from collections import Counter
from itertools import chain

import msgspec

from catalog.keys import PageId
from catalog.record import ALL, ORDER_RANGE, near, order_of, under
from categorizer.label import Label
from taxocrawl.operations.curating.plan import Plan
from taxocrawl.operations.curating.reach import affected_categories
from taxonomy.diff import Difference, diff

SAMPLE = 5000  # pages labelled for a preview, which takes a few seconds
_MOST_INDEXES = 50  # each is read from every partition


class PageChange(msgspec.Struct):
    url: str
    title: str
    before: list[Label]
    after: list[Label]


class Preview(msgspec.Struct):
    """When `examined` is less than `reached`, the counts are estimates from a uniform sample."""

    summary: str
    seen: int  # give this to `apply`, to be told if someone else changes the same thing first
    is_change: bool  # False if all is already as asked
    notes: list[str]
    differences: list[Difference]
    reached: int  # the pages that the change can affect
    examined: int
    changed: int  # pages that get other labels
    refiled: int  # pages that keep their labels, under other paths
    gained: dict[str, int]  # pages that come to be under each category
    lost: dict[str, int]
    pages: list[PageChange]  # the first of those that get other labels


def preview_plan(plan: Plan, limit: int = 20, sample: int = SAMPLE) -> Preview:
    named, sampled, others = _pages_to_examine(plan, sample)
    changed = refiled = 0.0
    flows: Counter[tuple[str, bool]] = Counter()
    pages: list[PageChange] = []
    for ids, weight in ((named, 1.0), (sampled, others / max(len(sampled), 1))):
        for record, found in plan.relabelled(ids):
            was, now = ({label.id for label in labels} for labels in (record.labels, found.labels))
            if was != now:
                changed += weight
                if len(pages) < limit:
                    pages.append(PageChange(record.url, record.title, record.labels, found.labels))
            elif record.paths != found.paths:
                refiled += weight
            was, now = was.union(record.ancestors), now.union(found.ancestors)
            for id_ in was ^ now:
                flows[id_, id_ in now] += weight  # type: ignore[assignment]
    ranked = sorted(flows.items(), key=lambda flow: (-flow[1], flow[0]))
    gained, lost = ({id_: round(n) for (id_, is_gain), n in ranked if is_gain == side} for side in (True, False))
    return Preview(
        plan.summary,
        plan.seen,
        bool(plan.model or plan.effects),
        plan.notes,
        diff(plan.before, plan.taxonomy),
        len(named) + others,
        len(named) + len(sampled),
        round(changed),
        round(refiled),
        gained,
        lost,
        pages,
    )


def _pages_to_examine(plan: Plan, sample: int) -> tuple[list[PageId], list[PageId], int]:
    """The pages that the change names, a sample of the others that it can affect, and how many those are."""
    records, affected = plan.catalog.records, affected_categories(plan)
    named = set(filter(None, records.resolve(list(plan.effects.urls if plan.model else plan.effects.decisions))))
    named = set(sorted(named, key=order_of)[:sample])
    indexes = [index(id_) for id_ in affected or () for index in (under, near)]
    if affected is None or len(indexes) > _MOST_INDEXES:
        indexes = [ALL]
    sizes = {index: records.count(index) for index in indexes}
    share = min(1.0, sample / max(sum(sizes.values()), 1))
    batches = (records.ids(index, None if share == 1 else int(size * share) + 1) for index, size in sizes.items())
    sampled = {id_ for ids in chain(*batches) for id_ in ids if order_of(id_) <= ORDER_RANGE * share} - named
    others = sizes[ALL] - len(named) if indexes == [ALL] and share < 1 else round(len(sampled) / share)
    return sorted(named), sorted(sampled), others
