"""Choosing the pages whose labels would teach the most. A curator answers with `curating.Answer`."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

import msgspec

from catalog.keys import PageId
from catalog.record import Record
from catalog.urls import site_of
from categorizer.label import Label
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

MOST_QUESTIONS = 2000
EXCERPT_CHARS = 600
_SAME_CATEGORY, _SAME_SITE = 0.5, 0.1  # how much each earlier question of the same kind lowers a page's worth


class Question(msgspec.Struct):
    url: str
    title: str
    excerpt: str
    language: str
    uncertainty: float  # from 0 to 1
    labels: list[Label]
    choices: list[Label]  # the likeliest answers, best first: its candidates, then its other labels
    anchors: list[str]  # of its inbound links


def review(workspace: Workspace, limit: int = 20, skip: Collection[str] = ()) -> list[Question]:
    """Doubtful pages of varied kinds, best first. Examples, pinned pages and the URLs in `skip` are left out."""
    if not 1 <= limit <= MOST_QUESTIONS:
        raise UserError(f"a review is of 1 to {MOST_QUESTIONS:,} pages, not {limit}")
    pool = _doubtful(workspace, pool_size(limit), set(skip))
    kinds = [(record.candidates[0].id if record.candidates else "", site_of(record.url)) for _, record, _ in pool]
    chosen = [pool[n] for n in varied([doubt for _, _, doubt in pool], kinds, limit)]
    records = workspace.catalog.records.load([id_ for id_, _, _ in chosen])
    return [_question(record, doubt) for record, (_, _, doubt) in zip(records, chosen, strict=True) if record]


def pool_size(limit: int) -> int:
    """How many of the most doubtful pages the questions are chosen from."""
    return max(10 * limit, 200)


def varied(doubts: Sequence[float], kinds: Sequence[tuple[Hashable, Hashable]], limit: int) -> list[int]:
    """Which pages to ask about, of those given with the most doubtful first. A kind is a category and a site."""
    categories, sites, worths = Counter[Hashable](), Counter[Hashable](), []
    one_site = len({site for _, site in kinds}) == 1
    for doubt, (category, site) in zip(doubts, kinds, strict=True):
        worths.append(doubt / (1 + _SAME_CATEGORY * categories[category] + _SAME_SITE * sites[site]))
        categories[category] += 1
        sites[site] += not one_site
    return sorted(range(len(worths)), key=lambda n: -worths[n])[:limit]


def _doubtful(workspace: Workspace, wanted: int, skip: set[str]) -> list[tuple[PageId, Record, float]]:
    catalog, asked = workspace.catalog, wanted
    pool: list[tuple[PageId, Record, float]] = []
    seen: set[PageId] = set()
    while True:
        ranked = catalog.records.most_doubtful(asked)
        doubts = {id_: doubt for id_, doubt in ranked if id_ not in seen}
        seen.update(doubts)
        records = {id_: r for id_, r in zip(doubts, catalog.records.load(list(doubts), False), strict=True) if r}
        urls = [url for record in records.values() for url in (record.url, *record.aliases)]
        answered = skip | {example.url for example in catalog.examples.get(urls) if example}
        pool += [(id_, r, doubts[id_]) for id_, r in records.items() if answered.isdisjoint((r.url, *r.aliases))]
        if 2 * len(pool) >= wanted or len(ranked) < asked:
            return pool[:wanted]
        asked *= 4


def _question(record: Record, doubt: float) -> Question:
    offered = {label.id for label in record.candidates}
    choices = record.candidates + [label for label in record.labels if label.id not in offered]
    about = (record.url, record.title, record.text[:EXCERPT_CHARS], record.language)
    return Question(*about, doubt, record.labels, choices, record.inbound.anchors)
