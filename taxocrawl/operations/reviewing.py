"""Choosing the pages whose labels would teach the most. A curator answers with `curating.Answer`."""

from collections.abc import Collection, Sequence
from itertools import chain, islice

import msgspec

from catalog.keys import PageId
from catalog.pages.entries import read_fields
from catalog.record import Record, decode_filed
from categorizer.label import Label
from taxocrawl.operations.covering import cover, doubt, opening
from taxocrawl.operations.curating.plan import urls_of
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

MOST_QUESTIONS = 2000
EXCERPT_CHARS = 600
SAMPLE = 2000  # pages that the questions are chosen from, besides the most doubtful; the cost grows with its square
LEADERS, _MOST_EXAMPLES = 100, 600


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
    """Doubtful pages that many others are like, best first. Examples, pinned pages and those in `skip` are left out."""
    if not 1 <= limit <= MOST_QUESTIONS:
        raise UserError(f"a review is of 1 to {MOST_QUESTIONS:,} pages, not {limit}")
    records = workspace.catalog.records
    said = sorted(example.url for example in workspace.catalog.examples)
    sample = list(chain.from_iterable(records.ids(limit=SAMPLE)))
    passed_over = {*said, *skip}
    pool = _unanswered(workspace, sample, passed_over) | _most_doubtful(workspace, max(limit, LEADERS), passed_over)
    if not pool:
        return []
    ids = sorted(pool)
    found = [(record, pool[id_]) for id_, record in zip(ids, records.load(ids), strict=True) if record]
    examples = records.load([id_ for id_ in records.resolve(said[:: len(said) // _MOST_EXAMPLES + 1]) if id_])
    chosen = cover(
        [opening(record.title, record.text) for record, _ in found],
        [doubt(uncertainty, record.candidates) for record, uncertainty in found],
        [opening(record.title, record.text) for record in examples if record],
        limit,
    )
    return [_question(*found[n]) for n in chosen]


def _most_doubtful(workspace: Workspace, wanted: int, passed_over: set[str]) -> dict[PageId, float]:
    asked = wanted
    while True:
        ranked = [id_ for id_, _ in workspace.catalog.records.most_doubtful(asked)]
        found = _unanswered(workspace, ranked, passed_over)
        if len(found) >= wanted or len(ranked) < asked:
            return dict(islice(found.items(), wanted))
        asked *= 4


def _unanswered(workspace: Workspace, ids: Sequence[PageId], passed_over: set[str]) -> dict[PageId, float]:
    """The uncertainty of each that has any, which a pinned page has not."""
    stored = zip(ids, read_fields(workspace.catalog.store, ids, "record"), strict=True)
    filed = ((id_, decode_filed(data)) for id_, (data,) in stored if data)
    return {id_: f.uncertainty for id_, f in filed if f.uncertainty and passed_over.isdisjoint(urls_of(f.record))}


def _question(record: Record, uncertainty: float) -> Question:
    offered = {label.id for label in record.candidates}
    choices = record.candidates + [label for label in record.labels if label.id not in offered]
    about = (record.url, record.title, record.text[:EXCERPT_CHARS], record.language)
    return Question(*about, uncertainty, record.labels, choices, record.inbound.anchors)
